"""A hypothesis proves nothing beyond its reach, and what was passed over bars an accusation."""

import pytest

NAMES = r"""% verify: real c, x, y, a_k, T_1
% verify: positive \eta, L
% verify: integer j, k
% verify: vector u, v, z
"""
SMALL, CLAIM = "% verify: assume 0 \\le x \\le 1\n", "\\[ x^2 \\le x \\]\n"


def assume(*hypotheses):
    return "".join(f"% verify: assume {hypothesis}\n" for hypothesis in hypotheses)


def define(*displays):
    return "".join(f"% verify: define\n\\begin{{align}} {display} \\end{{align}}\n" for display in displays)


def within(name, text, title=""):
    return f"\\begin{{{name}}}{title}\n{text}\\end{{{name}}}\n"


@pytest.mark.parametrize(
    "words",
    [
        r"\forall u \in \mathcal{X}",
        r"\forall (u, v)",
        r"\forall \|u\| \le 2",
        r"\text{holds for arbitrary } u",
        r"\text{for all u}",
        r"\text{and} \quad \|u\| \le 2 \quad \forall u",
    ],
)
def test_for_all_sets_aside_what_was_assumed_of_one(verdicts, words):
    bounded, link = NAMES + assume(r"\|u\| \le 1"), r"\[ \|u\|^2 \le 1"
    assert verdicts(rf"{bounded}{link} \] {link} \quad {words} \]")[:2] == "pu"


@pytest.mark.parametrize(
    ("before", "true", "false"),
    [
        (assume(r"k \ge 10"), r"k^2 \ge k \quad \forall k \ge 1", r"k^2 \ge 10k \quad \forall k \ge 1"),
        (assume(r"a_k \le 1"), r"a_k \le 2", r"a_k \le 1 \quad \forall k \ge 0"),
        ("", r"\log(1 + \eta) \ge 0 \quad \forall \eta > 0", r"\log(1 + \eta) \ge 0 \quad \forall \eta > -1"),
        (assume(r"a_k \le 1 \forall k \ge 5"), r"a_k \le 1 \text{ for } k \ge 6", r"a_k \le 1 \text{ for } k \le 6"),
        ("% verify: nonnegative k\n" + assume(r"a_k \le 1 \forall k \ge 5"), r"a_{k+5} \le 1", r"a_k \le 1"),
        (define(r"a_k = 1, \quad k \ge 1"), r"a_k > 0 \quad \forall k \ge 1", r"a_k > 0 \quad \forall k \ge 0"),
        (define(r"a_k = 1, \quad k = 1, 2, \dots"), r"a_k > 0 \text{ if } k > 0", r"a_k > 0 \text{ if } k \ge 0"),
        (assume(r"x \ge 0", r"x \le 0"), "|x| = -x", "|x| = x"),
        (assume(r"\eta \le 1/L", r"\eta L \ge 1"), r"2\eta L \ge 2", r"\eta L \le 1"),
        (assume(r"\|u\| \le L", r"\|u\| \ge L"), r"\|u\|^2 \ge L^2", r"\|u\|^2 \le L^2"),
        (assume("y = x", "y = 2x"), "y - x = x", "y - x = 0"),
        (assume("y = x"), "y - x = 0", r"y^2 = 9x^2 \text{ where } y = 2x"),
    ],
)
def test_a_false_link_is_not_proved_from_more_than_is_meant(verdicts, before, true, false):
    assert verdicts(rf"{NAMES}{before}\[ {true} \] \[ {false} \]") == "pu"


def test_two_methods_are_not_both_assumed_under_other_indices(verdicts):
    steps = define(r"z_{k+1} = z_k - u \quad \forall k", r"z_j = z_{j-1} - v \quad \forall j")
    assert verdicts(NAMES + steps + r"\[ z_k - z_{k+1} = v \] \[ z_k - z_{k+1} = u \]") in ("pr", "pu")


def test_a_step_that_cannot_be_read_replaces_the_last(verdicts):
    steps = define("z_{k+1} = z_k - u", r"z_{k+1} = \operatorname{prox}(z_k)")
    assert verdicts(NAMES + steps + r"\[ z_k - z_{k+1} = u \]") == "uu"


@pytest.mark.parametrize(
    "before",
    [
        define(r"y &= x, & x &\ge 0 \\ y &= -x, & x &\le 0"),
        define(r"y = 0 \text{ if } x > 0 \\ y = 0 \text{ else}"),
        define(r"y = 0, \quad c = 2 \quad \text{if } x > 0"),
        define(r"a_k = 0 \text{ if } k \in S") + assume("y = a_k"),
        assume(r"a_j = a_k \forall j \ge k, k \ge 0", "y = a_j - a_k"),
    ],
)
def test_what_is_defined_under_a_guard_is_not_assumed_without_it(verdicts, before):
    assert set(verdicts(NAMES + before + r"\[ y^2 \le 0 \]")) == {"u"}


def test_a_name_that_is_declared_alike_again_is_a_new_one(verdicts):
    assert verdicts(NAMES + SMALL + within("lemma", "% verify: real x\n" + CLAIM) + CLAIM) == "up"
    assert verdicts(NAMES + assume(r"a_k \le 1 \forall k") + "% verify: integer k\n\\[ a_{k+1} \\le 1 \\]") == "p"


def test_a_later_section_adds_no_hypothesis_to_a_proof(verdicts):
    later = within("theorem", "", r"\label{t}") + r"\section{A special case}" + "\n" + SMALL + define("y = x^2")
    proof = within("proof", CLAIM + r"\[ y \ge 0 \]", r"[Proof of Theorem \ref{t}]")
    assert verdicts(NAMES + later + r"\section{Proofs}" + proof) == "up"


def test_a_proof_is_not_of_a_result_that_it_uses_or_that_came_before(verdicts):
    lemma = NAMES + within("lemma", SMALL, r"\label{l}")
    assert verdicts(lemma + within("mylemma", "") + within("proof", CLAIM)) == "r"
    assert verdicts(lemma + within("theorem", "") + within("proof", CLAIM, r"[Proof, using \ref{l}]")) == "r"
    assert verdicts(lemma + within("proofof", CLAIM, r"{Lemma \ref{l}}")) == "p"


@pytest.mark.parametrize(
    "text",
    [
        within("lemma", SMALL) + r"\textbf{Proof.}" + CLAIM,
        within("lemma", SMALL) + r"\proof" + CLAIM,
        within("lemma", SMALL, r"\label{l}") + r"\section{More} \paragraph{Proof of \ref{l}.}" + CLAIM,
        within("satz", SMALL) + within("proof", CLAIM),
        within("assumption", r"\[ 0 \le x \le 1 \]") + CLAIM,
        assume(r"\eta L \le 1, L \ge 1") + "% verify: real L\n" + r"\[ \eta \le 1 \]",
        assume("j = k + 1") + r"\[ a_j - a_{k+1} = 0 \]",
        define(r"a_k = 1/k \quad \forall k \ge 1") + r"\[ a_k > 0 \]",
        define(r"a_k = 1/(k+1) \quad \forall k \in \mathbb{N}") + r"\[ a_k > 0 \]",
        r"\[ c = \max_k a_k^2 \] \[ c \ge 0 \]",
        r"\[ x \in [0, 1] \]" + CLAIM,
        "% verify: skip\n" + r"\[ c := \min_x x^2 \] \[ c \ge 0 \]",
        r"\[ \underbrace{x^2}_{T_1} \] \[ T_1 \ge 0 \]",
        r"\[ x + \underbrace{y}_{\le 0} \le x \]",
        r"\[ x^2 \le x \tag{for small positive $x$} \]",
        r"\[ \eta^2 L \le \eta, \quad \eta L \le \frac12 \]",
        r"\[ \eta L \le 1 \longrightarrow \eta^2 L \le \eta \]",
        r"\[ \langle v, u \rangle \ge 0 \ \forall u \implies \|v\|^2 \le 0 \]",
        within("align", r"\eta^2 L &\le \eta \\ \intertext{provided that} \eta &\le 1/L"),
    ],
)
def test_a_true_link_is_not_accused_for_want_of_what_was_passed_over(verdicts, text):
    assert set(verdicts(NAMES + text)) == {"u"}


def test_a_note_that_says_nothing_leaves_a_slip_to_be_found(verdicts):
    rows = r"\underbrace{x + x}_{(a)} &= 3x \tag{Young} \\ \intertext{and so} &= 4x"
    assert verdicts(NAMES + within("align", rows)) == "rr"


EXTRAGRADIENT = (
    "% verify: vector w, z^*\n% verify: operator F\n"
    + assume(r"Monotone(F), Lipschitz(F, L), F(z^*) = 0, \eta L \le 1")
    + define(r"w_k = z_k - \eta F(z_k), \quad z_{k+1} = z_k - \eta F(w_k) \quad \forall k")
)
SEQUENCES = "% verify: real b_k\n"


@pytest.mark.parametrize(
    ("before", "true", "false"),
    [
        (EXTRAGRADIENT, r"\|z_{k+2} - z^*\|^2 \le \|z_{k+1} - z^*\|^2", r"\|z_{k+1} - z^*\|^2 \le \|z_{k+2} - z^*\|^2"),
        (EXTRAGRADIENT, r"\|z_1 - z^*\|^2 \le \|z_0 - z^*\|^2", r"\|z_{k-1} - z^*\|^2 \le \|z_k - z^*\|^2"),
        (assume(r"a_{k+1} = a_k + b_k \forall k", r"b_k \le 1 \forall k"), r"a_{k+2} \le a_k + 2", r"a_{k+2} \le a_k"),
        (assume(r"a_{k+1} = a_k + 1 \forall k", "a_0 = 0"), "2 a_3 = 6", "2 a_3 = 4"),
        (define(r"a_{k+1} = 2 a_k, \quad k = 0, 1, \dots"), "a_{k+2} - 4 a_k = 0", "a_{k+2} - 2 a_k = 0"),
    ],
)
def test_a_step_brings_all_that_holds_of_its_members(verdicts, before, true, false):
    assert verdicts(rf"{NAMES}{SEQUENCES}{before}\[ {true} \] \[ {false} \]") == "pr"


@pytest.mark.parametrize(
    ("before", "true", "false"),
    [
        (assume(r"a_k \le 1"), r"a_{k+1} \le 1", r"a_{k+1} \le 0"),
        (r"\[ \gamma_k := \frac{2}{k + 2} \]", r"\gamma_k \le 1", r"\gamma_k \le \frac12"),
        ("", r"k \|z_k\|^2 \ge 0", r"k \|z_k\|^2 \le \|z_k\|^2"),
        (within("assumption", SMALL), r"x^2 \le x", r"x \le x^2"),
        (assume(r"a_{k+1} = a_k + 1, a_0 = 0, b_k = 2 a_k"), r"b_k \ge 0", r"b_k \le k"),
        (assume(r"a_{k+1} = a_k^2 + 2 \forall k", r"k \ge 0"), r"a_k \ge 2", r"a_k \ge 3"),
        (assume(r"a_k = k \forall k"), r"a_{k-2} \ge 0", r"a_{k-2} \ge 2"),
        (define(r"a_k = \frac{2}{k + 2}"), r"a_{k-2} \le 1", r"a_{k-2} \le \frac12"),
        (assume("a_{k+1} = a_k + 1, a_0 = 0"), r"a_{k-3} \ge 0", r"a_{k-3} \le -1"),
        ("", r"x^2 \overset{|x| \le 1}{\le} 1", r"x^2 \overset{|x| \le 2}{\le} 1"),
        ("", r"x^2 \le 1 \tag{as $|x| \le 1$}", r"x^2 \le x \tag{as $|x| \le 1$}"),
        ("", r"x + \underbrace{2y}_{\le 0} \le x", r"x - \underbrace{2y}_{\le 0} \le x"),
    ],
)
def test_a_counterexample_refutes_if_it_meets_all_that_may_be_meant(verdicts, before, true, false):
    assert verdicts(rf"{NAMES}{SEQUENCES}{before}\[ {true} \] \[ {false} \]") == "ur"


def test_a_setting_that_is_not_marked_is_not_accused_and_does_not_hide_a_slip(verdicts):
    links = r"\[ \eta L \le 1 \] \[ \eta L \le \frac14 \]"
    assert verdicts(NAMES + define(r"z_{k+1} = z_k - \eta u") + r"\[ \eta = \frac{1}{2L} \]" + links) == "uur"
    assert verdicts(NAMES + within("theorem", r"\[ \eta \le \frac{1}{2L} \]") + within("proof", links)) == "uur"
    assert verdicts(NAMES + define(r"z_{k+1} = z_k - u_k") + r"\[ u_k = 2 z_k \] \[ z_{k+1} + z_k = 0 \]") == "uu"


@pytest.mark.parametrize("words", [r"\quad \forall u, v", ""])
def test_a_law_in_an_assumption_is_not_assumed_and_does_not_hide_a_slip(verdicts, words):
    law = within("assumption", rf"\[ \|F(u) - F(v)\| \le L \|u - v\| {words} \]")
    links = "".join(rf"\[ {c} \|F(z_k) - F(z)\| \le L \|z_k - z\| \]" for c in "12")
    assert verdicts(NAMES + "% verify: operator F\n" + law + links) == "uur"


@pytest.mark.parametrize(
    "text",
    [
        assume(r"\|z\| \le L") + r"\[ \|z_k\| \le L \]",
        define(r"u = 2z") + r"\[ \|u_k\| = 2 \|z_k\| \]",
        within("assumption", r"\[ \|u\| \le L \]") + r"\[ \|u - v\| \le 2L \]",
        assume(r"a_{k+1} = a_k + 1 \forall k") + r"\[ a_{2k} - a_k = k \]",
        assume(r"a_{k+1} = 2 a_k \forall k", r"|a_k| \le 1 \forall k") + r"\[ a_k = 0 \]",
        assume(r"a_{k+1} = a_k + c", r"a_k \ge 0") + r"\[ c \ge 0 \]",
        assume(r"a_k \le c \forall k", r"a_k = 1 - 1/(k + 1) \forall k") + r"\[ c \ge 1 \]",
        assume(r"a_{k+1} = a_k + k - 5 \quad \forall k \ge 5", "a_0 = 0") + r"\[ a_{k+1} \ge a_k \]",
        assume(r"a_k = k - 1 \quad \forall k \ge 1") + r"\[ a_{k-1} \ge 0 \]",
        SEQUENCES + assume("a_{k+1} = a_k + b_{k-3}, a_0 = 0, b_k = k^2") + r"\[ a_k \ge 0 \]",
        r"\[ x^2 \le 1 \quad \text{since } |y| \le 1 \]",
        assume(r"z_{k+1} = z_k + u_k, u_{k+1} = u_k, \|z_0\| \le 1") + r"\[ \|z_k\| \le 1 \]",
    ],
)
def test_a_pattern_or_half_a_start_is_not_all_that_may_be_meant(verdicts, text):
    assert set(verdicts(NAMES + text)) == {"u"}


def test_what_says_nothing_of_a_link_leaves_its_slip_to_be_found(verdicts):
    assert verdicts(NAMES + r"\[ D := \max_{x \in S} x \] \[ x + x = 3x \]") == "ur"
    assert verdicts(NAMES + r"\[ \underbrace{x + x}_{=: T} = 3x \quad \text{(since it is $x$-linear)} \]") == "r"
    assert verdicts(NAMES + within("align", r"x + x &= 3x \\ y^2 &> 0 \quad \text{if } y > 0")) == "rp"
    assert verdicts(NAMES + r"\[ e_k := 2 z_k \] \[ \|e_{k+1}\| = 2 \|z_{k+1}\| = 0 \]") == "pr"
