"""The characteristic polynomial of a large polynomial matrix, from its values at roots of unity modulo primes.

Values at the L-th roots of unity give a polynomial modulo sᴸ − 1. That determines it if its powers lie among L
consecutive ones, however high. That window and the number of primes come from bounds: nothing is left to chance.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count, islice, repeat
from operator import mul

from flint import arb, ctx, fmpq_mat, fmpq_poly, fmpz, fmpz_mat, fmpz_poly, nmod, nmod_mat, nmod_poly

from verify.errors import InputError
from verify.exact.eigenvalues.minors import LowestTerms, Row, hadamard_bounds, low_power_bound, power_windows
from verify.exact.numbers.convert import diagonal

PRIME_BITS = 60
# In multiplications modulo a prime: several minutes.
MAX_WORK = 4 * 10**11


@ctx.workprec(32)
def modular_charpoly(n: int, terms: Mapping[int, fmpq_mat], *, leading: bool = False) -> list[fmpq_poly]:
    """The coefficients in λ of det(λ − Σ terms[k]·sᵏ), lowest first; with ``leading``, the lowest term of each."""
    tables = {power: term.tolist() for power, term in terms.items()}
    rows = [Row.of({power: table[i] for power, table in tables.items()}) for i in range(n)]
    # Row i times its denominator dᵢ is integral, and so is ∏dᵢ times each coefficient.
    denominators = [row.denominator for row in rows]
    scale, common = diagonal(denominators), math.prod(denominators)
    integral = {power: (scale * term).numer_denom()[0] for power, term in terms.items()}
    heights = hadamard_bounds(rows)
    needed = _primes_needed(max(heights))

    ends = [LowestTerms.of(rows, integral, sign) for sign in (1, -1)]
    windows = power_windows(ends, [n, n])
    length = max(map(len, windows))
    if needed * length * (n**3 + 20_000) > MAX_WORK:
        raise InputError(
            f"the characteristic polynomial is past the limit on work: {n} rows, {length} powers of eps "
            f"and coefficients of {needed * PRIME_BITS * 3 // 10} digits"
        )
    if length > 1:
        windows = power_windows(ends, [_rank(end.block, needed) for end in ends])
        length = max(map(len, windows))

    all_images = (_Image(integral, denominators, length, prime) for prime in _primes(length) if common % prime)
    images = [next(all_images)]
    if leading and needed > 1:
        needed = _primes_needed(low_power_bound(rows, heights, _up_to_first_term(windows, images)))
    images += islice(all_images, needed - 1)
    if leading:
        windows = [window[-1:] for window in _up_to_first_term(windows, images)]

    places = [(size, power) for size, window in enumerate(windows) for power in window]
    numerators = _integers(images, places, common)
    coefficients = [fmpq_poly()] * (n + 1)
    for size, window in enumerate(windows):
        if window:
            numerator = fmpz_poly(list(islice(numerators, len(window)))).left_shift(window.start)
            coefficients[n - size] = fmpq_poly(numerator, common)
    return coefficients


class _Image:
    """The characteristic polynomial modulo a prime and s^length − 1, of the integral matrix over its denominators."""

    def __init__(self, integral: Mapping[int, fmpz_mat], denominators: Sequence[fmpz], length: int, prime: int) -> None:
        self.prime, self._n = prime, (n := len(denominators))
        reduced = {power: nmod_mat(term, prime) for power, term in integral.items()}
        if max(denominators) > 1:
            unscale = nmod_mat(n, n, prime)
            for i, d in enumerate(denominators):
                unscale[i, i] = 1 / nmod(d, prime)
            reduced = {power: unscale * term for power, term in reduced.items()}
        roots, constant = _roots_of_unity(2 * length, prime), reduced.pop(0, nmod_mat(n, n, prime))
        values = [
            sum((term * roots[2 * (k * power % length)] for power, term in reduced.items()), constant).charpoly()
            for k in range(length)
        ]
        # Bluestein: by −2km = (m − k)² − k² − m², the inverse Fourier transform is a product of polynomials.
        self._weights = [roots[-k * k % len(roots)] for k in range(length)]
        weighted = [value * weight for value, weight in zip(values, self._weights, strict=True)]
        unit = nmod_poly([1], prime) / length
        chirp = [unit * roots[k * k % len(roots)] for k in range(length)]
        product, wrap = _joined(weighted, n + 1) * _joined(chirp, n + 1), length * (n + 1)
        self._packed = product.truncate(wrap) + product.right_shift(wrap) * (-1) ** length

    def coefficient(self, size: int, power: int) -> nmod:
        """That of λ^(n − size)·s^power."""
        m = power % len(self._weights)
        return self._packed[m * (self._n + 1) + self._n - size] * self._weights[m]


def _up_to_first_term(windows: Sequence[range], images: Sequence[_Image]) -> list[range]:
    """Each window as far as its first power that is seen to occur. What is nonzero modulo a prime is nonzero."""
    cut = []
    for size, window in enumerate(windows):
        seen = (power for power in window if any(image.coefficient(size, power) for image in images))
        cut.append(range(window.start, next(seen, window.stop - 1) + 1))
    return cut


def _integers(images: Sequence[_Image], places: Sequence[tuple[int, int]], common: fmpz) -> Iterator[fmpz]:
    """``common`` times the coefficient at each place, by the Chinese remainder theorem."""
    modulus = math.prod(fmpz(image.prime) for image in images)

    def combine(part: Sequence[_Image]) -> tuple[fmpz_poly, fmpz]:
        """The sum over some of the primes, and their product."""
        if len(part) == 1:
            (image,) = part
            weight = nmod(common, image.prime) / nmod(modulus // image.prime, image.prime)
            return fmpz_poly([int(image.coefficient(*place) * weight) for place in places]), fmpz(image.prime)
        (a, p), (b, q) = combine(part[: len(part) // 2]), combine(part[len(part) // 2 :])
        return a * q + b * p, p * q

    total, half = combine(images)[0], modulus // 2
    return ((total[k] + half) % modulus - half for k in range(len(places)))


def _joined(parts: Sequence[nmod_poly], stride: int) -> nmod_poly:
    """Σ parts[k]·x^(k·stride)."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return _joined(parts[:half], stride) + _joined(parts[half:], stride).left_shift(half * stride)


def _rank(matrix: fmpz_mat, needed: int) -> int:
    """The largest rank modulo as many primes as the minors need is exact. FLINT's own is slow unless it is full."""
    rank = 0
    for prime in islice(_primes(1), needed):
        if (rank := max(rank, nmod_mat(matrix, prime).rank())) == matrix.nrows():
            break
    return rank


def _primes_needed(bound: arb) -> int:
    """Enough for an integer of either sign up to this exact bound."""
    mantissa, exponent = bound.man_exp()
    return int(mantissa.bit_length() + exponent) // PRIME_BITS + 1


def _primes(length: int) -> Iterator[int]:
    """Primes above 2^PRIME_BITS with a root of unity of order 2·length. FLINT's test is a proof at this size."""
    step = 2 * length
    return (k for k in count((2**PRIME_BITS // step + 1) * step + 1, step) if fmpz(k).is_prime())


def _roots_of_unity(order: int, prime: int) -> list[nmod]:
    """The powers of a primitive root of unity."""
    candidates = (nmod(base, prime) ** ((prime - 1) // order) for base in count(2))
    divisors = [order // int(r) for r, _ in fmpz(order).factor()]
    root = next(w for w in candidates if all(w**divisor != 1 for divisor in divisors))
    return list(accumulate(repeat(root, order - 1), mul, initial=nmod(1, prime)))
