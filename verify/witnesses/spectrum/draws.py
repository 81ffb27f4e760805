"""The Hypothesis layer of a ``Spectrum``: degenerate games, each decided exactly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import sympy

from verify.effort import Effort
from verify.evidence import Evidence, Layer, Verdict
from verify.games.second_order import MAX_DIMENSION, Shape
from verify.games.spectrum.normal_form import SymbolicGame, normal_form
from verify.games.spectrum.problem import SpectrumProblem, counts
from verify.games.symbols import KEYS, SIZES, mu, nu, sigma
from verify.witnesses import games, parameters
from verify.witnesses.parameters import Choose, choosing
from verify.witnesses.search import Search, search
from verify.witnesses.spectrum.instance import SpectrumInstance

DOUBLE_ROOT = "double root"
WITH = {sigma: "with a σ", mu: "with a μ", nu: "with a ν"}
_SMALL_SHAPES = 12


def has_one_sign(expression: sympy.Expr) -> bool:
    """Whether its terms alone show that it is never 0. On a sum, SymPy's own test goes on to look for its roots."""
    terms = sympy.Add.make_args(expression)
    if len(terms) == 1:
        return bool(expression.is_nonzero)
    return all(term.is_positive for term in terms) or all(term.is_negative for term in terms)


@lru_cache(maxsize=8)
def _critical(problem: SpectrumProblem) -> list[sympy.Expr]:
    """What vanishes where two branches meet, a coefficient or a denominator is 0, or a hypothesis is tight.

    A statement is most likely to fail there. If a hypothesis bounds a key, 0 stands for anywhere within its bounds.
    """
    relations = sympy.Tuple(*problem.given.relations)
    special = [
        *problem.discriminants,
        *(term for terms in problem.sums for term in terms.values()),
        *(relation.lhs - relation.rhs for relation in sympy.ordered(relations.atoms(sympy.Rel))),
    ]
    factors = dict.fromkeys(part.as_base_exp()[0] for e in special for part in sympy.Mul.make_args(sympy.factor(e)))
    solvable = [e for e in factors if e.free_symbols - set(SIZES) and e.is_polynomial() and not has_one_sign(e)]
    return [sympy.S.Zero] * relations.has(*KEYS) + [e for e in solvable if e != mu][:99]  # any draw may have μ = 0


def solved(problem: SpectrumProblem, form: SymbolicGame, zero: sympy.Expr, choose: Choose) -> SpectrumInstance | None:
    """A game in normal form, at which an expression vanishes and the parameters satisfy their hypotheses."""
    equation = sympy.Eq(zero, 0, evaluate=False)
    entries = {entry: sympy.Integer(choose(games.ENTRIES)) for entry in form.entries if not zero.has(entry)}
    names = dict.fromkeys([*form.keys, *problem.parameters, *sympy.ordered(zero.free_symbols)])
    point = parameters.choose_point(choose, list(names), [*form.hypotheses(problem), equation], entries)
    needed = [equation, *(part for part in problem.given.relations if part.free_symbols <= set(problem.parameters))]
    if not all(parameters.satisfies(part, point) for part in needed):
        return None
    return SpectrumInstance(problem, form.game(point), {symbol: point[symbol] for symbol in problem.parameters})


def build(problem: SpectrumProblem, shapes: Sequence[Shape], choose: Choose) -> SpectrumInstance | None:
    """A third of the instances are small games at a critical place, if the statement has one."""
    if _critical(problem) and choose(range(3)) == 2:
        zero = choose(_critical(problem))
        if fitting := [shape for shape in shapes if all(counts(shape)[key] for key in KEYS if zero.has(key))]:
            form = normal_form(choose(fitting[:_SMALL_SHAPES]), problem.parameters)
            return solved(problem, form, next(form.for_each_value(zero)), choose)
    game = games.construct(choose, games.choose_shape(choose, shapes))
    point = parameters.choose_point(choose, problem.parameters, problem.given.guides(game))
    return SpectrumInstance(problem, game, point)


def strata(instance: SpectrumInstance) -> Iterator[str]:
    yield from games.strata(instance.game)
    yield from (WITH[key] for key in KEYS if instance.polynomials[key].degree() > 0)
    balls = [ball for ball in instance.predicted if not games.has_repeated_root(instance.polynomials[ball.key])]
    if len(set(balls)) < len(balls) and 0 not in instance.problem.discriminants:  # else they meet everywhere
        yield DOUBLE_ROOT


def on_factor(problem: SpectrumProblem, form: SymbolicGame, factor: sympy.Expr, effort: Effort) -> Search:
    """Its ``draws`` count every instance at which the factor vanishes, admitted or not."""
    strategy = choosing(partial(solved, problem, form, factor))
    return search(strategy, lambda at: at and at.holds() is not False, draws=24, attempts=60, seed=effort.seed)


def among(problem: SpectrumProblem, shapes: Sequence[Shape], draws: int, effort: Effort) -> Search:
    strategy = choosing(partial(build, problem, shapes))
    return search(strategy, lambda at: at and at.holds(), draws=draws, seed=effort.seed, strata=strata)


def drawn(problem: SpectrumProblem, effort: Effort) -> Evidence:
    largest = effort.pick(quick=4, full=MAX_DIMENSION)
    shapes = [shape for shape in problem.shapes if max(shape.d1, shape.d2) <= largest] or problem.shapes
    if not shapes or not all(parameters.values(parameter) for parameter in problem.parameters):
        return Evidence(Layer.RANDOM, Verdict.UNDECIDED, "the hypotheses leave no rational instance to draw")
    # Few shapes have room for two σ, so those get a share of the draws to themselves.
    total, coupled = effort.pick(quick=40, full=500), [shape for shape in shapes if shape.q > 1]
    share = total // 4 if coupled else 0
    seen = Counter[str]()
    for pool, draws in ((shapes, total - share), (coupled, share))[: 1 + bool(share)]:
        found = among(problem, pool, draws, effort)
        if found.failure:
            return found.failure.refutation(Layer.RANDOM)
        seen.update(found.counts)
    if not seen:
        return Evidence(Layer.RANDOM, Verdict.UNDECIDED, "no draw satisfied the hypotheses")
    scope = f"on {seen['draws']} drawn games with d₁, d₂ ≤ {max(max(s.d1, s.d2) for s in shapes)}"
    return Evidence(Layer.RANDOM, Verdict.TESTED, scope, counts=dict(sorted(seen.items())))
