from dataclasses import replace

import pytest
from sympy import And, Eq, Function, Product, Rational, Sum, Symbol, ceiling, exp, floor, sin, sqrt, symbols

from verify import (
    Cocoercive,
    Convex,
    InputError,
    Lipschitz,
    Monotone,
    Noise,
    Notation,
    Objective,
    Operator,
    Projection,
    Rate,
    Smooth,
    Stationary,
    check,
    dot,
    norm,
    norm2,
    sequences,
    vectors,
)
from verify.effort import Effort
from verify.evidence import smallest_witness
from verify.kernel.certificates import decode
from verify.witnesses import snippet

pytestmark = pytest.mark.usefixtures("no_crash")

F, G, P, f, g = Operator("F"), Operator("G"), Projection("P"), Objective("f"), Objective("g")
(s, u), (z, w, xi) = vectors("s u"), sequences("z w xi")
eta, L, mu, beta, sigma = symbols("eta L mu beta sigma", positive=True)
k, i, K = symbols("k i K", integer=True, nonnegative=True)
V, h, t = Function("V", real=True), Function("h", positive=True), Function("t", positive=True)

D = norm2(z[0] - s)
convex, monotone = [Smooth(f, L), Convex(f), Stationary(f, s)], [Monotone(F), Lipschitz(F, L), Stationary(F, s)]
descent = Rate(
    on=k, start=1, steps=[Eq(z[k + 1], z[k] - f.grad(z[k]) / L)], given=convex, then=f(z[k]) - f(s) <= L * D / (2 * k)
)
paper = 2 * k * (f(z[k]) - f(s)) + L * norm2(z[k] - s)
halving = Rate(on=k, steps=[Eq(z[k + 1], z[k] / 2)], then=norm2(z[k]) <= norm2(z[0]) / 4**k)

TRUE = {
    "with the paper's potential": replace(descent, potential=paper),
    "with a relation for a potential": replace(descent, potential=paper <= L * D),
    "the proximal point method": Rate(
        on=k,
        start=1,
        steps=[Eq(z[k + 1], z[k] - eta * F(z[k + 1]))],
        given=[Monotone(F), Stationary(F, s)],
        then=norm2(F(z[k])) <= D / (eta**2 * k),
    ),
    "proximal gradient": Rate(
        on=k,
        start=1,
        steps=[Eq(z[k + 1], z[k] - (f.grad(z[k]) + g.grad(z[k + 1])) / L)],
        given=[Smooth(f, L), Convex(f), Convex(g), Eq(f.grad(s) + g.grad(s), 0)],
        then=f(z[k]) + g(z[k]) - f(s) - g(s) <= L * D / (2 * k),
    ),
    "Krasnoselskii and Mann": Rate(
        on=k,
        steps=[Eq(z[k + 1], (1 - eta) * z[k] + eta * F(z[k]))],
        given=[Lipschitz(F, 1), Eq(F(s), s), eta < 1],
        then=norm2(z[k] - F(z[k])) <= D / (eta * (1 - eta) * (k + 1)),
    ),
    "a cocoercive operator": Rate(
        on=k,
        steps=[Eq(z[k + 1], z[k] - eta * F(z[k]))],
        given=[Cocoercive(F, beta), Stationary(F, s), eta < 2 * beta],
        then=norm2(F(z[k])) <= D / (eta * (2 * beta - eta) * (k + 1)),
    ),
    "projected gradient": replace(
        descent,
        steps=[Eq(z[k + 1], P(z[k] - f.grad(z[k]) / L))],
        given=[*convex[:2], Eq(s, P(s - f.grad(s) / L))],
    ),
    "a gap against any point": Rate(
        on=k,
        steps=[Eq(w[k], z[k] - F(z[k]) / L), Eq(z[k + 1], z[k] - F(w[k]) / L)],
        given=monotone[:2],
        then=Sum(dot(F(u), w[i] - u), (i, 0, k)) <= L * norm2(z[0] - u) / 2,
    ),
    "a weaker rate than the potential gives": Rate(
        on=k,
        steps=[Eq(z[k + 1], (z[0] + (k + 1) * F(z[k])) / (k + 2))],
        given=[Lipschitz(F, 1), Eq(F(s), s)],
        then=norm2(z[k] - F(z[k])) <= 4 * D / (k + 1),
    ),
    "no convexity": Rate(
        on=k,
        steps=descent.steps,
        given=[Smooth(f, L)],
        then=Sum(norm2(f.grad(z[i])), (i, 0, k)) <= 2 * L * (f(z[0]) - f(z[k + 1])),
    ),
    "a linear rate in the gap": Rate(
        on=k,
        steps=descent.steps,
        given=[Smooth(f, L), Convex(f, mu), mu < L, Stationary(f, s)],
        then=f(z[k]) - f(s) <= (1 - mu / L) ** k * (f(z[0]) - f(s)),
    ),
    "a linear rate that needs a potential": Rate(
        on=k,
        steps=[Eq(z[k + 1], z[k] - F(w[k]) / 8), Eq(w[k + 1], z[k + 1] - F(w[k]) / 8)],
        given=[Monotone(F, 1), Lipschitz(F, 2), Stationary(F, s), Eq(w[0], z[0])],
        then=norm2(z[k] - s) <= 2 * Rational(7, 8) ** k * D,
    ),
    "two steps of memory": Rate(
        on=k,
        steps=[Eq(z[k + 2], z[k + 1] - F(z[k + 1]) / (2 * L) + F(z[k]) / (4 * L))],
        given=[*monotone, Eq(z[1], z[0])],
        then=norm2(z[k] - s) <= 3 * D,
    ),
    "any step sizes": Rate(
        on=k,
        start=1,
        steps=[Eq(z[k + 1], z[k] - h(k) * f.grad(z[k]))],
        given=[*convex, h(k) * L <= 1],
        then=f(z[k]) - f(s) <= D / (2 * Sum(h(i), (i, 0, k - 1))),
        potential=2 * Sum(h(i), (i, 0, k - 1)) * (f(z[k]) - f(s)) + norm2(z[k] - s),
    ),
    "falling step sizes under noise": Rate(
        on=k,
        steps=[Noise(xi[k], sigma**2, [z[k], s]), Eq(z[k + 1], z[k] - (z[k] - s + xi[k]) / (k + 1))],
        start=1,
        then=norm2(z[k] - s) <= sigma**2 / k,
    ),
    "a variance that changes": Rate(
        on=k,
        steps=[Noise(xi[k], h(k), [z[k]]), Eq(z[k + 1], z[k] + xi[k])],
        then=norm2(z[k + 1]) <= norm2(z[k]) + h(k),
    ),
    "a potential that bounds the next iterate": Rate(
        on=k,
        start=1,
        steps=[Eq(w[k + 1], z[k] - f.grad(z[k]) / L), Eq(z[k + 1], w[k + 1])],
        given=convex,
        then=f(w[k]) - f(s) <= L * D / (2 * k),
        potential=L * norm2(z[k + 1] - s) + 2 * (k + 1) * (f(w[k + 1]) - f(s)),
    ),
    "subgradients": Rate(
        on=k,
        steps=[Eq(z[k + 1], z[k] - h(k) * f.grad(z[k])), norm2(f.grad(z[k])) <= L**2],
        given=[Convex(f)],
        then=Sum(h(i) * (f(z[i]) - f(s)), (i, 0, k)) <= D / 2 + L**2 * Sum(h(i) ** 2, (i, 0, k)) / 2,
    ),
    "a norm": replace(halving, then=norm(z[k]) <= norm(z[0]) / 2**k),
    "two conclusions": replace(halving, then=And(halving.then, norm2(z[k + 1]) <= norm2(z[k]))),
    "a hypothesis for all k": Rate(on=k, given=[V(k + 1) <= V(k)], then=V(k) <= V(0)),
    "from a start with a name": Rate(on=k, start=K, given=[V(k + 1) <= V(k)], then=V(k) <= V(K)),
    "a product": Rate(on=k, given=[V(k + 1) <= h(k) * V(k)], then=V(k) <= Product(h(i), (i, 0, k - 1)) * V(0)),
    "an exponential": Rate(on=k, given=[t(k + 1) <= (1 - eta) * t(k), eta < 1], then=t(k) <= exp(-eta * k) * t(0)),
    "an invariant that another needs": Rate(
        on=k,
        steps=[Eq(t(k + 1), (1 + sqrt(1 + 4 * t(k) ** 2)) / 2), t(k + 1) ** 2 * h(k + 1) <= t(k) ** 2 * h(k)],
        given=[Eq(t(0), 1)],
        then=h(k) <= 4 * h(0) / (k + 2) ** 2,
        potential=[2 * t(k) >= k + 2, t(k) ** 2 * h(k)],
    ),
}
# Each with the least k at which it fails.
FALSE = {
    "a Huber function": (replace(descent, then=f(z[k]) - f(s) <= L * D / (5 * k)), 3),
    "late": (replace(halving, steps=[Eq(z[k + 1], z[k])], then=norm2(z[k]) <= 40 * norm2(z[0]) / (k + 1)), 40),
    "a rotation": (
        Rate(on=k, steps=[Eq(z[k + 1], z[k] - F(z[k]) / L)], given=monotone, then=norm2(z[k] - s) <= 5 * D),
        3,
    ),
    "an implicit step": (replace(TRUE["the proximal point method"], then=norm2(F(z[k])) <= D / (eta**2 * k**3)), 2),
    "any step sizes": (replace(TRUE["any step sizes"], given=convex), 1),
    "numbers that must shrink": (Rate(on=k, given=[t(k + 1) <= t(k) / 2], then=t(k) <= t(0) / 3**k), 1),
    "errors": (
        Rate(on=k, steps=[Eq(z[k + 1], z[k] / 2 + w[k]), norm2(w[k]) <= 1], then=norm2(z[k]) <= norm2(z[0]) + 1),
        1,
    ),
    "a resolvent beside an operator that has no table": (
        Rate(
            on=k,
            steps=[Eq(w[k], z[k] - eta * (F(z[k]) + G(w[k]))), Eq(z[k + 1], w[k] - eta * (F(w[k]) - F(z[k])))],
            given=[*monotone[:2], Monotone(G), Eq(F(s) + G(s), 0), eta * L < 1],
            then=Sum(norm2(z[i] - w[i]), (i, 0, k)) <= Rational(19, 20) * D / (1 - eta**2 * L**2),
        ),
        0,
    ),
    "a start at 0": (
        Rate(on=k, steps=[Eq(z[k + 1], z[k] + u)], given=[Eq(z[0], 0)], then=norm2(z[k]) <= k * norm2(u)),
        2,
    ),
    "a Huber function, at the shortest step": (
        Rate(
            on=k,
            steps=[Eq(z[k + 1], z[k] - eta * f.grad(z[k]))],
            given=[*convex, eta * L <= Rational(3, 2), eta * L >= Rational(99, 100)],
            then=f(z[1]) - f(s) <= L * D / 6,
        ),
        0,
    ),
    "numbers": (Rate(on=k, given=[V(k + 1) <= V(k)], then=V(k) <= V(1)), 0),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_rate_is_proved_for_the_whole_statement(name):
    result = check(TRUE[name])
    assert result.verdict == "proved", result.reason
    assert decode(result.evidence[0].certificate).goal == TRUE[name].goal


@pytest.mark.parametrize("name", FALSE)
def test_a_false_rate_is_refuted_at_the_least_index(name):
    statement, least = FALSE[name]
    result = check(statement)
    assert result.verdict == "refuted", result.reason
    witness = smallest_witness(result.evidence)
    assert (witness.values["index"], snippet.confirms(witness.snippet)) == (str(least), True)
    assert statement.replay(witness.values).witness == witness
    assert statement.replay(witness.values | {"index": "many"}) is None


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "bounds",
    [
        [eta * L <= Rational(2001, 1000)],
        [eta * L < Rational(2001, 1000)],
        [Rational(4001, 1000) - eta**2 * L**2 >= 0],
        [eta <= mu + beta, mu * L <= 1, beta * L <= Rational(101, 100)],
    ],
)
def test_the_draws_reach_the_edge_of_the_step_sizes(bounds, seed):
    given = [Cocoercive(F, 1 / L), Stationary(F, s), *bounds]
    rate = Rate(on=k, steps=[Eq(z[k + 1], z[k] - eta * F(z[k]))], given=given, then=norm2(z[k] - s) <= D)
    assert rate.draw(Effort(seed=seed)).verdict == "refuted"


def test_a_defined_parameter_keeps_its_declaration():
    c = Symbol("c", real=True, integer=False)
    rate = replace(halving, given=[Eq(c, eta), norm2(z[0]) <= 1], then=norm2(z[k]) < 1 + (c - 1) ** 2)
    assert rate.draw(Effort()).witness is None
    assert replace(rate, given=[Eq(mu, eta), *rate.given[1:]], then=rate.then.subs(c, mu)).draw(Effort()).witness


def test_the_evidence_shows_the_potential_and_the_worst_case():
    evidence = check(descent).evidence[0]
    assert "2*k*(-f(s) + f(z[k]))/L" in evidence.formulas[0].body.text
    claimed, worst = evidence.plots[0].series
    assert [b / a for a, b in zip(claimed.y, worst.y, strict=True)] == pytest.approx(
        [2 * n / (4 * n + 2) for n in claimed.x], rel=1e-5
    )


@pytest.mark.parametrize(
    ("potential", "failure"), [(f(z[k]) - f(s), "gives the conclusion"), (k**2 * (f(z[k]) - f(s)), "one step")]
)
def test_a_wrong_potential_proves_nothing_and_refutes_nothing(potential, failure):
    result = check(replace(descent, potential=potential))
    assert (result.verdict, failure in result.reason) == ("undecided", True)


def test_a_rate_that_fails_too_late_for_a_witness_is_not_proved():
    late = replace(FALSE["late"][0], then=norm2(z[k]) <= 10**6 * norm2(z[0]) / (k + 1))
    assert check(late).verdict == "undecided"


@pytest.mark.parametrize(
    "statement",
    [
        # Only z = 0 stays bounded, though any finite run may start small.
        Rate(on=k, steps=[Eq(z[k + 1], 2 * z[k]), norm2(z[k]) <= 1], then=norm2(z[k]) <= 0),
        Rate(on=k, given=[V(k + 1) <= V(k) - eta, V(k) >= 0], then=V(k) >= 1),
        Rate(on=k, steps=[Eq(z[k], z[k + 1] * 2), Eq(z[k + 1], z[k] / 2)], given=[Eq(z[K], 0)], then=norm2(z[k]) <= 0),
    ],
)
def test_a_finite_run_that_cannot_go_on_refutes_nothing(statement):
    assert check(statement).verdict == "undecided"


@pytest.mark.parametrize(
    "statement",
    [
        replace(halving, then=Sum(norm2(z[K + i]), (i, 0, k)) <= 2 * norm2(z[0])),
        Rate(on=k, steps=[Eq(t(k + 1), t(k) / 2)], then=Sum(t(floor(i / 2) + ceiling(i / 2)), (i, 0, k)) <= 2 * t(0)),
        replace(halving, start=ceiling(Rational(5, 2), evaluate=False), then=64 * norm2(z[k]) <= norm2(z[0])),
    ],
)
def test_an_index_that_is_not_known_refutes_nothing(statement):
    assert check(statement).verdict != "refuted"


@pytest.mark.parametrize(
    "steps", [[Eq(t(k + 1), 1 + V(k) - V(k - 1))], [Eq(t(0), 1), Eq(t(k + 1), t(k)), V(k) - V(k - 1) < t(k + 1)]]
)
def test_a_later_step_may_forbid_the_last_values_of_a_finite_run(steps):
    """The first says that V falls by less than 1, and the second that it rises by less than 1."""
    change = V(k) - V(k - 1)
    assert check(Rate(on=k, steps=steps, then=change > -1 if len(steps) == 1 else change < 1)).verdict != "refuted"


@pytest.mark.parametrize(
    "given",
    [
        [eta * k <= 1],
        [Eq(w[k], z[k] / (k - 50))],
        [norm2(z[0]) <= -eta],
        [h(k) <= 1 - k / 50],
        [Eq(h(k + 1), h(k) - eta)],
        [h(k + 1) >= h(k), h(k) <= 50 / (k + 1)],
        [V(k + 1) <= V(k) - eta, V(k) >= 0],
        [Eq(norm2(z[0]), 1), norm2(z[k]) >= eta],
        [Sum(h(i), (i, 0, k)) <= 50, h(k) >= eta],
        [Noise(xi[k], 50 - k, [z[k]])],
    ],
)
def test_hypotheses_that_no_endless_run_meets_prove_nothing(given):
    result = check(replace(halving, given=given))
    assert (result.verdict, "was found that satisfies" in result.reason) == ("undecided", True)


@pytest.mark.parametrize(
    "given",
    [
        [h(k) < 1 / (k + 1)],
        [eta * k <= k + 1],
        [h(k + 1) >= h(k), h(k) <= 1 + 1 / (k + 1)],
        [Eq(1 / h(k + 1), 1 / h(k) + 1)],
        [norm2(z[k]) <= eta],
        [Eq(norm2(z[0]), 1), Noise(xi[k], sigma**2, [z[k]])],
        [Eq(w[k], z[k] / Sum(h(i), (i, 0, k)))],
        [Eq(h(k + 1), h(k) + norm2(z[k]))],
    ],
)
def test_hypotheses_that_can_hold_for_ever_are_no_obstacle(given):
    assert check(replace(halving, given=given)).verdict == "proved"


def test_a_search_that_runs_out_of_time_says_so(monkeypatch):
    monkeypatch.setattr("verify.statements.iteration._SECONDS", 0)
    evidence = descent.prove()
    assert (evidence.verdict, "out of time" in evidence.scope) == ("undecided", True)


def test_a_positive_index_starts_at_one():
    n = Symbol("n", integer=True, positive=True)
    falls = Rate(on=n, given=[V(n + 1) <= V(n)], then=V(n) <= V(1))
    assert [check(one).verdict for one in (falls, replace(falls, then=V(n) <= V(0)))] == ["proved", "refuted"]


def test_text_is_read():
    read = Notation(k, V)
    assert check(Rate(on=k, given=[read("V(k + 1) <= V(k)")], then=read(r"V(k) \le V(0)"))).verdict == "proved"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"on": eta}, "integer"),
        ({"start": -1}, "start"),
        ({"start": eta}, "start"),
        ({"start": k}, "start"),
        ({"steps": [Eq(z[2 * k], z[k])]}, "plus a whole number"),
        ({"steps": [Eq(w[k], z[2**k])]}, "plus a whole number"),
        ({"steps": [Eq(u, z[k] / 2), Eq(z[k + 1], u)]}, "make it a sequence"),
        ({"given": [Lipschitz(F, k)]}, "cannot change"),
        ({"potential": z[k]}, "potential"),
        ({"then": norm2(z[k]) <= V(eta)}, "sequence of numbers"),
        ({"then": norm2(z[k])}, "relation"),
        ({"then": norm(z[k]) <= 1, "given": [Noise(xi[k], 1, [z[k]])]}, "linear"),
        ({"then": Product(norm2(xi[i]), (i, 0, k)) <= 1, "given": [Noise(xi[k], 1, [])]}, "linear"),
        ({"given": [Noise(xi[k], 1, []), Eq(h(k + 1) ** 2, h(k) ** 2 + norm2(xi[k]))]}, "makes random"),
        ({"then": norm2(z[k]) <= Symbol("k", positive=True)}, "k"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        replace(halving, **change)


def test_a_long_run_with_no_map_is_evaluated():
    turning = Rate(on=k, steps=[Eq(z[k + 1], sin(eta) * z[k] + u)], then=norm(z[k]) <= norm(z[0]) + k * norm(u))
    checked = check(turning)
    assert checked.finished
    assert checked.verdict != "refuted"
