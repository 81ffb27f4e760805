"""Hypotheses for every index or time, and lemmas that the author names."""

import pytest
from sympy import Derivative, Eq, Function, Lambda, Rational, Sum, Symbol, exp, symbols

from verify import Equal, Every, ForAll, Induction, InputError, Notation, check
from verify.witnesses import parameters, points
from verify.witnesses.snippet import confirms

V, f, a = symbols("V f a", cls=Function)
k, n, N = symbols("k n N", integer=True, nonnegative=True)
i = Symbol("i", integer=True)
t, T = symbols("t T", nonnegative=True)
c = Symbol("c", positive=True)
p, q, r = symbols("p q r", real=True)
half = Rational(1, 2)


def fails(statement, why="not shown"):
    result = check(statement)
    return result.verdict == "undecided" and why in result.reason


def is_refuted(statement):
    return check(statement).verdict == "refuted"


def for_every_n(law, then, **more):
    return Induction([n], on=n, start=0, given=[law], then=then, **more)


falls = Every([k], then=V(k + 1) <= V(k))
halves = Every([k], then=V(k + 1) <= V(k) / 2)
decays = Every([t], then=Derivative(V(t), t) <= -c * V(t))


@pytest.mark.parametrize(
    ("law", "true", "false"),
    [
        (falls, V(n) <= V(0), V(n) < V(0)),
        (falls, V(n + 1) <= V(1), V(n) <= V(1)),
        (halves, V(n) <= V(0) / 2**n, V(n) <= V(0) / 3**n),
        (Every([k], then=Eq(V(k + 1), V(k) + V(0))), Eq(V(n), (n + 1) * V(0)), Eq(V(n), n * V(0))),
    ],
)
def test_a_recurrence_is_compared_by_induction(law, true, false):
    assert check(for_every_n(law, true)).verdict == "proved"
    assert is_refuted(for_every_n(law, false))


def test_a_law_is_not_used_outside_its_range():
    assert is_refuted(for_every_n(Every([k], given=[k >= 1], then=V(k + 1) <= V(k)), V(n) <= V(0)))
    assert fails(ForAll([T], given=[falls], then=V(T + 1) <= V(T)))
    early = Every([t], given=[t <= 1], then=Derivative(V(t), t) <= 0)
    assert check(ForAll([T], given=[early, T <= 1], then=V(T) <= V(0))).verdict == "proved"
    assert fails(ForAll([T], given=[early, T <= 2], then=V(T) <= V(0)))


def test_gronwall():
    assert check(ForAll([T, c], given=[decays], then=V(T) <= V(0) * exp(-c * T))).verdict == "proved"
    assert is_refuted(ForAll([T, c], given=[decays], then=V(T) <= V(0) * exp(-2 * c * T)))
    assert is_refuted(ForAll([p, c], given=[decays], then=V(p) <= V(0) * exp(-c * p)))


def test_a_sequence_that_breaks_a_law_only_late_refutes_nothing():
    """It is true: a sequence that rises by at least V(1) − V(0) for ever, and is bounded, does not rise."""
    given = [Every([k], then=V(k + 1) - V(k) >= V(1) - V(0)), Every([k], then=V(k) <= 10**6)]
    assert fails(ForAll([], given=given, then=V(1) <= V(0)))


def test_laws_that_contradict_each_other_only_late_prove_nothing():
    given = [Every([k], then=V(k) >= k), Every([k], then=V(k) <= 10**6)]
    assert fails(ForAll([n], given=given, then=V(n) >= 0), "example")
    assert fails(ForAll([n], given=given, then=V(n) >= 0, example={V: Lambda(k, k)}), "example")
    assert fails(Equal(V(n) ** 2 - 1, (V(n) - 1) * (V(n) + 1), given=given), "satisfies the hypotheses")


def test_a_witness_against_a_law_is_replayed_and_rechecked():
    statement = ForAll([], given=[halves], then=Every([n], then=V(n) <= V(0) / 3**n))
    witness = check(statement).evidence[0].witness
    assert confirms(witness.snippet)
    assert statement.replay(witness.values).witness
    assert statement.replay(witness.values | {"V[0]": "1"}) is None


def test_functions_are_fitted_to_an_equation_within_its_range():
    flow = Every([i, t], given=[i >= 1, i <= N, t <= T], then=Eq(Derivative(f(i, t), t), a(i)))
    statement = ForAll([N, T], given=[flow, N >= 1], then=Eq(f(1, T), f(1, 0) + 2 * T * a(1)))
    search = next(statement.problem.polynomials)
    witness = search.near(search.points.fitted(seed=0)).witness
    assert confirms(witness.snippet)
    assert statement.replay(witness.values).witness


def test_sums_are_matched_term_by_term():
    flow = Every([i, t], then=Eq(Derivative(f(i, t), t), -a(t) * f(i, t)))
    energy = Sum(f(i, T) ** 2, (i, 1, N))
    assert check(ForAll([T, N], given=[flow], then=Eq(Derivative(energy, T), -2 * a(T) * energy))).verdict == "proved"
    assert fails(ForAll([T, N], given=[flow], then=Eq(Derivative(energy, T), -a(T) * energy)))


def test_hypotheses_that_nothing_satisfies_prove_nothing():
    absurd = [Every([k], then=V(k) >= 1), Every([k], then=V(k) <= 0)]
    assert fails(ForAll([n], given=absurd, then=V(n) <= -1), "example")


def test_the_derivative_of_an_example_is_not_the_example():
    read = Notation(t, T, V)
    absurd = [Every([t], then=read("V(t) = 1")), Every([t], then=read("V'(t) = 1"))]
    assert fails(ForAll([T], given=absurd, then=V(T) >= 1), "example")


def test_an_example_shows_that_the_hypotheses_can_hold():
    def statement(**more):
        given = [Every([k], then=Eq(V(k + 1), V(k) / 2)), Eq(V(0), 1)]
        return Induction([n], on=n, start=0, given=given, then=Eq(V(n), half**n), **more)

    assert fails(statement(), "example")
    assert fails(statement(example={V: Lambda(k, 3**-k)}), "example")
    assert check(statement(example={V: Lambda(k, 2**-k)})).verdict == "proved"


def test_lemmas_are_proved_and_their_hypotheses_met():
    square = ForAll([r], then="r^2 >= 0")
    assert check(ForAll([p, q], then=2 * p * q <= p**2 + q**2, using=[(square, {r: p - q})])).verdict == "proved"
    assert check(ForAll([p, q], then=3 * p * q <= p**2 + q**2, using=[(square, {r: p - q})])).verdict == "refuted"
    false = ForAll([r], then=r <= r**2)
    assert fails(
        ForAll([n], given=[falls], then=V(n) ** 2 >= 2 * V(n) - 1, using=[(false, {r: V(n)})]), "lemma 1 holds"
    )
    true = ForAll([r], given=[r >= 1], then=r <= r**2)
    assert fails(ForAll([n], given=[falls], then=V(n) ** 2 >= 2 * V(n) - 1, using=[(true, {r: V(n)})]), "are met")


@pytest.mark.parametrize(
    "build",
    [
        lambda: Every([k + 1], then=V(k) > 0),
        lambda: Every([k], then=V(k)),
        lambda: Every([k], then=k >= 0),
        lambda: Every([Symbol("m", even=True)], then=V(k) > 0),
        lambda: ForAll([n], given=[Every([k], then=V(k) <= c)], then=V(n) <= 1),
        lambda: ForAll([p], then=p <= 1, using=[p <= 0]),
        lambda: ForAll([n], then=n <= n**2, via=[n >= 1]),
        lambda: ForAll([p], then=p <= 1, using=[ForAll([q], then=q <= 1)]),
        lambda: ForAll([p], then=p <= 1, using=[(ForAll([n], then=n <= n**2), {n: p})]),
        lambda: ForAll([n], given=[falls], then=V(n) <= 1, example={n: half}),
        lambda: ForAll([n], given=[falls], then=V(n) <= 1, example={V: 1}),
    ],
)
def test_bad_input_is_refused(build):
    with pytest.raises(InputError):
        build()


def test_an_identity_follows_from_a_recurrence():
    halves = Every([k], then=Eq(V(k + 1), V(k) / 2))
    assert check(Equal(V(n + 1) ** 2, V(n) ** 2 / 4, given=[halves])).verdict == "proved"
    assert is_refuted(Equal(V(n + 1) ** 2, V(n) ** 2 / 2, given=[halves]))
    assert fails(Equal(V(n + 1), V(n), given=[Every([k], then=V(k) ** 2 + V(k + 1) < V(k + 1) - c)]), "satisfies")


@pytest.mark.parametrize("namesake", [Function("V", positive=True)(p), V(p, p)])
def test_two_functions_of_one_name_are_refused(namesake):
    with pytest.raises(InputError, match="two functions are called V"):
        ForAll([p], given=[namesake <= V(p)], then=V(p) > 0)
    with pytest.raises(InputError, match="two functions are called V"):
        Equal(V(p), namesake)


def test_a_variable_may_have_the_name_of_a_drawn_functions_argument():
    u0 = Symbol("u0", real=True)
    assert is_refuted(ForAll([u0], then=f(u0 + 1) - f(u0) <= Derivative(f(u0), u0)))


def test_draws_that_keep_missing_the_hypotheses_are_given_up(monkeypatch):
    draws, choose_point = [], parameters.choose_point
    monkeypatch.setattr(points, "SECONDS", -1)
    monkeypatch.setattr(parameters, "choose_point", lambda *a, **k: draws.append(a) or choose_point(*a, **k))
    empty = ForAll([p, q], given=[p < q, q < p], then=p * q > 1).problem.counterexamples.points
    assert empty.find(lambda _: True, 100, seed=0) is None
    assert len(draws) == 1
