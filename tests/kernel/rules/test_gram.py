import random
from contextlib import nullcontext
from functools import cache

import pytest
from flint import fmpq
from sympy import Eq, Matrix, Rational, diag, symbols

from verify import Inequality, Objective, Smooth, check, norm2, vectors
from verify.kernel import checker
from verify.kernel.balls import Evaluation
from verify.kernel.goals import Goal, Step
from verify.kernel.gram import Gram
from verify.kernel.meaning import meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import (
    HALF,
    ONE,
    ZERO,
    I,
    Term,
    equal,
    for_all,
    number,
    product,
    substituted,
    total,
    unequal,
    variable,
)
from verify.provers.gram.prover import GramProver

a, b, c = (variable(name, "x") for name in "abc")
t = variable("t")
origin = Term("origin", labels=("x",))


def dot(u, v):
    return Term("dot", u, v)


def norm(*parts):
    return Term("norm", *parts)


def F(u, name="F"):
    return Term("map", u, labels=(name, "value", "x"))


def combination(weighted=(), solved=(), rule="combination"):
    return Step(rule, tuple(Term("list", *(Term("list", *p) for p in pairs)) for pairs in (solved, weighted)))


SEMIDEFINITE = combination(rule="semidefinite combination")
monotone = for_all(a, for_all(b, dot(F(a) - F(b), a - b) >= 0))


def left_open(then, step, given=()):
    return [goal.then for goal in checker.apply(Goal(tuple(given), then), step)]


def test_a_square_closes_youngs_inequality():
    assert left_open(2 * dot(a, b) <= norm(a) ** 2 + norm(b) ** 2, combination([(ONE, norm(a - b) ** 2 >= 0)])) == []


@pytest.mark.parametrize(
    ("then", "step"),
    [
        (3 * dot(a, b) <= norm(a) ** 2 + norm(b) ** 2, combination([(ONE, norm(a - b) ** 2 >= 0)])),
        (equal(0, norm(a) ** 2), combination([(ONE, norm(a) ** 2 >= 0)])),
        (equal(F(a), F(b)), combination()),
        (equal(F(a), F(a, "G")), combination()),
        (equal(F(a + b), F(a) + F(b)), combination()),
        (equal(norm(a + b), norm(a) + norm(b)), combination()),
        (equal(dot(a, b) ** 2, dot(a, a) * dot(b, b)), combination()),
        (equal(dot(a, a), 0), combination([(I, equal(dot(a, a), 0))])),
        (equal(a, b), combination(solved=[(unequal(a, b), a)])),
        (equal(a, b), combination(solved=[(equal(a, c), b)])),
        (equal(a, b), Step("combination", (a, b))),
        (2 * dot(a, b) <= norm(a) ** 2 + norm(b) ** 2, combination()),
        ((2 + fmpq(1, 10**40)) * dot(a, b) <= norm(a) ** 2 + norm(b) ** 2, SEMIDEFINITE),
        (dot(a, b) <= norm(a) ** 2, SEMIDEFINITE),
        (norm(a) ** 2 >= 1, SEMIDEFINITE),
        (t * norm(a) ** 2 >= 0, SEMIDEFINITE),
        (norm(a) ** 2 + norm(a) * dot(a, b) >= 0, SEMIDEFINITE),
        (equal(0, norm(a) ** 2), SEMIDEFINITE),
        (equal(a, b), SEMIDEFINITE),
        (dot(F(a) - F(c), a - c) >= 0, combination([(ONE, Term("list", monotone, a, b))])),
        (dot(F(a) - F(c), a - c) >= 0, combination([(ONE, Term("list", monotone, a))])),
        (dot(F(a) - F(c), a - c) >= 0, combination([(ONE, Term("list", monotone, a, c, c))])),
        (dot(F(a) - F(c), a - c) >= 0, combination([(ONE, Term("list", monotone, a, t))])),
        (ZERO <= 0, combination([(ONE, Term("list"))])),
        (equal(dot(a, b), 0), Step("squared sides")),
        (dot(a, b) <= 0, Step("triangle inequality", (norm(a), norm(a, b)))),
        (dot(a, b) <= 0, Step("Cauchy–Schwarz", (dot(a, a), dot(a, b)))),
    ],
)
def test_a_step_that_does_not_apply_is_refused(then, step):
    with pytest.raises(Rejected):
        left_open(then, step)


@pytest.mark.parametrize(
    ("then", "step", "given", "debt"),
    [
        (norm(a) ** 2 <= 0, combination([(-ONE, norm(a) ** 2 >= 0)]), [], -ONE >= 0),
        (dot(a, b) >= 0, combination([(ONE, dot(a, b) >= 0)]), [], dot(a, b) >= 0),
        (norm(a) ** 2 > 0, combination([(ONE, norm(a) ** 2 >= 0)]), [], ZERO > 0),
        (equal(a, b), combination(solved=[(equal(a, b), a)]), [], equal(a, b)),
        (equal(a, origin), combination(solved=[(equal(origin, t * a), a)]), [equal(origin, t * a)], unequal(t, 0)),
        (norm(a) ** 2 > 0, SEMIDEFINITE, [], ZERO > 0),
        (dot(F(c) - F(a), c - a) >= 0, combination([(ONE, Term("list", monotone, c, a))]), [], monotone),
        (equal(t / t * a, a), combination(), [], unequal(t, 0)),
        (norm(a) <= t * norm(a), Step("squared sides"), [], t * norm(a) >= 0),
    ],
)
def test_what_a_step_takes_for_granted_is_left_as_a_goal(then, step, given, debt):
    assert debt in left_open(then, step, given)


@pytest.mark.parametrize("seed", range(20))
def test_a_form_is_taken_for_semidefinite_just_when_it_is(seed):
    rng = random.Random(seed)
    B = Matrix(rng.randint(1, 3), 3, lambda *_: rng.randint(-3, 3))
    M = B.T * B - rng.randint(0, 1) * diag(0, 0, 1)
    form = total(int(M[i, j]) * dot(u, v) for i, u in enumerate((a, b, c)) for j, v in enumerate((a, b, c)))
    with nullcontext() if M.is_positive_semidefinite else pytest.raises(Rejected):
        assert left_open(form >= 0, SEMIDEFINITE) == []


def at(term, point):
    """In the plane, for one map that is not linear. A vector is a pair of terms without variables."""
    if term.op == "pow" and term.args[0].op == "norm":
        return total(at(dot(part, part), point) for part in term.args[0].args)
    parts = [at(part, point) for part in term.args]
    if term.op in ("dot", "norm"):
        pairs = [parts] if term.op == "dot" else [(part, part) for part in parts]
        value = total(p * q for u, v in pairs for p, q in zip(u, v, strict=True))
        return value if term.op == "dot" else value**HALF
    if term.op == "map":
        return parts[0][0] * parts[0][1], parts[0][0] + 1
    if term.sort == "x" and term.args:
        rows = zip(*(part if isinstance(part, tuple) else (part, part) for part in parts), strict=True)
        return tuple(map(total if term.op == "add" else product, rows))
    return point[term] if term in point else term.with_args(parts)


def drawn(rng, sort, depth):
    if not depth:
        return rng.choice([a, b, c] if sort == "x" else [t, number(2), number(fmpq(-1, 3))])
    u, v, r, s = (drawn(rng, kind, rng.randrange(depth)) for kind in ("x", "x", "real", "real"))
    return rng.choice([u + v, r * u, F(u)] if sort == "x" else [dot(u, v), norm(u, v) ** 2, r + s, r * dot(u, u)])


def written(gram, form):
    entries = ((dot if len(key) == 2 else lambda *a: product(a))(*(gram.atoms[i] for i in key)) for key in form)
    return total(gram.algebra.term(value) * entry for value, entry in zip(form.values(), entries, strict=True))


@pytest.mark.parametrize("seed", range(30))
def test_an_expansion_has_the_value_of_its_term(seed):
    rng = random.Random(seed)
    point = {name: tuple(number(rng.randint(-5, 5)) for _ in range(2)) for name in (a, b)} | {t: number(fmpq(3, 7))}
    point[c] = at(a - t * F(b), point)
    gram, term = Gram(()), drawn(rng, "real", 4)
    gram.solve(equal(c, a - t * F(b)), rng.choice([a, c, F(b)]))
    form = gram(term)
    assert Evaluation().rational(at(written(gram, form) - term, point)) == 0


@pytest.mark.parametrize("seed", range(30))
def test_instances_of_a_form_have_the_value_of_its_term_at_their_vectors(seed):
    rng = random.Random(seed)
    point = {name: tuple(number(rng.randint(-5, 5)) for _ in range(2)) for name in (a, b, c)} | {t: number(2)}
    gram, term = Gram(()), (t + dot(a, F(b - c))) * dot(F(a), b + t * a) + norm(a - 2 * F(b)) ** 2 + 1
    weighted = [(number(k), {a: drawn(rng, "x", 1), b: rng.choice([a, b, F(c)])}) for k in (2, -3)]
    form = gram.instances((gram.algebra(k), gram(term), values) for k, values in weighted)
    expected = total(k * substituted(term, values) for k, values in weighted)
    assert Evaluation().rational(at(written(gram, form) - expected, point)) == 0


def test_a_law_whose_coefficients_move_with_its_vectors_is_refused():
    """Its instances would cancel if ⟨u, u⟩ were taken for one number in both."""
    law = for_all(a, for_all(b, equal(dot(dot(a, a) * b, b), 1)))
    with pytest.raises(Rejected, match="coefficient"):
        left_open(equal(0, 0), combination([(ONE, Term("list", law, a, c)), (-ONE, Term("list", law, b, c))]), [law])


@pytest.mark.parametrize("rule", ["triangle inequality", "Cauchy–Schwarz"])
def test_a_fact_about_norms_holds_at_drawn_vectors(rule):
    rng = random.Random(0)
    (fact,) = checker.apply(Goal((), ZERO < ONE), Step(rule, (norm(a, b), norm(c, F(a)))))[0].given
    for _ in range(20):
        point = {name: tuple(number(rng.randint(-99, 99)) for _ in range(2)) for name in (a, b, c)}
        assert Evaluation().truth(at(fact, point))


def descent(bound):
    f, (x, u), y, (eta, L) = Objective("f"), vectors("x u"), vectors("y", "y"), symbols("eta L", positive=True)
    given = [Smooth(f, L, L), Eq(u, x - eta * f.grad_x(x, y)), eta * L <= bound]
    return Inequality(f(u, y) <= f(x, y) - eta / 2 * norm2(f.grad_x(x, y)), given=given)


@cache
def certificate():
    goal = descent(1).goal
    return goal, GramProver([{name: fmpq(1, 2) for name in goal.given[0].free | goal.given[1].free}])(meaning(goal))


def corruptions(term):
    """Each number or vector changed, and each member of a list left out."""
    if term.value is not None or (term.op == "variable" and term.sort == "x" and not term.labels[2]):
        yield 2 * term if term.value is None else number(term.value + 1)
    for k, part in enumerate(term.args):
        if term.op == "list":
            yield term.with_args(term.args[:k] + term.args[k + 1 :])
        for changed in corruptions(part):
            yield term.with_args([*term.args[:k], changed, *term.args[k + 1 :]])


def test_each_corruption_of_a_certificate_is_refused():
    goal, proof = certificate()
    checker.check(goal, proof)
    wrong = [proof[:k] + proof[k + 1 :] for k, step in enumerate(proof) if step.rule != "keep"]
    for k, (rule, args) in enumerate(proof):
        for j, part in enumerate(args if rule == "combination" else ()):
            steps = (Step(rule, (*args[:j], changed, *args[j + 1 :])) for changed in corruptions(part))
            wrong += [(*proof[:k], step, *proof[k + 1 :]) for step in steps]
    # To scale the unknown that an equation removes changes nothing.
    (u,) = (name for name in goal.then.free if name.labels[0] == "u")
    solved = next(step.args[0] for step in proof if step.rule == "combination").args[0]
    harmless = Term("list", solved.with_args([solved.args[0], substituted(solved.args[1], {u: 2 * u})]))
    wrong = [steps for steps in wrong if not any(harmless in step.args for step in steps)]
    assert len(wrong) > 30
    for steps in wrong:
        with pytest.raises(Rejected):
            checker.check(goal, steps)


@pytest.mark.parametrize("lie", ["nothing", "evident", "another's"])
def test_a_lying_prover_proves_nothing(monkeypatch, lie):
    proof = {"nothing": (), "evident": (Step("evident"),), "another's": certificate()[1]}[lie]
    monkeypatch.setattr(GramProver, "__call__", lambda self, goal: proof)
    result = check(descent(Rational(1, 2)))
    assert (result.verdict, "kernel refused" in result.reason) == ("undecided", True)
