"""Displays as people set them. Each true one is proved, and a slip in it is found at its link."""

import pytest

NAMES = "% verify: real a, b, x, y\n% verify: vector u, v\n% verify: integer n\n"


def align(body, environment="align*"):
    return rf"{NAMES}\begin{{{environment}}}{body}\end{{{environment}}}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"(a+b)^2 &= a^2 + 2ab \\ &\quad + b^2 \\ &\le a^2 + b^2.", "pr"),
        (r"(a-b)^2 &= a^2 + b^2 \nonumber\\[2pt] & - 2ab \ge 0", "pp"),
        (r"(a+b)^2 ={}& a^2 + 2ab + \\ & + b^2 \tag{1}", "p"),
        (r"a + a &= 2a \\ -b - b &= -2b", "pp"),
        (r"a + a &= 2a & b + b &= 3b", "pr"),
        (r"a + a = 2a, \qquad b + b = 2b \quad\text{and}\quad ab = ba;", "ppp"),
        (r"& 2ab \\ &\overset{(a)}{\le} a^2 + b^2 && \text{(Young's inequality)} \\ &\stackrel{\eqref{e}}{=} 0", "pr"),
        (r"2ab &\le a^2 + b^2 \quad (\text{by Young}) \\ &= b^2 + a^2 \quad (3)", "pp"),
        (r"2ab &\le a^2 + b^2 \\ \text{(sorting)} &= b^2 + a^2", "pp"),
        (r"2ab &\le a^2 + b^2 \\ \intertext{and so} &= b^2 + a^2", "pp"),
        (r"a + a = 2a \text{ (by hand)}, \quad b + b = 3b", "pr"),
        (r"2ab \le a^2 + b^2 \quad \text{since } -(a-b)^2 \le 0", "p"),
        (r"\underbrace{a^2 + b^2}_{\ge 0} + \textcolor{red}{2ab} = \boxed{(a+b)^2}", "p"),
        (r"2\left(a \right. \\ \left. + b\right) = 2a + 2b", "p"),
        (r"||u+v||^2 = \Vert u\Vert^2_2 + 2\left<u, v\right> + v^Tv = \|u\|^2 + 2 u \cdot v + \|v\|^{2}", "pp"),
        (r"\left\{\begin{aligned} a + a &= 2a \\ b + b &= 3b \end{aligned}\right.", "pr"),
        (r"\begin{cases} a + a = 2a \\ b + b = 2b \end{cases}", "pp"),
        (r"|a| = \left\{\begin{array}{ll} a & \text{if } a \ge 0 \\ -a & \text{otherwise} \end{array}\right.", "p"),
        (r"a^2 + b^2 \ge 3ab \quad \text{by the bound for squares, on the pair}", "r"),
        (r"\frac12 + 0.5 = 1.", "p"),
        (r"\sum^{n}_{k=1} k = \frac{n(n+1)}{2} \quad \text{for } n \ge 1", "p"),
        (r"\sin x = x + O(x^3) \quad (x \to 0)", "p"),
        (r"x^2 \le x \quad \text{if $0 \le x \le 1$}", "p"),
        (r"x^2 \le x \quad (0 \le x \le 2)", "r"),
        (r"\forall x \in \mathbb{R}, \quad x^2 \ge x", "r"),
        (r"x > 1 \implies x^2 > x \implies x^2 > 2", "pr"),
        (r"x > 1 \iff x^2 > 1", "rp"),
    ],
)
def test_a_display_is_read_as_it_prints(verdicts, body, expected):
    assert verdicts(align(body)) == expected


@pytest.mark.parametrize(
    "text",
    [
        align(r"(a-b)^2 = a^2 + b^2 \\ - 2ab \ge 0", "multline"),
        align(r"(a-b)^2 &=& a^2 + b^2 \\ && - 2ab \\ &\ge& 0", "eqnarray"),
        align(r"{2} (a-b)^2 &= a^2 + b^2 - 2ab \\ &\ge 0", "alignat"),
        align(r"\begin{split} (a-b)^2 &= a^2 + b^2 - 2ab \\ &\ge 0 \end{split}", "equation"),
        NAMES + "$a$$b$ and $$(a-b)^2 = a^2 + b^2 % - b\n - 2ab \\ge 0$$",
    ],
)
def test_each_environment_holds_a_chain(verdicts, text):
    assert verdicts(text) == "pp"


@pytest.mark.parametrize(
    "body",
    [
        r"a + a = 2a \\ -b - b = -2b",
        r"a - b = a - \\ - b",
        r"2ab = 2a \\ b",
        r"2a = a + a + \text{small terms} \\ + 0",
        r"a + 1 = 1 + ... + a",
        r"2a = 2,5a",
        r"a - b - 1 = a - \underbrace{b + 1}_{c}",
        r"a/2b = \frac{a}{2b}",
        r"a^10 = a^{10}",
        r"a(x) = xa",
        r"a^{(2)} = a^2",
        r"a + a \approx 2a",
        r"(a + a = 2a",
        r"&= 2a",
        r"a^2 \ge 1 \text{ or } a^2 \le 1",
        r"x^2 \le x \quad \text{for small } x",
        r"x^2 \le x \quad \text{for } x \in \{0, 1\}",
        r"x^2 \le x, \quad 0 \le x \le 1",
        r"n^2 = n \quad \text{for } n = 0, 1, \dots",
        r"|a| = a \text{ if } a > 0, \quad a + a = 3a",
        r"&\implies x^2 \le x",
        r"0 = x^2 - 1",
    ],
)
def test_what_may_be_meant_in_two_ways_is_neither_passed_nor_accused(verdicts, body):
    assert set(verdicts(align(body, "gather"))) == {"u"}


def test_words_at_the_start_of_a_row_may_be_a_left_side(verdicts):
    assert verdicts(align(r"a + a &= 2a \\ \text{the rest} &\le 1")) == "uu"


def test_a_relation_that_is_not_claimed_is_listed(run_paper):
    results = run_paper(align(r"a + a = 2a \quad \text{since } a = b \\ x > 1 \implies x > 0"))
    assert [item.title for item in results.not_checked] == ["a = b", "x > 1"]


def test_what_cannot_be_read_has_its_line_and_column(run_paper):
    good, bad = run_paper(NAMES + "\\[ a + a = 2a\n  = a/2b \\]").claims
    assert good.passes
    assert (bad.verdict, bad.source.line) == ("undecided", 5)
    assert "line 5, column 8" in bad.reason
