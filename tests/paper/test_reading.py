"""Readings that depend on what stands around them. Each has a false neighbour, and a form that is refused."""

import pytest

from verify.paper.links import links_of
from verify.suite.text import advice, describe

NAMES = r"""% verify: vector u, v, y, z, \theta, \mathbf{b}_k^F, \mathbf{b}_k^G
% verify: vector \phi: y
% verify: real s, t, D, \mathscr D, \mathcal D, \mathsf D, \mathfrak D, \check D, X_{s(0)}, H_\alpha^\pi, H_\alpha^\nu
% verify: positive \epsilon, E
% verify: integer k, n
% verify: objective f, g(\theta, \phi), h(y, x), f_i, p
% verify: function r_i
% verify: operator F_i
"""


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\nabla_\theta p(\theta_k) = \nabla p(\theta_k)", r"\nabla_\theta p(\theta_k) = \nabla p(\theta)"),
        (r"\nabla_{\phi} f(u, \phi) = \nabla_y f(u, \phi)", r"\nabla_\theta f(\theta, \phi) = \nabla_x f(u, \phi)"),
        (r"\nabla_\theta g(u, \phi) = \nabla_u g(u, \phi)", r"\nabla_\theta g(2u, \phi) = \nabla_u g(u, \phi)"),
        (r"\nabla_y h(u, \phi) = \nabla_u h(u, \phi)", r"\|\nabla_x h(u, \phi)\|^2 = \|\nabla_u h(u, \phi)\|^2"),
        (r"(u - v)(u + v) \le \|u\|^2", r"(u - v)(u + v) \le \|v\|^2"),
        (r"\|u + v\|^2 = \|u\|^2 + 2 u v + \|v\|^2", r"\|u + v\|^2 = \|u\|^2 + u v + \|v\|^2"),
        (r"\mathbf{b}^F_k = \mathbf{b}_k^{F}", r"2\mathbf{b}_k^F = 2\mathbf{b}_k^G"),
        (r"\mathscr D - \mathscr{D} = 0", r"\mathscr D - \mathcal D = 0"),
        (r"\mathsf D - \mathsf{D} = 0", r"\mathsf{D} - D = 0"),
        (r"\mathfrak D^2 + \check D^2 \ge X_{s(0)} - X_{s(0)}", r"\mathfrak D^2 \ge \check D^2"),
        (r"H_{\alpha}^{\pi} - H^\pi_\alpha = 0", r"H_\alpha^\pi - H_\alpha^\nu = 0"),
        (r"\label{a} \begin{cases} s^2 \ge 0 \end{cases}", r"\label{b} \begin{cases} s^3 \ge 0 \end{cases}"),
        (r"(2u, 2\phi) = 2(u, \phi)", r"\|(u, v)\|^2 = \|u\|^2"),
        (r"D(2s)^2 = D(-2s)^2", r"D(s + t) = Ds"),
        (r"\forall 0 < s < 1 : s^2 \le s", r"\forall 0 < s < 2 : s^2 \le s"),
    ],
)
def test_a_true_link_is_proved_and_its_neighbour_refuted(verdicts, true, false):
    assert verdicts(rf"{NAMES}\[ {true} \] \[ {false} \]") == "pr"


@pytest.mark.parametrize(
    "unclear",
    [
        r"\nabla_\theta p(2\theta) = \nabla p(2\theta)",
        r"\nabla_\theta p(u) = \nabla p(u)",
        r"\nabla_\theta f(u, \phi) = \nabla_x f(u, \phi)",
        r"\|\nabla_y f(y, \phi)\| \ge 0",
        "u v = v u",
        "u v = 0",
        r"\|u v\| \le \|u\| \|v\|",
        r"u v u v \ge 0",
        r"u \times u \ge 0",
        r"u(u) \ge 0",
        r"u(k + 1) - u(k) = u",
        r"\|u[k + 1]\| \ge 0",
        r"u^t u \ge 0",
        r"|u_i| \le \|u\|",
        r"|(u, v)| \le \|u\| \|v\|",
        r"(2u, 2v) = 2(u, v)",
        r"D(2s) = 2D(1 + s)",
        r"E\|u\|^2 \ge 0",
        r"\forall s : s > 0, s^3 > 0",
        r"\sum_{i=1}^n r_i'(s) = n r_i'(s)",
    ],
)
def test_what_may_mean_something_else_is_not_read(run_paper, unclear):
    (claim,) = run_paper(rf"{NAMES}\[ {unclear} \]").claims
    assert claim.verdict == "undecided"
    assert claim.reason.startswith("cannot be read")


@pytest.mark.parametrize("term", ["f_i(u)", r"\|\nabla f_i(u)\|^2", r"\|F_i(u)\|^2", "r_i(u)", "r_i(s)"])
def test_a_function_with_an_index_moves_with_its_sum(verdicts, term):
    total = rf"\sum_{{i=1}}^2 {term}"
    assert verdicts(rf"{NAMES}\[ {total} \le t^2 + {total} \] \[ {total} = 2 {term} \]") == "pu"


def test_a_series_of_functions_is_read_and_not_checked(run_paper):
    (claim,) = run_paper(NAMES + r"\[ \sum_{i=1}^\infty r_i(s) = s \]").claims
    assert claim.reason.startswith("it was read, but cannot be checked")


def test_each_remainder_takes_the_point_of_its_own_variable(verdicts):
    links = (r"\epsilon^2 = o(\epsilon)", r"1/n^2 = o(1/n)", r"\epsilon = o(\epsilon^2)", r"\epsilon/n = o(1)")
    text = NAMES + "% verify: as \\epsilon \\to 0, n \\to \\infty\n" + "".join(rf"\[ {link} \]" for link in links)
    assert verdicts(text) == "ppru"


def test_a_first_run_suggests_points_and_operators_and_assumes_none(run_paper):
    results = run_paper(NAMES + r"\[ \epsilon^2 = o(\epsilon) \] \[ 1/n^2 = o(1/n) \] \[ z_{k+1} = v_k(z_k) \]")
    assert {claim.verdict for claim in results.claims} == {"undecided"}
    assert advice(results).splitlines()[1:] == [
        r"% verify: as \epsilon \to 0, n \to \infty",
        "% verify: operator v_k",
    ]


def test_a_title_is_the_formula_as_it_was_read(tmp_path):
    (tmp_path / "paper.tex").write_text(NAMES + r"\[ \left\langle u, v \right\rangle \le \epsilon \] \[ \alpha = 1 \]")
    assert [link.title for link in links_of(tmp_path / "paper.tex")] == ["⟨u, v⟩ ≤ ε", r"\alpha = 1"]


def test_a_refutation_points_to_the_report_for_its_script(run_paper):
    (claim,) = run_paper(NAMES + r"\[ \|u + v\|^2 \le \|u\|^2 \]").claims
    assert "import" in claim.witness.snippet
    assert "import" not in describe(claim)
    assert describe(claim).endswith("The report has a script that rechecks this witness.")


def test_an_epsilon_prints_as_a_letter(run_paper):
    (claim,) = run_paper(NAMES + r"\[ \varepsilon^2 \le \varepsilon \]").claims
    assert claim.verdict == "refuted"
    assert list(claim.witness.values) == ["ε"]
    assert "epsilon" not in describe(claim)
