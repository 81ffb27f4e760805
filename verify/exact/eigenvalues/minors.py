"""Bounds on the principal minors of a matrix in s: on the powers of s that they hold, and on their coefficients.

The sum of those of size k is, up to its sign, the coefficient of λⁿ⁻ᵏ in the characteristic polynomial.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, count, product

from flint import arb, arb_poly, fmpq, fmpq_mat, fmpz, fmpz_mat

_SMALL_RADIUS = arb(1 / 32)


@dataclass(frozen=True)
class Row:
    """Σ vectors[k]·sᵏ. Times its ``denominator`` it is integral, and its squared length is at most ``square``(|s|)."""

    vectors: Mapping[int, Sequence[fmpq]]
    denominator: fmpz
    square: arb_poly

    @staticmethod
    def of(vectors: Mapping[int, Sequence[fmpq]]) -> "Row":
        vectors = {power: vector for power, vector in vectors.items() if any(vector)}
        integral, denominator = fmpq_mat(list(vectors.values())).numer_denom()
        square = [0] * (2 * max(vectors, default=0) + 1)
        for (a, b), inner in zip(product(vectors, repeat=2), (integral * integral.transpose()).entries(), strict=True):
            square[a + b] += abs(inner)
        return Row(vectors, denominator, arb_poly(square))


def hadamard_bounds(rows: Sequence[Row], radius: arb | int = 1) -> list[arb]:
    """For each size, a bound on the sum of the minors where |s| = ``radius``, times all the rows' denominators."""
    factors = (arb_poly([row.denominator, row.square(radius).sqrt()]) for row in rows)
    return [bound.upper() for bound in math.prod(factors, start=arb_poly([1])).coeffs()]


def low_power_bound(rows: Sequence[Row], heights: Sequence[arb], windows: Sequence[range]) -> arb:
    """A bound on the coefficients of the powers in each size's window. ``heights`` are the bounds on the unit circle.

    For a low power, Cauchy's estimate is better on a small circle, where the matrix's higher terms hardly count.
    """
    sizes = zip(heights, hadamard_bounds(rows, _SMALL_RADIUS), windows, strict=False)
    return max(min(unit, (small / _SMALL_RADIUS ** window[-1]).upper()) for unit, small, window in sizes if window)


@dataclass(frozen=True)
class LowestTerms:
    """Up to a diagonal similarity, entry (i, j) has order (wᵢ + wⱼ)/2 or more. ``orders`` lists the wᵢ, ascending.

    The lowest power of all occurs only where both wᵢ and wⱼ are least, and ``block`` holds its coefficients.
    """

    orders: Sequence[int]
    block: fmpz_mat

    @staticmethod
    def of(rows: Sequence[Row], integral: Mapping[int, fmpz_mat], sign: int) -> "LowestTerms":
        """In s, or in 1/s if the ``sign`` is −1. ``integral`` is the matrix with each row's denominator cleared."""
        # Entry (i, j) has order uᵢ + vⱼ or more, and w = u + v. An index with a zero row or column is in no minor.
        u = {i: min(sign * power for power in row.vectors) for i, row in enumerate(rows) if row.vectors}
        columns: dict[int, set[int]] = defaultdict(set)
        for i in u:
            for power, vector in rows[i].vectors.items():
                columns[sign * power - u[i]].update(compress(count(), vector))
        v = {j: gap for gap in sorted(columns, reverse=True) for j in columns[gap] if j in u}
        orders = sorted(u[i] + v[i] for i in v)
        least = [i for i in v if u[i] + v[i] == orders[0]]
        powers = ((sign * (u[i] + v[j]), i, j) for i in least for j in least)
        block = [integral[power][i, j] if power in integral else 0 for power, i, j in powers]
        return LowestTerms(orders, fmpz_mat(len(least), len(least), block))

    def least_powers(self, rank: int) -> list[int]:
        """For each size until the minors vanish, a bound on their order, if the block has at most this ``rank``."""
        lowest = min(self.orders, default=0)
        # At most ``rank`` rows of a minor can come from the block. All other terms are higher by 1/2, or even by 1.
        gap = fmpq(1, 2) if lowest + 1 in self.orders else fmpq(1)
        sums = accumulate(self.orders, initial=0)
        return [max(total, k * lowest + int((gap * (k - rank)).ceil())) for k, total in enumerate(sums)]


def power_windows(ends: Sequence[LowestTerms], ranks: Sequence[int]) -> list[range]:
    """The powers of s that the minors of size 0, 1, … may hold, from the terms that are lowest in s and in 1/s."""
    lows, highs = map(LowestTerms.least_powers, ends, ranks)
    return [range(low, 1 - high) for low, high in zip(lows, highs, strict=True)]
