from xml.etree import ElementTree

from verify.evidence import Formula, Math
from verify.report.difference import compare


def line(label, latex):
    return Formula(label, Math(latex, latex))


def marked(lines, path):
    tree = ElementTree.fromstring("<p>" + "".join(str(x.body.html) for x in lines).replace("<wbr>", "") + "</p>")
    return ["".join(node.itertext()) for node in tree.iterfind(path)]


def differences(printed, repaired, kind="differs"):
    sides = compare([line("then", printed)], [line("then", repaired)])
    return [marked(side, f".//*[@class='{kind}']") for side in sides]


def test_only_the_differing_entry_of_a_determinant_is_marked():
    template = r"\det\begin{bmatrix}A & B\\C & D\end{bmatrix} = %s\det\begin{bmatrix}A & %s\\C & D\end{bmatrix}"
    printed, repaired = template % ("", "B + E"), template % ("", "B - E")
    assert differences(printed, repaired, "entry") == [["B+E"], ["B−E"]]
    assert differences(printed, repaired) == [["+"], ["−"]]
    assert differences(printed, template % ("2", "B - E")) == [["+"], ["2", "−"]]


def test_an_entry_that_lacks_a_term_is_marked_on_both_sides():
    template = r"\begin{bmatrix}A & %s\end{bmatrix}"
    assert differences(template % "B", template % "-B", "entry") == [["B"], ["−B"]]


def test_an_exponent_is_marked_without_its_base():
    assert differences("x^{2} + y", "x^{3} + y") == [["2"], ["3"]]


def test_a_power_is_told_from_an_index():
    assert differences("x^{2} + y = z", "x_{2} + y = z") == [["x2"], ["x2"]]


def test_equal_statements_have_no_mark():
    assert differences(r"\frac{a}{b} = c", r"\frac{a}{b} = c") == [[], []]


def test_an_added_hypothesis_is_marked_whole():
    given, then = line("given", "a > 0"), line("then", "c")
    printed, repaired = compare([given, then], [line("given", "b > 0"), given, then])
    assert (marked(printed, ".//mark"), marked(repaired, ".//mark")) == ([], ["b>0"])
    assert marked(repaired, ".//*[@class]") == []


def test_a_rewritten_line_is_marked_once():
    sides = compare([line("then", "a + b < c")], [line("then", "x - y > c")])
    assert [marked(side, ".//mark") for side in sides] == [["a+b<c"], ["x−y>c"]]
    assert [marked(side, ".//*[@class='differs']") for side in sides] == [[], []]


def test_swapped_quantifiers_are_marked():
    every, some, then = line("for all", "x"), line("there is", "y"), line("then", "x < y")
    sides = compare([some, every, then], [every, some, then])
    assert [marked(side, ".//mark") for side in sides] == [["x"], ["x"]]


def test_changed_text_is_marked_and_stays_text():
    printed, repaired = compare([Formula("and", "<always>")], [Formula("and", "eventually")])
    assert (marked(printed, ".//mark"), marked(repaired, ".//mark")) == (["<always>"], ["eventually"])
