"""Strategies for convex-concave payoffs, activations and safe starts: all constructed, never filtered for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import sympy
from hypothesis.strategies import SearchStrategy, sampled_from

from verify.errors import InputError
from verify.games.hidden import HiddenGame, Point, sigmoid
from verify.games.sections import s, sections
from verify.witnesses.parameters import Choose, choosing

Payoffs = Literal["bilinear", "convex-concave", "strictly convex-concave", "regularised"]

ACTIVATIONS = (s, sigmoid(s), s**2 / 4 - s, sympy.tanh(s), s + s**3, sympy.log(1 + sympy.exp(s)))
# Gradient ascent on this one reaches infinity in finite time. It is too steep to simulate.
STEEP = s * sympy.exp(s**4)

_POINTS = tuple(map(sympy.Rational, ("0", "1/2", "-1/2", "1", "-1", "3/4", "-3/4", "1/4", "-1/4")))
_ENTRIES = (1, 0, -1, 2, sympy.S.Half)
_SIZES = ((1, 1), (2, 1), (1, 2), (2, 2))
_STRENGTHS = tuple(map(sympy.Rational, ("1", "1/2", "1/5", "2")))
# What the two players' own parts of the payoff may be, in either order.
Stratum = tuple[str, str]
_STRICT = (("flat", "definite"), ("rank one", "quartic"))
_ANY = (("flat", "flat"), ("flat", "rank one"), *_STRICT)
_STRATA: dict[Payoffs, tuple[Stratum, ...]] = {
    "bilinear": (("flat", "flat"),) * 2,
    "convex-concave": _ANY,
    "strictly convex-concave": (*_STRICT, ("definite", "definite")),
    "regularised": _ANY,
}


@dataclass(frozen=True)
class SafeStart:
    """A hidden game, parameters ``at`` whose outputs solve it, and a ``start`` that is safe for that solution."""

    game: HiddenGame
    at: Point
    start: Point
    strength: sympy.Expr = sympy.S.Zero
    strata: tuple[str, ...] = ()


def _convex(choose: Choose, offsets: Sequence[sympy.Expr], curvature: str) -> sympy.Expr:
    """A convex function whose gradient vanishes where the offsets do."""
    if curvature == "flat":
        return sympy.S.Zero
    line = offsets[0] + sum(choose(_ENTRIES) * offset for offset in offsets[1:])
    others = sum(offset**2 for offset in offsets[1:]) if curvature != "rank one" else 0
    return (line**2 + others) / 2 + (line**4 / 4 if curvature == "quartic" else 0)


def strata(kind: Payoffs) -> tuple[Stratum, ...]:
    if kind not in _STRATA:
        raise InputError(f"payoffs are one of {', '.join(map(repr, _STRATA))}, not {kind!r}")
    return _STRATA[kind]


def choose_payoff(choose: Choose, minimiser: Point, maximiser: Point, stratum: Stratum) -> sympy.Expr:
    """A payoff that is stationary at the players' given points. The players always interact."""
    x, y = ([output - value for output, value in player.items()] for player in (minimiser, maximiser))
    convex, concave = choose([stratum, stratum[::-1]])
    first, *others = (a * b for a in x for b in y)
    coupling = choose([entry for entry in _ENTRIES if entry]) * first + sum(choose(_ENTRIES) * term for term in others)
    return coupling + _convex(choose, x, convex) - _convex(choose, y, concave)


def payoffs(minimiser: Point, maximiser: Point, kind: Payoffs = "convex-concave") -> SearchStrategy[sympy.Expr]:
    """Bilinear, degenerate, definite and quartic payoffs in the given outputs, stationary at their given values."""
    among = strata(kind)
    return choosing(lambda choose: choose_payoff(choose, minimiser, maximiser, choose(among)))


def activations() -> SearchStrategy[sympy.Expr]:
    """Functions of ``s``: saturating, unbounded, with a stationary point, and with no closed form for H."""
    return sampled_from(ACTIVATIONS)


@lru_cache(maxsize=64)
def points_by_section(activation: sympy.Expr) -> tuple[tuple[sympy.Rational, ...], ...]:
    """Simple values of the parameter, grouped so that each is a safe start for the others of its group."""
    groups = (tuple(filter(section.holds, _POINTS)) for section in sections(activation))
    if not (usable := tuple(group for group in groups if len(group) > 1)):
        raise InputError(f"{activation} has too many stationary points between −1 and 1 to draw a safe start")
    return usable


def choose_safe_start(
    choose: Choose,
    kind: Payoffs,
    stratum: Stratum,
    among: Sequence[sympy.Expr],
    shrink: sympy.Expr,
) -> SafeStart:
    minimiser: dict[sympy.Symbol, sympy.Expr] = {}
    maximiser: dict[sympy.Symbol, sympy.Expr] = {}
    at: dict[sympy.Symbol, sympy.Expr] = {}
    start, names = {}, []
    players = ((minimiser, "x", "theta"), (maximiser, "y", "phi"))
    for (functions, output, parameter), size in zip(players, choose(_SIZES), strict=True):
        for k in range(1, size + 1):
            x, theta = sympy.symbols(f"{output}{k} {parameter}{k}", real=True)
            activation = choose(among)
            points = choose(points_by_section(activation))
            at[theta] = choose(points)
            # A start with a large H would come closer to a stationary point than floating point can follow.
            offsets = sorted((value - at[theta] for value in points if value != at[theta]), key=abs)
            start[theta] = at[theta] + shrink * choose([offset for offset in offsets if abs(offset) <= 1] or offsets)
            functions[x] = activation.xreplace(dict.fromkeys(activation.free_symbols, theta))
            names.append(f"f = {activation}")
    p, q = ({x: f.xreplace(at) for x, f in player.items()} for player in (minimiser, maximiser))
    strength = choose(_STRENGTHS) if kind == "regularised" else sympy.S.Zero
    # A linear term, so that it is the regularised payoff that is stationary at (p, q).
    tilt = strength * (sum(y * value for y, value in q.items()) - sum(x * value for x, value in p.items()))
    game = HiddenGame(choose_payoff(choose, p, q, stratum) + tilt, minimiser=minimiser, maximiser=maximiser)
    return SafeStart(game.regularised(strength), at, start, strength, (" and ".join(stratum), *dict.fromkeys(names)))


def safe_starts(
    kind: Payoffs = "convex-concave", among: Sequence[sympy.Expr] = ACTIVATIONS, shrink: sympy.Expr = sympy.S.One
) -> SearchStrategy[SafeStart]:
    """Games with one or two outputs a player. ``shrink``, at most 1, scales the start's distance from the solution."""
    options = strata(kind)
    return choosing(lambda choose: choose_safe_start(choose, kind, choose(options), among, shrink))
