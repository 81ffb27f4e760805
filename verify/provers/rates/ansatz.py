"""The pieces from which a potential may be made: products of the vectors of the state, each in its natural unit."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from operator import mul
from typing import NamedTuple

from verify.kernel.goals import Goal
from verify.kernel.gram import Gram, Linear, is_parameter
from verify.kernel.quotients import Quotient
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import ONE, Term, body_at, conjuncts, number, product, rebuilt, subterms
from verify.provers.gram.multipliers import eliminated
from verify.provers.gram.premises import applications, is_name
from verify.provers.rates.lemmas import is_step
from verify.provers.rates.members import Update, is_member, joined, members, place_of, places
from verify.provers.real.lemmas import closed_subterms


class ScaledTerm(NamedTuple):
    """A vector or a number, and the factor that gives it the units of a distance, or of a squared distance."""

    term: Term
    unit: Term = ONE


class State:
    """What a step reads and does not define, with the values of the maps there. ``error`` is what is to be bounded."""

    def __init__(self, goal: Goal, k: Term, error: Term) -> None:
        self.k, self.error = k, error
        steps = [body_at(step, k).args[-1] for step in goal.given if is_step(step)]
        self.updates = [Update(k, step) for step in steps if not is_parameter(step)]
        self.formulas = [update.formula for update in self.updates]
        self.gram = Gram([part for part in goal.given if part.op != "forall"])
        equations = [part.args for part in goal.given if part.op == "=" and part.args[0].sort in VECTOR]
        self.at_rest = {left: right for left, right in equations if left.op == "map" and not is_name(left)}
        resting = (part for equation in equations if list(applications(*equation)) for part in subterms(*equation))
        self.solutions = [
            part for part in (*resting, *subterms(error)) if part.op == "variable" and part.sort in VECTOR
        ]
        self.scales = self._scales()

    def content(self, value: Quotient) -> Term:
        """The factors that are not numbers, and that do not change with k."""
        algebra = self.gram.algebra
        factors = [algebra.term(factor) ** power for factor, power in algebra.factors(value)[1]]
        return product(factor for factor in factors if self.k not in factor.free)

    def _scales(self) -> dict[tuple[str, ...], Term]:
        """The step size of each map."""
        equations = [part for formula in self.formulas for part in conjuncts(formula) if part.op == "="]
        arguments = (part for node in applications(*self.formulas) for part in node.args)
        scales: dict[tuple[str, ...], Term] = {}
        for vector in (*(equation.args[1] for equation in equations), *arguments):
            for atom, c in self.gram(vector).items() if vector.sort in VECTOR else ():
                if not is_name(node := self.gram.atoms[atom]):
                    scales.setdefault(node.labels, self.content(c))
        return scales

    def _moved(self, term: Term, shift: int) -> Term:
        def move(node: Term) -> Term:
            moving = is_member(node) and self.k in node.free
            return node.with_args([joined(self.k, place_of(node).offset + shift)]) if moving else node

        return rebuilt(term, move)

    def positions(self, wide: bool) -> list[Term]:
        """The members that carry the run. With ``wide``, also those that follow from them within the step."""
        defined = {
            update.newest[0].name: update.newest[0].offset for update in self.updates if update.defines is not None
        }
        moving = [m for m in members(*self.formulas) if m.sort in VECTOR and self.k in m.free]
        lowest = min((place_of(member).offset for member in moving), default=0)
        kept = (m for m in moving if place_of(m).name in defined)
        kept = (
            m for m in kept if place_of(m).offset < defined[place_of(m).name] or (wide and place_of(m).offset == lowest)
        )
        return list(dict.fromkeys(self._moved(member, 0) for member in kept))

    def _values(self, positions: Sequence[Term]) -> list[Term]:
        """The maps, where the steps or the error apply them to those members, a step earlier or later too."""
        nodes = [node for node in applications(*self.formulas, self.error) if node in closed_subterms(node)]
        known = set(places(*positions))
        moved = (self._moved(node, shift) for shift in (0, -1) for node in nodes if self.k in node.free)
        return list(dict.fromkeys(node for node in moved if known >= {p for p in places(node) if p.base.free}))

    def _solution(self, sort: str) -> Term | None:
        return next((point for point in self.solutions if point.sort == sort), None)

    def distances(self, wide: bool = False) -> list[Term]:
        """From each position to the solution, if one is named."""
        return [p if (s := self._solution(p.sort)) is None else p - s for p in self.positions(wide)]

    def vectors(self, wide: bool) -> list[ScaledTerm]:
        """Independent ones, of which the first are those whose norms make up the error."""
        positions, values = self.positions(wide), self._values(self.positions(wide))
        norms = (part for node in closed_subterms(self.error) if node.op == "norm" for part in node.args)
        anchors = [part for part in subterms(*self.formulas) if is_name(part) and part.sort in VECTOR]
        anchors = [part for part in anchors if self.k not in part.free]
        images = [self._centred(node) for node in values if node.sort in VECTOR and node.labels[1] != "projection"]
        options = [
            *(part for part in norms if set(places(part)) <= set(places(*positions))),
            *(p - anchor for p in positions for anchor in anchors if anchor.sort == p.sort),
            *self.distances(wide),
            *images,
        ]
        found, pivots = [], list[Linear]()
        for option in options:
            if rest := eliminated(self.gram(option), pivots, self.gram.one):
                pivots.append(rest)
                found.append(ScaledTerm(option, self.unit(option)))
        return found

    def _centred(self, node: Term) -> Term:
        """Less its value at the solution."""
        rest = self.at_rest.get(resting := self._at_solution(node), resting)
        return node if rest is node or rest.op == "origin" else node - rest

    def _at_solution(self, node: Term) -> Term:
        return node.with_args(part if (s := self._solution(part.sort)) is None else s for part in node.args)

    def unit(self, term: Term) -> Term:
        """Of a vector, or of a term that is linear in inner products and values."""
        key, c = next(iter(self.gram(term).items()), ((), self.gram.one))
        atoms = [self.gram.atoms[i] for i in (key if isinstance(key, tuple) else [key])]
        labels = [
            (node.labels[0], "grad", "x") if node.sort == "real" and node.labels else node.labels for node in atoms
        ]
        scale = reduce(mul, (self.gram.algebra(self.scales.get(label, ONE)) for label in labels), self.gram.one)
        return self.content(scale / c)

    def gaps(self, wide: bool = False) -> list[ScaledTerm]:
        """Each objective's value at a position, less its value at the solution."""
        gradients = {node.labels[0] for node in applications(*self.formulas) if node.labels[1] == "grad"}
        values = (
            Term("map", p, labels=(name, "value", "real")) for name in sorted(gradients) for p in self.positions(wide)
        )
        gaps = [value - self._at_solution(value) for value in values if self._at_solution(value) is not value]
        return [ScaledTerm(gap, self.unit(gap)) for gap in gaps]

    def pieces(self, wide: bool, mixed: bool) -> Iterator[ScaledTerm]:
        for a, b in combinations_with_replacement(self.vectors(wide), 2):
            if a is b or (mixed and a.term.sort == b.term.sort):
                term = Term("norm", a.term) ** 2 if a is b else Term("dot", a.term, b.term)
                yield ScaledTerm(term, product([a.unit, b.unit]))
        yield from self.gaps(wide)

    def ratios(self, constants: Sequence[Term]) -> list[Term]:
        """1, and the products of a step size and a constant of the classes, which have no units."""
        algebra = self.gram.algebra
        values = (algebra(scale * constant) for scale in self.scales.values() for constant in constants)
        return list(dict.fromkeys([number(1), *(self.content(value) for value in values if value)]))
