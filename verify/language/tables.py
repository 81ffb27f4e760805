"""The cells of a matrix in text: in brackets, or as a table with separators, headings and decimal commas."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple, TypeVar

from verify.errors import InputError
from verify.language import limits, printed_forms
from verify.language.formulas import CONSTANTS, FUNCTIONS, NAME
from verify.language.limits import excerpt

# A comment or a code fence, but not a spreadsheet's #REF! or #N/A.
_COMMENT = re.compile(r"^[^\S\n]*+(?:%|```|#(?![A-Z/0]+[!?]|N/A|#+[^\S\n]*(?:[,;\t]|$))).*", re.M)
# A line that holds more than separators.
_CONTENT = re.compile(r'^(?:[,;"]|[^\S\n])*+.+', re.M)
_COMMA_NUMBER = r"[-+]?(?:\d*,\d+(?:[eE][-+]?\d+)?|\d+)"
_SPACED_COMMA_NUMBERS = re.compile(rf"{_COMMA_NUMBER}(?:\s+{_COMMA_NUMBER})++")

# How many rows a matrix should have, if that is known. It tells pandas's column numbers from a row of entries.
Height = int | Literal["square"] | None


class Cell(NamedTuple):
    """Rows and columns count from 1; in a file, as an editor or a spreadsheet shows them."""

    text: str
    row: int
    column: int

    def error(self, problem: object) -> InputError:
        return InputError(f"row {self.row}, column {self.column}: {problem}")


Rows = list[list[Cell]]
Item = TypeVar("Item")


def check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > limits.MAX_SIDE:
        raise InputError(f"the matrix is past the limit of {limits.MAX_SIDE} rows and columns")


def _bounded(items: Iterable[Item]) -> Iterator[Item]:
    """Rows, or the entries of one, refused as soon as they are too many. Half of them may be headings or margins."""
    for count, item in enumerate(items):
        check_size(count // 2, 0)
        yield item


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold something, with their numbers."""
    row, position = 1, 0
    for match in _CONTENT.finditer(text):
        row, position = row + text.count("\n", position, match.start()), match.start()
        yield row, match[0]


def _numbered(lines: Iterable[tuple[int, Iterable[str]]]) -> Rows:
    """The rows that hold something."""
    rows = ([Cell(text.strip(), row, j) for j, text in enumerate(_bounded(texts), 1)] for row, texts in _bounded(lines))
    return [row for row in rows if _filled(row)]


def _split_at_spaces(line: str) -> Iterator[str]:
    """MATLAB's rule: "1 -2" is two entries; "1 - 2" and "(1 -2)" are one."""
    entry: list[str] = []
    depth, joined = 0, False
    for word in line.split():
        if entry and not (depth > 0 or joined or word in ("+", "-") or word[0] in "*/^"):
            yield " ".join(entry)
            entry = []
        entry.append(word)
        depth += word.count("(") - word.count(")")
        joined = word[-1] in "+-*/^" or word in FUNCTIONS
    yield " ".join(entry)


def _split_matlab(line: str) -> Iterator[str]:
    return (entry for part in line.strip().removesuffix(",").split(",") for entry in _split_at_spaces(part))


def _bracketed(text: str) -> Rows:
    if text[0] + text[-1] != "[]" or text.count("[") != text.count("]"):
        raise InputError("the brackets do not match; write [[1, 2], [3, 4]] or [1 2; 3 4]")
    inner = text[1:-1]
    if "[" not in inner:
        return _numbered(enumerate((_split_matlab(line) for _, line in _lines(inner.replace(";", "\n"))), 1))
    check_size(inner.count("["), 0)
    pieces = re.split(r"\[([^\[\]]*)\]", inner)
    if stray := next((piece for piece in pieces[::2] if piece.strip() not in ("", ",", ";")), None):
        raise InputError(f"{excerpt(stray.strip())} stands outside the rows; write [[1, 2], [3, 4]]")
    lines = [line.strip().removesuffix(",") for line in pieces[1::2]]
    if not all(lines):
        raise InputError(f"row {lines.index('') + 1} is empty")
    commas = any("," in line for line in lines)
    return _numbered(enumerate((line.split(",") if commas else _split_at_spaces(line) for line in lines), 1))


def _is_label(cell: Cell, names: Collection[str]) -> bool:
    """Whether a cell is words, rather than a value or a slip in typing one."""
    word = re.match(NAME, cell.text)
    if not word or word[0].lower() in ("nan", "inf", "infinity", "na", "pi") or cell.text.lower() == "n/a":
        return False
    return not any(word[0] in known for known in (names, CONSTANTS, FUNCTIONS))


def _are_labels(row: list[Cell], names: Collection[str]) -> bool:
    """Among labels, as in a, b, c, d, e, the letter e is one too."""
    others = [cell for cell in row if cell.text != "e"]
    return bool(others) and all(_is_label(cell, names) for cell in others)


def _separator(lines: list[str]) -> str:
    """Told from the lines that hold numbers, since a title may hold any punctuation."""
    data = [line for line in lines if re.match(r'[\s"]*[-+.\d]', line)]
    sample = [line.strip() for line in data or lines[len(lines) // 2 :]]
    for separator in ";\t":
        if any(separator in line for line in sample):
            return separator
    marked = any("," in line or '"' in line for line in sample)
    return "," if marked and not all(map(_SPACED_COMMA_NUMBERS.fullmatch, sample)) else " "


def _split(row: int, line: str, separator: str) -> Iterable[str]:
    if separator == " ":
        return _split_at_spaces(line)
    line = re.sub(r"[\xa0\u202f](?<=\d.)(?=\d{3}(?!\d))", "", line)  # no-break spaces group thousands
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"row {row}: {error}") from None


def _filled(row: list[Cell]) -> list[Cell]:
    return [cell for cell in row if cell.text]


def _counted(first: int, count: int) -> list[str]:
    return [str(first + k) for k in range(count)]


def _without_numbering(rows: Rows, height: Height) -> Rows:
    """Without its index, pandas writes 0, 1, … above the columns. That is a header only if it is one row too many."""
    width = len(rows[0])
    too_many = 0 < len(rows) - 1 == (width if height == "square" else height)
    return rows[1:] if too_many and [cell.text for cell in rows[0]] == _counted(0, width) else rows


def _without_headings(rows: Rows, names: Collection[str]) -> Rows:
    """Drop titles, a header and row labels. A row as wide as the matrix with one value in it is data.

    A row or a column that is wrongly dropped shows in the matrix's shape. One of each would not, since a square stays
    square, so both go only if the table could not be a matrix with them.
    """
    width = len(_filled(rows[-1]))
    start = 0
    for row in rows[:-1]:
        # Below a header with an empty corner, a word starts a row of the matrix, however few entries follow it.
        below_corner = start > 0 and not rows[start - 1][0].text
        is_title = not below_corner and _is_label(row[0], names) and len(_filled(row)) != width
        if not (is_title or _are_labels(_filled(row), names)):
            break
        start += 1
    top, *body = rows[start:]
    if body and [cell.text for cell in top] == ["", *_counted(0, width - 1)]:  # pandas numbers the columns
        start += 1
    body = rows[start:]
    firsts = [row[0] for row in body]
    corner = start > 0 and not rows[start - 1][0].text
    if start and width > 1 and _are_labels(firsts, names):
        if len(header := _filled(rows[start - 1])) == width:
            raise header[0].error(
                f"{excerpt(header[0].text)} is not a known name; if this row and column are headings, empty this cell"
            )
        return [row[1:] for row in body]
    numbered = [cell.text for cell in firsts] in (_counted(0, len(body)), _counted(1, len(body)))  # by pandas, or by R
    if corner and numbered and len(_filled(rows[start - 1])) >= width - 1:
        return [row[1:] for row in body]
    return body


def _without_margins(rows: Rows) -> Rows:
    used = [j for row in rows for j, cell in enumerate(row) if cell.text]
    first, last = min(used, default=0), max(used, default=0)
    return [row[first : last + 1] for row in rows]


def _with_decimal_points(rows: Rows, separator: str) -> Rows:
    """Settle, for the whole table, whether the comma or the point marks decimals."""
    cells = [cell for row in rows for cell in row]
    marked = {mark: [cell for cell in cells if mark in cell.text] for mark in ",."}
    grouped = {
        mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d+)?") for mark, other in (",.", ".,")
    }
    # A mark is surely decimal where it cannot be grouping thousands.
    sure = {mark: [cell for cell in marked[mark] if not grouped[mark].fullmatch(cell.text)] for mark in ",."}
    if sure[","] and sure["."]:
        raise sure[","][0].error(
            f"{excerpt(sure[','][0].text)} has a decimal comma, but {excerpt(sure['.'][0].text)} in row "
            f"{sure['.'][0].row}, column {sure['.'][0].column} has a decimal point"
        )
    decimal = "," if sure[","] or (separator == ";" and not sure["."]) else "."
    other = "." if decimal == "," else ","
    for cell in marked[other]:
        if decimal not in cell.text:
            raise cell.error(
                f"in {excerpt(cell.text)} the {other!r} may mark decimals or thousands; "
                "save the file with commas between entries, decimal points and no thousands separators"
            )
    if not marked[","]:
        return rows
    return [[cell._replace(text=cell.text.replace(other, "").replace(decimal, ".")) for cell in row] for row in rows]


def _refuse_split_decimals(rows: Rows) -> None:
    """One column with decimal commas looks like two of integers, unless an integer is written as -0 or 05."""
    texts = [",".join(cell.text for cell in row) for row in rows]
    if all(re.fullmatch(r"[-+]?\d+,\d+", text) for text in texts):
        for row, text in zip(rows, texts, strict=True):
            if re.search(r"^-0,|,0\d", text):
                raise row[0].error(f"{excerpt(text)} may be two entries, or one with a decimal comma; then quote it")


def _refuse_ambiguous(rows: Rows) -> None:
    """What a spreadsheet may have made of a number."""
    for row in rows:
        for cell in row:
            if re.fullmatch(r"\([\d.,]+([eE][-+]?\d+)?\)", cell.text):
                raise cell.error(f"{excerpt(cell.text)} may be a negative number in brackets; write it with its sign")
            if re.fullmatch(r"\d+([-/])\d+\1\d+", cell.text):
                raise cell.error(f"{excerpt(cell.text)} looks like a date")


def _table(text: str, names: Collection[str], height: Height) -> Rows:
    lines = list(_bounded(_lines(text)))
    if not lines:
        return []
    declared = re.fullmatch(r'"?sep=([,;\t|])"?', lines[0][1])  # Excel's convention
    separator = declared[1] if declared else _separator([line for _, line in lines])
    rows = _numbered((row, _split(row, line, separator)) for row, line in (lines[1:] if declared else lines))
    if not rows:
        return rows
    rows = _without_numbering(_without_margins(_without_headings(rows, names)), height)
    check_size(len(rows), len(rows[0]))
    _refuse_ambiguous(rows)
    if separator == ",":
        _refuse_split_decimals(rows)
    return _with_decimal_points(rows, separator)


def _refuse_several(rows: Rows, names: Collection[str]) -> None:
    for row in rows:
        for cell in row:
            if " " in cell.text and not _is_label(cell, names) and len(list(_bounded(_split_at_spaces(cell.text)))) > 1:
                raise cell.error(f"{excerpt(cell.text)} may be one entry or several; use one separator throughout")


def _rows(text: str, names: Collection[str], height: Height) -> Rows:
    if (lines := printed_forms.from_latex(text)) is not None:
        return _numbered(enumerate((line.split("&") for line in lines), 1))
    printed_forms.refuse_partial(text)
    if bracketed := printed_forms.in_brackets(text):
        rows = _bracketed(bracketed)
    else:
        text, shape = printed_forms.from_julia(printed_forms.without_name(text))
        rows = _table(text, names, None if shape else height)
        if rows and shape and shape != (len(rows), len(rows[0])):
            raise InputError(f"Julia's first line says {shape[0]}×{shape[1]}, but {len(rows)}×{len(rows[0])} follow")
    _refuse_several(rows, names)
    return rows


def cells(text: str, names: Collection[str], height: Height = None) -> Rows:
    """The matrix's cells, in rows of equal length. ``names`` are the variables, which no heading starts with."""
    if not (rows := _rows(_COMMENT.sub("", text), names, height)):
        raise InputError("the matrix is empty")
    check_size(len(rows), len(rows[0]))
    for row in rows:
        if len(row) != len(rows[0]):
            raise InputError(f"row {row[0].row} has {len(row)} entries, but row {rows[0][0].row} has {len(rows[0])}")
    return rows
