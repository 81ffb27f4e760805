"""Real certificates of each kind, corrupted; and provers that lie."""

import json
import random
from contextlib import suppress
from copy import deepcopy
from functools import cache

import pytest
from sympy import Eq, Integral, Limit, MatrixSymbol, Q, Rational, Sum, exp, oo, sin, symbols

from verify import (
    Equal,
    ForAll,
    Game,
    Induction,
    Inequality,
    InputError,
    Instance,
    Lyapunov,
    Nonzero,
    Stability,
    check,
    det,
    dot,
    norm2,
    vectors,
)
from verify.games import eta, rho
from verify.kernel import certificates, checker
from verify.kernel.goals import Goal, Step
from verify.kernel.rules import RULES
from verify.kernel.sorts import SIGNATURES
from verify.kernel.terms import ONE, TRUE, Term, body_at, call, every, number, product, variable
from verify.provers import scalars, tactics
from verify.provers.blocks.prover import BlockProver
from verify.provers.chains import prover as chains
from verify.provers.gram.prover import GramProver
from verify.provers.spectral import regions
from verify.witnesses.points import Points

x, y, s = symbols("x y s", real=True)
k, m, n = symbols("k m n", integer=True, positive=True)
X, U, V, W = MatrixSymbol("X", m, m), MatrixSymbol("U", m, n), MatrixSymbol("V", n, m), MatrixSymbol("W", n, n)
a, b = vectors("a b")
GAME = Game([[1]], [[-1]], [[1]])
SQUARE = ForAll([s], given=["0 <= s <= 1"], then="s^2 <= s")


def stable(top):
    return Stability("gda", rho < 1, on=[GAME], given=[eta > Rational(1, 10), eta < top], uniformly_in=[eta])


TRUE_STATEMENTS = {
    "real": ForAll([x], given=["x > 0"], then="x + 1/x >= 2"),
    "exponential": ForAll([x], given=["x > 0"], then="exp(x) > 1 + x"),
    "limit": Equal(Limit(sin(3 * y * x) / x, x, 0), 3 * y),
    "integral": Equal(Integral(exp(-eta * x), (x, 0, oo)), 1 / eta),
    "induction": Induction([n], on=n, start=1, then=Eq(Sum(2 * k - 1, (k, 1, n)), n**2)),
    "instance": Instance([x], given=["x^2 <= 1"], then="(x^2)^2 <= x^2", of=SQUARE, at={s: x**2}),
    "blocks": Equal(det([[X, U], [V, W]]), det(W) * det(X - U * W.I * V)),
    "gram": Inequality(2 * dot(a, b) <= eta * norm2(a) + norm2(b) / eta),
    "lyapunov": Lyapunov({x: y, y: -x - 2 * y}, x**2 + y**2, at={x: 0, y: 0}),
    "stability": stable(2),
}


@cache
def certificate(kind):
    (text,) = [item.certificate for item in check(TRUE_STATEMENTS[kind]).evidence if item.certificate]
    return text


def accepted(document):
    """Anything but an answer or an InputError fails the test."""
    try:
        checker.accept(json.dumps(document))
    except InputError:
        return False
    return True


def on_a_line(term):
    """The special case in which every vector and matrix is a number, and the timescale is large."""
    if term.op == "eventually":
        return on_a_line(body_at(term, number(10**6)))
    if term.op == "forall":
        return on_a_line(body_at(term, variable("any")))
    if term.op in ("blocks", "eigenvalues"):
        (p, q), (r, t) = (map(on_a_line, row.args) for row in (term if term.op == "blocks" else term.args[0]).args)
        if term.op == "blocks":  # only its determinant is used
            return p * t - q * r
        radius, determinant = on_a_line(term.args[1]), p * t - q * r
        return every(radius > 0, determinant < radius**2, radius * call("abs", p + t) < radius**2 + determinant)
    if term.op == "matrix" or (term.op == "variable" and term.sort in "xy"):
        return variable(term.labels[0])
    parts = list(map(on_a_line, term.args))
    if term.op in ("det", "transpose", "dot"):
        return product(parts)
    if term.op == "is":
        return Term("!=", *parts, number(0)) if term.labels == ("invertible",) else TRUE
    return call("abs", *parts) if term.op == "norm" else ONE if term.op == "identity" else term.with_args(parts)


def is_false(document):
    """By exact evaluation at points, which uses no rule."""
    with suppress(InputError, ValueError):
        goal = certificates.decode(json.dumps(document)).goal
        points = Points(list(map(on_a_line, goal.given)), on_a_line(goal.then))
        return points.find(points.refutes, 3 if points.is_slow else 25, seed=0) is not None
    return False


def with_change(document, path, value):
    changed = place = deepcopy(document)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return changed


OTHER = {"add": "mul", "mul": "add", "<": ">", "<=": "<", ">": "<", ">=": ">", "=": "!=", "and": "or", "or": "and"}


def changed_terms(document, half):
    for place, (op, labels, args) in enumerate(document[half]["terms"]):
        if op == "number":
            rows = [[op, [str(Rational(labels[0]) + shift)], []] for shift in (1, -1)]
        else:
            rows = [[OTHER[op], labels, args]] if op in OTHER else []
            rows += [[op, labels, other] for other in (args[::-1], args[1:]) if other != args]
        yield from (with_change(document, [half, "terms", place], row) for row in rows)


def changed_goals(document):
    yield from changed_terms(document, "goal")
    given = document["goal"]["given"]
    yield from (with_change(document, ["goal", "given"], given[:i] + given[i + 1 :]) for i in range(len(given)))


def changed_steps(document, rng):
    """At each step: another rule, another argument, no step, one more, and the next one first."""
    steps, terms = document["proof"]["steps"], len(document["proof"]["terms"])
    for i, (rule, args) in enumerate(steps):
        other = [rng.randrange(terms), *args[1:]] if terms else args
        renamed = [[[name, args]] for name in ("evident", rng.choice(sorted(RULES)), "trust me")]
        changes = [*renamed, [[rule, other]], [], [["evident", []], steps[i]], [steps[i]] * 2]
        for lines in (
            *(steps[:i] + new + steps[i + 1 :] for new in changes),
            steps[:i] + steps[i : i + 2][::-1] + steps[i + 2 :],
        ):
            yield with_change(document, ["proof", "steps"], lines)


@pytest.mark.parametrize("kind", TRUE_STATEMENTS)
def test_no_corruption_proves_a_false_goal(kind):
    document, rng = json.loads(certificate(kind)), random.Random(kind)
    assert accepted(document)
    assert not is_false(document)
    goals = list(changed_goals(document))
    assert not any(is_false(changed) for changed in goals if accepted(changed))

    # The proof of a false goal is refused however it is changed. Numbers are the changes that it follows furthest.
    false = next(filter(is_false, goals))
    forgeries = [*changed_steps(false, rng), *changed_terms(false, "proof")]
    assert not any(map(accepted, rng.sample(forgeries, min(len(forgeries), 60))))


@pytest.mark.parametrize("kind", TRUE_STATEMENTS)
def test_a_proof_must_be_whole_and_of_known_rules(kind):
    document = json.loads(certificate(kind))
    steps = document["proof"]["steps"]
    for lines in ([], steps[:-1], [*steps, steps[-1]], [*steps[:-1], ["trust me", []]], [["trust me", []], *steps]):
        assert not accepted(with_change(document, ["proof", "steps"], lines))


def places(value, path=()):
    yield path
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


JUNK = [None, True, -1, 1.5, 10**30, "", "1/0", "2/4", "９", "\ud800", "bound", "complex", "x", [], [[]], {}, [0, 0]]


@pytest.mark.parametrize("kind", TRUE_STATEMENTS)
def test_any_document_gets_an_answer_or_an_input_error(kind):
    document, rng = json.loads(certificate(kind)), random.Random(kind)
    paths, answers = list(places(document))[1:], set()
    for _ in range(60):
        pool = rng.choice([JUNK, range(len(document["goal"]["terms"])), sorted(SIGNATURES), sorted(RULES)])
        answers.add(accepted(with_change(document, rng.choice(paths), rng.choice(pool))))
    for _ in range(20):
        content = bytearray(certificate(kind).encode())
        content[rng.randrange(len(content)) :: rng.choice([1, len(content)])] = [rng.randrange(256)]
        with suppress(InputError):
            certificates.decode(bytes(content))
    assert False in answers


@pytest.mark.parametrize("kind", TRUE_STATEMENTS)
def test_any_rule_on_any_terms_gets_an_answer_or_an_input_error(kind):
    document, rng = json.loads(certificate(kind)), random.Random(kind)
    terms = document["proof"]["terms"] = document["proof"]["terms"] or document["goal"]["terms"]
    for rule in sorted(set(RULES) - {name for name in RULES if name.startswith("z3")}):
        for count in range(5):
            step = [rule, rng.choices(range(len(terms)), k=count)]
            assert not accepted(with_change(document, ["proof", "steps"], [step, ["trust me", []]]))


@pytest.mark.parametrize("value", [Term("mul"), Term("identity", call("exp", variable("x")))])
def test_what_cannot_be_written_out_is_refused(value):
    with pytest.raises(InputError):
        checker.apply(Goal((), Term("defined", value)), Step("entries"))


def test_a_goal_of_the_greatest_depth_gets_an_answer():
    term = variable("x")
    while term.depth < 199:
        term = call("sin", term)
    with pytest.raises(InputError):
        checker.check(Goal((), term > 0), (Step("evident"),))


# The false ones fail only where no draw looks, so that a prover is asked.
NEEDLE = Rational(123457, 1000003)
GAP = (s - NEEDLE) ** 2 - Rational(1, 10**30)
PROVERS = {
    "real": (scalars, "prove", ForAll([s], then=GAP >= 0)),
    "induction": (tactics, "by_induction", Induction([n], on=n, start=1, then="n^2 != 1000003^2")),
    "instance": (chains, "prove", Instance([s], then=GAP >= 0, of=SQUARE, at={s: s})),
    "blocks": (BlockProver, "prove", Nonzero(det(GAP * W), given=[Q.invertible(W)])),
    "gram": (GramProver, "__call__", Inequality(GAP * norm2(a) >= 0)),
    "lyapunov": (tactics, "lyapunov", Lyapunov({x: -GAP * x}, x**2, at={x: 0})),
    "stability": (regions, "prove", stable(2 + Rational(1, 10**30))),
}


@pytest.mark.usefixtures("no_crash")
@pytest.mark.parametrize("lie", ["no steps", "evident", "another goal's proof"])
@pytest.mark.parametrize("kind", PROVERS)
def test_a_prover_that_lies_proves_nothing(kind, lie, monkeypatch):
    owner, name, false = PROVERS[kind]
    proof = {"no steps": (), "evident": (Step("evident"),)}.get(lie, certificates.decode(certificate(kind)).proof)
    asked = []
    monkeypatch.setattr(owner, name, lambda *_, **__: asked.append(True) or proof)
    found = check(false)
    assert asked
    assert "proved" not in [found.verdict, *(item.verdict for item in found.evidence)]
