"""One relation between vectors in Gram entries, and the searches for its certificate."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, product as every_pair

import numpy as np

from verify.kernel.goals import Goal, Proof
from verify.kernel.gram import Form, Gram, combined, is_parameter, is_semidefinite
from verify.kernel.quotients import Quotient
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import ONE, TRUE, ZERO, Term, equal, product, substituted, total, unequal
from verify.provers import scalars
from verify.provers.draft import Draft, NoProof
from verify.provers.gram.basis import Basis
from verify.provers.gram.candidates import Candidate, Candidates, Scheme
from verify.provers.gram.faces import INFEASIBLE, MultiplierSearch
from verify.provers.gram.factor import Factor
from verify.provers.gram.multipliers import Coefficients, Weighted, less, squares
from verify.provers.gram.pairs import Pairs
from verify.provers.gram.premises import Premises, Sample, is_name
from verify.provers.gram.semidefinite import FAIR

FEW_POINTS = 8
MOST_ROWS = 30  # of a certificate that is shown; a longer one need not spell out its squares
MOST_POINTS = 45  # of one map, for a program that holds every pair


def listed(pairs: Iterable[tuple[Term, Term]]) -> Term:
    return Term("list", *(Term("list", *pair) for pair in pairs))


def on_parameters(goal: Goal) -> Proof:
    draft = Draft(goal, scalars.prove)
    draft.step("keep", *filter(is_parameter, goal.given))
    return draft.finish()


def distinct(terms: Iterable[Candidate]) -> list[Candidate]:
    found: dict[object, Candidate] = {}
    for term in terms:
        found.setdefault((frozenset(term.form.items()), term.op), term)
    return [term for term in found.values() if term.form]


class GramProblem:
    """That 0 is ``op`` the ``target``, once each vector equation has removed an atom, as ``solved`` lists."""

    def __init__(self, goal: Goal, samples: Sequence[Sample], names: Sequence[str] = ()) -> None:
        self.goal, self.gram, premises = goal, Gram(goal.given), Premises(goal.given)
        defined = [equal(name, value) for name, value in premises.definitions.items() if name.sort in VECTOR]
        self.solved = listed(self._solve([*defined, *premises.equations]))
        self.field = Coefficients(self.gram, samples)
        labels = dict(zip(premises.laws, names, strict=True)) if len(premises.laws) == len(names) else {}
        self.known = Candidates(self.gram, premises, labels, goal.then)
        self.target, self.op = self.gram.gap(goal.then)
        self.size = max(map(len, self.known.points.values()), default=0)

    def _solve(self, equations: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
        """Each equation removes its newest atom. In a long run it removes the new gradient, and keeps the iterate.

        Then every vector is a combination of a few neighbouring iterates, and the remainder's matrix is banded.
        """
        gram, banded = self.gram, len(equations) > FEW_POINTS
        for equation in equations:
            old, zero = len(gram.atoms), gram.difference(equation)
            for i in sorted(zero, key=lambda i: (banded and i >= old and not is_name(gram.atoms[i]), i), reverse=True):
                if list(gram(gram.atoms[i])) == [i] and (
                    zero[i].rational or self._holds(unequal(gram.algebra.term(zero[i]), 0))
                ):
                    gram.solve(equation, gram.atoms[i])
                    yield equation, gram.atoms[i]
                    break

    @cached_property
    def _basis(self) -> Basis:
        nodes = self.known.evaluations
        vectors = dict.fromkeys(part for node in nodes for part in (*node.args, node) if part.sort in VECTOR)
        return Basis(list(map(self.gram, vectors)), self.gram.one)

    def _relative_basis(self) -> Basis:
        """For the points and values of each map, less its first ones.

        Where two maps meet, all the values of one can often move together and without bound, as a gradient does
        against a constraint. That direction becomes an atom, whose square no law holds.
        """
        gram, known = self.gram, self.known
        maps = {node.labels: node for node in known.evaluations if node.sort in VECTOR}.values()
        pairs = (
            zip((one.with_args(node.args), *node.args), (one.with_args(first), *first), strict=True)
            for node, one in every_pair(known.evaluations, maps)
            if node.labels[0] == one.labels[0] and (first := known.points[node.labels[0]][0])
        )
        gaps = [combined([(gram.one, gram(a)), (-gram.one, gram(b))]) for a, b in dict.fromkeys(chain(*pairs))]
        return Basis(gaps, gram.one, always=True)

    def _holds(self, condition: Term) -> bool:
        with suppress(NoProof):
            return self.gram.evident.knows(condition) or bool(on_parameters(self.goal.showing(condition)))
        return False

    def _is_positive(self, value: Quotient) -> bool:
        return bool((self.field.floats(value) > 0).all()) and self._holds(self.field.term(value) > 0)

    @cached_property
    def _schemes(self) -> list[Scheme]:
        return self.known.schemes(self._is_positive)

    def terms(self, reach: float = np.inf) -> list[Candidate]:
        """What a semidefinite program may use, with points no further apart than this. It finds squares by itself."""
        return self._with_facts(self.known.instances(self._schemes, reach))

    def _with_facts(self, instances: Iterable[Candidate]) -> list[Candidate]:
        return distinct([*self.known.hypotheses(), *instances, *self.known.norms(), self.known.constant()])

    def pairs(self, target: Form, sample: int, *others: Candidate, basis: Basis | None = None) -> Pairs:
        listed = [*others, *self._with_facts([])]
        return Pairs(target, listed, self._schemes, self.known, self.field, sample, basis or self._basis)

    def _selections(self, target: Form, others: Sequence[Candidate]) -> Iterator[list[Candidate]]:
        """Terms for one attempt after another. A long run tries near points, and then those that floats ask for."""
        for reach in (1, 2) if self.size > FEW_POINTS else (np.inf,):
            yield distinct([*others, *self.terms(reach)])
        if self.size > FEW_POINTS:
            pairs = self.pairs(target, self.field.moderate_first()[0], *others)
            program = pairs.program(chosen := pairs.within(MOST_POINTS))
            if program and (found := program.interior(tolerance=FAIR)) and found.margin >= INFEASIBLE:
                chosen[chosen] = [False, *(abs(found.weights / program.units) > max(found.margin, 1e-5) / 1000)]
                yield distinct(map(pairs.candidate, np.flatnonzero(chosen | pairs.near)[1:]))

    def sums(self, hinted: Sequence[tuple[Term | None, Candidate]] = ()) -> Iterator[Weighted]:
        """Sums that give the target, the plainest first. Their signs are still to be proved."""
        field = self.field
        stated = [(field.algebra(weight), term) for weight, term in hinted if weight is not None]
        named = [term for weight, term in hinted if weight is None]
        rest = less(self.target, stated, field.one)
        yield from self._with_squares(self.target, stated)
        alone = [distinct([*named, *self.known.norms(), self.known.constant()])] if named else []
        for selection in chain(alone, self._selections(rest, named)):
            for found in MultiplierSearch(rest, selection, field, self.op == "<").solutions():
                for terms in self._with_squares(self.target, stated + found):
                    if all(self.field.is_short(weight) for weight, _ in terms[len(stated) :]):
                        yield terms

    def coefficients(self, unknowns: Sequence[Term]) -> Iterator[dict[Term, Term]]:
        """Values for some real variables, in which the conclusion is linear, that seem to give it a certificate.

        No hypothesis may hold them. Each value is a rational function of the other parameters.
        """
        gram, zeros = self.gram, dict.fromkeys(unknowns, ZERO)
        target = gram.gap(substituted(self.goal.then, zeros))[0]
        directions = {}
        for name in unknowns:
            moved = gram.gap(substituted(self.goal.then, zeros | {name: ONE}))[0]
            directions[Candidate(TRUE, combined([(gram.one, target), (-gram.one, moved)]), "=", "an unknown")] = name
        for selection in self._selections(target, list(directions)):
            for found in MultiplierSearch(target, selection, self.field).solutions():
                if any(self._with_squares(target, found)):
                    yield zeros | {directions[term]: self.field.term(c) for c, term in found if term in directions}

    def _with_squares(self, target: Form, terms: Weighted) -> Iterator[Weighted]:
        """The terms, and what they leave of the target as a constant and squares, if it is that."""
        field, known = self.field, self.known
        if not all(term.op == "=" or field.may_be_nonnegative(weight) for weight, term in terms):
            return
        rest = less(target, terms, field.one)
        terms = [*terms, (rest.pop(()), known.constant())] if () in rest else list(terms)
        if len(terms) > MOST_ROWS and all(value.rational is not None for value in rest.values()):
            yield from [terms] if is_semidefinite(rest) else []
            return
        if (found := squares(rest, field)) is None:
            return
        for pivot, row in found:
            vector = total(product([field.term(c), self.gram.atoms[i]]) for i, c in sorted(row.items()))
            terms.append((pivot, known.square(vector)))
        yield terms

    def seems_certified(self, sample: int) -> bool:
        pairs = self.pairs(self.target, sample)
        solution = (program := pairs.program(pairs.within(MOST_POINTS))) and program.interior()
        return bool(solution and solution.margin >= INFEASIBLE)

    def factor(self, sample: int, most_points: int = MOST_POINTS) -> Factor:
        """For a goal a ≤ b, about the least c for which a ≤ c·b has a certificate at one sample."""
        low, high = (combined([(-self.gram.one, self.gram(side))]) for side in self.goal.then.args)
        factor = Candidate(self.goal.then, high, "=", "the factor")
        pinned = len(self.known.points) == 1 and self.known.premises.equations  # one map, with its solution
        basis = None if pinned else self._relative_basis()
        return Factor(self.pairs(low, sample, factor, basis=basis), most_points)
