"""Pictures of runs, trajectories and gradient lines."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy
import sympy

from verify.epsilon import eps
from verify.evidence import Plot, Series
from verify.games.bounds import Bound, Curve
from verify.games.sections import sections
from verify.games.step_symbols import abscissa, rho, step_norm, tau
from verify.provers.calculus.flows import Flow
from verify.simulation.compiled import compiled
from verify.simulation.paths import Path
from verify.simulation.runs import FARTHEST, NEAREST, Run
from verify.typeset import plain

PLOTTED = 200
_SIZES: dict[sympy.Symbol, tuple[str, Callable[[numpy.ndarray], Any]]] = {
    rho: ("ρ", lambda matrix: abs(numpy.linalg.eigvals(matrix)).max()),
    step_norm: ("‖Dw‖", lambda matrix: numpy.linalg.norm(matrix, 2)),
    abscissa: ("largest real part", lambda matrix: numpy.linalg.eigvals(matrix).real.max()),
}


def curve(label: str, x: Any, y: Any, style: Literal["line", "points", "marked-line", "region"] = "line") -> Series:
    """At most 800 of the finite points, to six digits."""
    x, y = numpy.array(x, dtype=float), numpy.array(y, dtype=float)
    kept = numpy.flatnonzero(numpy.isfinite(y))[:: len(x) // 800 + 1]
    across, up = (tuple(float(f"{value:.6g}") for value in axis[kept]) for axis in (x, y))
    return Series(label, across, up, style)


def runs(drawn: Sequence[tuple[Run, numpy.ndarray]]) -> tuple[Plot, ...]:
    """The envelope of the distances and, for runs on one 1+1 game, their first steps in the plane."""
    one_game = len({run.f for run, _ in drawn}) == 1
    envelopes, orbits = [], []
    for run, path in drawn:
        label = str(run) if one_game else f"{run}, f = {run.f}"
        distances = numpy.nan_to_num(run.distances(path), nan=FARTHEST).clip(NEAREST, FARTHEST)
        ends = numpy.unique(numpy.linspace(0, len(path) - 1, PLOTTED).astype(int))
        envelopes.append(curve(label, ends, numpy.maximum.reduceat(distances, [0, *ends[:-1] + 1])))
        near = numpy.logical_and.accumulate(distances[:PLOTTED] < 30 * distances[0])
        orbits.append(curve(label, *path[:PLOTTED][near].T[:2]))
    caption = "z is the iterate and z* the stationary point. Each curve follows the peaks of its run’s oscillation."
    found = [Plot("Distance to the point", "step k", "‖z − z*‖", tuple(envelopes), yscale="log", caption=caption)]
    if one_game and len(names := drawn[0][0].variables) == 2:
        caption = "The iterates in the plane, until they are far from the point."
        found.append(Plot("The first steps", plain(names[0]), plain(names[1]), tuple(orbits), caption=caption))
    return tuple(found)


def trajectories(paths: Mapping[str, Path], quantities: Mapping[str, sympy.Expr]) -> tuple[Plot, ...]:
    """Each quantity against time and, for a flow in the plane, its phase portrait."""
    plots = []
    for name, quantity in quantities.items():
        values = {label: path.values(quantity) for label, path in paths.items()}
        # Below 10⁻¹⁰ of its largest value a quantity is the solver's error, and is drawn at that floor.
        floor = 1e-10 * max(column.max() for column in values.values())
        is_positive = all(-floor < column.min() for column in values.values())
        decays = is_positive and any(column[-1] < 1e7 * floor for column in values.values())
        series = [
            curve(label, paths[label].times, numpy.maximum(column, floor) if decays else column)
            for label, column in values.items()
        ]
        if decays and any(column.min() < floor for column in values.values()):
            series.append(curve("floor: the solver’s error", (0, max(series[0].x)), (floor, floor)))
        plots.append(Plot(name, "t", name, tuple(series), yscale="log" if decays else "linear"))
    if len(names := next(iter(paths.values())).coordinates) == 2:
        across, up = map(plain, names)
        orbits = tuple(curve(label, path.values(names[0]), path.values(names[1])) for label, path in paths.items())
        plots.append(Plot("Phase portrait", across, up, orbits, caption="The path of the flow from each start."))
    return tuple(plots)


def gradient_lines(f: sympy.Expr, value: sympy.Expr, starts: Mapping[str, Sequence[sympy.Expr]]) -> Plot:
    """The graph of f between its stationary points, with some groups of starts and the value to reach."""
    (s,), found = f.free_symbols, sections(f)
    height = compiled((s,), f, numpy)
    groups = {label: numpy.array(points, dtype=float) for label, points in starts.items() if points}
    marks = numpy.concatenate([*groups.values(), [float(section.ends[1]) for section in found[:-1]]])
    margin = numpy.ptp(marks) / 25 or 1.0
    left, right = marks.min() - margin, marks.max() + margin
    series = []
    with numpy.errstate(all="ignore"):
        for section in found:
            grid = numpy.linspace(max(float(section.ends[0]), left), min(float(section.ends[1]), right), 60)
            series.append(curve(f"image {section.image}".replace("oo", "∞"), grid, height(grid)))
        series += [curve(label, points, height(points), "points") for label, points in groups.items()]
    series.append(curve("value to reach", (left, right), (value, value)))
    caption = "A start is safe if its own piece of the graph, between stationary points, crosses the value to reach."
    return Plot("Where gradient lines can go", plain(s), "f", tuple(series), caption=caption)


def trapped(flow: Flow, faces: Sequence[sympy.Expr], start: Flow, solution: Flow) -> Plot:
    """A flow in the plane: a hatching of where every face is 0 or more, and the path from a start."""
    names = tuple(flow)
    first, goal = (numpy.array([point[x] for x in names], dtype=float) for point in (start, solution))
    reach = 0.8 * (abs(first - goal).max() or 1)
    across, up = numpy.linspace(numpy.minimum(first, goal) - reach, numpy.maximum(first, goal) + reach, PLOTTED).T
    field, margins = (compiled(names, tuple(parts), numpy) for parts in (flow.values(), faces))
    path, hatching = [first], []
    with numpy.errstate(all="ignore"):
        for _ in range(4 * PLOTTED):  # by arc length, since the speed may blow up
            velocity = numpy.array(field(*path[-1]), dtype=float)
            path.append(path[-1] + velocity / numpy.hypot(*velocity) * reach / (4 * PLOTTED))
        for x in across[::4]:
            inside = numpy.all([margin + 0 * up >= 0 for margin in margins(x, up)], axis=0)
            ends = numpy.flatnonzero(numpy.diff(inside, prepend=False, append=False)).reshape(-1, 2)
            hatching += [curve("the region", (x, x), (up[low], up[high - 1]), "region") for low, high in ends]
    marks = [curve(label, [x], [y], "points") for label, (x, y) in (("start", first), ("solution", goal))]
    series = (*hatching, curve("trajectory", *numpy.transpose(path)), *marks)
    caption = "The trajectory cannot leave the hatched region. Its first stretch is sketched in floating point."
    return Plot("The trap", plain(names[0]), plain(names[1]), series, caption=caption)


def bound_along(step: sympy.Matrix, bound: Bound, path: Curve) -> Plot:
    """The two sides of a bound on a step's Jacobian, as τ grows along a path of the parameters."""
    at = {**path, eps: 1 / path[tau]}
    values = compiled((eps,), (path[tau], bound.radius.xreplace(path), *step.xreplace(at)), numpy)
    name, measure = _SIZES[bound.size]
    rows = []
    with numpy.errstate(all="ignore"):
        for small in numpy.geomspace(1 / 4, 1e-3, 40):
            timescale, radius, *entries = values(small)
            if numpy.isfinite(entries).all():
                rows.append((timescale, measure(numpy.array(entries, dtype=float).reshape(step.shape)), radius))
    timescales, sizes, radii = numpy.reshape(rows, (-1, 3)).T
    series = curve(name, timescales, sizes), curve("the stated bound", timescales, radii)
    caption = "Drawn in floating point. Exact arithmetic shows how the two compare for all large τ."
    return Plot("The two sides on this game", "τ", name, series, xscale="log", caption=caption)
