"""Sums of vectors, matrices that multiply them, pairs and curves: what follows is proved, and nothing is accused."""

import pytest

NAMES = r"""% verify: vector u, v, z, \theta(t)
% verify: vector y, w: y
% verify: positive \eta, \eta_k
% verify: real s, t
% verify: integer k, n
% verify: operator F
% verify: function r
% verify: matrix A, B: m \times m
"""
MEAN = r"\sum_{i=1}^n \eta_i z_i"


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (rf"\|{MEAN} - u\|^2 \le 2\|{MEAN}\|^2 + 2\|u\|^2", rf"\|{MEAN} - u\|^2 \le \|{MEAN}\|^2 + \|u\|^2"),
        (rf"{MEAN} - u = -(u - {MEAN})", rf"{MEAN} - u = \sum_{{i=1}}^k \eta_i z_i - u"),
        (r"\sum_{i=1}^n \|z_i\| - \|u\| \le \sum_{i=1}^n \|z_i\|", r"\sum_{i=1}^n \|z_i\| \le \sum_{i=1}^n \|u\|"),
        (r"\|A(u - \eta v)\|^2 = \|Au\|^2 - 2\eta v^\top A^\top A u + \eta^2 \|Av\|^2", r"u^\top A v = v^\top A u"),
        (r"\langle (AB)^\top u, v \rangle = \langle u, A B v \rangle", r"\langle (AB)^\top u, v \rangle = u^T B A v"),
        (r"(I - \eta A)^2 u = u - 2\eta A u + \eta^2 A^2 u", r"A^{-1} u - A u = 0"),
        (r"\langle A^{-\top} u, v \rangle = u^\top A^{-1} v", r"\langle A^{-\top} u, v \rangle = u^\top A v"),
        (r"\|F(u, y) - F(v, w)\|^2 \le 2\|F(u, y)\|^2 + 2\|F(v, w)\|^2", r"\|F(u, y)\|^2 \le \|F(u, w)\|^2"),
        (r"\|A\| \|u\|^2 + r(t)^2 \ge 0", r"\|A\| \|u\|^2 \le \|B\| \|u\|^2"),
        (r"r(t, u) \le r(t, u) + \|u\|^2", r"r(t, u) \le r(t, v)"),
        (r"r(u)^2 \ge 0", r"r'(u) = r(u)"),
        (r"z^{k\top} u = u^\top z^k", r"z^T - u = 0"),
        (r"A(u + v) = Au + Av", r"A(u) + A(v) = A(u + v)"),  # A(u) may be a matrix that depends on u
    ],
)
def test_a_true_link_is_proved_and_a_false_one_is_not(verdicts, true, false):
    assert verdicts(rf"{NAMES}\[ {true} \] \[ {false} \]") == "pu"


@pytest.mark.parametrize(
    "true",
    [r"\sum_{i=1}^n \|z_i\|^2 = \sum_{j=1}^n \|z_j\|^2", r"\|Au\| \le \|A\| \|u\|", r"\|A A^{-1} u\|^2 = \|u\|^2"],
)
def test_what_rests_on_an_unknown_part_is_not_accused(verdicts, true):
    assert verdicts(rf"{NAMES}\[ {true} \]") == "u"


def test_a_curve_has_a_vector_at_each_time(verdicts):
    text = r"\[ \|\theta(t + s)\|^2 = \theta(s + t)^\top \theta(t + s) \le \|\theta(0)\|^2 \]"
    assert verdicts(NAMES + text) == "pr"


def test_a_dot_is_any_time_of_a_curve(verdicts):
    assert verdicts(NAMES + r"\[ 0 \le \|\theta(\cdot)\|^2 \le \|\theta(0)\|^2 \] \[ |r(\cdot)| \ge 0 \]") == "puu"


def test_the_first_run_suggests_functions_curves_and_every_greek_letter(run_paper):
    (claim,) = run_paper(r"\[ \gamma r(t) \le \|x(t)\|^2 \]").claims
    assert set(claim.declare) == {("real", r"\gamma"), ("function", "r"), ("real", "t"), ("vector", "x(t)")}


@pytest.mark.parametrize(
    "text", [r"\[ p(A) := \|Au\|^2 \] \[ p(A) = p(B) \]", r"\[ V_k := \|C_k u\|^2 + k \] \[ V_{k+1} = V_k + 1 \]"]
)
def test_a_matrix_that_cannot_move_with_a_definition_is_not_left_behind(verdicts, text):
    assert verdicts(NAMES + "% verify: matrix C_k: m \\times m\n" + text) == "u"


def test_a_sum_moves_with_the_index_of_its_definition(run_paper):
    text = r"\[ S_k := \sum_{i=1}^k z_i \] \[ \|S_k\|^2 \le \|S_{k+1}\|^2 \]"
    (claim,) = run_paper(NAMES + text).claims
    assert claim.verdict == "undecided"
    assert "∑_{i=1}^{k + 1} z(i)" in claim.note


@pytest.mark.parametrize(("corner", "expected"), [("0", "p"), ("I", "r")])
def test_a_line_of_zeros_takes_its_size_from_the_other_side(verdicts, corner, expected):
    names = "% verify: matrix A: m \\times m\n% verify: matrix Z: n \\times n\n"
    blocks = r"\begin{pmatrix} A & 0 \\ 0 & %s \end{pmatrix}"
    sized = blocks % "0_{n,n}"
    assert verdicts(rf"{names}\[ {sized} = {blocks % corner} \] \[ \det {blocks % corner} = 0 \]") == expected + "u"
