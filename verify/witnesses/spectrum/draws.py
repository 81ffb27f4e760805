"""The Hypothesis layer of a ``Spectrum``: degenerate games, each decided exactly."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product

import sympy
from flint import fmpq

from verify.effort import Effort
from verify.evidence import Evidence, Layer, Verdict
from verify.exact.numbers.convert import rational, to_sympy
from verify.games.game import Game
from verify.games.second_order import MAX_DIMENSION, Shape
from verify.games.spectrum.normal_form import NormalForm
from verify.games.spectrum.problem import SpectrumProblem
from verify.games.symbols import KEYS, mu, nu, sigma
from verify.witnesses import games, parameters
from verify.witnesses.parameters import Choose, choosing
from verify.witnesses.search import Search, search
from verify.witnesses.spectrum.instance import SpectrumInstance

DOUBLE_ROOT = "double root"
WITH = {sigma: "with a σ", mu: "with a μ", nu: "with a ν"}


def has_one_sign(expression: sympy.Expr) -> bool:
    """Whether its terms alone show that it is never 0. On a sum, SymPy's own test goes on to look for its roots."""
    terms = sympy.Add.make_args(expression)
    if len(terms) == 1:
        return bool(expression.is_nonzero)
    return all(term.is_positive for term in terms) or all(term.is_negative for term in terms)


def on_parameters(problem: SpectrumProblem) -> list[sympy.Basic]:
    return [part for part in problem.given.relations if part.free_symbols <= set(problem.parameters)]


def _rational_values(instance: SpectrumInstance, expression: sympy.Expr) -> list[dict[sympy.Symbol, sympy.Rational]]:
    """Each way to give the keys in an expression rational values that they have in the instance."""
    keys = [key for key in KEYS if expression.has(key)]
    values = [[to_sympy(root.rational) for root in instance.spectrum(key) if root.degree == 1] for key in keys]
    return [dict(zip(keys, choice, strict=True)) for choice in product(*values)]


@lru_cache(maxsize=8)
def _critical(problem: SpectrumProblem) -> tuple[list[tuple[sympy.Expr, sympy.Symbol]], list[fmpq]]:
    """A statement is most likely to fail where two branches meet, a coefficient or a denominator vanishes, or a
    hypothesis is tight. These are the expressions that vanish there, each with a parameter; and the sizes of keys."""
    scalars, relations = [term for terms in problem.sums for term in terms.values()], problem.given.relations
    special = [
        *problem.discriminants,
        *scalars,
        *(power.base for scalar in scalars for power in sorted(scalar.atoms(sympy.Pow), key=str)),
        *(rel.lhs - rel.rhs for part in relations for rel in sorted(part.atoms(sympy.Rel), key=str)),
    ]
    numerators = dict.fromkeys(sympy.numer(sympy.together(expression)) for expression in special)
    solvable = [e for e in numerators if e.is_polynomial() and not has_one_sign(e)]
    roots = [z for e in numerators for key in KEYS if e.free_symbols == {key} for z in parameters.zeros(e, key, {})]
    bounds = parameters.landmarks(part for part in relations if part.has(*KEYS))
    near = dict.fromkeys(map(abs, [*roots, *(bound * k for bound in bounds for k in (1, 2))]))
    return [(e, p) for e in solvable for p in problem.parameters if e.has(p)][:99], list(
        map(rational, filter(None, near))
    )


def build(problem: SpectrumProblem, shapes: Sequence[Shape], choose: Choose) -> SpectrumInstance:
    """Half of the instances have a parameter at a critical value, and half have their keys at one."""
    coincidences, sizes = _critical(problem)
    game = games.construct(choose, games.choose_shape(choose, shapes), sizes)
    point = parameters.choose_point(choose, problem.parameters, problem.given.guides(game))
    instance = SpectrumInstance(problem, game, point)
    if coincidences and choose((False, True)):
        expression, parameter = choose(coincidences)
        for keys in _rational_values(instance, expression):
            if allowed := parameters.zeros(expression, parameter, instance.scalars | keys):
                return SpectrumInstance(problem, game, point | {parameter: choose(allowed)})
    return instance


def on_factor(
    problem: SpectrumProblem, form: NormalForm, factor: sympy.Expr, choose: Choose
) -> SpectrumInstance | None:
    """A drawn point of the normal form, with one variable moved to a zero. Its parameters satisfy the hypotheses."""
    given, variables = on_parameters(problem), list(sympy.ordered(factor.free_symbols))
    point = {entry: sympy.Integer(choose(games.ENTRIES)) for entry in form.entries}
    others = dict.fromkeys([*problem.parameters, *(x for values in form.values.values() for x in values), *variables])
    point = parameters.choose_point(choose, [symbol for symbol in others if symbol not in point], given, point)
    if factor.xreplace(point):
        variable = choose(variables)
        if not (found := parameters.zeros(factor, variable, point)):
            return None
        point[variable] = choose(found)
    if not all(relation.xreplace(point) for relation in given):
        return None
    game = Game(*(form.blocks[name].to_Matrix().xreplace(point) for name in "ABC"))
    return SpectrumInstance(problem, game, {symbol: point[symbol] for symbol in problem.parameters})


def strata(instance: SpectrumInstance) -> Iterator[str]:
    yield from games.strata(instance.game)
    yield from (WITH[key] for key in KEYS if instance.polynomials[key].degree() > 0)
    discriminants = [d for d in instance.problem.discriminants if d.free_symbols]
    if any(d.xreplace(instance.scalars | keys) == 0 for d in discriminants for keys in _rational_values(instance, d)):
        yield DOUBLE_ROOT


def decided(make: Callable[[Choose], SpectrumInstance | None], draws: int, effort: Effort) -> Search:
    """Its ``draws`` count every instance that was built, admitted or not."""
    return search(
        choosing(make), lambda instance: instance and instance.holds() is not False, draws=draws, seed=effort.seed
    )


def among(problem: SpectrumProblem, shapes: Sequence[Shape], draws: int, effort: Effort) -> Search[SpectrumInstance]:
    strategy = choosing(partial(build, problem, shapes))
    return search(strategy, SpectrumInstance.holds, draws=draws, seed=effort.seed, strata=strata)


def drawn(problem: SpectrumProblem, effort: Effort) -> Evidence:
    largest = effort.pick(quick=4, full=MAX_DIMENSION)
    shapes = [shape for shape in problem.shapes if max(shape.d1, shape.d2) <= largest] or problem.shapes
    if not shapes or not all(parameters.values(parameter) for parameter in problem.parameters):
        return Evidence(Layer.RANDOM, Verdict.UNDECIDED, "the hypotheses leave no rational instance to draw")
    # Few shapes have room for two σ, so those get a share of the draws to themselves.
    total, coupled = effort.pick(quick=40, full=500), [shape for shape in shapes if shape.q > 1]
    share = total // 4 if coupled else 0
    counts = Counter[str]()
    for pool, draws in ((shapes, total - share), (coupled, share))[: 1 + bool(share)]:
        found = among(problem, pool, draws, effort)
        if found.failure:
            return found.failure.refutation(Layer.RANDOM)
        counts.update(found.counts)
    if not counts:
        return Evidence(Layer.RANDOM, Verdict.UNDECIDED, "no draw satisfied the hypotheses")
    scope = f"on {counts['draws']} drawn games with d₁, d₂ ≤ {max(max(s.d1, s.d2) for s in shapes)}"
    return Evidence(Layer.RANDOM, Verdict.TESTED, scope, counts=dict(sorted(counts.items())))
