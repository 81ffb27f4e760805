"""The SymPy layer of a ``Spectrum``: every small shape, with symbolic entries.

A derivation speaks of generic entries. Draws would almost never meet the games on which one of its factors vanishes, so
those are solved for.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import sympy

from verify.effort import Effort
from verify.evidence import Evidence, Layer, Verdict, abstention
from verify.games.second_order import Shape
from verify.games.spectrum.derivation import Derivation, Mismatch, derivable, unbarred
from verify.games.spectrum.problem import LAMBDA, SpectrumProblem, counts
from verify.games.symbols import SIZES
from verify.provers.real.solver import entails
from verify.witnesses.games import WITH_REST
from verify.witnesses.spectrum import draws

_MAX_UNKNOWNS = 8


def kinds_of_eigenvalue(shape: Shape) -> int:
    return sum(map(bool, counts(shape).values()))


def _is_solved(equation: sympy.Eq) -> bool:
    """Whether each of its factors is linear in one of its symbols."""
    product = sympy.factor(sympy.numer(sympy.together(equation.lhs - equation.rhs)))
    factors = [part.as_base_exp()[0] for part in sympy.Mul.make_args(product) if part.free_symbols]
    return all(any(f.is_polynomial(s) and sympy.degree(f, s) == 1 for s in f.free_symbols) for f in factors)


def _after_mismatch(problem: SpectrumProblem, shape: Shape, why: str, effort: Effort) -> Evidence:
    nearby = [other for other in problem.shapes if other.d1 + other.d2 <= shape.d1 + shape.d2 + 1]
    found = draws.among(problem, [shape], 60, effort)
    if failure := found.failure or draws.among(problem, nearby, 200, effort).failure:
        return failure.refutation(Layer.SYMBOLIC, f"at {shape}, {why}; exactly: ")
    # Generic entries need not speak for games that an equation ties down. Draws do, unless it has irrational roots.
    equations = [e for e in sympy.Tuple(*problem.given.relations).atoms(sympy.Eq) if not e.free_symbols <= set(SIZES)]
    special = bool(found.draws and equations) and all(map(_is_solved, equations))
    return Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, f"at {shape}, {why}, but no instance fails", abstains=special)


def _may_vanish(derivation: Derivation) -> Iterator[sympy.Expr]:
    """Its factors that neither their signs nor z3 keep from vanishing under the hypotheses."""
    known = derivation.form.hypotheses(derivation.problem)
    for factor in derivation.assumed_factors():
        if draws.has_one_sign(factor) or (nonzero := sympy.Ne(factor, 0, evaluate=False)) in known:
            continue
        if not (0 < len(factor.free_symbols) <= _MAX_UNKNOWNS and entails(known, nonzero)):
            yield factor


def _where_factors_vanish(derivations: list[Derivation], effort: Effort) -> Iterator[Evidence]:
    """Decide games on which each factor vanishes. The layer abstains if they pass, and objects if it finds none."""
    for derivation in derivations:
        problem, shape = derivation.problem, derivation.form.shape
        for factor in _may_vanish(derivation):
            why = f"at {shape}, the hypotheses may let {derivation.form.readable(factor, derivation.N)} vanish"
            found = draws.on_factor(problem, derivation.form, factor, effort)
            if found.failure:
                yield found.failure.refutation(Layer.SYMBOLIC, f"{why}; exactly: ")
            ending = "" if found.draws else ", and no rational game was found there"
            yield Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, why + ending, abstains=not ending)


def derived(problem: SpectrumProblem, effort: Effort) -> Evidence:
    largest = effort.pick(quick=4, full=6)
    shapes = [shape for shape in problem.shapes if shape.d1 + shape.d2 <= largest]
    if not shapes:
        return abstention(Layer.SYMBOLIC, f"the hypotheses leave no shape with d₁ + d₂ ≤ {largest}")
    example = max(shapes, key=kinds_of_eigenvalue)
    exceptions: list[Evidence] = []
    for _, of_one_size in groupby(shapes, key=lambda shape: shape.d1 + shape.d2):
        derivations = {}
        for shape in of_one_size:
            try:
                derivations[shape] = Derivation(problem, shape)
            except Mismatch as mismatch:
                return _after_mismatch(problem, shape, str(mismatch), effort)
        for outcome in _where_factors_vanish(list(derivations.values()), effort):
            if outcome.witness:
                return outcome
            exceptions.append(outcome)
        if example in derivations:
            formulas, table = derivations[example].written_out()
    if exceptions and (failure := draws.among(problem, shapes, effort.pick(quick=100, full=400), effort).failure):
        return failure.refutation(Layer.SYMBOLIC, f"{exceptions[0].scope}; exactly: ")
    scope = f"on {len(shapes)} shapes with d₁ + d₂ ≤ {largest}, with symbolic entries and parameters"
    if derivable(problem) != unbarred(problem):
        exceptions.append(abstention(Layer.SYMBOLIC, f"only leading terms are derived; they agree {scope}"))
    tested = Evidence(Layer.SYMBOLIC, Verdict.TESTED, scope, covers=tuple(map(str, shapes)))
    return replace(
        min(exceptions, key=lambda exception: exception.abstains, default=tested), formulas=formulas, tables=(table,)
    )


def blind_spot(problem: SpectrumProblem, strata: dict[str, int], *, is_derived: bool) -> str | None:
    """Why small shapes, and draws with these strata, do not test a statement that has no proof, if they cannot."""
    for size in filter(sympy.Tuple(*(term for terms in problem.sums for term in terms.values())).has, SIZES):
        return f"no counterexample was found, but a formula holds {size}, of which only a few values were tried"
    if is_derived:
        return None
    for key in problem.written:
        # Pieces may cancel between two branches, as in ±|c|.
        product = sympy.Mul(*(LAMBDA - branch.value for branch in unbarred(problem) if branch.key == key))
        for node in sympy.ordered(product.expand().atoms(sympy.Function, sympy.Max, sympy.Min)):
            return f"no counterexample was found, but draws may miss a piece of {node}"
        if (
            problem.written[key]
            and any(counts(shape)[key] for shape in problem.shapes)
            and draws.WITH[key] not in strata
        ):
            return f"no game {draws.WITH[key]} that satisfies the hypotheses was drawn, so its branches are untested"
    if any(shape.rest for shape in problem.shapes) and WITH_REST not in strata:
        return f"no game with {WITH_REST} that satisfies the hypotheses was drawn, so rest is untested"
    return None
