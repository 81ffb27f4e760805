import pytest

from verify.kernel.checker import check
from verify.kernel.goals import Goal, Step
from verify.kernel.meaning import Meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import FALSE, HALF, ONE, ZERO, I, Term, bind, call, equal, for_all, power, variable

x, n = variable("x"), variable("n", "integer")


@pytest.mark.parametrize(("body", "order"), [(call("exp", x), n * n), (call("factorial", x * x), ONE)])
def test_a_derivative_that_the_kernel_cannot_take_may_exist(body, order):
    exists = Term("defined", bind("derivative", x, body, x, order))
    with pytest.raises(Rejected, match="not evident"):
        check(Goal((exists,), equal(ONE, ZERO)), (Step("evident"),))


def test_a_point_of_complex_sort_may_be_real_as_it_moves():
    inner = bind("derivative", x, x**3, power(x * x + 1, HALF, principal=True) + I * x - I * x, ONE)
    with pytest.raises(Rejected, match="not evident"):
        check(Goal((Term("defined", bind("derivative", x, inner, x, ONE)),), equal(ONE, ZERO)), (Step("evident"),))


def test_a_complex_number_that_moves_does_not_stay_real():
    assert Meaning().smooth(Term("cases", I * x + x < 1, x, ZERO), x) is FALSE


def test_a_law_about_vectors_is_read_as_itself_only_if_all_of_it_has_a_value():
    u = variable("u", "x")
    plain, divided = (for_all(u, x * Term("norm", u) ** k <= 1) for k in (2, -2))
    assert Meaning().true(plain) is plain
    assert "!=" in Meaning().true(divided).ops
