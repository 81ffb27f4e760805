"""The true relations that a certificate may use: hypotheses, laws at the goal's points, and facts about norms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations, product
from typing import NamedTuple

import numpy as np

from verify.kernel.checker import apply
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.gram import Form, Gram, Linear, combined, inner
from verify.kernel.quotients import Quotient
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import ONE, TRUE, ZERO, Term, is_bound, product as product_of, substituted, total, variable
from verify.provers.gram.premises import RELATIONS, Premises, applications, is_square, opened
from verify.provers.real.lemmas import closed_subterms

Point = tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Candidate:
    """A relation, which says that 0 is ``op`` its ``form``. The ``steps`` make it a hypothesis, unless it is ``cited``
    as a law with values. One with ``parts`` is the sum of those.
    """

    relation: Term
    form: Form
    op: str
    reason: str
    steps: Proof = ()
    cited: Term | None = None
    parts: tuple["Candidate", ...] = ()


class Scheme(NamedTuple):
    """Some ``laws``, each with values in the variables ``names``. Their sum is one inequality.

    The ``slots`` are maps at those variables. An instance takes for each a point at which that map is evaluated.
    """

    laws: list[tuple[Term, list[Term]]]
    slots: list[Term]
    names: list[Term]

    def cited(self, values: Mapping[Term, Term]) -> list[Term]:
        return [Term("list", law, *(substituted(part, values) for part in parts)) for law, parts in self.laws]


def completed_square(form: Form, i: int) -> tuple[Quotient, Linear]:
    """Take from a form the square that holds all its terms in one atom. Returns the multiplier and the vector."""
    pivot = form.pop((i, i))
    row = {sum(key) - i: form.pop(key) / (pivot + pivot) for key in list(form) if len(key) == 2 and i in key}
    for key, value in inner(row, row).items():
        if rest := form.pop(key) - pivot * value if key in form else -pivot * value:
            form[key] = rest
    return pivot, row | {i: pivot.ring.constant(1)}


class Candidates:
    def __init__(self, gram: Gram, premises: Premises, names: Mapping[Term, str], then: Term) -> None:
        self.gram, self.premises, self.names, self.then = gram, premises, names, then
        self.laws = [law for law in premises.laws if opened(law)[1].op in RELATIONS]
        self._instances: dict[Term, Candidate] = {}

    def of(self, relation: Term, reason: str, *steps: Step, cited: Term | None = None) -> Candidate:
        return Candidate(relation, *self.gram.gap(relation), reason, steps, cited)

    def square(self, *vectors: Term) -> Candidate:
        return self.of(Term("norm", *vectors) ** 2 >= 0, "a square")

    def constant(self) -> Candidate:
        return self.of(ZERO < ONE, "a constant")

    def instance(self, cited: Term) -> Candidate:
        if cited not in self._instances:
            law, *values = cited.args
            names, body = opened(law)
            relation = substituted(body, dict(zip(names, values, strict=True)))
            self._instances[cited] = self.of(relation, self.names.get(law, "given"), cited=cited)
        return self._instances[cited]

    def summed(self, cited: Sequence[Term]) -> Candidate:
        first, *others = parts = tuple(map(self.instance, cited))
        if not others:
            return first
        return Candidate(TRUE, combined((self.gram.one, p.form) for p in parts), "<=", "interpolation", parts=parts)

    def hypotheses(self) -> Iterator[Candidate]:
        return (self.of(part, "given") for part in self.premises.relations if part.op in RELATIONS)

    def matching(self, relation: Term, at: Sequence[Term]) -> Candidate | None:
        """What a hint stands for. One that does not follow from the hypotheses stands for nothing."""
        if relation.args[0] is ZERO and relation.op == "<=" and is_square(relation.args[1]):
            return self.of(relation, "a square")
        laws = [law for law in self.laws if [x.sort for x in opened(law)[0]] == [x.sort for x in at]]
        options = (self.instance(Term("list", law, *at)) for law in laws) if at else self.hypotheses()
        wanted = self.gram.gap(relation)
        return next((option for option in options if (option.form, option.op) == wanted), None)

    @cached_property
    def evaluations(self) -> list[Term]:
        """The values of maps at vectors, in the order of the hypotheses."""
        premises = self.premises
        nodes = applications(*premises.equations, *premises.definitions.values(), *premises.relations, self.then)
        return [node for node in nodes if not any(map(is_bound, node.free))]

    @cached_property
    def points(self) -> dict[str, list[Point]]:
        """The distinct points at which each map is evaluated."""
        found: dict[str, dict[object, Point]] = {}
        for node in self.evaluations:
            key = tuple(frozenset(self.gram(part).items()) for part in node.args)
            found.setdefault(node.labels[0], {}).setdefault(key, node.args)
        return {name: list(points.values()) for name, points in found.items()}

    def choices(self, scheme: Scheme) -> tuple[np.ndarray, np.ndarray]:
        """The instances, as rows that number their points; and how far apart those are. A solution is near to all."""
        solutions = {node.args for equation in self.premises.equations for node in applications(equation)}
        anchors = solutions if len(solutions) <= 4 else {e.args[0].args for e in self.premises.equations}
        lists = [self.points.get(slot.labels[0], []) for slot in scheme.slots]
        rows = np.indices(list(map(len, lists))).reshape(len(lists), -1).T
        if len(scheme.laws) > 1:  # the two points differ, but only in the space of the third
            shared = [k for k, (a, b) in enumerate(zip(*(slot.args for slot in scheme.slots), strict=True)) if a is b]
            rest = np.array([hash(tuple(point[k] for k in shared)) for point in lists[0]])
            rows = rows[(rows[:, 0] != rows[:, 1]) & (rest[rows[:, 0]] == rest[rows[:, 1]])]
        moving = np.transpose(
            [np.array([p not in anchors for p in points], bool)[k] for points, k in zip(lists, rows.T, strict=True)]
        )
        last = rows.max(axis=1, where=moving, initial=0)
        return rows, (last[:, None] - rows).max(axis=1, where=moving, initial=0)

    def values(self, scheme: Scheme, row: Sequence[int]) -> dict[Term, Term]:
        """Of a scheme's variables, in one instance."""
        found: dict[Term, Term] = {}
        for slot, k in zip(scheme.slots[::-1], row[::-1], strict=True):
            found.update(zip(slot.args, self.points[slot.labels[0]][k], strict=True))
        return {name: found[name] for name in scheme.names}

    def instances(self, schemes: Sequence[Scheme], reach: float = np.inf) -> Iterator[Candidate]:
        """Most proofs use only points that are within ``reach`` of each other."""
        for scheme in schemes:
            rows, distances = self.choices(scheme)
            yield from (self.summed(scheme.cited(self.values(scheme, row))) for row in rows[distances <= reach])

    def schemes(self, positive: Callable[[Quotient], bool]) -> list[Scheme]:
        """The laws, with the interpolation inequality in place of those of a smooth function.

        That inequality is the sum of an upper and a lower bound on f(z), from two points, at the z that makes it least.
        """
        joined = [found for pair in combinations(self.laws, 2) if (found := self._joined(*pair))]
        usable = [(scheme, curvature) for scheme, curvature in joined if positive(curvature)]
        sharpest = [
            scheme
            for scheme, curvature in usable
            if not any(other.slots == scheme.slots and positive(curvature - lower) for other, lower in usable)
        ]
        replaced = {s.slots[0].labels[0] for s in sharpest if len(s.slots[0].args) == 1 and len(usable) == len(joined)}
        others = [
            law
            for law in self.laws
            if self.names.get(law, "given") == "given" or replaced.isdisjoint(n.labels[0] for n in applications(law))
        ]
        doubtful = ([law for law, _ in pair[0].laws] for pair in joined if pair not in usable)
        flatter = filter(None, (self._joined(*laws, ignoring=lambda c: not positive(c)) for laws in doubtful))
        return [*sharpest, *(scheme for scheme, _ in flatter), *_plain_schemes(others)]

    def _joined(
        self, *laws: Term, ignoring: Callable[[Quotient], bool] | None = None
    ) -> tuple[Scheme, Quotient] | None:
        """Two laws whose last variable z occurs in a value that cancels, and else only in inner products.

        With them comes the curvature of their sum in z. Where its sign is not known, as that of L − μ may not be, z is
        chosen while ``ignoring`` one law's own curvature.
        """
        (sorts, others), gram = ([x.sort for x in opened(law)[0]] for law in laws), self.gram
        if sorts != others or sorts[-1] not in VECTOR:
            return None
        ends = [[node for node in applications(body) if names[-1] in node.free] for names, body in map(opened, laws)]
        if any(len(nodes) != 1 or nodes[0].sort in VECTOR or len(nodes[0].args) != len(sorts) - 1 for nodes in ends):
            return None
        z = variable("·z", sorts[-1])
        points = [
            [variable(f"·{side}{k}" if s == z.sort else f"·{k}", s) for k, s in enumerate(sorts[:-1])] for side in "ab"
        ]
        both = self.summed([Term("list", law, *point, z) for law, point in zip(laws, points, strict=True)])
        form, (i,) = both.form, gram(z)
        for own in (part.form for part in both.parts if ignoring and (i, i) in part.form and ignoring(part.form[i, i])):
            square = {key: c for key, c in own.items() if all(gram.atoms[j].op == "variable" for j in key)}
            form = combined([(gram.one, form), (-gram.one, square)])
        if (i, i) not in form or any(z in gram.atoms[key[0]].free for key in form if len(key) == 1):
            return None
        curvature, row = completed_square(form, i)
        least = total(product_of([gram.algebra.term(-c), gram.atoms[j]]) for j, c in row.items() if j != i)
        at = [(law, [*point, least]) for law, point in zip(laws, points, strict=True)]
        slots = [ends[0][0].with_args(point) for point in points]
        return (Scheme(at, slots, [*points[0], *points[1]]), curvature) if len(row) > 1 else None

    def norms(self) -> Iterator[Candidate]:
        """The inequalities between the norms in the goal that are not squared."""
        nodes = closed_subterms(self.then, *self.premises.relations)
        norms = dict.fromkeys(part for node in nodes if not is_square(node) for part in node.args if part.op == "norm")
        yield from (self.of(norm >= 0, "a norm") for norm in norms)
        for (a, b), sign in product(permutations(norms, 2), (1, -1)):
            if [part.sort for part in a.args] == [part.sort for part in b.args]:
                for rule in ("triangle inequality", "Cauchy–Schwarz"):
                    step = Step(rule, (a, b.with_args(sign * part for part in b.args)))
                    yield self.of(apply(Goal((), TRUE), step)[0].given[0], rule, step)


def _plain_schemes(laws: Iterable[Term]) -> Iterator[Scheme]:
    """Each law, with enough of its maps to fix its variables. Gradients come first: a new one would never cancel."""
    for law in laws:
        names, body = opened(law)
        unfixed, slots = set(names), []
        for node in sorted(applications(body), key=lambda node: node.sort == "real"):
            if not unfixed.isdisjoint(node.args):
                unfixed -= set(node.args)
                slots.append(node)
        if not unfixed:
            yield Scheme([(law, names)], slots, names)
