"""An update rule on quadratic games as matrices: in floats to screen the draws, and exactly to decide one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from verify.effort import Effort
from verify.evidence import Cell, Evidence, Formula, Layer, Values, Verdict
from verify.exact.numbers.convert import matrix_to_sympy
from verify.exact.stability.orbits import Period
from verify.kernel.gram import Gram, is_parameter
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import Term, subterms
from verify.provers.gram.premises import applications
from verify.typeset import math
from verify.witnesses.rechecks.vectors import run_diverges
from verify.witnesses.vectors.draws import Draws, Refuter
from verify.witnesses.vectors.refutation import confirmed, marked, plain
from verify.witnesses.vectors.values import Example, name_of

_REPEATS = (1, 4, 16, 64, 256)


class Phase(NamedTuple):
    """The next value of each vector of the state, and the term."""

    step: Sequence[Term]
    term: Term


@dataclass(frozen=True)
class Recurrence:
    """A period is one step in the first of the ``phases``, and then some in the second, if there is one."""

    refuter: Refuter
    state: Sequence[Term]
    phases: Sequence[Phase]
    predicted: Cell

    @property
    def _repeats(self) -> tuple[int, ...]:
        return _REPEATS if self.phases[1:] else (0,)

    @property
    def _is_quadratic(self) -> bool:
        step, term = self.phases[0]
        parts = subterms(*step, *self.refuter.model.premises.definitions.values())
        linear = all(part.sort in VECTOR or is_parameter(part) for part in parts)
        return linear and all(len(key) == 2 for key in Gram(())(term))

    def _centred(self, example: Example) -> Example:
        """With every vector, and so the stationary point, at the origin."""
        zeros = {name: example.arrays[name] * 0 for name in self.refuter.model.vectors}
        return Example(example.model, example.size, example.arrays | zeros, example.exact)

    def _matrices(self, example: Example, fixed: Sequence[Term] = ()) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Of the step and of the term, in each phase. The ``fixed`` vectors join the state."""
        size, read = example.size, example.model.reader.read
        ranging, width = self._centred(example).ranging([*fixed, *self.state]), 1 + size * len([*fixed, *self.state])
        for step, term in self.phases:
            rows = np.broadcast_arrays(*(ranging.widened(read(new)[0], size, width) for new in (*fixed, *step)))
            form = ranging.symmetric(ranging.widened(read(term)[0], width, width))
            yield np.concatenate(rows, axis=1)[:, :, 1:], form[:, 1:, 1:]

    def _suspects(self, draws: Draws) -> Iterator[tuple[Example, int]]:
        """Draws that look unstable in floats, with their number of later steps. Those with a short proof come first."""
        radii = {}
        with np.errstate(all="ignore"):
            steps, forms = zip(*self._matrices(draws.floats()), strict=True)
            least = np.linalg.eigvalsh(np.nan_to_num(np.broadcast_arrays(*forms))).min(axis=(0, 2))
            for n in self._repeats:
                period = np.nan_to_num(np.linalg.matrix_power(steps[-1], n) @ steps[0])
                radii[n] = abs(np.linalg.eigvals(period.clip(-1e99, 1e99))).max(axis=1) * np.ones(draws.count)
        for radius, n in product((1.01, 1 + 1e-11, 1 - 1e-12), self._repeats):
            chosen = (radii[n] > radius) & ((least > 1e-30) | (radius < 1.01))
            yield from ((example, n) for example in islice(draws.instances(chosen), 4))

    def _period(self, example: Example, repeats: int, fixed: Sequence[Term] = ()) -> Period | None:
        """The exact period, if the example satisfies the hypotheses and everything is rational."""
        if not self._centred(example).is_instance():
            return None
        phases = list(self._matrices(example, fixed))
        if any(isinstance(entry, Term) for phase in phases for matrix in phase for entry in matrix.flat):
            return None
        steps, forms = ([fmpq_mat(matrix[0].tolist()) for matrix in group] for group in zip(*phases, strict=True))
        return Period(*([first, *later * repeats] for first, *later in (steps, forms)))

    def _settles(self, example: Example, repeats: int) -> bool | None:
        """Whether the term decays geometrically wherever the vectors lie; None if the example cannot be decided."""
        others = [name for name in example.model.free if name.sort in VECTOR and name not in self.state]
        period = self._period(example, repeats, others)
        return None if period is None else period.settles()

    def _refutation(self, layer: Layer, example: Example, repeats: int) -> Evidence | None:
        period = self._period(example, repeats)
        if period is None or (divergence := period.divergence()) is None:
            return None
        (start, power), example = divergence, self._centred(example)
        vectors = np.array(list(map(fmpq, start)), object).reshape(-1, 1, example.size, 1)
        example.arrays |= dict(zip(map(name_of, self.state), vectors, strict=True))
        phases = [
            [count, {plain(name): plain(new) for name, new in zip(self.state, step, strict=True)}, plain(term)]
            for count, (step, term) in zip((1, repeats), self.phases, strict=False)
        ]
        scope = "an exact run on a quadratic game that satisfies the hypotheses diverges"
        sides = self.predicted, "the term tends to infinity"
        found = confirmed(layer, scope, example, *sides, run_diverges, phases=phases, power=power)
        why = (
            f"One period of {repeats + 1} steps is a matrix M with |tr M^{power}| above its size, so it has an "
            "eigenvalue outside the unit circle. The start is a cyclic vector of M, so the iterates tend to infinity, "
            "and so does the term, which is positive definite at every step."
        )
        first, later = (math(matrix_to_sympy(period.steps[index])) for index in (0, -1))
        steps = [Formula("first step", first), *([Formula(f"each of the next {repeats}", later)] if repeats else [])]
        return replace(marked(found, scope, period=str(repeats + 1)), formulas=(*steps, Formula("argument", why)))

    def replay(self, values: Values) -> Evidence | None:
        repeats = [n for n in self._repeats if values.get("period") == str(n + 1) and self._is_quadratic]
        pairs = product(self.refuter.model.read(values), repeats)
        return next((self._refutation(Layer.EXACT, *pair) for pair in pairs), None)

    def draw(self, effort: Effort) -> Evidence:
        """``tested``, if each game that is decided settles."""
        if not self._is_quadratic:
            return Evidence(Layer.RANDOM, Verdict.UNDECIDED, "the step is not linear, or the term is not quadratic")
        model, decided, doubtful = self.refuter.model, 0, False
        for draws in self.refuter.draws(effort.pick(quick=8000, full=20000), effort.seed):
            for suspect in self._suspects(draws) if draws.count else ():
                if refutation := self._refutation(Layer.RANDOM, *suspect):
                    return refutation
                doubtful = doubtful or self._settles(*suspect) is False
            ordinary = islice(draws.instances(), effort.pick(quick=4, full=25))
            outcomes = list(map(self._settles, ordinary, cycle(self._repeats[:3])))
            decided, doubtful = decided + outcomes.count(True), doubtful or False in outcomes
        used = applications(*self.phases[0].step, self.phases[0].term, *model.premises.definitions.values())
        if any(node.labels[0] not in model.centres for node in used):
            why = "no run diverges, but no hypothesis such as Stationary gives the objective a stationary point"
        elif doubtful or not decided:
            why = "a run neither settles nor provably diverges" if doubtful else "no rational draw met the hypotheses"
        else:
            scope = f"on {decided} quadratic games" + " with periodic schedules" * (len(self.phases) > 1)
            return Evidence(Layer.RANDOM, Verdict.TESTED, scope, counts={"draws": decided})
        return Evidence(Layer.RANDOM, Verdict.UNDECIDED, why)
