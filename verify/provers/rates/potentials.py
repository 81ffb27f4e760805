"""The search for a potential. Each coefficient is a rational number, times a unit and a power of k.

One program asks for the step and for the link to the bound, at several k and several values of the parameters. What it
finds is only a guess, which is then proved for all of them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, cycle, islice, product as pairs

import numpy as np
from flint import fmpq

from verify.kernel.goals import Goal
from verify.kernel.gram import Form, collect, is_parameter
from verify.kernel.meaning import Meaning
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import ONE, ZERO, Term, conjuncts, product, rebuilt, replaced, total
from verify.provers.gram.multipliers import Coefficients
from verify.provers.gram.premises import RELATIONS, Sample
from verify.provers.gram.prover import Hint
from verify.provers.rates.ansatz import State
from verify.provers.rates.coefficients import PotentialProgram, SignConstraint
from verify.provers.rates.induction import GeometricFactor, Induction, Invariant, ProofPlan, Timing
from verify.provers.rates.lemmas import Lemmas
from verify.provers.rates.members import split

_LATER = (0, 1, 2, 0, 5, 20, 200, 5000)  # how far past the first index each sample lies
_MOST_UNKNOWNS = 120
_DEGREE = 3
_GUESSES = 8

# Terms for a potential, each as a factor and a piece, with its price.
Family = dict[tuple[Term, Term], float]


def condition(lemmas: Lemmas, goal: Goal, parts: Sequence[Term], since: Term) -> SignConstraint:
    k = lemmas.k

    def chosen(samples: Sequence[Sample]) -> list[Sample]:
        def extreme(sample: Sample) -> float:
            return max((abs(np.log10(abs(float(v)))) for name, v in sample.items() if v and name is not k), default=0)

        least = max(1.5, min(map(extreme, samples)))
        moderate = [sample for sample in samples if extreme(sample) <= least]
        return [{**one, k: fmpq(split(since)[1] + later)} for later, one in zip(_LATER, cycle(moderate))]

    problem = lemmas.problem(goal.showing(Term("add", *parts) >= 0), chosen)[0]
    return SignConstraint(problem, list(map(problem.gram, problem.goal.then.args[1].args)))


def families(state: State, constants: Sequence[Term], scale: Term, degree: int, most: int) -> Iterator[Family]:
    """Ever larger ones. Products of two vectors cost more than squares, and so do higher powers and ratios."""
    seen = []
    plain, rich = [ONE], state.ratios(constants)
    for wide, mixed, ratios, top in [
        (False, False, plain, 0),
        (False, False, plain, degree),
        (False, True, plain, degree),
        (False, True, rich, degree),
        (False, True, plain, most),
        (True, True, plain, degree),
    ]:
        family = {}
        for piece, ratio, power in pairs(state.pieces(wide, mixed), ratios, range(top + 1)):
            price = (1 + power / 4) * (1 + (piece.term.op == "dot")) * (1 + (ratio is not ONE))
            family[product([scale, piece.unit, ratio, *[state.k] * power]), piece.term] = price
        if family not in seen and len(family) <= _MOST_UNKNOWNS:
            seen.append(family)
            yield family


def combinations(
    state: State, family: Family, conditions: Callable[[list[Term]], Iterable[SignConstraint]]
) -> Iterator[Term]:
    """Sums of the family's terms that seem to meet the conditions, with each coefficient in factors."""
    program = PotentialProgram(list(conditions([product(term) for term in family])))
    field = Coefficients(state.gram, [])
    for values in program.simplest(np.array(list(family.values()))):
        sums = collect((piece, field.algebra(factor * c)) for c, (factor, piece) in zip(values, family, strict=True))
        yield total(product([field.term(c), piece]) for piece, c in sums.items())


def leading(form: Form) -> list[tuple]:
    """A square if there is one, and else a value."""
    return sorted(form.items(), key=lambda item: (len(set(item[0])) != 1, -len(item[0])))[:1]


def bounds(run: Induction, stated: Sequence[Term], hints: tuple[Hint, ...]) -> Iterator[ProofPlan]:
    """By the potentials that are stated. Without any: by no induction, by the conclusion itself, and by a search."""

    def outline(invariants: Sequence[Invariant], V: Term | None = None) -> ProofPlan:
        carried = [("by induction", one.relation) for one in invariants]
        shown = carried if stated or V is None else [("the potential that was found", V)]
        return ProofPlan(partial(run.prove, invariants, hints), ", by induction" * bool(invariants), shown, V)

    if stated:
        reader = Meaning(run.goal.given)
        read = (conjuncts(reader.true(V))[-1:] if V.sort == "truth" else reader.read(V)[:1] for V in stated)
        parts = [part for part in chain(*read) if part.op in RELATIONS or part.sort in REAL]
        for timing in run.timings(*parts):
            invariants = [Invariant(V, timing) if V.sort == "truth" else run.potential(V, timing) for V in parts]
            yield outline(invariants, stated[-1])
        return
    yield outline([])
    for bound in (part for part in conjuncts(run.goal.then)[-1:] if part.op in RELATIONS):
        yield outline([run.itself(bound)])
        if bound.op == "<=" and not is_parameter(bound):
            yield from (outline([invariant], V) for V, invariant in islice(_guesses(run, bound), _GUESSES))


def _guesses(run: Induction, bound: Term) -> Iterator[tuple[Term, Invariant]]:
    """For a bound aₖ ≤ rₖ·D. The potential is scaled so that Vₖ ≤ V₀ is aₖ/rₖ ≤ D, or more."""
    k, (low, high) = run.k, bound.args
    growth, state = GeometricFactor.of(high, k), State(run.goal, k, low)
    gram, algebra = state.gram, state.gram.algebra
    steady = replaced(high, dict.fromkeys(growth.powers, ONE))
    if not gram(low) or not gram(steady):
        return
    ((_, lead),), ((key, rate),) = leading(gram(low)), leading(gram(steady))
    weight, r = lead / rate, algebra.term(rate)
    place = algebra(k).top.degrees().index(1)
    degree = min(_DEGREE, max(0, int(weight.top.degrees()[place] - weight.bottom.degrees()[place])))
    measure = Term("dot", *(gram.atoms[i] for i in key)) if len(key) == 2 else total(gram.atoms[i] for i in key)
    scale = state.content(gram.one / algebra(state.unit(measure)))

    def so_far(term: Term) -> Term:
        return term.with_args([*term.args[:3], k - 1]) if term.op == "sum" and split(term.args[3])[0] is k else term

    error = rebuilt(low, so_far)
    own = [algebra.term(algebra(state.content(weight) * k**power) / lead) for power in range(degree + 1)]
    own += [r**-1] if "unknown" in r.ops | low.ops else []
    stated = {(factor, error): 0.5 for factor in own}
    # The part of the bound that is a plain number and does not die away, such as a noise floor.
    if floor := gram(replaced(rebuilt(high, so_far), dict.fromkeys(growth.powers, ZERO))).get(()):
        stated[algebra.term(floor / rate), ONE] = 0.5

    def conditions(terms: Sequence[Term], timing: Timing) -> Iterator[SignConstraint]:
        invariants = [run.potential(term, timing, growth) for term in terms]
        falls = [one.falls.args[1] - one.falls.args[0] for one in invariants if one.falls is not None]
        yield condition(run.lemmas, run.since(timing.origin, bound), [ZERO, *falls], timing.origin)
        ahead, since = run.serving(error, timing), run.served(timing)
        links = [run.at(one.relation.args[0] - one.relation.args[1], ahead) for one in invariants]
        yield condition(run.lemmas, run.since(since, bound), [(high - low) / r, *links], since)

    for family in families(state, run.constants, scale, degree, degree + 1):
        for timing in run.timings(total(map(product, stated | family))):
            for V in combinations(state, stated | family, partial(conditions, timing=timing)):
                yield V, run.potential(V, timing, growth)._replace(rate=r)
