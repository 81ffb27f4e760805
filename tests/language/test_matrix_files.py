from decimal import Decimal

import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings, strategies as st
from sympy import E, Matrix, Rational, pi, sqrt

from verify import InputError, eps
from verify.language import tables as reader
from verify.language.matrices import read_arrays, read_matrix

CLEAN = Matrix([[Rational(1, 10), Rational(-3, 2)], [Rational(1, 1000), 4]])
ARRAY = np.array(CLEAN, float)


def read(source):
    return read_matrix(str(source), symbols={"eps": eps})


@pytest.fixture
def saved(tmp_path):
    def read_saved(text, encoding="utf-8"):
        path = tmp_path / "m.csv"
        path.write_bytes(text.encode(encoding))
        return read(path)

    return read_saved


@pytest.mark.parametrize(
    "text",
    [
        "[[0,1],[eps - 2,-1]]",
        "[0 1; eps - 2 -1]",
        "M = [0, 1;\n (eps -2), -1];",
        "[[ 0.  1.]\n [eps-2 -1.]]",
        "np.array([[0, 1], [eps - 2, -1],])",
    ],
)
def test_typed(text):
    assert read(text) == Matrix([[0, 1], [eps - 2, -1]])


@pytest.mark.parametrize(
    "text",
    [
        "0.1,-3/2\n1e-3,4",
        "\ufeff0,1;-1,5\r\n\r\n1E-03;4\r\n;\r\n",
        "0,1\t-1,5\n0,001\t4\n",
        "0,1 -1,5\n0,001 4\n",
        '"0,1","-1,5"\n"0,001",4\n',
        "   1.0000000e-01  -1.5000000e+00\n   1.0000000e-03   4.0000000e+00\n",
        "Hessian, block A; 2026\n\nx1,x2\n0.1, −1.5,\n0.001, 4,\n",
        "# saved by NumPy\n0.1 -1.5\n0.001 4\n",
        ",0,1\n0,0.1,-1.5\n1,0.001,4\n",
        ",a,b\na,0.1,-1.5\nb,0.001,4\n",
        ",e\u0301,b\ne\u0301,0.1,-1.5\nb,0.001,4\n",
        "sep=;\n0.1;-1.5\n0.001;4\n",
        "[0.1 -1.5\n 0.001 4]\n",
    ],
)
def test_saved_text(saved, text):
    assert saved(text) == CLEAN


def test_what_numpy_and_matlab_write(tmp_path):
    np.savetxt(tmp_path / "m.txt", ARRAY)
    np.savetxt(tmp_path / "double.txt", ARRAY, fmt="%24.16e")
    np.save(tmp_path / "m.npy", ARRAY.astype(np.float32))
    np.savez_compressed(tmp_path / "m.npz", M=ARRAY)
    scipy.io.savemat(tmp_path / "m.mat", {"M": ARRAY})
    assert [read(path) for path in tmp_path.iterdir()] == [CLEAN] * 5


def test_thousands_that_the_file_settles(saved):
    for text in ('"1,500.25",2', "1.500,25;2", "1\u00a0500,25;2"):
        assert saved(text) == Matrix([[Rational(6001, 4), 2]])


def test_long_decimals_that_are_not_printed_floats_stay_exact():
    assert read("[1.00000000000000001]")[0] == 1 + Rational(1, 10**17)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,O\n3,4\n5,6", "row 1, column 2"),
        ("l,2\n3,4\n5,6", "row 1, column 1"),
        ("1O\n3\n5", "row 1, column 1"),
        ("nan,nan\n1,2\n3,4", "row 1, column 1.*finite"),
        ("#REF!,1\n1,2\n3,4", "row 1, column 1"),
        ("epss,0\n1,2\n3,4", "row 1, column 1"),
        ("a,b\n\n1,\n3,4", "row 3, column 2.*empty"),
        (",a,b\na,,2\nb,3,4", "row 2, column 2.*empty"),
        ("1,2\n3", "row 2 has 1"),
        ("b\n1500,25\n-0,5", "row 3, column 1.*decimal comma"),
        ("1,5;2\n3;4.5", "row 1, column 1.*decimal comma"),
        ("1.500;2\n3;4", "row 1, column 1.*thousands"),
        ("1\t2\n3\t1,500", "row 2, column 2.*thousands"),
        ("1,(0.5)\n3,4", "row 1, column 2.*negative"),
        ("1,2\n3,1/2/2026", "row 2, column 2.*date"),
        ("1 -2;\n3 -4;", "row 1, column 1.*several"),
        ("1,1e999999999\n3,4", "row 1, column 2.*limit"),
        ("", "empty"),
        (",,\n,,\n", "empty"),
        ("1\n" * 501, "limit"),
        ("1," * 5000, "limit"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_refusals_name_the_place(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        saved(text)


@pytest.mark.parametrize("text", ["[[1,2],[3,4]", "[[1,2],3]", "[[1,2],[]]", "[1,,2]", "[]", "missing.csv", "[[[1]]]"])
def test_bad_typed_matrices(text):
    with pytest.raises(InputError):
        read(text)


@pytest.mark.parametrize("separator", ",; \t")
def test_constants_are_entries_and_not_headings(saved, separator):
    for name, value in [("e", E), ("π", pi), ("e^2", E**2), ("sqrt(2)", sqrt(2))]:
        assert saved(f"{name},{name}\n{name},1".replace(",", separator)) == Matrix([[value, value], [value, 1]])


@pytest.mark.parametrize("text", ["ϵ,ϵ^2\nϵ,1", "t t\nt 1", "Title\nc;a;b\na;1;2\nb;3;4", "e,t\nt,1"])
def test_unknown_names_never_leave_a_smaller_square(saved, text):
    with pytest.raises(InputError, match=r"row \d, column \d.* name"):
        saved(text)


@pytest.mark.parametrize("text", ["d,e\n1,2\n3,4", ",d,e\nd,1,2\ne,3,4", "a b\na 1 2\nb 3 4"])
def test_headings_that_could_not_be_entries(saved, text):
    assert saved(text) == Matrix([[1, 2], [3, 4]])


@pytest.mark.parametrize("text", ["[[1 -2, 0],[3, 4]]", "array([[0, 1], [eps +2, 4]])", "e -2,0\n3,4"])
def test_a_missing_comma_is_not_a_subtraction(saved, text):
    with pytest.raises(InputError, match="one entry or several"):
        saved(text)


@pytest.mark.parametrize(
    ("unit", "around"),
    [("1,2\n", "{}"), ("1,", "{}"), ("1 ", "{}"), ("1;", "[{}]"), ("1 ", "[{}]"), ("[1],", "[{}]"), ("1,", "[[{}]]")],
)
def test_a_large_table_is_refused_before_its_cells_are_made(saved, monkeypatch, unit, around):
    made, cell = [], reader.Cell
    monkeypatch.setattr(reader, "Cell", lambda *parts: made.append(parts) or cell(*parts))
    with pytest.raises(InputError, match="limit of 500"):
        saved(around.format(unit * 50_000))
    assert len(made) < 2000


def test_empty_rows_do_not_count_towards_the_limit(saved):
    assert saved("1,2\n3,4\n" + ",\n# none\n" * 5000) == Matrix([[1, 2], [3, 4]])


def test_bad_files(tmp_path, saved):
    with pytest.raises(InputError, match="UTF-8"):
        saved("1,2\n3,4", "utf-16")
    with pytest.raises(InputError, match="directory"):
        read(tmp_path)
    path = tmp_path / "g.npz"
    for array, cause in [
        (np.array([[Decimal(1)]], dtype=object), "plain numeric"),
        (np.array([[1, np.nan]]), "row 1, column 2"),
        (np.array([[1j]]), "real"),
        (np.zeros(3), "two dimensions"),
        (np.zeros((2000, 2000)), "MiB"),
    ]:
        np.savez_compressed(path, A=array)
        with pytest.raises(InputError, match=cause):
            read_arrays(path, "A")
    np.savez(path, A=ARRAY)
    with pytest.raises(InputError, match="called B"):
        read_arrays(path, "AB")


@st.composite
def tables(draw):
    width = draw(st.integers(2, 4))
    entries = st.decimals(-999, 999, places=draw(st.sampled_from([0, 1, 2, 4])))
    rows = draw(st.lists(st.lists(entries, min_size=width, max_size=width), min_size=2, max_size=4))
    separator, point = draw(st.sampled_from([",.", ";,", ";.", "\t.", "\t,", " ."]))
    return rows, separator, [[str(entry).replace(".", point) for entry in row] for row in rows]


@settings(max_examples=120)
@given(tables(), st.sampled_from(["\n", "\r\n", "\n\n"]), st.booleans(), st.sampled_from(["", "\ufeff", "A title\n"]))
def test_a_table_reads_the_same_however_it_is_saved(saved, table, newline, header, start):
    rows, separator, cells = table
    lines = [[f"x{j}" for j in range(len(rows[0]))]] * header + cells
    expected = Matrix([[Rational(str(entry)) for entry in row] for row in rows])
    assert saved(start + newline.join(map(separator.join, lines))) == expected


@settings(max_examples=120)
@given(tables(), st.data())
def test_a_slip_in_any_cell_is_refused(saved, table, data):
    _, separator, cells = table
    row = data.draw(st.sampled_from(cells))
    j = data.draw(st.integers(0, len(row) - 1))
    row[j] = data.draw(st.sampled_from(["O", "x" + row[j], row[j] + "q", "NaN", "?"]))
    with pytest.raises(InputError, match=r"row \d"):
        saved("\n".join(map(separator.join, cells)))


@pytest.mark.parametrize(
    "text",
    [
        '"","V1","V2"\n"1",0.1,-1.5\n"2",0.001,4\n',
        '"";"V1";"V2"\n"1";0,1;-1,5\n"2";0,001;4\n',
        r"\begin{pmatrix} 0.1 & -\frac{3}{2} \\ 10^{-3} & 4 \end{pmatrix}",
        "\\[ H_{xx} = \\begin{bmatrix}\n 0.1 & -1.5 \\\\[2pt] % x & y\n 0.001 & 2 \\cdot 2 \\\\\n\\end{bmatrix}. \\]\n",
        r"$\left[\begin{array}{c|c} 0.1 & -1.5 \\ \hline 0.001 & 4 \end{array}\right]$",
        "% Hessian\nA = [0.1, ... first row\n -1.5; % x; y\n 0.001 ...\n 4]; % done\n",
        "{{0.1, -3/2},\n {1.*^-3, 4}}",
        "array([[ 1.0e-01, -1.5e+00],\n       [ 1.0e-03,  4.0e+00]], dtype=float32)",
        "tensor([[ 0.1000, -1.5000],\n  [ 0.0010,  4.0000]], device='cuda:0',\n  grad_fn=<ViewBackward0>)",
        "2×2 Matrix{Float64}:\n 0.1    -1.5\n 0.001   4.0\n",
        "2×2 Matrix{Float32}:\n 0.1    -1.5\n 1.0f-3   4.0\n",
        "2×2 Matrix{Rational{Int64}}:\n 1//10    -3//2\n 1//1000   4\n",
        "A =\n\n    0.1000   -1.5000\n    0.0010    4.0000\n",
    ],
)
def test_what_other_programs_print(saved, text):
    assert saved(text) == CLEAN


def test_printed_forms_may_be_typed_and_hold_formulas():
    expected = Matrix([[0, 1], [2 * eps, 0]])
    assert read(r"\begin{pmatrix} 0 & 1 \\ 2 eps & 0 \end{pmatrix}") == read("{{0, 1}, {2*eps, 0}}") == expected
    assert read("2×3 SparseMatrixCSC{Float64, Int64} with 3 entries:\n 1.0 ⋅ 2.0\n 3.0 ⋅ ⋅") == Matrix(
        [[1, 0, 2], [3, 0, 0]]
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("array([[1, ..., 2],\n ...,\n [3, ..., 4]], shape=(99, 99))", "NumPy or PyTorch has left out"),
        ("[[1 ... 2]\n ...\n [3 ... 4]]", "NumPy or PyTorch has left out"),
        ("9×9 Matrix{Int64}:\n 1  …  2\n ⋮  ⋱\n 3  …  4", "Julia has left out"),
        ("3×2 Matrix{Int64}:\n 1 2\n 3 4", "Julia's first line"),
        ("A =\n\n   1.0e+03 *\n\n 1.0 2.0\n 3.0 4.0", "MATLAB"),
        (" Columns 1 through 2\n 1 2\n Columns 3 through 4\n 3 4", "MATLAB"),
        ("     [,1] [,2]\n[1,]    1    2\n[2,]    3    4", "R's display"),
        ("{{Sqrt[2], 0}, {0, 1}}", "Mathematica"),
        (r"\frac12 \begin{pmatrix} 1 \end{pmatrix}", "stand alone"),
        (r"A = -\begin{pmatrix} 1 \end{pmatrix}", "stand alone"),
        (r"\begin{pmatrix} 1 & 2 \end{pmatrix}^T", "stand alone"),
        (r"\begin{vmatrix} 1 \end{vmatrix}", "LaTeX"),
        (r"\begin{pmatrix} 1 & \\ 3 & 4 \end{pmatrix}", "row 1, column 2.*empty"),
        (r"\begin{pmatrix} 1 2 \\ 3 4 \end{pmatrix}", "row 1, column 1"),
        ("[1 2; 3 4]'", "brackets"),
        ("array([[1, 2]], dtype=float32).T", "brackets"),
        ("array([[1, 2]], dtype=float32) * (2)", "brackets"),
    ],
)
def test_forms_that_are_not_read_are_named(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        saved(text)


def test_column_numbers_are_a_header_only_where_the_shape_says_so(tmp_path):
    (path := tmp_path / "m.csv").write_text("0,1\n0.1,-1.5\n0.001,4.0\n")
    assert read_matrix(str(path), height="square") == read_matrix(str(path), height=2) == CLEAN
    assert read_matrix(str(path), height=3)[0, :] == Matrix([[0, 1]])
    assert read_matrix("[0 1; 2 3; 4 5]", height="square").rows == 3
    path.write_text("0,1\n2,3\n")
    assert read_matrix(str(path), height="square") == Matrix([[0, 1], [2, 3]])


def test_row_numbers_never_fill_the_place_of_an_empty_column(saved):
    assert saved('"","V1","V2"\n"1",0.5,\n"2",4,\n') == Matrix([Rational(1, 2), 4])
