"""Habits of real papers that invite a wrong verdict, or hide a link."""

import pytest

NAMES = "% verify: real a, b, c, a_k\n% verify: integer n\n"
SMALL, LARGE = "% verify: assume 0 \\le a \\le 1\n", "% verify: assume a \\ge 2\n"
CLAIM = "\\[ a^2 \\le a \\]\n"


def within(name, text, title=""):
    return f"\\begin{{{name}}}{title}\n{text}\\end{{{name}}}\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a^2 &\le a \quad \text{since } 0 \le a \le 1 \\ &\le a - 1", "ur"),
        (r"a^2 &\overset{0 \le a \le 1}{\le} a \\ &\le a - 1", "ur"),
        (r"a + 1 &\le a \\ &\le 1 \tag{as $a \le 1$}", "ru"),
        (r"a^2 &\le a \quad \text{if } 0 \le a \le 1 \\ &\le 1 \quad \text{if } a \le 2", "pu"),
        (r"ab > 0 \quad \text{for } a, b > 0", "u"),
        (r"a \le b \text{ and } b \le c \implies a \le c", "uu"),
        (r"a > 1 \implies a^2 > 1 \text{ and } a^3 > 1", "pu"),
        (r"a^2 b^2 \le 2, \quad |ab| \le 1", "uu"),
        (r"a^2 > 1 \Longleftarrow a + 1 > 2", "u"),
        (r"\sum_{i=1}^n a_{i+1} - a_i = a_{n+1} - a_1", "u"),
        (r"\log(1 + a^2)^3 = 3 \log(1 + a^2)", "u"),
        (r"a_{ij} = a_{ji}", "u"),
        (r"a_{1k} = a_k", "u"),
        (r"a_{2k} = a_{k + k} = a_{k \cdot n}", "pr"),
        (r"\max a_k \le a_k", "u"),
        (r"a - 1 \le a \text{ dist}(b, c)", "u"),
        (r"e(a) a \ge 0", "u"),
        (r"\Gamma a = a", "u"),
        (r"a \wedge b \le b", "u"),
        (r"a - a + 1 = 1,000 = 0 b", "uu"),
        (r"n^2 + 1 = n + 1 \quad (\text{mod } 2)", "u"),
        (r"a^2 \le 1 \quad \text{with high probability}", "u"),
        (r"a > 0 \implies a^2 > 1 \iff a > 1", "upu"),
        (r"\sum_{0 \le i < 3} 2^i a = 7a = \sum_{0 < i \le 3} 2^i a", "pr"),
    ],
)
def test_a_display_is_not_taken_for_another(verdicts, body, expected):
    assert verdicts(NAMES + within("align", body)) == expected


@pytest.mark.parametrize(
    "text",
    [
        r"\newenvironment{talign}{\let\displaystyle\textstyle\align}{\endalign} \begin{talign} FALSE \end{talign}",
        r"\newenvironment{t*}{\csname align*\endcsname}{\endalign} \begin{t*} FALSE \end{t*}",
        r"\let\be\equation \let\ee\endequation \be FALSE \ee",
        r"\NewEnviron{eq}{\begin{align}\BODY\end{align}} \begin{eq} FALSE \end{eq}",
        r"\resizebox{5cm}{!}{$\begin{aligned}[t] FALSE \end{aligned}$}",
        r"\begin{numcases}{|a| =} a & a > 0 \\ a & a \le 0 \end{numcases}",
        r"$$ FALSE \eqno(1) $$",
        r"\newif\iflong \longtrue \iflong \[ FALSE \] \else \[ a^2 \le 0 \] \fi \if0 \[ a^2 \le 0 \] \fi",
        "\\newif\\iflong \\iflong\n" + SMALL + r"\else \[ FALSE \] \fi",
        r"\newif\iflong \newcommand{\full}{\longtrue} \full \iflong \[ FALSE \] \fi",
        r"\newif\iflong \ifdefined\x \longtrue \else \longfalse \fi \iflong \[ FALSE \] \fi",
        "\\newcommand{\\old}[1]{} \\old{\n" + SMALL + r"\[ a^2 \le 0 \]} \[ FALSE \]",
    ],
)
def test_just_the_displays_that_print_are_checked(verdicts, text):
    assert verdicts(NAMES + text.replace("FALSE", r"a^2 \le a")) == "r"


def test_a_macro_that_only_tex_can_settle_is_not_guessed(verdicts):
    assert verdicts(NAMES + r"\ifdefined\x \def\c{2} \else \def\c{3} \fi \[ a + a = \c a \]") == "u"


def test_imported_files_are_read(run_paper, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "one.tex").write_text(r"\input{two}")
    (tmp_path / "parts" / "two.tex").write_text("\n" + CLAIM)
    (claim,) = run_paper(NAMES + r"\import{parts/}{one} \InputIfFileExists{none}{}{}").claims
    assert (claim.verdict, claim.source.line) == ("refuted", 2)


def test_a_proof_in_the_appendix_is_not_of_the_last_result(verdicts):
    results = NAMES + within("theorem", LARGE, r"\label{t}") + within("lemma", SMALL, r"\label{l}")
    proof = within("proof", CLAIM)
    assert verdicts(results + r"\section{Proof of Theorem \ref{t}}" + proof) == "r"
    assert verdicts(results + r"\section{Proofs}" + proof) == "u"
    assert verdicts(results + within("proof", CLAIM, "[Proof of the theorem]")) == "u"
    assert verdicts(results + r"\section{Proof of Lemma \ref{l}}" + CLAIM + r"\section{More}" + CLAIM) == "ur"


def test_a_restated_result_is_the_one_that_is_proved(verdicts):
    results = within("restatable", LARGE, "{theorem}{main}") + within("lemma", SMALL)
    assert verdicts(NAMES + results + r"\main*" + within("proof", CLAIM)) == "r"


def test_a_proof_within_its_result_leaves_it_proved(verdicts):
    proof = within("proof", CLAIM)
    assert verdicts(NAMES + within("lemma", SMALL + proof) + proof) == "pr"


def test_what_an_assumption_or_an_item_said_bars_accusations(verdicts):
    assert verdicts(NAMES + within("assumption", SMALL) + CLAIM + SMALL + r"\[ a^2 \ge a \]") == "ur"
    assert verdicts(NAMES + within("theorem", within("enumerate", SMALL)) + within("proof", CLAIM)) == "u"


@pytest.mark.parametrize(
    "display", ["% verify: define\n" + within("figure", r"\[ b = a^2 \]"), within("subequations", r"\[ b := a^2 \]")]
)
def test_a_definition_outlasts_what_sets_it_out(verdicts, display):
    assert verdicts(NAMES + display + r"\[ b \ge 0 \] \[ b \ge 1 \]") == "pr"


def test_a_comment_that_runs_on_is_a_finding(verdicts):
    assert verdicts(NAMES + "% verify: assume a \\ge 0,\n%   a \\le 1\n" + CLAIM) == "uu"


def test_a_chain_goes_on_in_the_next_display(verdicts):
    first, second = r"\[ (a + b)^2 = a^2 + 2ab + b^2 \]", r"\[ \le 2a^2 + 2b^2 \] \[ \le a^2 \]"
    assert verdicts(NAMES + first + second) == "ppr"
    assert verdicts(NAMES + first + "The middle term is" + second) == "pur"
    assert verdicts(NAMES + first + "By Young's inequality this is\n% verify: continue\n" + second) == "ppr"


def test_an_expression_goes_on_in_the_next_display(verdicts):
    assert verdicts(NAMES + r"$$ (a + b)^2 = a^2 $$ $$ \quad + 2ab + b^2 \ge 0 $$") == "pp"
    assert verdicts(NAMES + r"\[ a - 1 = a \] \vspace{-2mm} \begin{align} & \hspace{1cm} {} - 1 \end{align}") == "p"
    assert verdicts(NAMES + r"\[ a + a = 2a \] \[ + 1 \]") == "r"
    assert verdicts(NAMES + r"\[ a + a = 2a, \] \[ -b - b = -2b \]") == "pp"


@pytest.mark.parametrize("group", [r"\begingroup \def\c{3} \endgroup", "% verify: skip\n\\[ \\def\\c{3} \\]"])
def test_a_macro_ends_with_its_group(verdicts, group):
    assert verdicts(NAMES + r"\def\c{2}" + group + r"\[ a + a = \c a \]") == "p"


def test_two_bounds_may_be_of_both_names(verdicts):
    assert verdicts(NAMES + "% verify: assume 0 \\le a, b \\le 1\n" + CLAIM) == "u"


@pytest.mark.parametrize(
    "body",
    [
        r"(a)^+ - b \ge a - b",
        r"[a]^- + b = a^{-b}",
        r"\cos(n + 1) a + \cos(n - 1) a = 2 \cos(a) \cos(na)",
        r"\frac{1}{2}{a + b} = \frac{a + b}{2}",
        r"\frac{c}{2} \underbrace{a - b}_{T} = \frac{c (a - b)}{2}",
        r"{2a}^2 = 4 a^2",
        r"c{-a} = -ac",
        r"\log(\frac{1}{a})^{-1} = \log a",
        r"\|e^{n + 1}\| \le \|e^n\|",
        r"a^2 \le \begin{cases} 4 & |a| \le 2 \\ 0 & |a| \le 1 \\ a^2 & \text{otherwise} \end{cases}",
        r"a^2 + 1 \le 0 \quad \text{(contradiction)}",
        r"a^2 \le a \le 1 \quad \text{since } 0 \le a \le 1",
    ],
)
def test_print_that_may_mean_something_else_gets_no_verdict(verdicts, body):
    assert set(verdicts(NAMES + within("align", body))) == {"u"}


@pytest.mark.parametrize(
    ("names", "body"),
    [
        ("real a, b", r"{(a + b)}^2 = a^2 + b^2 + TWO ab"),
        ("real a_k", r"a_{k{+}1} + a_{k + 1} = TWO a_{k + 1}"),
        ("vector w, w_*", r"\|w_t + w_*\|^2 = \|w_t\|^2 + \|w_\star\|^2 + TWO w_*^\top w_t"),
        (r"vector \hat{x}", r"\hat{x_k} + \hat{x}_k = TWO \hat{x_{k}}"),
        ("vector x; projection P", r"\|P[x] + P(x)\|^2 = TWO^2 \|P(x)\|^2"),
        ("vector x", r"V^k := \|x^k\|^2 \] \[ 2 V^{k + 1} = TWO \|x^{k + 1}\|^2"),
        ("vector x", r"x^+ := 2x \] \[ \|x^+\|^2 = TWO^2 \|x\|^2"),
        (r"real a; assume a \in [2, \infty)", r"a \ge TWO"),
        ("real a", r"a > TWO \quad \text{for } a \in (2, 3]"),
        ("real a", r"2 |a| = \begin{cases} TWO a & a \ge 0 \\ -2a & a \le 0 \end{cases}"),
        ("real a", r"\int_0^2 \begin{cases} 2 & t \le 1 \\ 0 & t > 1 \end{cases} dt = TWO"),
        ("vector x, y; objective f; real c; assume c = f(y), f(x) - f(y) = 2", r"f(x) - c = TWO"),
        (r"real a_k; integer k; assume a_{k+1} = a_k^2 + 2 \forall k", r"a_k \ge TWO \quad \forall k \ge 1"),
    ],
)
def test_common_notation_is_decided_both_ways(verdicts, names, body):
    comments = "".join(f"% verify: {comment}\n" for comment in names.split(";"))
    assert verdicts(comments + "".join(rf"\[ {body.replace('TWO', two)} \]" for two in "23")) == "pr"


def test_a_projected_step_at_every_index_puts_each_iterate_but_the_first_in_the_set(verdicts):
    setting = "% verify: vector x, g\n% verify: projection P\n% verify: integer k\n% verify: define\n"
    claim = r"\[ \|x_{k+1} - x_k\|^2 \le \|g_k\|^2 \]"
    run = setting + r"\[ x_{k+1} = P(x_k - g_k) \quad \forall k \]"
    assert verdicts(run + "\n% verify: assume k \\ge 1\n" + claim) == "p"
    assert verdicts(run + claim) == "u"  # it fails at k = 0, if the run starts outside the set
    assert verdicts(setting + r"\[ x_{k+1} = P(x_k - g_k) \]" + claim) == "u"


def test_what_may_follow_by_induction_is_not_accused(verdicts):
    step = NAMES + "% verify: integer k\n% verify: assume a_{k+1} = a_k / 2"
    assert verdicts(step + ", a_0 = 1\n\\[ a_k > 0 \\]") == "u"
    assert verdicts(step + "\n\\[ a_k > 0 \\]") == "r"


def test_a_definition_that_ended_with_its_proof_bars_accusations_about_its_name(verdicts):
    assert verdicts(NAMES + within("proof", r"\[ c := a^2 \]") + r"\[ c \ge 0 \] \[ a \ge 0 \]") == "ur"


def test_an_index_above_is_not_known_to_be_the_one_below(verdicts):
    assert verdicts("% verify: vector x\n" + r"\[ \|x^k\|^2 = \|x_k\|^2 \]") == "u"
    assert verdicts("% verify: vector x\n" + r"\[ V^k := \|x^k\|^2 \] \[ V_k = \|x^k\|^2 \]") == "u"


def test_a_range_from_zero_is_not_proved_for_a_positive_name(verdicts):
    text = "".join(rf"\[ a > 0 \quad \forall a {bound} \]" for bound in (r"\ge 0", r"\in [0, 1]", r"\ge 0.5"))
    assert verdicts("% verify: positive a\n" + text) == "uup"


@pytest.mark.parametrize(
    ("names", "body", "expected"),
    [
        (r"\mu_\star, \mu^\star", r"\mu_* - \mu^* = 0", "r"),
        (r"\bar{a}, \overline{a}", r"\bar{a} - \overline{a} = 0", "uu"),
        (r"n, u, \nu", r"2nu = 2\nu \] \[ 2 n u = 2\nu", "ur"),
    ],
)
def test_names_that_are_declared_apart_are_not_taken_for_one(verdicts, names, body, expected):
    assert verdicts(f"% verify: positive {names}\n\\[ {body} \\]") == expected


def test_a_definition_holds_in_its_whole_display(verdicts):
    assert verdicts(NAMES + r"\[ a^2 \le c, \quad c := 2a^2 + 1 \]") == "p"
    assert verdicts(NAMES + r"\[ p := 1, \quad q := 2 \] \[ p \le q \]") == "p"
    assert verdicts(NAMES + within("align", r"p &:= a^2 \\ p &\le a^2 \\ p &:= a^2 + 1")) == "u"
