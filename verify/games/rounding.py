"""Ranks and symmetries that hang on rounding: finding them, and the exact game that a tolerance stands for."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import fmpq, fmpq_mat

from verify.errors import InputError
from verify.exact.eigenvalues.discs import floats
from verify.exact.numbers.convert import from_blocks, rational, to_sympy
from verify.exact.numbers.linear import onto_kernel
from verify.games.game import Game
from verify.games.skeleton import part, truncate, truncate_roughly

ExactBlocks = dict[str, fmpq_mat]

# Decimals of this many significant digits are taken to be rounded: MATLAB's csvwrite keeps five.
ROUNDED_DIGITS = 5
# Decimals of this many come out of floating-point arithmetic, whose error is relative to the largest entry.
COMPUTED_DIGITS = 12


class Ranks(NamedTuple):
    B: int
    C2: int
    S_res: int


_NAMES = ("B", "C₂", "S_res")
_SPECTRA = ("nu", "sigma", "mu")


def is_inexact(entry: Any) -> bool:
    return isinstance(entry, float | np.floating | Decimal | sympy.Float) or hasattr(entry, "context")  # mpmath


def _floats(blocks: ExactBlocks) -> tuple[dict[str, np.ndarray], fmpq]:
    """The blocks over their largest entry, so that nothing overflows."""
    scale = max((abs(entry) for block in blocks.values() for entry in block.entries()), default=0) or fmpq(1)
    return {name: floats(block / scale) for name, block in blocks.items()}, scale


def _printing_errors(entries: Sequence[Any], scale: fmpq) -> tuple[list[float], int]:
    """How far printing may have moved each entry, over ``scale``, and the most digits that were printed."""
    decimals = [Decimal(str(entry)).normalize() if is_inexact(entry) else Decimal(0) for entry in entries]
    shapes = [number.as_tuple() for number in decimals]
    digits = max((len(shape.digits) for shape in shapes), default=0)
    if digits < ROUNDED_DIGITS:
        return [0.0] * len(entries), digits
    place = fmpq(10) ** min(int(shape.exponent) for shape in shapes)
    # The format kept a number of significant digits or of decimal places; 0.5 and 3 were not touched by either.
    return [
        float(max(fmpq(10) ** (number.adjusted() + 1 - digits), place) / 2 / scale) if len(shape.digits) > 1 else 0.0
        for number, shape in zip(decimals, shapes, strict=True)
    ], digits


def _errors(
    blocks: ExactBlocks, entries: Mapping[str, Sequence[Any]], scale: fmpq, rounded: bool
) -> dict[str, np.ndarray]:
    """A bound on the rounding error of each entry, over ``scale``."""
    errors = {}
    for name, block in blocks.items():
        given = entries.get(name) or [0] * (block.nrows() * block.ncols())
        printing, digits = _printing_errors(given, scale)
        kinds = {type(entry) for entry in given if isinstance(entry, float | np.floating | sympy.Float)}
        units = [float(np.finfo(kind if issubclass(kind, np.floating) else float).eps) for kind in kinds]
        unit = max(units, default=2.0**-52 if rounded or digits >= COMPUTED_DIGITS else 0.0)
        errors[name] = np.array(printing).reshape(block.nrows(), block.ncols()) + 16 * unit
    return errors


def _norm(matrix: np.ndarray) -> float:
    return float(np.linalg.norm(matrix, 2)) if matrix.size else 0.0


def _safe_ranks(game: Game, values: dict[str, np.ndarray], errors: dict[str, np.ndarray]) -> tuple[Ranks, Ranks]:
    """How many singular values exceed a first-order bound on their error, and how many there are."""
    (A, B, C), (dA, dB, dC) = values.values(), errors.values()
    nu, basis = np.linalg.eigh(B)
    safe_nu = abs(nu) >= np.maximum(np.linalg.norm(dB @ abs(basis), axis=0), np.finfo(float).tiny)
    safe_nu[np.argsort(abs(nu))[: game.d2 - game.r]] = False  # exact zeros, which floats blur
    null, pseudo_inverse = basis[:, ~safe_nu], basis[:, safe_nu] / nu[safe_nu] @ basis[:, safe_nu].T
    # An error in B turns its kernel, and C₂ with it.
    coupling_error = _norm(dC @ abs(null)) + _norm(abs(C @ pseudo_inverse) @ dB @ abs(null))
    left, sigma, right = np.linalg.svd(C @ null)
    q = min(int(np.sum(sigma > coupling_error)), game.q)
    free = left[:, q:]
    schur = A - C @ pseudo_inverse @ C.T
    mu, turn = np.linalg.eigh(free.T @ schur @ free)
    x = free @ turn
    # Each eigenvector of S_res with the y that answers it: along the range of B, then along its kernel.
    y = -pseudo_inverse @ C.T @ x - null @ right[:q].T / sigma[:q] @ left[:, :q].T @ schur @ x
    lifted = abs(np.vstack([x, y]))
    bound = lifted.T @ np.block([[dA, dC], [dC.T, dB]]) @ lifted
    safe_mu = np.array([abs(mu[i]) > _norm(bound[np.ix_(*[abs(mu) <= 1e3 * abs(mu[i])] * 2)]) for i in range(len(mu))])
    return Ranks(int(safe_nu.sum()), q, int(safe_mu.sum())), Ranks(len(nu), len(sigma), len(mu))


def _magnitudes(game: Game, stage: int) -> list[sympy.Float]:
    """The nonzero singular values of B, C₂ or S_res, descending."""
    sizes = [ball.sqrt() if stage == 1 else abs(ball) for ball in game.in_balls.nonzero(_SPECTRA[stage])]
    return sorted((sympy.Float(size.mid()._mpf_) for size in sizes), reverse=True)


def _advice(size: sympy.Expr) -> str:
    tolerance = f"1e{math.floor(sympy.log(size.evalf(), 10).evalf()) + 2}"
    return f"pass --rank-tol {tolerance} (rank_tol= in Python) to count that as zero"


def _symmetric(
    blocks: ExactBlocks, allowed: Mapping[str, np.ndarray], scale: fmpq, tolerance: fmpq | None
) -> ExactBlocks:
    for name in "AB":
        block = blocks[name]
        gaps = [abs(gap) for gap in (block - block.transpose()).entries()]
        if not any(gaps) or (tolerance is not None and max(gaps) <= tolerance):
            continue
        i, j = divmod(gaps.index(max(gaps)), block.ncols())
        gap = to_sympy(max(gaps))
        where = f"row {i + 1}, column {j + 1} differs from row {j + 1}, column {i + 1} by {gap.evalf(3)}"
        if tolerance is None and 0 < float(max(gaps) / scale) <= 4 * allowed[name].max():
            raise InputError(f"{name} is not symmetric, perhaps through rounding: {where}; {_advice(gap)}")
        raise InputError(f"{name} is not symmetric: {where}")
    return blocks | {name: (blocks[name] + blocks[name].transpose()) / 2 for name in "AB"}


def _lower_rank(game: Game, stage: int, rank: int) -> Game:
    """A game close by in which B, C₂ or S_res (stage 0, 1 or 2) has this rank. Earlier stages keep theirs.

    A large game keeps short entries where that is easy, and is then only as close as floating point.
    """
    (A, B, C), lowered = game.blocks.values(), truncate_roughly if game.is_large else truncate
    if stage == 0:
        return Game(A, lowered(B, rank), C)
    if game.is_large and game.r == game.d2:  # S_res has the nullity of the whole Hessian
        whole = lowered(from_blocks([[A, C], [C.transpose(), B]]), game.d2 + rank)
        x, y = range(game.d1), range(game.d1, whole.nrows())
        return Game(part(whole, x, x), part(whole, y, y), part(whole, x, y))
    coupling = C * onto_kernel(B)
    if stage == 1:
        return Game(A, B, C + truncate(coupling, rank) - coupling)
    projector = onto_kernel(coupling.transpose())
    restricted = projector * (A - C * game.B_pinv * C.transpose()) * projector
    return Game(A + truncate(restricted, rank) - restricted, B, C)


def _simplest(block: fmpq_mat, within: fmpq) -> fmpq_mat:
    """Each entry as a fraction with a small denominator, where one lies that close."""

    def simple(entry: fmpq) -> fmpq:
        near = (rational(Fraction(int(entry.p), int(entry.q)).limit_denominator(10**k)) for k in range(7))
        return next((candidate for candidate in near if abs(candidate - entry) <= within), entry)

    return fmpq_mat(block.nrows(), block.ncols(), [simple(entry) for entry in block.entries()])


def _distance(first: ExactBlocks, second: ExactBlocks) -> fmpq:
    return max((abs(gap) for name in first for gap in (first[name] - second[name]).entries()), default=fmpq(0))


def _apply_tolerance(given: ExactBlocks, blocks: ExactBlocks, tolerance: fmpq) -> ExactBlocks:
    game = Game(*blocks.values())
    for stage in range(3):
        sizes = _magnitudes(game, stage)
        if (rank := sum(bool(size > to_sympy(tolerance)) for size in sizes)) < len(sizes):
            game = _lower_rank(game, stage, rank)
    if moved := _distance(given, game.blocks):
        # 0.010000000000000002 most likely stood for 1/100; that is believed only if it gives the same ranks.
        within = min(tolerance, 1000 * moved)
        simple = Game(*(_simplest(block, within) for block in blocks.values()))
        if all(simple.inertia(name) == game.inertia(name) for name in ("B", "S_res")) and simple.q == game.q:
            return simple.blocks
    return game.blocks


def settle(
    given: ExactBlocks, entries: Mapping[str, Sequence[Any]], rank_tol: Any, rounded: bool
) -> tuple[ExactBlocks, fmpq]:
    """The exact blocks to use, and the most that an entry moved. ``entries`` are the numbers as they came."""
    tolerance = None if rank_tol is None else rational(rank_tol)
    if tolerance is not None and tolerance < 0:
        raise InputError(f"the rank tolerance must not be negative, but is {rank_tol}")
    values, scale = _floats(given)
    errors = _errors(given, entries, scale, rounded)
    blocks = _symmetric(given, errors, scale, tolerance)
    if tolerance is not None:
        blocks = _apply_tolerance(given, blocks, tolerance)
    elif any(error.any() for error in errors.values()):
        game = Game(*blocks.values())
        for stage, (safe, count) in enumerate(zip(*_safe_ranks(game, values, errors), strict=True)):
            if safe < count and (doubtful := _magnitudes(game, stage)[safe:]):
                shown = ", ".join(str(size.evalf(3)) for size in doubtful[:6]) + ", …" * (len(doubtful) > 6)
                raise InputError(
                    f"the rank of {_NAMES[stage]} hangs on rounding: of its singular values, {shown} may be "
                    f"rounding error; {_advice(doubtful[0])}, or --rank-tol 0 to take the entries as exact"
                )
    return blocks, _distance(given, blocks)
