"""Concrete quadratic games and vectors for a statement about an objective: thousands screened in floats at once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, reduce
from itertools import cycle, islice, repeat
from random import Random
from typing import Any

import numpy as np
from flint import fmpq

from verify.evidence import Evidence, Layer, abstention
from verify.exact.numbers.convert import rational
from verify.exact.numbers.evaluate import satisfies
from verify.kernel.balls import Inconclusive
from verify.kernel.goals import Goal
from verify.kernel.gram import is_parameter
from verify.kernel.meaning import meaning
from verify.kernel.terms import ONE, TRUE, ZERO, Term, conjuncts, every, negated, substituted, subterms
from verify.provers.gram.faces import simple_fraction
from verify.provers.gram.premises import Premises, Sample
from verify.witnesses import parameters
from verify.witnesses.vectors.quadratics import SIZES, Quadratics
from verify.witnesses.vectors.refutation import refutation
from verify.witnesses.vectors.values import Arrays, Example, name_of

DRAWS = 2000
PROOF_SEED = 0  # whether a proof is found must not hang on the seed of a run
_POINTS = 64  # of the parameters, for that many draws
_COORDINATES = (0, 0, 0, 1, -1, 1, -1, 2, -2, 3, 0.5, -0.5, 10, -0.1)
# Parts of a Lipschitz constant or a modulus. 3/5 and 4/5 let a row of the Hessian attain the constant.
_SHARES = tuple(share * sign for share in (0, 0, 1, 1, 0.6, 0.8, 0.5, 2) for sign in (1, -1))
_DEEPEST = 30  # of a definition that is put into the conditions for the sampler
_CHOICES = 1200  # of values, in all the points together
_STEPS = 200  # of a climb
_MOVES = 8  # of a parameter to an edge, in one draw


@lru_cache(maxsize=256)
def _points(given: tuple[Term, ...], names: tuple[Term, ...], count: int, seed: int) -> list[Sample]:
    """Values of the names that satisfy hypotheses on parameters. Floats tell little at an extreme one."""
    premises, values, random = Premises(given), dict[Term, Term](), Random(seed)
    for name, value in premises.definitions.items():
        values |= {name: whole} if (whole := substituted(value, values)).depth <= _DEEPEST else {}
    conditions = [part for c in premises.conditions if (part := substituted(c, values)).free <= set(names)]
    count = min(count, _CHOICES // len(names)) if names else 1

    def choose(options: Sequence[Any]) -> Any:
        """The simplest come again, so that coincidences such as L_x = L_y are drawn."""
        return random.choice(options[: random.choice((8, 32, 100))])

    # Only the last of a relation's names goes to its edge, so their order changes.
    drawn = (parameters.choose_point(choose, random.sample(names, len(names)), conditions) for _ in range(count))
    points: list[Sample] = [
        {name: rational(point[name]) for name in names}
        for point in drawn
        if all(parameters.satisfies(part, point) for part in conditions)
    ]
    return [point for point in points if all(not x or 1e-12 < abs(float(x)) < 1e12 for x in point.values())] or points


def _edges(conditions: Iterable[Term], *ops: str) -> list[Term]:
    """What vanishes on the edge of each of these inequalities. The sign of a variable does not count."""
    bounds = (part for part in conditions if part.op in ops and set(part.args) - part.free != {ZERO})
    return [part.args[1] - part.args[0] for part in bounds]


def _on_edge(point: Sample, gap: Term, given: Sequence[Term]) -> Sample | None:
    """With one value changed so that the gap vanishes, if the conditions allow that."""
    known = [part for part in given if part.free <= point.keys()]
    moved = ({**point, name: rational(root)} for name in point for root in parameters.zeros(gap, name, point))
    return next((other for other in moved if all(satisfies(part, other) for part in known)), None)


def _typical(points: Iterable[Sample], given: Sequence[Term]) -> list[Sample]:
    """For a prover: first short, distinct values other than 0 and 1, and some on a bound. The others are as drawn.

    A long value often lies just beside a bound, where floats cannot tell whether a tight certificate exists.
    """

    def oddness(point: Sample) -> int:
        ties = len(point) + 2 - len({0, 1, *map(abs, point.values())})
        return ties + sum(value.height_bits() // 4 for value in point.values())

    def distinct(*some: Sample) -> list[Sample]:
        return list({tuple(point.values()): point for point in some}.values())

    generic = sorted(drawn := distinct(*points), key=oddness)
    edge = filter(None, map(_on_edge, generic[6:14], cycle(_edges(given, "<=")), repeat(given)))
    first = distinct(*generic[:6], *islice(edge, 2), *generic)[:8]
    return distinct(*first, *drawn)[:16]


def parameter_samples(goal: Goal) -> list[Sample]:
    """Values of a goal's parameters that satisfy the conditions on them alone."""
    given = meaning(Goal(tuple(filter(is_parameter, goal.given)), TRUE)).given
    names = filter(is_parameter, every(*goal.terms).free - Premises(given).definitions.keys())
    return _typical(_points(given, tuple(sorted(names, key=name_of)), _POINTS, PROOF_SEED), given)


class Draws:
    """Instances in dimension ``size`` + ``size`` that satisfy the hypotheses in floats.

    The parameters come from the sampler, and are ``mixed`` for a search. Then vectors and the game are drawn. Its
    entries are shares of 1 and of the classes' constants.
    """

    def __init__(self, refuter: "Refuter", size: int, count: int, seed: int, mixed: bool = True) -> None:
        model = self.model = refuter.model
        self.size, self.count, self._random = size, 0, np.random.default_rng([seed % 2**63, size])
        self._draw_parameters(count, seed, mixed)
        in_laws = set(subterms(*model.premises.laws))
        movable = [name for name in model.parameters if mixed and name.sort == "real"]
        self._move_to_edges([name for name in movable if name in in_laws])
        for name, shape in model.shapes(size).items():
            if name in self.arrays or name in model.matrices:
                continue
            self.arrays[name] = self._random.choice(_COORDINATES, (self.count, *(shape or (1, 1))))
            if name not in map(name_of, model.free):
                self.arrays[name][: self.count // 2] = 0  # the plainest games are centred at 0
        if model.matrices and self.count:
            self._draw_game(list(model.matrices), [model.reader.read(c)[0] for c in refuter.constants])
            # Each game that was kept has many copies. They get other vectors.
            fixed = {*model.parameters, *in_laws}
            for name in (name_of(vector) for vector in model.free if vector not in fixed):
                self.arrays[name] = self._random.permutation(self.arrays[name])
        self._move_to_edges([name for name in movable if name not in in_laws])
        if self.count:
            with np.errstate(all="ignore"):
                model.solved(self.floats())
        premises = model.premises
        self._keep(np.flatnonzero(self.where([*premises.conditions, *premises.equations, *premises.relations])))

    def _draw_parameters(self, count: int, seed: int, mixed: bool) -> None:
        model, number = self.model, _POINTS * max(1, count * self.size**2 // DRAWS)
        given = tuple(filter(is_parameter, model.classical.given))
        self._points = _points(given, tuple(model.parameters), number, seed)
        self.arrays: Arrays = {
            name_of(name): np.reshape([float(point[name]) for point in self._points], (-1, 1, 1))
            for name in model.parameters
        }
        self._keep(np.arange(len(self._points)), count)
        for name in model.parameters if mixed else ():
            # The points are few. So half the draws trade values, and move some by decades to reach other ratios.
            half = self.arrays[name_of(name)][self.count // 2 :]
            moved = (self._random.random(half.shape) < 0.3) & (name.sort == "real")
            half[:] = self._random.permutation(half) * 10.0 ** (moved * self._random.integers(-4, 5, half.shape))
        self._keep(np.flatnonzero(self.where(model.premises.conditions)), count)

    def _move_to_edges(self, names: Sequence[Term]) -> None:
        """A false bound usually fails on the edge of its range. Newton's method takes some draws there, or nearly."""
        conditions = self.model.premises.conditions
        moves = [(gap, name_of(name)) for gap in _edges(conditions, "<", "<=") for name in names if name in gap.free]
        for gap, key in (moves[i] for i in self._random.permutation(len(moves))[:_MOVES] if self.count):
            start = edge = self.arrays[key]
            with np.errstate(all="ignore"), suppress(Inconclusive):
                for _ in range(10):
                    trials = (self.arrays | {key: value} for value in (edge, edge * 1.001))
                    here, beside = (Example(self.model, self.size, arrays, exact=False)(gap) for arrays in trials)
                    edge = edge - edge / 1000 * here / (beside - here)
                self.arrays[key] = edge + np.sign(start - edge) * abs(edge) * self._random.choice((0, 1e-5), edge.shape)
            moved = self.where(conditions) & np.isfinite(edge[:, 0, 0]) & (self._random.random(self.count) < 1 / 3)
            self.arrays[key] = np.where(moved[:, None, None], self.arrays[key], start)

    @property
    def points(self) -> list[Sample]:
        """The sampler's points at which some draw is left, or the draws' own values if vectors give some of them."""
        if self.model.measured:
            names, some = self.model.parameters, islice(self.instances(), _POINTS)
            return [{name: example(name).item() for name in names} for example in some if example.is_instance()]
        left = set(zip(*(self.arrays[name_of(name)].flat for name in self.model.parameters), strict=True))
        return [point for point in self._points if not point or tuple(map(float, point.values())) in left]

    def _draw_game(self, blocks: list[str], constants: Sequence[Term]) -> None:
        """Few random matrices lie in a class. So start from multiples of I that do, and then change a few entries."""
        laws, size = self.model.premises.laws, self.size

        def entries(*shape: int) -> np.ndarray:
            units = np.array([np.resize(self.floats()(c), self.count) for c in dict.fromkeys([ONE, *constants])])
            units[~np.isfinite(units)] = 0  # 1/ρ, where ρ is 0
            picks = self._random.integers(len(units), size=(self.count, *shape))
            return units[picks, np.arange(self.count)[:, None, None]] * self._random.choice(_SHARES, picks.shape)

        self.arrays |= {block: entries(1, 1) * np.eye(size) for block in blocks}
        for block in blocks if size == 2 else ():
            if self.model.matrices[block] == "matrix":  # an operator is at its worst when it turns
                self.arrays[block] += entries(1, 1) * np.array([[0, 1], [-1, 0]])
        self._keep(np.flatnonzero(self.where(laws)), self.count)
        for _ in range(2 if self.count else 0):
            before = dict(self.arrays)
            for block in blocks:
                changed = np.where(self._random.random(before[block].shape) < 0.3, entries(size, size), before[block])
                symmetric = np.triu(changed) + np.triu(changed, 1).swapaxes(1, 2)
                self.arrays[block] = symmetric if self.model.is_symmetric(block) else changed
            good = self.where(laws)[:, None, None]
            self.arrays |= {block: np.where(good, self.arrays[block], before[block]) for block in blocks}

    def _keep(self, rows: np.ndarray, count: int | None = None) -> None:
        """These draws, over and over until there are ``count``."""
        rows = np.resize(rows, count) if count and len(rows) else rows
        self.arrays, self.count = {name: array[rows] for name, array in self.arrays.items()}, len(rows)

    def floats(self) -> Example:
        return Example(self.model, self.size, self.arrays, exact=False)

    def where(self, formulas: Sequence[Term]) -> np.ndarray:
        """Where all seem to hold."""
        try:
            return reduce(np.logical_and, map(self.floats().holds, formulas), np.ones(self.count, bool))
        except (Inconclusive, KeyError):  # with no draw left, the game has no entries
            return np.zeros(self.count, bool)

    def climb(self, then: Term) -> None:
        """Move each draw at random, where that keeps the hypotheses and brings an inequality nearer to failing.

        A witness may need several hypotheses to be nearly tight at once. Values keep three digits, and so stay short.
        """
        fixed = {name_of(name) for name in self.model.parameters if name.sort != "real"}

        def excess() -> np.ndarray:
            low, high = (self.floats()(side)[:, 0, 0] for side in then.args)
            return np.where(self.where(self.model.classical.given), (low - high) / (abs(low) + abs(high)), np.nan)

        with np.errstate(all="ignore"), suppress(Inconclusive):
            best = excess()
            for stride in np.geomspace(1, 0.03, _STEPS):
                before = self.arrays
                self.arrays = {k: a if k in fixed else self._nudged(a, stride) for k, a in before.items()}
                better = (found := excess()) > best
                best = np.where(better, found, best)
                self.arrays = {k: np.where(better[:, None, None], self.arrays[k], a) for k, a in before.items()}

    def _nudged(self, values: np.ndarray, stride: float) -> np.ndarray:
        step = stride * self._random.normal(size=values.shape) * np.where(values == 0, 0.1, values)
        unit = 10 ** np.floor(np.log10(abs(values + step)) - 2)
        return np.where(self._random.random(values.shape) < 0.3, np.round((values + step) / unit) * unit, values)

    def instances(self, chosen: np.ndarray | None = None) -> Iterator[Example]:
        """In exact values: all as they were drawn, or the chosen ones with the simplest first."""
        rows = np.arange(self.count) if chosen is None else np.flatnonzero(chosen)
        if chosen is not None and len(rows) and self.arrays:
            values = abs(np.hstack([array[rows].reshape(len(rows), -1) for array in self.arrays.values()]))
            digits = sum(2 * ~np.isclose(scale * values, np.round(scale * values)) for scale in (1, 60, 60_000))
            cost = np.where(values == 0, 0, 1 + abs(np.log(values + 1e-300)) + digits).sum(axis=1)
            rows = rows[np.argsort(cost, kind="stable")]
        exact = np.frompyfunc(cache(lambda value: simple_fraction(value, 1e-14 * abs(value))), 1, 1)
        for row in rows:
            if all(np.isfinite(array[row]).all() for array in self.arrays.values()):
                arrays = {name: exact(array[row : row + 1]) for name, array in self.arrays.items()}
                yield self.model.solved(Example(self.model, self.size, arrays))


class Refuter:
    """Draws quadratic games and vectors that satisfy a statement's hypotheses."""

    def __init__(self, goal: Goal, constants: Sequence[Term]) -> None:
        self.model, self.constants = Quadratics(goal), constants
        self.classical = self.model.classical

    def draws(self, count: int, seed: int) -> Iterator[Draws]:
        return (Draws(self, size, count // size**2, seed) for size in SIZES)

    def search(self, count: int, seed: int, climbs: bool = False) -> Evidence:
        """For a draw that falsifies the conclusion, and then perhaps for one that climbs until it does."""
        screened, fails = 0, self.model.reader.false(self.model.goal.then)
        for draws in self.draws(count, seed):
            screened += draws.count
            if found := refutation(Layer.RANDOM, islice(draws.instances(draws.where([fails])), 8)):
                return found
        if climbs and (found := self._climbed(seed)):
            return found
        why = f"no witness among {screened} draws that satisfy the hypotheses, screened in floating point"
        return abstention(Layer.RANDOM, why)

    def _climbed(self, seed: int) -> Evidence | None:
        """A refutation in the first dimension, by draws that climb towards one."""
        for then in (part for part in conjuncts(self.classical.then) if part.op in ("<", "<=")):
            if (draws := Draws(self, 1, DRAWS // 2, seed)).count:
                draws.climb(then)
                if found := refutation(Layer.RANDOM, islice(draws.instances(draws.where([negated(then)])), 8)):
                    return found
        return None

    def samples(self, seed: int) -> list[Sample]:
        """Some values of the parameters. There are none unless an exact instance satisfies all the hypotheses."""
        model, names = self.model, self.model.parameters
        zero = {name: np.full((1, *(shape or (1, 1))), fmpq(0)) for name, shape in model.shapes(1).items()}
        if not names and Example(model, 1, zero).is_instance():
            return [{}]
        for size, count in ((1, DRAWS if names else 40), (2, DRAWS // 4), (1, 50 * DRAWS)):
            draws = Draws(self, size, count, seed, mixed=False)
            if any(example.is_instance() for example in islice(draws.instances(), 16)):
                return _typical(draws.points, model.premises.conditions)
        return []

    def largest(self, term: Term, seed: int) -> float | None:
        """About the largest value that a term takes on the draws."""
        values = [value for draws in self.draws(DRAWS, seed) if draws.count for value in draws.floats()(term).flat]
        return max(filter(np.isfinite, values), default=None)
