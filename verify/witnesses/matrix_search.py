"""The search for exact matrices that contradict a statement."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.evaluate import Undefined
from verify.witnesses.instances import Assignment, NotRational
from verify.witnesses.matrices import Sizes, Space, Spread
from verify.witnesses.matrix_witness import Discrepancy
from verify.witnesses.parameters import Choose, choosing
from verify.witnesses.search import search

Outcome = tuple[Assignment, Discrepancy | None]

_SMALL_SPREADS: tuple[Spread, ...] = ("plain", "wide", "wide")
# Draws in search of a smaller counterexample than one that is known, and attempts to shrink one.
_SMALLER = 25


@dataclass(frozen=True)
class MatrixSearch:
    """``allows`` decides the hypotheses that the space does not know."""

    space: Space
    allows: Callable[[Assignment], bool]
    discrepancy: Callable[[Assignment], Discrepancy | None]

    def instances(self, shapes: Iterable[Sizes], spread: Spread, random: Random) -> Iterator[Assignment]:
        """One of each shape that has one."""
        for sizes in shapes:
            yield from islice(filter(self.allows, self.space.candidates(sizes, spread, random)), 1)

    def outcomes(self, instances: Iterable[Assignment]) -> Iterator[Outcome]:
        """The instances at which the statement has a meaning, with how each contradicts it."""
        for instance in instances:
            with suppress(ZeroDivisionError, OverflowError, NotImplementedError, NotRational, Undefined, Inconclusive):
                yield instance, self.discrepancy(instance)

    def generic(self, shapes: Sequence[Sizes], count: int, seed: int) -> list[Outcome]:
        """So many generic instances, or up to a counterexample. Hypothesis would favour degenerate ones."""
        found = []
        instances = self.instances(islice(cycle(shapes), 4 * count + 20), "generic", Random(seed))
        for outcome in islice(self.outcomes(instances), count):
            found.append(outcome)
            if outcome[1]:
                break
        return found

    def small(self, count: int, seed: int) -> list[Outcome]:
        """So many small instances with degenerate and extreme values, or one counterexample that has been shrunk."""
        passed: list[Outcome] = []

        def drawn(choose: Choose) -> Outcome | None:
            # Coincidences are likeliest among few entries.
            sizes, spread = choose(self.space.shapes.small[: choose((6, 6, 100))]), choose(_SMALL_SPREADS)
            random = Random(str([sizes, spread, choose(range(100)), seed]))
            return next(self.outcomes(filter(self.allows, self.space.candidates(sizes, spread, random, choose))), None)

        def holds(outcome: Outcome | None) -> bool | None:
            passed.extend([outcome] if outcome and not outcome[1] else [])
            return outcome and not outcome[1]

        failure = search(
            choosing(drawn), holds, draws=count, seed=seed, attempts=2 * count + 8, shrinks=_SMALLER
        ).failure
        return [failure] if failure else passed

    def draws(self, seed: int, rounds: int, large: Sequence[Sizes]) -> tuple[list[Outcome], int]:
        """Each round tries distinct sizes, an empty block, and small sizes. Also how many instances were roomy.

        If there is a counterexample, the smallest that was found comes last.
        """
        shapes = self.space.shapes
        found = self.generic(shapes.distinct, rounds, seed)
        roomy = sum(self.space.is_roomy(instance) for instance, _ in found)
        for stratum, count in ((shapes.empty, rounds), (large, len(large))):
            found += [] if found and found[-1][1] else self.generic(stratum, count, seed)
        small = self.small(_SMALLER if found and found[-1][1] else 8 * rounds - 6, seed) if shapes.small else []
        return sorted([*found, *small], key=lambda outcome: bool(outcome[1])), roomy
