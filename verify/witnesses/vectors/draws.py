"""Concrete quadratic games and vectors for a statement about an objective: thousands screened in floats at once."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import islice
from typing import Literal

import numpy as np
from flint import fmpq

from verify.evidence import Evidence, Layer, abstention
from verify.kernel.balls import Inconclusive
from verify.kernel.goals import Goal
from verify.kernel.gram import is_parameter
from verify.kernel.terms import Term, equal, every
from verify.language.from_sympy import symbol_of
from verify.language.to_sympy import to_sympy
from verify.provers.gram.faces import simple_fraction
from verify.provers.gram.premises import Sample
from verify.witnesses import parameters
from verify.witnesses.vectors.quadratics import SIZES, Quadratics
from verify.witnesses.vectors.refutation import refutation
from verify.witnesses.vectors.values import Arrays, Example, name_of

DRAWS = 2000
_COORDINATES = (0, 0, 0, 1, -1, 1, -1, 2, -2, 3, 0.5, -0.5, 10, -0.1)
# Parts of a Lipschitz constant or a modulus. 3/5 and 4/5 let a row of the Hessian attain the constant.
_SHARES = tuple(share * sign for share in (0, 0, 1, 1, 0.6, 0.8, 0.5, 2) for sign in (1, -1))


class Draws:
    """Instances in dimension ``size`` + ``size`` that satisfy the hypotheses in floats.

    Parameters, then vectors, then the game are drawn. The game's entries are shares of 1 and of the ``constants``.
    """

    def __init__(self, model: Quadratics, constants: Sequence[Term], size: int, count: int, seed: int) -> None:
        self.model, self.size, self.count = model, size, count
        self._random = np.random.default_rng([seed % 2**63, size])
        self.arrays: Arrays = {}
        self._draw_parameters()
        for name, shape in model.shapes(size).items():
            if name in self.arrays or name in model.matrices:
                continue
            self.arrays[name] = self._random.choice(_COORDINATES, (self.count, *(shape or (1, 1))))
            if name not in map(name_of, model.free):
                self.arrays[name][: self.count // 2] = 0  # the plainest games are centred at 0
        if model.matrices and self.count:
            self._draw_game(list(model.matrices), constants)
        if self.count:
            with np.errstate(all="ignore"):
                model.solved(self.floats())
        self._keep(np.flatnonzero(self.where([*model.premises.equations, *model.premises.relations])))

    def _draw_parameters(self) -> None:
        conditions = self.model.premises.conditions
        extra = parameters.landmarks(map(to_sympy, conditions))
        for name in self.model.parameters:
            pool = [v for v in parameters.values(symbol_of(name), extra) if max(abs(v.p), v.q) <= 10**6 or v in extra]
            # The simplest come again, so that coincidences such as L_x = L_y are drawn.
            floats = [v.p / v.q for v in pool[:4] + pool[:8] + pool]
            self.count *= bool(floats)
            values = self._random.choice(floats or [0.0], (self.count, 1, 1))
            # Some move by a few decades, and so reach other ratios between the parameters.
            moved = (self._random.random(values.shape) < 0.3) & (name.sort == "real")
            self.arrays[name_of(name)] = values * 10.0 ** (moved * self._random.integers(-5, 4, values.shape))
        wanted = self.count
        self._keep(np.flatnonzero(self.where(conditions)))
        if not self.count:
            return
        # Half the draws go to parameters near a joint bound such as η < 1/L. Most survivors lie far inside it.
        weights = np.full(self.count, 1e-12)
        for part in conditions:
            if part.op in ("<", "<=") and len(part.free) > 1:
                with np.errstate(all="ignore"):
                    ratio = abs(np.divide(*map(self.floats(), part.args)))[:, 0, 0]
                    weights += np.nan_to_num(np.minimum(ratio, 1 / ratio)) ** 2
        self._keep(self._random.choice(self.count, wanted, p=(weights / weights.sum() + 1 / self.count) / 2))

    def _draw_game(self, blocks: list[str], constants: Sequence[Term]) -> None:
        """Few random matrices lie in a class. So start from multiples of I that do, and then change a few entries."""
        laws, size, wanted = self.model.premises.laws, self.size, self.count

        def entries(*shape: int) -> np.ndarray:
            units = [
                np.ones(self.count),
                *(np.resize(self.floats()(c), self.count) for c in dict.fromkeys(constants)),
            ]
            picks = self._random.integers(len(units), size=(self.count, *shape))
            return np.array(units)[picks, np.arange(self.count)[:, None, None]] * self._random.choice(
                _SHARES, picks.shape
            )

        self.arrays |= {block: entries(1, 1) * np.eye(size) for block in blocks}
        for block in blocks if size == 2 else ():
            if self.model.matrices[block] == "matrix":  # an operator is at its worst when it turns
                self.arrays[block] += entries(1, 1) * np.array([[0, 1], [-1, 0]])
        self._keep(np.flatnonzero(self.where(laws)))
        self._keep(np.resize(np.arange(self.count), wanted if self.count else 0))
        for _ in range(2 if size > 1 and self.count else 0):
            before = dict(self.arrays)
            for block in blocks:
                changed = np.where(self._random.random(before[block].shape) < 0.3, entries(size, size), before[block])
                symmetric = np.triu(changed) + np.triu(changed, 1).swapaxes(1, 2)
                self.arrays[block] = symmetric if self.model.is_symmetric(block) else changed
            good = self.where(laws)[:, None, None]
            self.arrays |= {block: np.where(good, self.arrays[block], before[block]) for block in blocks}

    def _keep(self, rows: np.ndarray) -> None:
        self.arrays, self.count = {name: array[rows] for name, array in self.arrays.items()}, len(rows)

    def floats(self) -> Example:
        return Example(self.model, self.size, self.arrays, exact=False)

    def where(self, formulas: Sequence[Term]) -> np.ndarray:
        """Where all seem to hold."""
        try:
            return reduce(np.logical_and, map(self.floats().holds, formulas), np.ones(self.count, bool))
        except (Inconclusive, KeyError):  # with no draw left, the game has no entries
            return np.zeros(self.count, bool)

    def instances(self, chosen: np.ndarray, first: Literal["simple", "generic", "any"] = "simple") -> Iterator[Example]:
        """The chosen draws in exact values. A generic one has moderate, distinct parameters other than 0 and 1."""
        rows = np.flatnonzero(chosen)
        if not len(rows):
            return
        names = list(map(name_of, self.model.parameters)) if first == "generic" else self.arrays
        ones = np.ones((len(rows), 1))
        values = abs(np.hstack([ones, *(self.arrays[name][rows].reshape(len(rows), -1) for name in names)]))
        if first == "generic":
            ties = np.diff(np.sort(np.hstack([values, 0 * ones])), axis=1) == 0
            cost = ties.sum(axis=1) + (abs(np.log(values + 1e-9)) > 2.5).sum(axis=1)
        else:
            digits = sum(2 * ~np.isclose(scale * values, np.round(scale * values)) for scale in (1, 60, 60_000))
            cost = np.where(values == 0, 0, 1 + abs(np.log(values + 1e-300)) + digits).sum(axis=1) * (first == "simple")
        exact = np.frompyfunc(cache(lambda value: simple_fraction(value, 1e-14 * abs(value))), 1, 1)
        for row in rows[np.argsort(cost, kind="stable")]:
            if all(np.isfinite(array[row]).all() for array in self.arrays.values()):
                arrays = {name: exact(array[row : row + 1]) for name, array in self.arrays.items()}
                yield self.model.solved(Example(self.model, self.size, arrays))


class Refuter:
    """Draws quadratic games and vectors that satisfy a statement's hypotheses."""

    def __init__(self, goal: Goal, constants: Sequence[Term]) -> None:
        self.model, self.constants = Quadratics(goal), constants
        self.classical = self.model.classical

    def draws(self, count: int, seed: int) -> Iterator[Draws]:
        return (Draws(self.model, self.constants, size, count // size**2, seed) for size in SIZES)

    def search(self, count: int, seed: int) -> Evidence:
        """For a draw that falsifies the conclusion."""
        screened, fails = 0, self.model.reader.false(self.model.goal.then)
        for draws in self.draws(count, seed):
            screened += draws.count
            if found := refutation(Layer.RANDOM, islice(draws.instances(draws.where([fails])), 8)):
                return found
        why = f"no witness among {screened} draws that satisfy the hypotheses, screened in floating point"
        return abstention(Layer.RANDOM, why)

    def samples(self, seed: int) -> list[Sample]:
        """Some values of the parameters. There are none unless an exact instance satisfies all the hypotheses."""
        model, names = self.model, self.model.parameters
        zero = {name: np.full((1, *(shape or (1, 1))), fmpq(0)) for name, shape in model.shapes(1).items()}
        if not names and Example(model, 1, zero).is_instance():
            return [{}]
        for size, count in ((1, 2000 if names else 40), (2, 2000), (1, 100_000)):
            draws = Draws(model, self.constants, size, count, seed)
            kept = np.ones(draws.count, bool)
            found = [*islice(draws.instances(kept, "generic"), 6), *islice(draws.instances(kept, "any"), 10)]
            if any(example.is_instance() for example in found):
                found = [example for example in found if example.satisfies(*model.premises.conditions)]
                distinct = dict.fromkeys(tuple(example(name).item() for name in names) for example in found)
                return [dict(zip(names, values, strict=True)) for values in distinct]
        return []

    def largest(self, term: Term, seed: int) -> float | None:
        """About the largest value that a term takes on the draws."""
        values = [value for draws in self.draws(DRAWS, seed) if draws.count for value in draws.floats()(term).flat]
        return max(filter(np.isfinite, values), default=None)


@lru_cache(maxsize=256)
def _sampled(numbers: Goal, seed: int) -> list[Sample]:
    return Refuter(numbers, ()).samples(seed)


def parameter_samples(goal: Goal, seed: int) -> list[Sample]:
    """Values of a goal's parameters that satisfy the conditions on them alone."""
    names = sorted(filter(is_parameter, every(*goal.terms).free), key=lambda name: name.labels)
    return _sampled(Goal(tuple(filter(is_parameter, goal.given)), every(*(equal(name, name) for name in names))), seed)
