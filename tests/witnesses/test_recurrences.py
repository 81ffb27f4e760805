"""Witnesses that take the steps of explicit recurrences."""

import pytest
from sympy import Derivative, Eq, Function, I, Integer, Sum, Symbol, sqrt, symbols

from verify import Every, ForAll
from verify.witnesses.scalar_recheck import confirmed_recurrence
from verify.witnesses.snippet import confirms

x, u = symbols("x u", cls=Function)
j, n, K = symbols("j n K", integer=True, positive=True)
t = Symbol("t", positive=True)
harmonic = Every([j], then=Eq(x(j + 1), x(j) * j / (j + 1)))
midpoint = [Every([j], then=Eq(x(j + 1), x(j) - u(j) / sqrt(j))), Every([j], then=Eq(u(j), x(j) / 2))]


def found(given, then):
    search = ForAll([n, K, t], given=given, then=then).problem.recurrences
    return search and search.drawn(seed=0)


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ([harmonic], Eq(x(n), x(1) / n), Eq(x(n), x(1) / n**2)),
        ([harmonic], Eq(2 * x(2), x(1)), Eq(2 * x(1), x(0))),
        ([harmonic, Eq(x(1), 3)], Sum(x(j), (j, 1, n)) <= 3 * n, Sum(x(j), (j, 1, n)) <= 4),
        (midpoint, x(n) ** 2 <= x(1) ** 2, x(n + 1) ** 2 <= x(n) ** 2 / 4),
        ([harmonic, K >= 2**70], x(n) ** 2 <= 4**K * x(1) ** 2, x(n) ** 2 <= 4**K * x(1)),
    ],
)
def test_only_what_is_false_is_refuted(given, true, false):
    assert not found(given, true)
    witness = found(given, false).witness
    assert confirms(witness.snippet)
    assert ForAll([n, K, t], given=given, then=false).replay(witness.values).witness
    assert not ForAll([n, K, t], given=given, then=true).replay(witness.values)


@pytest.mark.parametrize(
    "laws",
    [
        [Eq(x(j), 2 * x(j))],
        [Eq(x(j), u(j + 1)), Eq(u(j), 2 * x(j - 1))],
        [Eq(x(j + 1), x(j)), Eq(x(j + 1), 2 * x(j))],
        [Eq(x(j + 1), I * x(j))],
        [Eq(x(j + 1), x(j) / (j - 50))],
    ],
)
def test_a_law_that_some_starts_cannot_meet_gives_no_witness(laws):
    assert not found([Every([j], then=law) for law in laws], Eq(x(1), 0))


def test_a_derivative_is_no_member():
    assert not found([harmonic, Eq(t, 2)], Eq(Derivative(x(t), t), Derivative(x(t), t) ** 2))


def test_the_script_refuses_a_step_that_looks_ahead():
    def script(value):
        return confirmed_recurrence([y(2) <= 0], {Symbol("y(1)"): Integer(1)}, [[y(j + 1), value]], j, 1)

    y = Function("y", real=True)
    assert script(y(j))
    assert not script(-y(j))
    assert not script(y(j) + y(j + 2))
