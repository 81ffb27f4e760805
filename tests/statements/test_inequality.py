from dataclasses import replace

import pytest
import sympy
from flint import fmpq
from sympy import Eq, Ge, I, Rational, sqrt, symbols

from verify import O, check
from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Verdict, smallest_witness
from verify.language.from_sympy import to_term
from verify.language.function_classes import ConvexConcave, Smooth, StarConvexConcave, Stationary
from verify.language.to_sympy import to_sympy
from verify.language.vectors import Objective, dot, norm, norm2, vectors
from verify.statements.inequality import Inequality
from verify.suite.checking import examine
from verify.witnesses import snippet

pytestmark = pytest.mark.usefixtures("no_crash")

f = Objective("f")
a, b, x, p = vectors("a b x p")
y, q = vectors("y q", "y")
eta, gamma, mu, L = symbols("eta gamma mu L", positive=True)
t = symbols("t", real=True)

g = f.grad_x(x, y)
pairing = dot(g, x - p) - dot(f.grad_y(x, y), y - q)
smooth, star = Smooth(f, L, L), StarConvexConcave(f, p, q)
strong = [ConvexConcave(f, mu, mu), Stationary(f, p, q)]
descent = [smooth, Eq(a, x - eta * g)]
change = norm(g - f.grad_x(p, q), f.grad_y(x, y) - f.grad_y(p, q))

TRUE = {
    "young": Inequality(norm2(a + b) <= (1 + 1 / gamma) * norm2(a) + (1 + gamma) * norm2(b)),
    "parallelogram": Inequality(Eq(norm2(a + b) + norm2(a - b), 2 * norm2(a) + 2 * norm2(b))),
    "triangle": Inequality(norm(a + b) <= norm(a) + norm(b)),
    "cauchy-schwarz": Inequality(dot(a, b) <= norm(a) * norm(b)),
    "minty": Inequality(pairing >= 0, given=[star]),
    "strongly monotone": Inequality(pairing >= mu * norm2(x - p, y - q), given=strong),
    "lipschitz": Inequality(change <= sqrt(2) * L * norm(x - p, y - q), given=[smooth]),
    "descent": Inequality(f(a, y) <= f(x, y) - eta / 2 * norm2(g), given=[*descent, eta * L <= 1]),
    "ascent": Inequality(f(x, q) >= f(x, y) + dot(f.grad_y(x, y), q - y) - L / 2 * norm2(q - y), given=[smooth]),
    "strict": Inequality(norm2(a) < 2 * norm2(a), given=[norm2(a) > 0]),
    "vector equation": Inequality(Eq(f.grad_y(a, y), f.grad_y(x, y)), given=[*descent, Eq(g, 0)]),
    "scalar equation": Inequality(Eq(norm2(a + b), norm2(a) + norm2(b)), given=[Eq(dot(a, b), 0)]),
}
FALSE = {
    "young": Inequality(norm2(a + b) <= (1 + 1 / gamma) * norm2(a) + gamma * norm2(b)),
    "triangle": Inequality(norm(a) + norm(b) <= norm(a + b)),
    "no convexity": Inequality(pairing >= 0, given=[Stationary(f, p, q)]),
    "no stationary point": Inequality(pairing >= 0, given=[ConvexConcave(f)]),
    "modulus": Inequality(pairing >= Rational(101, 100) * mu * norm2(x - p, y - q), given=strong),
    "lipschitz": Inequality(change <= Rational(13, 10) * L * norm(x - p, y - q), given=[smooth]),
    "long step": Inequality(f(a, y) <= f(x, y) - eta / 2 * norm2(g), given=[*descent, eta * L <= 2]),
    "strict": Inequality(norm2(a) < 2 * norm2(a)),
    "squaring loses a sign": Inequality(norm(a) <= -norm(a, b)),
    "negative factor": Inequality(norm(a) <= t * norm(a, b), given=[t**2 >= 1]),
    "one of two": Inequality((norm2(a) >= 0) & (dot(a, b) >= 0)),
    "a coefficient may vanish": Inequality(Eq(a, 0), given=[Eq(t * a, 0)]),
    "other point": Inequality(Eq(f.grad_y(a, y), f.grad_y(x, y)), given=descent),
}


@pytest.mark.parametrize("name", TRUE)
def test_finds_easy_certificates(verdict, name):
    assert verdict(TRUE[name]) is Verdict.PROVED


@pytest.mark.parametrize("name", FALSE)
def test_a_false_line_gets_a_witness_that_replays(name):
    checked = examine(FALSE[name], Effort())
    witness = smallest_witness(checked.evidence)
    assert checked.verdict is Verdict.REFUTED
    assert snippet.confirms(witness.snippet)
    assert FALSE[name].replay(witness.values).witness == witness


@pytest.mark.parametrize("name", FALSE)
def test_the_prover_alone_rejects_a_false_line(name):
    sample = dict.fromkeys(map(to_term, [eta, gamma, mu, L]), fmpq(1, 2)) | {to_term(t): fmpq(3)}
    assert FALSE[name].prove([sample]).verdict is Verdict.UNDECIDED


def test_the_certificate_for_youngs_inequality_is_one_square():
    (table,) = examine(TRUE["young"], Effort()).evidence[0].tables
    assert [(str(weight), str(term)) for weight, term, _ in table.rows] == [("1/gamma", str(norm2(a - gamma * b)))]


def test_a_witness_has_true_lipschitz_constants():
    values = smallest_witness(examine(FALSE["lipschitz"], Effort()).evidence).values
    A, B, C = (sympy.Matrix(values[f"hessian_{block}"]) for block in ("xx", "yy", "xy"))
    for rows in (A.row_join(C), C.T.row_join(B)):
        assert max(rows.singular_values()) <= Rational(values["L"])


def test_a_line_that_holds_only_in_one_dimension_is_refuted_in_two():
    checked = examine(Inequality(Eq(dot(a, b) ** 2, norm2(a) * norm2(b))), Effort())
    assert len(smallest_witness(checked.evidence).values["a"]) == 2


@pytest.mark.parametrize(
    "by",
    [
        [(-1, norm2(a - b))],
        [(t, norm2(a - b))],
        [(1, -norm2(a - b) >= 0)],
        [(1, Smooth(f, 0, 0).lipschitz_x((a, y), (b, y)))],
    ],
)
def test_hints_are_not_trusted(by):
    goal = norm2(a - b) if isinstance(by[0][1], sympy.Basic) else norm2(f.grad_x(a, y) - f.grad_x(b, y))
    statement = Inequality(goal <= 0, given=[smooth, t**2 >= 1], by=by)
    assert statement.prove([{to_term(t): fmpq(1), to_term(L): fmpq(1)}]).verdict is Verdict.UNDECIDED


def test_a_law_and_a_square_are_found_together_with_or_without_a_hint(verdict):
    bound = (1 + 1 / gamma) * norm2(x - p) + (1 + gamma) * L**2 * norm2(x - p, y - q)
    statement = Inequality(norm2(x - p + g - f.grad_x(p, q)) <= bound, given=[smooth])
    assert verdict(statement) is Verdict.PROVED
    assert verdict(replace(statement, by=[(1 + gamma, smooth.lipschitz_x((x, y), (p, q)))])) is Verdict.PROVED


@pytest.mark.parametrize(
    "given",
    [[eta > 1, eta < Rational(1, 2)], [norm2(a) < 0], [Smooth(f, 1, 1), ConvexConcave(f, 2, 0)], [Smooth(f, -1, 1)]],
)
def test_hypotheses_that_nothing_satisfies_prove_nothing(verdict, given):
    assert verdict(Inequality(norm2(b) >= 0, given=given)) is Verdict.UNDECIDED


def test_a_denominator_that_cancels_must_still_be_nonzero(verdict):
    statement = Inequality((t**2 - 1) / (t - 1) * norm2(a) <= (t + 1) * norm2(a))
    assert verdict(statement) is Verdict.UNDECIDED
    assert verdict(replace(statement, given=[t > 1])) is Verdict.PROVED


def test_what_holds_only_for_quadratics_is_not_proved(verdict):
    midpoint = Eq(2 * f.grad_x((a + b) / 2, y), f.grad_x(a, y) + f.grad_x(b, y))
    assert verdict(Inequality(midpoint, given=[smooth])) is Verdict.UNDECIDED


def test_star_convexity_is_not_convexity(verdict):
    tangent = f(b, y) >= f(a, y) + dot(f.grad_x(a, y), b - a)
    assert verdict(Inequality(tangent, given=[ConvexConcave(f)])) is Verdict.PROVED
    assert verdict(Inequality(tangent, given=[star])) is Verdict.UNDECIDED
    with pytest.raises(InputError, match="segments"):
        Inequality(tangent, given=[star], by=[star.convex((a, y), b)])


def test_each_tangent_of_a_game_can_be_named_as_a_hint(verdict):
    both, at = ConvexConcave(f), (x, y)
    gap = Inequality(f(x, q) - f(p, y) <= pairing, given=[both], by=[(1, both.convex(at, p)), (1, both.concave(at, q))])
    ascent = f(x, q) >= f(x, y) + dot(f.grad_y(x, y), q - y) - L * norm2(q - y) / 2
    assert verdict(gap) is verdict(Inequality(ascent, given=[smooth], by=[smooth.lower_y(at, q)])) is Verdict.PROVED
    assert both.concave(at, q).relation.lhs == f(x, q) == smooth.lower_y(at, q).relation.rhs


def test_a_defined_parameter_must_be_real_in_a_witness(verdict):
    s = symbols("s", real=True)
    assert verdict(Inequality(t * norm2(a) >= 0, given=[Eq(s, sqrt(t))])) is not Verdict.REFUTED


def test_stored_values_are_rechecked():
    values = smallest_witness(examine(FALSE["modulus"], Effort()).evidence).values
    assert FALSE["modulus"].replay(values | {"mu": "1000000"}) is None
    assert FALSE["modulus"].replay(values | {"x": "one"}) is None
    assert FALSE["modulus"].replay({}) is None
    assert TRUE["strongly monotone"].replay(values) is None


def test_the_same_seed_gives_the_same_evidence():
    assert examine(FALSE["long step"], Effort(seed=3)) == examine(replace(FALSE["long step"]), Effort(seed=3))


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Inequality(dot(x, y) >= 0), "other space"),
        (lambda: Inequality(norm2(a * b) >= 0), "vector as a number"),
        (lambda: Inequality(norm2(a + 1) >= 0), "scalar"),
        (lambda: Inequality(a >= b), "vector as a number"),
        (lambda: Inequality(f(y, x) >= 0), "space of x"),
        (lambda: Inequality(norm2(t) >= 0), "takes vectors"),
        (lambda: Inequality(symbols("z") * norm2(a) >= 0), "declared real"),
        (lambda: Inequality(f(x, y) >= f(x)), "two kinds"),
        (lambda: Inequality(norm2(a) >= 0.5 * norm2(a)), "float"),
        (lambda: Inequality((norm2(a) >= 1) | (norm2(a) <= 1 + t)), "not a relation"),
        (lambda: Inequality(norm2(a) >= 0, by=[dot(a, b)]), "by takes"),
        (lambda: Inequality(norm2(a) >= 0, by=[(dot(a, b), norm2(a))]), "depends on a vector"),
        (lambda: Inequality(norm2(a) >= 0, given=[Smooth(f, norm(a), 1)]), "constants"),
        (lambda: Smooth("f", 1, 1), "Objective"),
        (lambda: vectors("z", "z"), "space"),
    ],
)
def test_bad_input_names_its_cause(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_an_iterate_may_be_stationary():
    given = [Eq(a, x - eta * g), Stationary(f, a, y)]
    assert examine(Inequality(Eq(f.grad_x(a, y), 0), given=given), Effort()).verdict is Verdict.PROVED
    assert examine(Inequality(Eq(g, 0), given=given), Effort()).verdict is Verdict.REFUTED


@pytest.mark.parametrize("weight", [sympy.Function("step")(t), sympy.Piecewise((1, t < 1), (t, True))])
def test_a_scalar_that_cannot_be_drawn_is_refused(weight):
    with pytest.raises(InputError, match="write a symbol"):
        Inequality(weight * norm2(a) >= 0)


def _without_a_value():
    (a, b), (u, v) = symbols("a b", real=True), vectors("u v")
    return {
        "a definition cancels a denominator": Inequality(a / b * norm2(u) >= norm2(u), given=[Eq(a, b)]),
        "a definition cancels a root": Inequality(sqrt(a) * sqrt(b) * norm2(u) >= a * norm2(u), given=[Eq(b, a)]),
        "a pole on both sides": Inequality(Ge(1 / norm(u) + norm2(u), 1 / norm(u), evaluate=False)),
        "a root on both sides": Inequality(Ge(sqrt(dot(u, v)) + norm2(u), sqrt(dot(u, v)), evaluate=False)),
        "a pole inside a power": Inequality(Ge(norm(u / a) ** 4 + norm2(u), norm(u / a) ** 4, evaluate=False)),
    }


@pytest.mark.parametrize("name", _without_a_value())
def test_what_has_no_value_somewhere_does_not_hold(name):
    assert not check(_without_a_value()[name]).verdict.holds


def test_a_complex_vector_is_refused():
    with pytest.raises(InputError, match="real and finite"):
        Inequality(norm2(I * vectors("u")) >= 0)


def test_terms_serve_as_well_as_sympy_values(verdict):
    lines = {"true": TRUE["descent"], "false": FALSE["long step"]}
    as_terms = {name: Inequality(to_term(s.then), given=list(map(to_term, s.given))) for name, s in lines.items()}
    assert [verdict(statement) for statement in as_terms.values()] == [Verdict.PROVED, Verdict.REFUTED]


def test_a_term_keeps_the_divisor_that_sympy_would_cancel(verdict):
    assert verdict(Inequality(to_term(t) / to_term(t) * to_term(norm2(a)) >= 0)) is Verdict.UNDECIDED


@pytest.mark.parametrize("value", [pairing, change, f(0, y), Eq(g, 0, evaluate=False), dot(a, 0)])
def test_a_value_comes_back_from_its_term(value):
    assert to_sympy(to_term(value), evaluate=not value.is_Relational) == value


def test_draws_climb_to_a_game_that_nearly_attains_both_constants():
    """It needs a Hessian that is nearly of rank one, which no draw is."""
    L_y = symbols("L_y", positive=True)
    moved = f.grad_x(x, y) - f.grad_x(p, q)
    ahead = f.grad_y(x - eta * g, y) - f.grad_y(p - eta * f.grad_x(p, q), q)
    bound = (L**2 + L_y**2 + (1 + gamma) * (eta * L * L_y) ** 2) * norm2(x - p, y - q)
    refuter = Inequality(given=[Smooth(f, L, L_y)], then=norm2(moved, ahead) <= bound).refuter
    assert snippet.confirms(refuter.search(2000, seed=0, climbs=True).witness.snippet)


def test_numbers_that_vectors_give_one_after_another_are_drawn(verdict):
    s0, s1, s2 = symbols("s0:3", positive=True)
    sums = [Eq(s2, s1 + norm2(b)), Eq(s0 + norm2(a), s1)]
    assert verdict(Inequality(s2 >= s0 + norm2(a), given=sums)) is Verdict.PROVED
    assert verdict(Inequality(norm2(b) / s1 <= 100, given=sums)) is Verdict.REFUTED
    assert verdict(Inequality(norm2(b) / s1 <= 100, given=[*sums, s2 <= 101 * s1])) is Verdict.PROVED


def test_the_constant_of_a_class_may_be_a_maximum():
    most = sympy.Max(L, mu)
    change, given = norm2(g - f.grad_x(a, y)), [Smooth(f, most, most)]
    assert check(Inequality(change <= (L + mu) ** 2 * norm2(x - a), given=given)).verdict == "proved"
    assert check(Inequality(change <= L**2 * norm2(x - a), given=given)).verdict == "refuted"


def test_a_remainder_is_refused():
    with pytest.raises(InputError, match="only in a scalar Equal"):
        Inequality(O(eta) * norm2(a) <= norm2(b))
