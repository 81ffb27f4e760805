from sympy import Rational, expand, symbols

from verify import ForAll, check
from verify.kernel.meaning import meaning
from verify.provers.real.search import BUDGETS, solve

a, b, c, eta, mu = names = symbols("a b c eta mu", positive=True)


def test_a_narrow_failure_among_many_variables_is_found_in_a_plane():
    gaps = (a - eta * b) ** 2 + (b - mu * c) ** 2 + (c - eta * mu * a) ** 2
    bound = Rational(101, 100) * (1 - eta) ** 2 * (1 - mu) ** 2 * (a**2 + b**2 + c**2)
    assert check(ForAll(names, given=[eta < 1, mu < 1], then=gaps >= bound)).verdict == "refuted"


def test_hypotheses_that_are_hard_in_one_order_are_tried_in_the_other():
    given = [
        2 * a**2 * b + 3 * b**2 * c <= mu + 1,
        a * mu + 2 * b * mu <= 3 * eta + 1,
        3 * a**2 * b + b <= 2 * a * mu**2 + 1,
        a**2 + a * b * mu <= 3 * eta + 1,
    ]
    low, high = (expand(x * y + a * z) for x, y, z in zip(*(part.args for part in given[:3]), strict=True))
    goal = meaning(ForAll(names, given=given, then=low <= high).problem.goal)
    assert solve(lambda _: goal, 1, BUDGETS[:1]).proof
