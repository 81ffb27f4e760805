"""The questions that are asked of one Hessian, rational or not. Each is a task that a worker process can run."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import sympy
from flint import arb, ctx, fmpq

from verify.errors import InputError
from verify.exact.eigenvalues.discs import proposing
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import rational, to_mpmath, to_sympy
from verify.games.game import Game, check_shapes, shape_and_entries
from verify.games.methods import METHODS, Method, Rule, as_method
from verify.games.regions import radii
from verify.games.rounding import is_inexact
from verify.games.stable_set import Interval, StableSamples, StableSet
from verify.games.step_polynomial import ramification
from verify.games.timescales import PastLimit, spectral_radius, stable_samples
from verify.point.constants import Constants
from verify.point.findings import Invariants, MethodAnalysis
from verify.point.irrational import IrrationalGame
from verify.point.large_step import LargeStep
from verify.point.payoff import constant
from verify.point.timescales import irrational_timescales, rational_timescales

AnyGame = Game | IrrationalGame


def game_of(blocks: list[sympy.Matrix], constants: Constants, rank_tol: Any, rounded: bool) -> AnyGame:
    """With a tolerance, an irrational game too is replaced by an exact rational one close by."""
    if all(entry.is_Rational for block in blocks for entry in block):
        return Game(*blocks, rank_tol=rank_tol, rounded=rounded)
    game = IrrationalGame(blocks[0], blocks[1], blocks[2], constants)
    if rank_tol is None and rounded:
        Game(*game.rounded(30), rounded=True)  # refuses a rank that hangs on the floats
    if rank_tol is None or rational(rank_tol) == 0:
        return game
    settled = Game(*game.rounded(30), rank_tol=rank_tol)
    return settled if settled.moved else game


def read_game(A: Any, B: Any, C: Any, rank_tol: Any = None) -> AnyGame:
    """As ``Game``, but the entries may be irrational SymPy numbers."""
    shapes, entries = zip(*map(shape_and_entries, "ABC", (A, B, C)), strict=True)
    flat = [entry for block in entries for entry in block]
    if not any(isinstance(entry, sympy.Expr) and not entry.is_Number for entry in flat):
        return Game(A, B, C, rank_tol=rank_tol)
    check_shapes(*shapes)
    constants, shapes = Constants(), (*shapes[:2], (shapes[0][0], shapes[1][0]))
    blocks = [
        sympy.Matrix(*shape, [constants.simplest(constant(entry)) for entry in block])
        for shape, block in zip(shapes, entries, strict=True)
    ]
    for name, block in zip("AB", blocks, strict=False):
        for i in range(block.rows):
            for j in range(i):
                if constants.sign(block[i, j] - block[j, i]):
                    raise InputError(f"{name} is not symmetric in row {j + 1}, column {i + 1}")
                block[i, j] = block[j, i]
    rounded = any(is_inexact(entry) and len(str(entry).rstrip("0")) > 12 for entry in flat)
    return game_of([block.as_immutable() for block in blocks], constants, rank_tol, rounded)


def _right_digits(ball: arb) -> sympy.Expr:
    """With as many digits as the ball settles, to a unit in the last; 0 if it settles none."""
    digits = min(20, max(1, int(ball.rel_accuracy_bits() * math.log10(2))))
    return sympy.S.Zero if ball.contains(0) else sympy.Float(to_mpmath(ball.mid()), digits)


def _spectra(game: AnyGame) -> tuple[Any, ...]:
    """S_res, σ, μ and ν: exactly where that is quick, and else from balls."""
    if isinstance(game, Game) and not game.is_large:
        spectra = [game.sigma, game.mu, game.nu]
        # SymPy is slow to take the roots of long integers that an orthonormal basis needs.
        if sum(entry.height_bits() for block in game.blocks.values() for entry in block.entries()) < 1000:
            return game.S_res, *map(tuple, spectra)
    else:
        squares, mu, nu = map(game.in_balls.nonzero, ("sigma", "mu", "nu"))
        with ctx.workprec(128):
            balls = map(arb.sqrt, squares), mu + [arb(0)] * game.inertia("S_res")[1], nu
            spectra = [sorted(map(_right_digits, part)) for part in balls]
        if not game.is_large and all(entry.is_Rational for entry in game.B):
            spectra[2] = Game([], game.B, []).nu
    S_res = game.in_balls.S_res
    entries = list(map(_right_digits, S_res.entries()))
    return sympy.ImmutableMatrix(S_res.nrows(), S_res.ncols(), entries), *map(tuple, spectra)


def invariants(game: AnyGame) -> Invariants:
    return Invariants(game.shape, game.classification, game.assumption_3, game.assumption_3_prime, *_spectra(game))


def _samples(part: Interval, low: float, high: float) -> list[fmpq]:
    """Short decimals in the interval, spread from ``low`` to ``high``."""
    for digits in (3, 6, 12):
        grid = dict.fromkeys(rational(f"{tau:.{digits}g}") for tau in np.geomspace(low, high, 14))
        # Floats keep clear of an enclosed end, against which an exact comparison may be inconclusive.
        ends = float(part.low) * (1 + 1e-15), float(part.high) * (1 - 1e-15) if part.high else math.inf
        if inside := [tau for tau in grid if ends[0] < float(tau) < ends[1] or (tau == 1 and part.low_closed)]:
            return inside
    return []


def _fastest(game: Game, method: Method, eta: fmpq, stable: StableSet) -> fmpq | None:
    """A stable τ at which floating point finds the spectral radius about least."""

    def least(taus: list[fmpq]) -> fmpq:
        with suppress(Inconclusive), proposing():
            return taus[radii(game, method, float(eta), list(map(float, taus))).argmin()]
        return taus[0]  # the entries are beyond the range of floats

    best = []
    for part in stable:
        low = float(part.low)
        high = min(float(part.high) if part.high else math.inf, low * 1e4)
        if high < 1e300 and (coarse := _samples(part, low, high)):
            tau, step = least(coarse), (high / low) ** (1 / 13)
            best += [tau, *_samples(part, max(low, float(tau) / step), min(high, float(tau) * step))]
    return least(best) if best else None


def _enclosed_rate(step: LargeStep, found: MethodAnalysis, tau: fmpq) -> MethodAnalysis:
    ball = step.radius(tau)
    rate, error = (sympy.Float(to_mpmath(part), 20) for part in (ball.mid(), ball.rad()))
    return replace(found, tau=to_sympy(tau), rate=rate, error=error)


def _sampled(step: LargeStep, tau: fmpq | None, why: str) -> MethodAnalysis:
    """The rate at ``tau``. Without one, brackets about changes of stability, and the rate at a good τ."""
    ramification(step.method)  # refuses the rules that exact stability does
    if step.method in METHODS.values() and step.game.H_nullity:
        # The quadratic game has a line of stationary points, and each of these methods leaves them all fixed.
        found = MethodAnalysis(StableSet(()))
    elif tau:
        found = MethodAnalysis(None, why=why, samples=StableSamples({}))
    else:
        found, tau = MethodAnalysis(None, why=why, samples=stable_samples(step, 1)), step.fastest()
    return found if tau is None else _enclosed_rate(step, found, tau)


def stability(eta: fmpq, tau: fmpq | None, task: tuple[AnyGame, str | Method | Rule]) -> MethodAnalysis:
    """For which τ a method is stable on a game, and how fast it is at ``tau``, or at a good τ if that is None."""
    game, given = task
    method = as_method(given)
    step = LargeStep(game, method, eta)
    try:
        if isinstance(game, Game):
            stable = rational_timescales(game, given, eta)
        else:
            stable, game = irrational_timescales(game, method, eta), Game(*game.rounded(120))
    except PastLimit as limit:
        return _sampled(step, tau, str(limit))
    if not (tau := tau or _fastest(game, method, eta, stable)):
        return MethodAnalysis(stable)
    try:
        ball = spectral_radius(game, method, eta, tau, digits=30)
    except PastLimit:
        return _enclosed_rate(step, MethodAnalysis(stable), tau)
    return MethodAnalysis(stable, to_sympy(tau), sympy.Float(ball.mid().str(30, radius=False), 30))
