"""The characteristic polynomial of a large polynomial matrix, from its values at roots of unity modulo primes.

Values at the L-th roots of unity give a polynomial modulo sᴸ − 1. That determines it if its powers lie among L
consecutive ones, however high. That window and the number of primes come from bounds: nothing is left to chance.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count

from flint import fmpq_mat, fmpq_poly, fmpz, fmpz_mat, fmpz_poly, nmod, nmod_mat, nmod_poly

from verify.errors import InputError

PRIME_BITS = 60
# In multiplications modulo a prime: several minutes.
MAX_WORK = 4 * 10**11
_RADICES = (2, 3, 5, 7)


def modular_charpoly(n: int, terms: Mapping[int, fmpq_mat]) -> list[fmpq_poly]:
    """The coefficients in λ of det(λ − Σ terms[k]·sᵏ), lowest first."""
    tables = {power: term.tolist() for power, term in terms.items()}
    windows = _windows(n, tables)
    length = next(filter(_is_smooth, count(max(high - low + 1 for low, high in windows))))

    # Row i times its denominator dᵢ is integral. So is ∏dᵢ times each coefficient, which Hadamard bounds on |s| = 1.
    denominators = [fmpz(math.lcm(*{int(x.q) for table in tables.values() for x in table[i]})) for i in range(n)]
    integral, norms = {}, denominators
    for power, table in tables.items():
        rows = [[x.p * (d // x.q) for x in row] for d, row in zip(denominators, table, strict=True)]
        integral[power] = fmpz_mat(rows)
        norms = [norm + fmpz(sum(x * x for x in row)).isqrt() + 1 for norm, row in zip(norms, rows, strict=True)]
    needed = (2 * math.prod(norms)).bit_length() // PRIME_BITS + 1
    if needed * length * (n**3 + 20_000) > MAX_WORK:
        raise InputError(
            f"the characteristic polynomial is past the limit on work: {n} rows, {length} powers of eps "
            f"and coefficients of {needed * PRIME_BITS * 3 // 10} digits"
        )
    common = math.prod(denominators)
    primes = (prime for prime in _primes(length) if common % prime)

    def residue(prime: int) -> fmpz_poly:
        reduced = {power: nmod_mat(term, prime) for power, term in integral.items()}
        if common != 1:
            unscale = nmod_mat(n, n, prime)
            for i, d in enumerate(denominators):
                unscale[i, i] = 1 / nmod(d, prime)
            reduced = {power: unscale * term for power, term in reduced.items()}
        nodes = _roots_of_unity(length, prime)
        values = [
            sum((term * nodes[k * power % length] for power, term in reduced.items()), nmod_mat(n, n, prime)).charpoly()
            for k in range(length)
        ]
        weight = nmod(common, prime) / length / nmod(modulus // prime, prime)
        packed: list[int] = []
        for row in _fourier(values, [nodes[-k] for k in range(length)]):
            packed += map(int, (row * weight).coeffs())
            packed += [0] * (n - row.degree())
        return fmpz_poly(packed)

    def combine(part: Sequence[int]) -> tuple[fmpz_poly, fmpz]:
        """The Chinese remainder sum over some primes, and their product."""
        if len(part) == 1:
            return residue(part[0]), fmpz(part[0])
        (a, p), (b, q) = combine(part[: len(part) // 2]), combine(part[len(part) // 2 :])
        return a * q + b * p, p * q

    chosen = [next(primes) for _ in range(needed)]
    modulus = math.prod(map(fmpz, chosen))
    total, half = combine(chosen)[0], modulus // 2
    coefficients = [fmpq_poly()] * (n + 1)
    for j, (low, high) in zip(range(n, -1, -1), windows, strict=False):
        window = [(total[power % length * (n + 1) + j] + half) % modulus - half for power in range(low, high + 1)]
        coefficients[j] = fmpq_poly(fmpz_poly(window).left_shift(low), common)
    return coefficients


def _windows(n: int, tables: Mapping[int, list[list[object]]]) -> list[tuple[int, int]]:
    """Bounds on the powers of s in the principal minors of size 0, 1, …; the minors of larger sizes vanish."""

    def least_powers(sign: int) -> Iterator[int]:
        # If every entry (i, j) has order at least uᵢ + vⱼ, a principal minor has at least the sum of its uᵢ + vᵢ.
        orders: list[dict[int, int]] = [{} for _ in range(n)]
        for power in sorted(tables, key=lambda power: -sign * power):
            for row, entries in zip(orders, tables[power], strict=True):
                row.update({j: sign * power for j, entry in enumerate(entries) if entry})
        u = {i: min(row.values()) for i, row in enumerate(orders) if row}
        v = {j: min(gaps) for j in u if (gaps := [orders[i][j] - u[i] for i in u if j in orders[i]])}
        return accumulate(sorted(u[i] + v[i] for i in v), initial=0)

    return [(low, -high) for low, high in zip(least_powers(1), least_powers(-1), strict=True)]


def _is_smooth(length: int) -> bool:
    return pow(math.prod(_RADICES), length.bit_length(), length) == 0


def _primes(length: int) -> Iterator[int]:
    """Primes above 2^PRIME_BITS that have a root of unity of this order. FLINT's test is a proof at this size."""
    step = 2 * length
    return (k for k in count((2**PRIME_BITS // step + 1) * step + 1, step) if fmpz(k).is_prime())


def _roots_of_unity(length: int, prime: int) -> list[nmod]:
    """The powers of a primitive root of unity."""
    candidates = (nmod(base, prime) ** ((prime - 1) // length) for base in count(2))
    root = next(w for w in candidates if all(w ** (length // r) != 1 for r in _RADICES if length % r == 0))
    return [root**k for k in range(length)]


def _fourier(values: Sequence[nmod_poly], nodes: Sequence[nmod]) -> Sequence[nmod_poly]:
    """Σⱼ values[j]·nodeʲ at each node, by Cooley and Tukey's splitting."""
    length = len(values)
    if length == 1:
        return values
    radix = next(r for r in _RADICES if length % r == 0)
    first, *others = (_fourier(values[r::radix], nodes[::radix]) for r in range(radix))
    sums = list(first) * radix
    for r, part in enumerate(others, 1):
        sums = [total + part[k % len(part)] * nodes[r * k % length] for k, total in enumerate(sums)]
    return sums
