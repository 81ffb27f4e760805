"""Statements and witnesses as labelled lines, for the pages and for the LaTeX export."""

import html
import re
from collections.abc import Iterable

from verify.evidence import Cell, Formula, Math, Witness

_RATIONAL = re.compile(r"(-?)(\d+)(?:/(\d+))?")
_GREEK = "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|rho|sigma|tau|phi|chi|psi|omega"
_NAME = re.compile(rf"(?:({_GREEK}|eps)|([A-Za-z]))(?:_?(\d+)|_([A-Za-z]+))?")


def is_premise(label: str) -> bool:
    return label == "given" or label.endswith("for all")


def statement_lines(statement: Iterable[Formula]) -> list[tuple[str, list[Cell]]]:
    """A statement's lines, with neighbouring quantifiers, and neighbouring hypotheses, run together."""
    lines: list[tuple[str, list[Cell]]] = []
    for line in statement:
        if not (lines and lines[-1][0] == line.label and is_premise(line.label)):
            lines.append((line.label, []))
        lines[-1][1].append(line.body)
    return lines


def witness_lines(witness: Witness) -> list[tuple[str, list[Cell]]]:
    """Labelled lines: the values, what the statement says of them, and what is so."""
    values = [_assignment(name, value) for name, value in witness.values.items()]
    lines = [Formula("predicted", witness.predicted), Formula("actual", witness.actual)]
    return [("at", values)] * bool(values) + [(line.label, [line.body]) for line in lines if str(line.body)]


def _assignment(name: str, value: str | list[list[str]]) -> Cell:
    text = f"{name} = {value}".replace("'", "") if isinstance(value, list) else f"{name} = {value}"
    rows = [[_number(entry) for entry in row] for row in (value if isinstance(value, list) else [[value]])]
    if not (rows and all(row and all(row) for row in rows)) or not (symbol := _symbol(name)):
        return re.sub(rf"\b({_GREEK})\b", lambda word: html.unescape(f"&{word[0]};"), text)
    body = r" \\ ".join(" & ".join(row) for row in rows)
    if isinstance(value, list):
        # bmatrix stops at ten columns.
        body = rf"\left[\begin{{array}}{{{'c' * max(map(len, rows))}}}{body}\end{{array}}\right]"
    return Math(text, f"{symbol} = {body}")


def _symbol(name: str) -> str:
    if name.endswith("^*") and (base := _symbol(name.removesuffix("^*"))):
        return f"{{{base}}}^{{*}}"
    if not (match := _NAME.fullmatch(name)):
        return r"\text{" + name.replace("_", r"\_") + "}" if re.fullmatch(r"[\w ()]+", name) else ""
    greek, letter, digits, word = match.groups()
    base = letter or "\\" + {"eps": "epsilon"}.get(greek, greek)
    return f"{base}_{{{digits or word}}}" if digits or word else base


def _number(text: str) -> str:
    if not (match := _RATIONAL.fullmatch(text)):
        return ""
    sign, numerator, denominator = match.groups()
    return sign + (rf"\frac{{{numerator}}}{{{denominator}}}" if denominator else numerator)
