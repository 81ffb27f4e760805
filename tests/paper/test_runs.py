"""A counterexample is a piece of a whole run, and a proof keeps within the run and its ranges."""

import pytest

NAMES = r"""% verify: real c, a_k, b_k
% verify: positive \eta, t_k
% verify: integer k, n, K
% verify: vector u, v, z
% verify: operator F
"""


def paper(hypotheses, *links):
    comments = "".join(f"% verify: assume {hypothesis}\n" for hypothesis in hypotheses.split(";") if hypothesis)
    return NAMES + comments + "".join(rf"\[ {link} \]" for link in links)


@pytest.mark.parametrize(
    ("hypotheses", "true", "false"),
    [
        (r"t_{k+1} \ge t_k + 1 \forall k", r"t_k \ge k", r"t_k \ge 2k"),
        (r"t_{k+1} \ge t_k + 1 \forall k; k \ge 3", r"t_k \ge 3", r"t_k \ge 4"),
        (r"a_{k+1} \le \frac{k}{k+2} a_k + \frac{2}{(k+2)^2} \forall k \ge 0", r"a_{k+1} \le 1", r"4 a_{k+1} \le 1"),
        (r"z_{k+1} = \frac{k z_k + u}{k+1} \forall k \ge 0", r"\|z_{k+1} - u\| = 0", r"\|z_{k+1} - 2u\| = 0"),
        (r"z_{k+1} = u_k; \|u_k\|^2 \le 1", r"\|z_k\|^2 \le 1", r"2 \|z_k\|^2 \le 1"),
        (r"k \le 10", "k + 1 > 0", "k - 2 > 0"),
    ],
)
def test_a_counterexample_needs_a_past(verdicts, hypotheses, true, false):
    assert verdicts(paper(hypotheses, true, false)) == "ur"


@pytest.mark.parametrize(
    ("hypotheses", "link"),
    [
        (r"t_{k+1} \le t_k - c \forall k", r"c \le 0"),
        (r"t_{k+1} = 2 t_k - 1 \forall k", r"t_k \ge 1"),
        (r"b_k = 2 a_k \forall k; a_{k+1} = b_k \forall k; |a_k| \le 1 \forall k", "2 a_k = 0"),
    ],
)
def test_a_counterexample_needs_a_future(verdicts, hypotheses, link):
    assert verdicts(paper(hypotheses, link)) == "u"


def test_a_vector_may_come_from_a_step_too(verdicts):
    assert verdicts(paper(r"\|F(u)\|^2 \le 1 \forall u; z_{k+1} = F(z_k)", r"\|z_k\|^2 \le 1")) == "u"


def test_a_sign_that_a_step_keeps_leaves_a_slip_to_be_found(verdicts):
    assert verdicts(paper(r"t_{k+1} \le t_k / 2 + \eta \forall k", r"t_{k+1} \le t_k")) == "r"


def test_a_member_that_no_step_reaches_is_not_accused_from_the_start_either(verdicts):
    assert verdicts(paper(r"a_0 = 0; a_k \le 1 \forall k", r"a_{k+1/2} \le 1")) == "u"


@pytest.mark.parametrize(
    ("hypotheses", "link"),
    [
        (r"\langle F(z_1) - F(z_2), z_1 - z_2 \rangle \ge 0", r"\langle F(u) - F(v), u - v \rangle \ge 0"),
        (r"\|F(u)\| \le \eta; z_{k+1} = z_k - F(z_k)", r"\|z_{k+1} - z_k\| \le \eta"),
    ],
)
def test_a_hypothesis_at_some_points_may_be_a_law(verdicts, hypotheses, link):
    assert verdicts(paper(hypotheses, link)) == "u"


@pytest.mark.parametrize(
    ("hypotheses", "true", "false"),
    [
        (r"t_0 = 1; t_{k+1} = t_k + 1 \forall k", "t_{k+1} > 1", "t_k > 1"),
        (r"t_1 = 1; t_{k+1} = t_k + 1 \forall k", "t_{n+1} > t_n", "t_n > 1"),
        (r"n \ge 0; t_{k+1} = t_k + 1 \forall k", "t_{n+1} > 1", "t_n > 1"),
    ],
)
def test_no_step_leads_to_the_start(verdicts, hypotheses, true, false):
    assert verdicts(paper(hypotheses, true, false)) in ("pu", "pr")


@pytest.mark.parametrize(
    ("within", "beyond"),
    [
        ("", r"\quad \forall k"),
        (r"\quad \forall k \ge 5", r"\quad \forall k \in \mathbb{N}"),
        (r"\quad \text{for } k = 5, 6, \dots", r"\quad \text{for } k = 0, 1, \dots"),
        (r"\quad \text{for } k > 6", r", \quad 0 \le k \le n"),
    ],
)
def test_a_display_with_its_own_range_is_not_proved_within_another(verdicts, within, beyond):
    assert verdicts(paper(r"a_k \le 1 \forall k \ge 5", rf"a_k \le 1 {within}", rf"a_k \le 1 {beyond}"))[:2] == "pu"


@pytest.mark.parametrize(
    ("listed", "within", "beyond"),
    [
        (r"k = 1, \dots, 4", r"k = 2, \dots, 4", r"k \ge 1"),
        (r"k = 1, \dots, K", r"1 \leq k \le K", r"k \ge 9"),
        (r"k = 0, \dots, 4", r"k = 0, 1, \ldots, 4", r"k = 0, \dots, 9"),
        (r"k = 0, \dots, 4", "k", r"k \in \mathbb{N}"),
        (r"k = 0, \dots, n", r"k \in [n]", r"k = 0, \dots, n + 1"),
        (r"k = 0, \dots, K - 1", r"k \in \{0, \dots, K-1\}", r"0 \le k \le K"),
        (r"k \in [K]", r"k = 1, \dots, K", r"k = 0, \dots, K"),
        ("k = 0, 1, 2", "k = 0, 1, 2", "k = 0, 1, 2, 3"),
        (r"k = 0, 2, 4, \dots", r"k = 0, 2, 4, \dots", r"k = 0, 1, \dots"),
        (r"k = 0, 2, \dots, K", r"k = 0, 2, \dots, K", r"k = 0, \dots, K"),
        (r"k \in \mathbb{N}_+", r"k \in \mathbb{N}_+", r"k \ge 0"),
        (r"k = 5, 6, 7, 8, \dots", r"k \ge 9", r"k \ge 4"),
        (r"k \ge 5", r"k = 6, \dots, 9", r"k = 6, \dots, 0"),
        (r"k \ge 5", "k = 6", "k = 6, 3"),
    ],
)
def test_a_list_proves_nothing_beyond_its_items(verdicts, listed, within, beyond):
    step = NAMES + "% verify: define\n" + rf"\[ a_k \le 0 \quad \forall {listed} \]"
    links = (rf"\[ a_k \le 1 \quad \text{{for all }} {part} \]" for part in (within, beyond))
    assert verdicts(step + "".join(links)) == "pu"


def test_a_condition_after_a_list_is_not_lost(verdicts):
    step = NAMES + "% verify: define\n" + r"\[ a_k \le 0 \quad \text{for } k = 0, 1, \dots \text{ if } c > 0 \]"
    assert verdicts(step + r"\[ a_k \le 1 \]").endswith("u")


@pytest.mark.parametrize(
    ("hypotheses", "link"),
    [
        (r"t_1 = 1; t_{k+1} \ge t_k \forall k \in \mathbb{N}", r"t_0 \le 1"),
        (r"t_{k+1} = t_k + 1 \forall k \in \mathbb{N}", r"t_k > 1 \quad \text{for } k \ge 1"),
        (r"a_k \le 0 \forall k \ge 5", r"a_k \le 1 \quad \text{for } n = 1, \forall k"),
        (r"a_k \le 0 \forall k \ge 5", r"a_k \le 1 \quad \text{for } n = 5, 6, \dots, \forall k"),
        (r"a_k \le b_n \forall k \in [K], n", r"a_k \le b_n \quad \text{for } k \ge 0"),
        (r"a_k \le b_n \forall k \ge 5, n", r"a_k \le b_n \quad \text{for } k \ge 0"),
    ],
)
def test_no_range_is_wider_than_it_is_written(verdicts, hypotheses, link):
    assert verdicts(paper(hypotheses, link))[-1] == "u"
