"""The gap between a family of discs and a plane region, in mpmath."""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath
import numpy
import sympy

from verify.effort import Effort
from verify.evidence import Evidence, Layer, Math, Plot, Series, Table, Verdict, abstention
from verify.simulation.compiled import compiled
from verify.typeset import plain

# Negative exactly inside the region; it may be complex outside.
Level = Callable[[mpmath.mpf, mpmath.mpf], mpmath.mpf]

_RAYS = 16
_STEPS = 16
_REACH = 4


def distance(level: Level, centre: tuple[mpmath.mpf, mpmath.mpf], scale: mpmath.mpf) -> mpmath.mpf | None:
    """How far the region is from ``centre``, along the best of a fan of rays, refined twice; None if it is farther
    than a few times ``scale``. A sliver between the rays is missed, so this is an estimate from above."""

    def inside(x: mpmath.mpf, y: mpmath.mpf) -> bool:
        height = level(x, y)
        return bool(not height.imag and height.real <= 0)

    if inside(*centre):
        return mpmath.mpf(0)

    def along(angle: mpmath.mpf) -> mpmath.mpf:
        dx, dy = scale * mpmath.cos(angle), scale * mpmath.sin(angle)

        def outside(length: mpmath.mpf) -> bool:
            return not inside(centre[0] + length * dx, centre[1] + length * dy)

        step = mpmath.mpf(_REACH) / _STEPS
        far = next((k * step for k in range(1, _STEPS + 1) if not outside(k * step)), None)
        if far is None:
            return mpmath.inf
        for _ in range(24):
            step /= 2
            far -= 0 if outside(far - step) else step
        return far * scale

    width = 2 * mpmath.pi / _RAYS
    best = min((along(k * width), k * width) for k in range(_RAYS))
    for _ in range(2 if best[0] < mpmath.inf else 0):
        width /= 3
        best = min(best, *((along(best[1] + k * width), best[1] + k * width) for k in (-1, 1)))
    return best[0] if best[0] < mpmath.inf else None


@dataclass(frozen=True)
class Discs:
    """The region is where ``level`` is negative. The parameters stay at ``point``, but for the one ``shrinking``."""

    centre: sympy.Expr
    radius: sympy.Expr
    level: sympy.Expr
    plane: tuple[sympy.Symbol, ...]
    shrinking: sympy.Symbol
    point: dict[sympy.Symbol, sympy.Rational]

    def _picture(self) -> Plot:
        """A few of the discs, and the region's edge near them."""
        from contourpy import contour_generator

        point = self.point
        shapes = [point | {self.shrinking: point[self.shrinking] / 2**k} for k in range(0, 6, 2)]
        discs = [
            (at[self.shrinking], complex(self.centre.xreplace(at)), float(self.radius.xreplace(at))) for at in shapes
        ]
        axis = numpy.linspace(-1.5, 1.5, 121) * max(abs(centre) + radius for _, centre, radius in discs)
        level = compiled(self.plane, self.level.xreplace(point), numpy)
        with numpy.errstate(all="ignore"):
            heights = numpy.broadcast_to(level(*numpy.meshgrid(axis, axis)), (axis.size, axis.size))
        edges = [numpy.asarray(edge) for edge in contour_generator(axis, axis, heights).lines(0)]
        series = [Series("edge of the region", *map(tuple, edge.T.tolist())) for edge in edges]  # type: ignore[arg-type]
        for value, centre, radius in discs:
            circle = centre + radius * numpy.exp(1j * numpy.linspace(0, 2 * numpy.pi, 61))
            label = f"disc at {plain(self.shrinking)} = {value}"
            series.append(Series(label, tuple(circle.real.tolist()), tuple(circle.imag.tolist()), "region"))
        return Plot(
            "The discs beside the region", plain(self.plane[0]), plain(self.plane[1]), tuple(series), equal_axes=True
        )

    def gap(self, effort: Effort) -> Evidence:
        depths = effort.pick(quick=(0, 1, 5, 40), full=(0, 1, 2, 3, 5, 10, 20, 40))
        gaps = {}
        for depth in depths:
            point = self.point | {self.shrinking: self.point[self.shrinking] / 10**depth}
            with mpmath.workdps(2 * depth + 30):
                x, y, radius = (
                    mpmath.mpmathify(part.xreplace(point).evalf(mpmath.mp.dps))
                    for part in (*self.centre.as_real_imag(), self.radius)
                )
                reach = distance(compiled(self.plane, self.level.xreplace(point), mpmath), (x, y), radius)
                if reach is not None:
                    gaps[depth] = float(reach / radius - 1)
        if not gaps:
            return abstention(Layer.NUMERIC, "the region is too far from the disc for the gap to be measured")
        name, tolerance = self.shrinking.name, 1e-6  # the rays are bisected to about 1e-8 of the radius
        others = "".join(f", {plain(s)} = {value}" for s, value in self.point.items() if s != self.shrinking)
        rows = tuple((f"{float(self.point[self.shrinking]) / 10**d:g}", f"{gap:.6f}") for d, gap in gaps.items())
        series = Series("gap / radius", tuple(-float(depth) for depth in gaps), tuple(gaps.values()), "marked-line")
        apart = min(gaps.values()) > -tolerance
        return Evidence(
            Layer.NUMERIC,
            Verdict.OBSERVED if apart else Verdict.UNDECIDED,
            f"as {name} → 0{others}, the gap is at least {min(gaps.values()):.6f} radii, down to |{name}| = 1e-{depth}",
            tables=(Table(f"The gap as {name} → 0", (Math(name, sympy.latex(self.shrinking)), "gap / radius"), rows),),
            plots=(
                self._picture(),
                Plot("Gap between the disc and the region", f"log₁₀ |{name}|", "gap / radius", (series,)),
            ),
        )
