from functools import partial

import pytest
from sympy import S, symbols

from verify import check
from verify.flows import LocalRate
from verify.statements.cases import Cases
from verify.suite.mutation import mutants
from verify.witnesses.cases import Case
from verify.witnesses.rechecks.flows import rate_differs

pytestmark = pytest.mark.usefixtures("no_crash")

x, c = symbols("x c", real=True)


def accusing(stated):
    recheck = partial(rate_differs, flow={x: -2 * x}, point={x: S.Zero}, stated=S(stated))
    case = Case({x: S.Zero}, str(stated), "another", False, "the rate differs", recheck)
    return Cases(setting=(), cases=lambda effort: iter([case]), scope="")


def test_a_failed_case_refutes_only_if_sympy_confirms_it():
    assert [check(accusing(rate)).verdict for rate in (3, 2)] == ["refuted", "undecided"]


def test_no_cases_certify_nothing():
    assert check(Cases(setting=(), cases=lambda effort: iter([]), scope="")).verdict == "undecided"


def test_a_mutant_is_typeset_and_checked_as_it_was_changed():
    statement = LocalRate({x: -c * x}, at={x: 0}, parameter=c, values=[2], equals=c)
    checked = [check(mutant.build()) for mutant in mutants(statement)]
    assert [str(one.statement[-1].body) for one in checked] == ["-c", "2*c", "c**2"]
    assert {one.verdict for one in checked} == {"refuted"}
