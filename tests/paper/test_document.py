import pytest

from verify import InputError
from verify.paper.document import MAX_BYTES

REAL = "% verify: real a, b\n"


@pytest.mark.parametrize(
    ("macros", "display"),
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\[ \sq{a+b} = \sq a + 2ab + \sq{b} \]"),
        (r"\newcommand*\pow[2][2]{#2^{#1}}", r"\[ \pow{a} a = \pow[3]{a} \]"),
        (r"\def\s{a+b}", r"\[ 2\s = 2a + b \]"),
        (r"\def\s{a+b}", r"\[ \frac\s2 = (a + b)/2 \]"),
        (r"\def\two#1#2{#2 - #1}", r"\[ \two ab + a = b \]"),
        (r"\DeclareMathOperator{\lo}{log}", r"\[ \lo(e^a) = a \]"),
        (r"\DeclarePairedDelimiter\size{\lvert}{\rvert}", r"\[ \size*{a}\size[\big]{b} = \size{ab} \]"),
        (r"\let\old\le \renewcommand{\le}{\ge}", r"\[ 0 \old a^2 \]"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be a + a = 2a \ee"),
        (r"\newcommand{\eq}[1]{\[#1\]}", r"\eq{a + a = 2a}"),
        (r"\newenvironment{eqs}{\begin{align}}{\end{align}}", r"\begin{eqs} a + a &= 2a \end{eqs}"),
        (r"\def\c{2}\begin{remark}\def\c{3}\end{remark}", r"\[ a + a = \c a \]"),
        (r"\def\c{2}\providecommand\c{3}", r"\[ a + a = \c a \]"),
        (r"\def\loop{\loop}\loop", r"\[ a + a = 2a \]"),
    ],
)
def test_macros_are_put_in_as_text(verdicts, macros, display):
    assert verdicts(f"{macros}\n{REAL}{display}") == "p"


@pytest.mark.parametrize("macros", [r"\def\c#1.{2}", r"\ifdraft\newcommand\c{3}\else\newcommand\c{2}\fi"])
def test_a_macro_that_only_tex_could_follow_is_not_guessed(verdicts, macros):
    assert verdicts(f"{macros}\n{REAL}\\[ a + a = \\c a \\]") == "u"


@pytest.mark.parametrize(
    "text",
    [
        r"\def\a{\a}\[ \a \]",
        r"\def\a#1{\a{#1#1}}\[ \a x \]",
        r"\input{paper}",
        r"\input{missing}",
        r"\input{../outside}",
        r"\[ a = a",
        " " * (MAX_BYTES + 1),
        "\\[ a = a \\]".encode("utf-16"),
    ],
    ids=range(8),
)
def test_bad_input_is_refused(run_paper, tmp_path, text):
    (tmp_path.parent / "outside.tex").write_text(r"\[ 1 + 1 = 2 \]")
    with pytest.raises(InputError, match=r"paper\.tex"):
        run_paper(text)


def test_what_does_not_print_claims_nothing(verdicts):
    false = r"\[ a = a + 1 \]"
    hidden = [f"% {false}", rf"\verb|{false}|", rf"\iffalse \ifx a b \fi {false} \fi"]
    hidden += [rf"\begin{{{name}}} 5% {false} \end{{{name}}}" for name in ("verbatim", "comment")]
    assert verdicts("\n".join([REAL, *hidden, r"5\% \[ a + a = 2a \] \end{document}", false])) == "p"


def test_an_input_file_has_its_own_lines(run_paper, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/one.tex").write_text("\n\\[ \\twice a = 3a \\]")
    (tmp_path / "mine.sty").write_text(r"\newcommand\twice[1]{#1 + #1}")
    claims = run_paper(f"\\usepackage{{amsmath,mine}}{REAL}\\input{{parts/one}}\n\\[ \\twice b = 2b \\]").claims
    assert [(str(c.source), c.verdict) for c in claims] == [("parts/one.tex:2", "refuted"), ("paper.tex:3", "proved")]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("latin-1", "\r")])
def test_a_file_as_people_save_it(run_paper, encoding, newline):
    text = f"{REAL}Fréchet\n\\[ a + a\n= 2a \\]"
    assert run_paper(text.replace("\n", newline).encode(encoding)) == run_paper(text)


@pytest.mark.parametrize("target", ["Main.TEX", "."])
def test_a_suffix_in_capitals(run_paper, tmp_path, target):
    (tmp_path / "Main.TEX").write_text(rf"\documentclass{{article}}{REAL}\[ a + a = 2a \label{{e}} \]")
    assert [(claim.id, claim.verdict) for claim in run_paper("", target).claims] == [("Main.e", "proved")]
