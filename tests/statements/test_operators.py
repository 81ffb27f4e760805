import pickle
from dataclasses import replace

import pytest
from sympy import Eq, Rational, Symbol, oo, sqrt, symbols

from verify import (
    AllVectors,
    Cocoercive,
    Comonotone,
    Convex,
    ConvexConcave,
    Inequality,
    InputError,
    Lipschitz,
    Monotone,
    Noise,
    Objective,
    Operator,
    Projection,
    Smooth,
    Stationary,
    WeakMinty,
    check,
    dot,
    norm,
    norm2,
    sequences,
    vectors,
    worst_case,
)
from verify.evidence import Evidence, Layer, Verdict, smallest_witness
from verify.language.from_sympy import to_term
from verify.language.to_sympy import to_sympy
from verify.provers.gram.factor import Factor
from verify.provers.gram.pairs import Pairs
from verify.provers.gram.semidefinite import Program
from verify.witnesses import snippet

F, P, f, g = Operator("F"), Projection("P"), Objective("f"), Objective("g")
(s, x, u, v, xi), q, (z, w) = vectors("s x u v xi"), vectors("q", "y"), sequences("z w")
eta, L, mu, rho, sigma = symbols("eta L mu rho sigma", positive=True)
k, j = symbols("k j", integer=True, nonnegative=True)

start, after = norm2(z[0] - s), norm2(z[1] - s)
monotone = [Monotone(F), Lipschitz(F, L), Stationary(F, s)]
forward, backward = Eq(z[1], z[0] - eta * F(z[0])), Eq(z[1], z[0] - eta * F(z[1]))
one_player = [Smooth(f, L, L), ConvexConcave(f), Stationary(f, s, q), Eq(v, u - f.grad_x(u, q) / L)]
noisy = [Monotone(F, mu), *monotone[1:], Noise(xi, sigma**2, [z[0], F(z[0]), s]), Eq(z[1], forward.rhs - eta * xi)]
contraction = 1 - 2 * eta * mu + eta**2 * L**2


def extragradient(n, eta, P=lambda point: point):
    return [Eq(new, P(z[i] - eta * F(at))) for i in range(n) for new, at in ((w[i], z[i]), (z[i + 1], w[i]))]


def descent(n, L):
    return [Smooth(f, L), Convex(f), Stationary(f, s), *(Eq(z[i + 1], z[i] - f.grad(z[i]) / L) for i in range(n))]


def nesterov(n, L):
    steps = [Eq(w[0], z[0])]
    for i in range(n):
        steps += [Eq(z[i + 1], w[i] - f.grad(w[i]) / L), Eq(w[i + 1], z[i + 1] + i * (z[i + 1] - z[i]) / (i + 3))]
    return [*descent(0, L), *steps]


def proximal(n):
    return [Monotone(F), Stationary(F, s), *(Eq(z[i + 1], z[i] - F(z[i + 1])) for i in range(n))]


def anchored(k):
    return k**2 / (2 * L) * norm2(F(z[k])) - k * dot(F(z[k]), x - z[k])


def accelerated(k):
    return k * (k + 1) / (4 * L) * (f(z[k]) - f(s)) + norm2(w[k] - s) / 2


TRUE = {
    "extragradient's last iterate": Inequality(
        norm2(F(z[1])) <= norm2(F(z[0])), given=[*monotone, *extragradient(1, eta), 2 * eta**2 * L**2 <= 1]
    ),
    "twenty steps": Inequality(
        norm2(F(z[20])) <= 16 * L**2 * start / 63, given=[*monotone, *extragradient(20, 1 / (2 * L))]
    ),
    "projected": Inequality(
        after <= start - (1 - eta**2 * L**2) * norm2(z[0] - w[0]),
        given=[*monotone[:2], Eq(s, P(s - eta * F(s))), *extragradient(1, eta, P)],
    ),
    "implicit": Inequality(after <= start / (1 + eta * mu) ** 2, given=[Monotone(F, mu), Stationary(F, s), backward]),
    "cocoercive": Inequality(norm2(F(z[1])) <= norm2(F(z[0])), given=[Cocoercive(F, rho), eta <= 2 * rho, forward]),
    "comonotone": Inequality(after <= start, given=[Comonotone(F, -rho), Stationary(F, s), eta >= 2 * rho, backward]),
    "weak Minty": Inequality(
        after <= start - (1 / (4 * L) - rho) / (2 * L) * norm2(F(u)),
        given=[Lipschitz(F, L), WeakMinty(F, s, rho), Eq(u, z[0] - F(z[0]) / L), Eq(z[1], z[0] - F(u) / (2 * L))],
    ),
    "tight in the parameters": Inequality(
        after <= (1 - eta * mu) ** 2 * start,
        given=[
            Smooth(f, L),
            Convex(f, mu),
            mu < L,
            Stationary(f, s),
            eta * (L + mu) <= 2,
            Eq(z[1], z[0] - eta * f.grad(z[0])),
        ],
    ),
    "a modulus that is not said to be below L": Inequality(
        after <= (1 - mu / L) * start,
        given=[Smooth(f, L), Convex(f, mu), Stationary(f, s), Eq(eta, 1 / L), Eq(z[1], z[0] - eta * f.grad(z[0]))],
    ),
    "tight at ten steps": Inequality(f(z[10]) - f(s) <= L / 42 * start, given=descent(10, L)),
    "tight, with a worst case that turns": Inequality(
        norm2(z[10] - z[9]) <= Rational(9**9, 10**10) * start, given=proximal(10)
    ),
    "tight for Nesterov's method": Inequality(f(z[10]) - f(s) <= L / 78 * start, given=nesterov(10, L)),
    "far pairs": Inequality(
        norm2(F(z[7])) <= Rational(27, 100) * start, given=[*monotone, Eq(L, 1), *extragradient(7, 1 / (2 * L))]
    ),
    "tight for one player": Inequality(f(v, q) - f(s, q) <= L / 6 * norm2(u - s), given=one_player),
    "multipliers in k": Inequality(
        anchored(k + 1) <= anchored(k),
        given=[
            *monotone[:2],
            Eq(w[k], (k * z[k] + x - k * F(z[k]) / L) / (k + 1)),
            Eq(z[k + 1], (k * z[k] + x) / (k + 1) - F(w[k]) / L),
        ],
    ),
    "Nesterov's potential": Inequality(
        accelerated(k + 1) <= accelerated(k),
        given=[
            *descent(0, L),
            Eq(u, (k * z[k] + 2 * w[k]) / (k + 2)),
            Eq(z[k + 1], u - f.grad(u) / L),
            Eq(w[k + 1], w[k] - (k + 1) / (2 * L) * f.grad(u)),
        ],
    ),
    "a multiplier that only the edge of the range pins": Inequality(
        norm2(F(z[1])) + 2 * norm2(F(z[1]) - F(w[1])) <= norm2(F(z[0])) + 2 * norm2(F(z[0]) - F(w[0])),
        given=[*monotone, Eq(w[1], z[0] - eta * F(w[0])), Eq(z[1], z[0] - eta * F(w[1])), 3 * eta * L <= 1],
    ),
    "strict, with a multiplier in the parameters": Inequality(
        f(v) < f(u), given=[Smooth(f, L), Eq(v, u - eta * f.grad(u)), eta * L < 2, norm2(f.grad(u)) > 0]
    ),
    "two objectives": Inequality(
        f(v) + g(v) - f(x) - g(x) <= L / 2 * (norm2(u - x) - norm2(v - x)),
        given=[Smooth(f, L), Convex(f), Convex(g), Eq(v, u - (f.grad(u) + g.grad(v)) / L)],
    ),
    "a class of one's own": Inequality(
        (1 - 2 * eta * rho) * after <= start,
        given=[AllVectors([u, v], dot(F(u) - F(v), u - v) >= -rho * norm2(u - v)), Stationary(F, s), backward],
    ),
    "noise": Inequality(after <= contraction * start + eta**2 * sigma**2, given=noisy),
}
FALSE = {
    "a rotation": Inequality(after <= start, given=[*monotone, forward]),
    "implicit": replace(TRUE["implicit"], then=after <= start / (1 + eta * mu) ** 3),
    "a Huber function": Inequality(f(z[3]) - f(s) <= L / 15 * start, given=descent(3, L)),
    "one player": Inequality(f(v, q) - f(s, q) <= L / 7 * norm2(u - s), given=one_player),
    "a projection is not linear": Inequality(Eq(P((u + v) / 2), (P(u) + P(v)) / 2)),
    "nor is a Lipschitz operator": Inequality(Eq(F(u) + F(-u), 2 * F(0)), given=[Lipschitz(F, L)]),
    "an irrational constant": Inequality(norm2(F(u) + F(-u) - 2 * F(0)) <= 7 * norm2(u), given=[Lipschitz(F, sqrt(2))]),
    "a class of one's own": replace(TRUE["a class of one's own"], then=after <= start),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_certificate_is_found_with_no_hint(name):
    assert check(TRUE[name]).verdict == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_a_false_bound_gets_a_witness_that_replays_and_no_proof(name):
    statement = FALSE[name]
    result = check(statement)
    witness = smallest_witness(result.evidence)
    assert (result.verdict, snippet.confirms(witness.snippet)) == ("refuted", True)
    assert statement.replay(witness.values).witness == witness
    assert statement.prove(statement.refuter.samples(0)).verdict == "undecided"


def test_a_table_is_rechecked():
    statement = FALSE["a Huber function"]
    values = smallest_witness(check(statement).evidence).values
    lower = [["-1000"], *values["f.value"][1:]]  # the conclusion still fails, but f is no longer smooth
    assert statement.replay(values | {"f.value": lower}) is None
    assert statement.replay(values | {"f.points": values["f.points"][:-1]}) is None
    assert statement.replay(values | {"dimension": "many"}) is None
    assert replace(statement, then=f(z[3]) - f(s) <= L / 14 * start).replay(values) is None


def test_a_table_does_not_refute_where_nothing_is_known_to_interpolate_it():
    given = [*monotone, *extragradient(2, 1 / (2 * L))]
    result = check(Inequality(norm2(F(z[2])) <= Rational(67, 100) * L**2 * start, given=given))
    assert (result.verdict, "1.0061" in result.reason) == ("undecided", True)


def test_a_bound_that_forgets_the_noise_is_neither_proved_nor_refuted():
    result = check(Inequality(after <= contraction * start, given=noisy))
    assert (result.verdict, "does not follow" in result.reason) == ("undecided", True)


def test_an_expectation_may_have_a_name():
    named = Inequality(after <= contraction * rho + eta**2 * sigma**2, given=[*noisy, Eq(rho, start)])
    assert check(named).verdict == "proved"


def test_two_names_for_one_member_of_a_sequence_refute_nothing():
    result = check(Inequality(Eq(z[k], z[j]), given=[k <= j, j <= k]))
    assert (result.verdict, "crash" in result.reason) == ("undecided", False)


@pytest.mark.parametrize(
    ("quantity", "given", "value"),
    [
        (f(z[3]) - f(s), descent(3, 1), Rational(1, 14)),
        (f(z[9]) - f(s), [Eq(L, 2), *descent(9, L)], Rational(1, 19)),
        (100 * (f(z[12]) - f(s)), descent(12, 100), 200),
        (norm2(z[2] - z[1]), proximal(2), 0.25),
    ],
)
def test_the_worst_case_is_enclosed(quantity, given, value):
    found = worst_case(quantity, given=[*given, start <= 1])
    assert found.low < value <= found.high <= found.low + Rational(1, 10**6)
    assert (found.low_evidence.verdict, found.high_evidence.verdict) == ("refuted", "proved")


def heavy_ball(n):
    steps = (Eq(z[i + 1], z[i] + (i * (z[i] - z[max(i - 1, 0)]) - f.grad(z[i])) / (i + 2)) for i in range(n))
    return [*descent(0, 1), *steps]


def forward_backward(n, L):
    steps = (Eq(z[i + 1], z[i] - (f.grad(z[i]) + g.grad(z[i + 1])) / L) for i in range(n))
    return [Smooth(f, L), Convex(f), Convex(g), Eq(f.grad(s) + g.grad(s), 0), *steps]


projected = [Cocoercive(F, 1), Eq(s, P(s - F(s))), *(Eq(z[i + 1], P(z[i] - F(z[i]))) for i in range(10))]
HARD = {
    "degenerate": (f(z[12]) - f(s), [*heavy_ball(12), start <= 100], Rational(100, 26)),
    "odd units": (f(z[10]) - f(s), [*descent(10, Rational(1, 10**4)), start <= 10**4], Rational(1, 42)),
    "an unbounded gradient": (f(z[5]) + g(z[5]) - f(s) - g(s), [*forward_backward(5, 1000), start <= 1], 50),
    "a projection": (norm2(z[10] - z[9]), [*projected, start <= 1], Rational(9**9, 10**10)),
}


@pytest.mark.parametrize("name", HARD)
def test_a_worst_case_is_enclosed_where_the_solver_alone_falls_short(name):
    quantity, given, value = HARD[name]
    found = worst_case(quantity, given=given)
    assert found.low < value <= found.high <= found.low + Rational(1, 10**6)
    assert (found.shortfall, snippet.confirms(found.low_evidence.witness.snippet)) == (None, True)


def test_a_tiny_worst_case_keeps_its_leading_digits():
    steps = [Eq(z[i + 1], z[i] - 4 * f.grad(z[i]) / 3) for i in range(8)]
    given = [Smooth(f, 1), Convex(f, Rational(1, 2)), Stationary(f, s), *steps, start <= 1]
    found = worst_case(norm2(z[8] - s), given=given)
    assert 0.999 < found.low * 9**8 < 1 <= found.high * 9**8 < 1.001


def test_a_wrong_central_path_shows_neither_end(monkeypatch):
    for name, change in (("uppers", -1e-3), ("lowers", 1e-3)):
        own = getattr(Factor, name)
        monkeypatch.setattr(Factor, name, lambda self, own=own, c=change: ((v + c, rest) for v, rest in own(self)))
    monkeypatch.setattr(Factor, "multipliers", lambda self, factor: None)
    monkeypatch.setattr(Inequality, "interpolate", lambda self, samples: None)
    found = worst_case(f(z[3]) - f(s), given=[*descent(3, 1), start <= 1])
    assert found.low < Rational(1, 14) <= found.high < oo
    assert "could not be made exact" in found.shortfall


def test_a_worst_case_that_cannot_be_interpolated_has_a_linear_operator_below_it():
    given = [*monotone, Eq(L, 1), *extragradient(2, Rational(1, 2)), start <= 1]
    found = worst_case(norm2(F(z[2])), given=given)
    assert (round(float(found.low), 3), round(float(found.high), 3)) == (0.66, 0.674)
    assert "0.014 apart: no interpolation theorem" in repr(found)


def test_a_long_run_is_not_judged_by_near_points_alone():
    given = [*monotone, Eq(L, 1), *extragradient(10, Rational(1, 2)), start <= 1]
    found = worst_case(norm2(F(z[10])), given=given)
    assert abs(found.high - 0.1810303) < 1e-6  # PEPit's value; neighbours alone give four times as much


def test_a_method_that_reuses_gradients_has_its_worst_case():
    steps = [Eq(z[i + 1], z[i] - (2 * F(z[i]) - F(z[max(i - 1, 0)])) / 3) for i in range(20)]
    found = worst_case(norm2(F(z[20])), given=[*monotone, Eq(L, 1), *steps, start <= 1])
    assert abs(found.high - 0.2064186) < 1e-6  # PEPit's value


def halpern(n):
    steps = [Eq(z[i + 1], (z[0] + (i + 1) * (z[i] - 2 * F(z[i]))) / (i + 2)) for i in range(n)]
    return [Cocoercive(F, 1), Stationary(F, s), *steps]


@pytest.mark.parametrize(
    ("quantity", "given", "value"),
    [
        (4 * norm2(F(z[18])), halpern(18), Rational(4, 19**2)),
        (norm2(z[20] - z[19]), proximal(20), Rational(19**19, 20**20)),
    ],
)
def test_near_points_settle_a_worst_case_that_they_attain(monkeypatch, quantity, given, value):
    sizes = []
    monkeypatch.setattr(
        Pairs,
        "program",
        lambda self, chosen, careful, own=Pairs.program: sizes.append(chosen.sum()) or own(self, chosen, careful),
    )
    assert value <= worst_case(quantity, given=[*given, start <= 1]).high <= value + Rational(1, 10**6)
    assert max(sizes) < 50


def test_near_points_settle_a_worst_case_on_which_the_solver_is_far_out(monkeypatch):
    sizes = []
    monkeypatch.setattr(Program, "path", lambda self, own=Program.path: sizes.append(len(self.units)) or own(self))
    assert 0 <= worst_case(f(z[30]) - f(s), given=[*heavy_ball(30), start <= 1]).high - Rational(1, 62) < 1e-6
    assert max(sizes, default=0) < 300


def test_near_points_that_come_close_do_not_settle_a_worst_case():
    found = worst_case(f(z[12]) - f(s), given=[*heavy_ball(12), start <= 1])
    assert 0 <= found.high - Rational(1, 26) < 1e-6


def test_a_worst_case_with_an_irrational_step_has_an_upper_end():
    given = [*descent(0, 1), Eq(z[1], z[0] - sqrt(2) * f.grad(z[0])), start <= 1]
    assert 0 <= worst_case(f(z[1]) - f(s), given=given).high - 1 / (4 * sqrt(2) + 2) < 1e-6


def test_multipliers_for_too_small_a_bound_prove_nothing(monkeypatch):
    monkeypatch.setattr(Factor, "multipliers", lambda self, factor, own=Factor.multipliers: own(self, factor + 1e-3))
    monkeypatch.setattr(Factor, "uppers", lambda self: iter(()))
    monkeypatch.setattr(Inequality, "prove", lambda self, samples: Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, ""))
    assert worst_case(f(z[3]) - f(s), given=[*descent(3, 1), start <= 1]).high == oo


def test_hypotheses_that_nothing_satisfies_give_no_worst_case():
    found = worst_case(f(z[1]) - f(s), given=[*descent(1, 1), start <= -1])
    assert (found.low, found.high) == (-oo, oo)


def test_an_unbounded_quantity_has_no_upper_end():
    found = worst_case(norm2(F(z[0])), given=[Monotone(F), start <= 1])
    assert (found.high, found.high_evidence, found.shortfall) == (oo, None, "no upper end was proved")


def test_unknown_coefficients_are_found_as_functions_of_the_parameters():
    c = Symbol("c", real=True)
    goal = Inequality(2 * (f(z[1]) - f(s)) + c * after <= c * start, given=descent(1, L))
    problem = goal.prover(goal.refuter.samples(0)).problem(goal.refuter.classical)
    value = to_sympy(next(problem.coefficients([to_term(c)]))[to_term(c)], evaluate=True)
    assert check(replace(goal, then=goal.then.subs(c, value))).verdict == "proved"


@pytest.mark.parametrize("value", [F(z[k + 1]), P(u), f.grad(u), f(w[0])])
def test_a_value_comes_back_from_its_term(value):
    assert to_sympy(to_term(value), evaluate=True) == value


@pytest.mark.parametrize("hypothesis", [*noisy, Stationary(f, s), Smooth(f, L), *TRUE["a class of one's own"].given])
def test_a_hypothesis_survives_being_rebuilt(hypothesis):
    assert hypothesis.func(*hypothesis.args) == pickle.loads(pickle.dumps(hypothesis)) == hypothesis


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Monotone(f), "Operator"),
        (lambda: Convex(F), "Objective"),
        (lambda: Stationary(F, s, q), "arguments"),
        (lambda: z[eta], "integer"),
        (lambda: Inequality(norm2(F(q)) >= 0), "space of x"),
        (lambda: Inequality(norm2(F(u)) >= Objective("F")(u)), "two kinds"),
        (lambda: Inequality(f(u) >= 0, given=[Smooth(f, L, L)]), "two kinds"),
        (lambda: AllVectors([eta], norm2(u) >= 0), "vector symbols"),
        (lambda: AllVectors([u], norm2(u) > 0), "<= or >="),
        (lambda: Inequality(norm(z[1]) <= norm(z[0]), given=noisy), "linear"),
        (lambda: Inequality(after <= start, given=[*noisy, Eq(eta * norm2(xi), 1)]), "eta, which"),
        (lambda: Inequality(after <= start, given=[*noisy, Eq(eta, 2 * rho), Eq(rho, norm2(xi))]), "eta, rho, which"),
        (lambda: worst_case(norm2(F(u)), given=monotone), "a number for L"),
        (lambda: worst_case(F(u)), "a real number"),
    ],
)
def test_bad_input_names_its_cause(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_gradient_descent_contracts_for_every_step_up_to_the_edge():
    # At η = 1/L only one value of a multiplier serves, and no pivot of the remainder names it.
    given = [Smooth(f, L), Convex(f, mu), Stationary(f, s), eta <= 1 / L, Eq(z[1], z[0] - eta * f.grad(z[0]))]
    assert check(Inequality(after <= (1 - eta * mu) * start, given=given)).verdict is Verdict.PROVED
    assert check(Inequality(after <= (1 - 3 * eta * mu) * start, given=given)).verdict is Verdict.REFUTED
