from sympy import Function, Sum, Symbol

from verify import Equal, check

f = Function("f")
k, n = (Symbol(name, integer=True, positive=True) for name in "kn")
rho = Symbol("rho", positive=True)


def test_a_weighted_difference_telescopes():
    total = rho ** (n + 1) * Sum(f(k) / rho**k - f(k + 1) / rho ** (k + 1), (k, 1, n))
    assert check(Equal(total, rho**n * f(1) - f(n + 1))).verdict == "proved"
    assert check(Equal(total, rho**n * f(1) - f(n))).verdict == "refuted"
