"""What is in force for a link, and what it is called."""

import pytest

from verify.suite.checking import check
from verify.suite.collection import collect
from verify.suite.mutation import mutants

X = "% verify: real x, y\n"
SMALL = "% verify: assume 0 \\le x \\le 1\n"
CLAIM = "\\[ x^2 \\le x \\]\n"
GRADIENT = r"""
% verify: vector z, w, z^*
% verify: positive \eta, L
% verify: operator F
% verify: assume Monotone(F), Lipschitz(F, L), Stationary(F, z^*), \eta L \le 1
% verify: define
\[ w_k = z_k - \eta F(z_k), \quad z_{k+1} = z_k - \eta F(w_k) """


def within(name, text, title=""):
    return f"\\begin{{{name}}}{title}\n{text}\\end{{{name}}}\n"


def test_a_comment_holds_to_the_end_of_its_environment(verdicts):
    assert verdicts(X + within("remark", CLAIM + SMALL + CLAIM) + CLAIM) == "rpr"


def test_a_comment_in_a_display_holds_for_that_display(verdicts):
    assert verdicts(X + within("equation", SMALL + "x^2 \\le x") + CLAIM) == "pr"


def test_a_theorems_comments_hold_in_its_proof(verdicts):
    theorem, lemma = within("theorem", SMALL, r"\label{t}"), within("lemma", "")
    assert verdicts(X + theorem + within("proof", CLAIM) + CLAIM) == "pr"
    assert verdicts(X + theorem + lemma + within("proof", CLAIM) + within("proof", CLAIM, r"[Of \ref{t}]")) == "rp"
    assert verdicts(X + theorem + lemma + within("proof", CLAIM, "[Proof of Theorem 1]")) == "u"


def test_define_and_skip_are_about_the_next_display(run_paper):
    results = run_paper(X + "% verify: define\n\\[ 0 \\le x \\le 1 \\]\n% verify: skip 100% hard\n\\[ ? \\]" + CLAIM)
    assert [claim.verdict for claim in results.claims] == ["proved"]
    assert [(item.why, item.source.line) for item in results.not_checked] == [("100% hard", 5)]


def test_skip_first_leaves_the_other_links(verdicts):
    assert verdicts(X + "% verify: skip-first solved\n\\[ 0 = x^2 - 1 = (x-1)(x+1) = x \\]") == "pr"


def test_a_refutation_names_what_was_in_force(run_paper):
    (claim,) = run_paper(X + "% verify: assume x \\ge 0, y \\ge 0\n" + CLAIM).claims
    assert claim.verdict == "refuted"
    assert claim.note == "Declared: real x (paper.tex:1). Assumed: x ≥ 0 (paper.tex:2)."


def test_a_hypothesis_bears_on_a_link_through_others(verdicts):
    assert verdicts(X + "% verify: assume y = 2x, 0 \\le y \\le 2\n" + CLAIM) == "p"


def test_hypotheses_that_contradict_one_another_prove_nothing(verdicts):
    assert verdicts(X + "% verify: assume x > 1, x < 0\n" + CLAIM) == "u"


@pytest.mark.parametrize("comment", [r"assume x \in \{0, 1\}", "asume x < 1", "define\n\\[ x \\in S \\]"])
def test_a_hypothesis_that_cannot_be_read_is_a_finding_and_bars_accusations(verdicts, comment):
    assert verdicts(f"{X}% verify: {comment}\n{CLAIM}\\[ x + x = 2x \\] \\[ y^2 \\le y \\]") == "uupr"


def test_an_equation_that_may_define_is_not_accused_nor_assumed(verdicts):
    assert verdicts(X + r"\[ y = x^2 \] \[ y \ge 0 \] \[ x^2 \ge 1 \]") == "uur"


def test_a_display_in_an_assumption_is_not_accused(verdicts):
    assert verdicts(X + within("assumption", CLAIM)) == "u"


def test_a_definition_gives_a_name_to_a_formula(verdicts):
    assert verdicts(X + r"\[ s := x + y, \quad p(x) \coloneqq x^2 \] \[ p(s) = (x + y)^2 = p(x) + p(y) \]") == "pr"
    assert verdicts(X + r"\[ x := 2x \] \[ x^2 = 0 \]") == "uu"


def test_two_definitions_of_a_name_are_not_both_assumed(verdicts):
    steps = "".join(f"% verify: define\n\\[ y = {value} \\]" for value in ("x", "2x"))
    assert verdicts(X + steps + r"\[ y - x = x \] \[ x^2 = 0 \]") == "pr"


def test_a_name_that_is_declared_again_is_a_new_one(verdicts):
    assert verdicts("% verify: positive x\n" + r"\[ x > 0 \]" + within("lemma", X + r"\[ x > 0 \]")) == "pr"


def test_the_steps_of_a_method(verdicts):
    displays = r"""\] \[ V_k := \|z_k - z^*\|^2 \]
    \[ V_{1+k} \le V_k - \eta^2 (1 - \eta^2 L^2) \|F(z_k)\|^2 \le V_k - \|F(z_k)\|^2 \] \[ \eta L \le \frac12 \]"""
    assert verdicts(GRADIENT + displays) == "prr"


def test_a_step_holds_at_other_indices_only_if_it_says_so(verdicts):
    later = r"\] \[ z_{k+2} - z_{k+1} = -\eta F(w_{k+1}) \] \[ \|z_T - z^*\| \le \|z_0 - z^*\| \]"
    assert verdicts(GRADIENT + later) == "uu"
    assert verdicts(GRADIENT + r"\quad \forall k" + later) == "pu"


def test_an_induction_hypothesis_is_not_taken_for_the_next_step(verdicts):
    text = "% verify: real a_k\n% verify: assume a_k \\le 1 %s\n\\[ a_{k+1} \\le 1 \\] \\[ a_{k-1} \\le 1 \\]"
    assert [verdicts(text.replace("%s", s)) for s in ("", r"\forall k \ge 1", r"\forall k")] == ["uu", "pu", "pp"]


def test_a_hypothesis_holds_only_in_its_range(verdicts):
    text = "% verify: real a_k\n% verify: integer k\n% verify: assume a_k \\le 1 \\forall k \\ge 5\n"
    assert verdicts(text + r"\[ a_k \le 1 \text{ for } k \ge 0 \] \[ a_{k-1} \le 1 \text{ for } k \ge 6 \]") == "up"


def test_a_member_that_is_declared_by_itself_is_not_accused(verdicts):
    bounded = "% verify: vector z, z_0\n% verify: assume \\|z_k\\| \\le 1 \\forall k\n"
    assert verdicts(bounded + r"\[ \|z_0\| \le 1 \]") == "u"
    assert verdicts("% verify: real a_k, a_0, a_1\n\\[ \\sum_{k=0}^1 a_k = a_0 + a_1 \\]") == "u"


@pytest.mark.parametrize(
    ("hypothesis", "link"),
    [
        (r"a_k \le 1 \forall k", r"\sum_{i=1}^2 a_i \le 2"),
        ("a_1 = 1", r"\sum_{i=1}^2 a_i \ge 1"),
        (r"\sum_{i=1}^2 a_i + c^2 \le 1", r"a_1 \le 1"),
    ],
)
def test_a_sum_and_its_terms_are_not_taken_as_unrelated(verdicts, hypothesis, link):
    assert verdicts(f"% verify: positive a_k, c\n% verify: assume {hypothesis}\n\\[ {link} \\]") == "u"


def test_for_all_is_not_proved_of_one_value(verdicts):
    assert verdicts(X + r"\[ y := x^2 \] \[ y \ge 0 \quad \forall y \] \[ y \ge 0 \]") == "up"
    assert verdicts("% verify: positive x\n" + r"\[ x > 0 \quad \forall x \in \mathbb{R} \]") == "u"


def test_members_that_may_coincide_give_no_counterexample(verdicts):
    text = "% verify: vector z\n% verify: integer k\n% verify: nonnegative k\n"
    assert verdicts(text + r"\[ \|z_k - z_0\|^2 \le k \|z_k - z_0\|^2 \]") == "u"


def test_a_hypothesis_holds_at_other_points_only_if_it_says_so(verdicts):
    text = r"""% verify: vector u, v
    % verify: operator F
    % verify: assume \|F(u)\|^2 \le 1 %s
    \[ \|F(v)\|^2 \le 1 \]"""
    assert [verdicts(text.replace("%s", s)) for s in ("", r"\forall u")] == ["u", "p"]


def test_matrices(verdicts):
    text = r"""% verify: matrix A, B: n \times n
    % verify: matrix x, b: n \times 1
    \[ (AB)^{-T} = A^{-\top} B^{-\top} = B^{-T} A^{-T} \]
    \[ \det\left(\begin{array}{cc} A & \mathbf{0} \\ B & \mathbf{I} \end{array}\right) = \det A \]
    \[ \|Ax\|^2 = x^\top A^\top A x = \langle Ax, b \rangle \]
    \[ A^\top B = AB \]
    % verify: assume A = A^\top
    \[ A^\top B = AB \] \[ \det A \ge 0 \]"""
    assert verdicts(text) in ("prpprrpu", "prptrrpu")  # an identity of traces may be only tested


def test_a_remainder_needs_its_point(verdicts):
    display = "\\[ \\sin x = x + O(x^3) \\]\n"
    assert verdicts(X + display + "% verify: as x \\to 0\n" + display) == "up"


def test_ids_come_from_labels_and_survive_other_edits(run_paper):
    displays = r"""\begin{align} x + x &= 2x \\ &= 2x + 0 \label{eq:a} \\
    &\le 2x + 1 \label{eq:b} \end{align} \[ xy = yx \] \[ xy = yx \]"""
    ids = [claim.id for claim in run_paper(X + displays).claims]
    assert ids[:3] == ["paper.eq-a.1", "paper.eq-a.2", "paper.eq-b"]
    assert len(set(ids)) == 5
    edited = run_paper(X + "More.\n\\[ y = y \\]\n" + displays.replace("xy =", "x y\n="))
    assert [claim.id for claim in edited.claims][1:] == ids


def test_the_first_run_gives_declarations_that_work(run_paper, verdicts):
    from verify.suite.text import advice

    text = r"""\[ \|x_{k+1} - x^*\|^2 \ge -\eta_k^2 L^2 \|\nabla f(x_k)\|^2 \] \[ \det(A^T) = \det A \]
    \[ \langle F(z), z \rangle \le \|F(z)\| \|z\| \] \[ \sum_{i=1}^n ab = \sum_{i=1}^n ba \]"""
    results = run_paper(text)
    assert {claim.verdict for claim in results.claims} == {"undecided"}
    lines = advice(results).splitlines()[1:]
    assert "% verify: objective f" in lines
    assert verdicts("\n".join([*lines, text.rpartition(r"\[")[0]])) == "ppp"


@pytest.mark.parametrize(
    "link",
    [
        r"C \|F(z_k) - F(w_k)\| \|z^*\| \le L \|z_k - w_k\| \|z^*\|",
        r"C \|F(w_k)\| \le (1 + \eta L) \|F(z_k)\|",
        r"C \langle F(z), w \rangle \le L \|z - z^*\| \|w\|",
    ],
)
def test_a_law_serves_among_norms_that_are_not_squared(verdicts, link):
    assert verdicts(GRADIENT + r"\]" + "".join(rf"\[ {link.replace('C', c)} \]" for c in "12")) == "pr"


def test_a_mutant_of_a_link_in_doubt_is_refuted_as_it_stands(run_paper):
    run_paper(X + within("assumption", SMALL) + r"\[ x + x = 2x \]")
    (entry,) = collect(["paper.tex"]).entries.values()
    assert entry.statement.meant
    assert {check(mutant.build()).verdict for mutant in mutants(entry.statement)} == {"refuted"}
