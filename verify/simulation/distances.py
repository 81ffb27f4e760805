"""Make some runs of methods, and say what their distances to their points did."""

import math
from collections.abc import Sequence

import numpy as np
import sympy

from verify.effort import Effort
from verify.evidence import Evidence, Table
from verify.games.conditions import Condition, Given
from verify.games.step_symbols import L
from verify.games.symbols import eta
from verify.simulation import plots
from verify.simulation.compiled import Unreliable
from verify.simulation.criteria import ROUNDING, Criteria, Observation, sighting
from verify.simulation.paths import Path
from verify.simulation.runs import NEAREST, Run, distance
from verify.typeset import math as typeset


def _random_starts(run: Run, radius: float, effort: Effort) -> np.ndarray:
    shape = effort.pick(quick=6, full=30), len(run.variables)
    directions = np.random.default_rng(effort.seed % 2**63).normal(size=shape)
    offsets = radius * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return np.asarray(np.array(run.point, dtype=float) + offsets)


def follow_runs(runs: Sequence[Run], given: Given, radius: float, criteria: Criteria, effort: Effort) -> Evidence:
    """Judge each run from its own start or, with a ``radius``, from random starts that far from its point."""
    rows, failures, drawn = [], [], []
    for run in runs:
        point: str = run.game.classification if run.game else "stationary"
        paths = [run.path(start) for start in _random_starts(run, radius, effort)] if radius else [run.path()]
        constant = math.nan
        if given.relations:
            constant = run.lipschitz_constant(np.vstack(paths))
            point += f"; L ≈ {constant:.3g} on sampled Hessians"
        if unmet := [part for part in given.parts if not _satisfies(run, constant, part)]:
            raise Unreliable(f"{run} on {run.f} is not shown to satisfy {unmet[0]}")
        outcomes = [(_judged(run, path, criteria), path) for path in paths]
        (met, seen), path = min(outcomes, key=lambda pair: pair[0].met)
        rounding = run.rounding(path, effort.pick(quick=25, full=200), windows=3) if met else math.nan
        if not rounding < ROUNDING:
            failures.append(f"{run}: " + (f"floats and mpmath differ by {rounding:.0e}" if met else seen))
        start = f"{len(paths)} at random" if radius else typeset(sympy.Tuple(*run.start))
        gap = f"{rounding:.0e}" if met else ""
        rows.append((str(run), typeset(run.f), point, start, f"{len(path) - 1:,}", seen, gap))
        drawn.append((run, path))
    table = Table("Runs", ("method", "f", "point", "start", "steps made", "seen", "gap to mpmath"), tuple(rows))
    made = sorted(len(path) - 1 for _, path in drawn)
    steps = f"{made[0]:,}" if made[0] == made[-1] else f"{made[0]:,} to {made[-1]:,}"
    scope = "; ".join(failures) or f"on {len(runs)} run{'s' * (len(runs) > 1)} of {steps} steps"
    return sighting(not failures, scope, tables=(table,), plots=plots.runs(drawn))


def _judged(run: Run, points: np.ndarray, criteria: Criteria) -> Observation:
    distances = run.distances(points)
    if len(distances) < 2 or np.isnan(distances).any():
        return Observation(False, "the iterates are not numbers")
    with np.errstate(over="ignore"):
        relative = np.where(distances > NEAREST, distances, 0) / distances[0]
    columns = {**dict(zip(run.variables, points.T, strict=True)), distance: relative}
    return criteria.outcome(Path(run.variables, np.arange(len(points), dtype=float), columns))


def _satisfies(run: Run, constant: float, hypothesis: Condition | sympy.Rel) -> bool:
    if isinstance(hypothesis, Condition):
        return run.game is not None and hypothesis.holds(run.game)
    # Rounded up, so that rounding cannot admit η = 1/L.
    return hypothesis.xreplace({eta: run.eta, L: sympy.Float(constant * (1 + 1e-12) + NEAREST)}) is sympy.true
