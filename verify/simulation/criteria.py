"""What may be said of a path, judged on its samples with the solver's estimated error as the only slack."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy
import sympy

from verify.evidence import Evidence, Layer, Verdict
from verify.simulation.compiled import Unreliable, compiled
from verify.simulation.paths import Path
from verify.simulation.runs import distance, sequence_in_k

WITHIN = sympy.Rational(1, 10**6)
ROUNDING = 1e-8
# Where a criterion might fail between samples, they are taken this many times closer, up to that many times over.
_CLOSER, _ZOOMS = 32, 6
_MAX_SAMPLES = 200_000
_STATISTICS: dict[str, Callable[[numpy.ndarray], Any]] = {
    "greatest": numpy.max,
    "least": numpy.min,
    "root mean square of": lambda values: numpy.sqrt(numpy.mean(values**2)),
}


def sighting(met: bool, scope: str, **shown: Any) -> Evidence:
    """Floats neither prove nor refute. ``scope`` says how far the simulation went, or what failed."""
    return Evidence(Layer.NUMERIC, Verdict.OBSERVED if met else Verdict.UNDECIDED, scope, **shown)


class Observation(NamedTuple):
    met: bool
    seen: str


class End(NamedTuple):
    """In the last of so many ``parts`` of a path, a statistic of a relation's left side satisfies the relation."""

    when: str
    parts: int
    statistic: str
    relation: sympy.Rel

    @property
    def label(self) -> str:
        return f"{self.when}, the {self.statistic}"

    def outcome(self, path: Path) -> Observation:
        quantity, bound = self.relation.args
        seen = float(_STATISTICS[self.statistic](path.values(quantity)[path.last(self.parts)]))
        return Observation(bool(self.relation.func(seen, bound)), f"{self.label} {quantity} is {seen:.2g}")


_LAST_TENTH = partial(End, "in the last tenth", 10, "greatest")


@dataclass(frozen=True, kw_only=True)
class Criteria:
    """What never rises, what is constant, what holds always or at some time, and how a path ``ends``.

    A quantity in ``converges`` ends ``within`` a distance of its limit, as ``near`` measures it; with None, the limit
    itself is meant. A run's distance keeps pace with a ``rate``, or has a ``peak`` of so many decades near such a step.
    """

    falls: Sequence[sympy.Expr] = ()
    conserved: Sequence[sympy.Expr] = ()
    always: Sequence[sympy.Rel] = ()
    sometimes: Sequence[sympy.Rel] = ()
    converges: Mapping[sympy.Expr, sympy.Expr] = field(default_factory=dict)
    within: sympy.Expr = WITHIN
    near: Callable[[sympy.Rel], End] | None = _LAST_TENTH
    ends: Sequence[End] = ()
    rate: sympy.Expr | None = None
    peak: tuple[sympy.Rational, int] | None = None

    @property
    def parts(self) -> tuple[sympy.Basic, ...]:
        """The expressions in an author's own symbols."""
        return (*self.falls, *self.conserved, *self.always, *self.sometimes, *self.converges, *self.converges.values())

    @property
    def all_ends(self) -> list[End]:
        gaps = (sympy.Abs(quantity - limit, evaluate=False) for quantity, limit in self.converges.items())
        return [*(self.near(sympy.Le(gap, self.within, evaluate=False)) for gap in gaps if self.near), *self.ends]

    def closely(self, solve: Callable[..., Any], dense: bool = False) -> Any:
        """A solution whose samples are close enough to show a breach of the criteria, if there is one."""
        dense, also = dense or bool(self.falls or self.conserved or self.always), numpy.empty(0)
        for _ in range(_ZOOMS + 1):
            path = solve(dense=dense, also=also.tolist())
            gaps = numpy.unique([gap for found in self._doubtful(path) for gap in found]).astype(int)
            if not len(gaps) or next(self.breaches(path), None):
                return path
            closer = numpy.linspace(path.times[gaps], path.times[gaps + 1], _CLOSER + 1)[1:-1]
            if len(also := numpy.append(also, closer)) > _MAX_SAMPLES:
                break
        raise Unreliable(f"a criterion comes too close to failing to be judged, near t = {path.times[gaps[0]]:.3g}")

    def _doubtful(self, path: Path) -> Iterator[numpy.ndarray]:
        """The gaps between samples, by number, in which a criterion might fail unseen."""
        for relation in self.always:
            margin, slack = _margin(relation, path)
            dips, floors = _dips(path.times, margin)
            dips = dips[floors <= slack[dips] if _is_strict(relation) else floors < -slack[dips]]
            yield from (dips - 1, dips)
        for quantity in self.falls:
            widths = numpy.diff(path.times)
            dips, floors = _dips(path.times[:-1] + widths / 2, -numpy.diff(path.values(quantity)) / widths)
            dips = dips[-floors * widths[dips] > 8 * path.slack(quantity)[dips]]
            yield from (dips - 1, dips, dips + 1)

    def breaches(self, path: Path) -> Iterator[str]:
        """The criteria that fail at some sample, which no longer run could mend."""
        for quantity in self.falls:
            rise = path.values(quantity) - numpy.minimum.accumulate(path.values(quantity))
            if (bad := rise > 2 * path.slack(quantity)).any():
                yield f"{quantity} rises by {rise.max():.2g}, first at t = {path.times[bad][0]:.3g}"
        for quantity in self.conserved:
            drift = abs(path.values(quantity) - path.values(quantity)[0])
            if (bad := drift > 2 * numpy.maximum.accumulate(path.slack(quantity))).any():
                yield f"{quantity} moves by {drift.max():.2g}, first at t = {path.times[bad][0]:.3g}"
        for relation in self.always:
            margin, slack = _margin(relation, path)
            bad = margin <= 0 if _is_strict(relation) else margin < -slack
            if _is_strict(relation):  # the two sides may touch
                dips, _ = _dips(path.times, margin)
                bad[dips] |= margin[dips] <= slack[dips]
            if bad.any():
                yield f"{relation} fails at t = {path.times[bad][0]:.3g}"

    def outcome(self, path: Path) -> Observation:
        """Whether all the criteria are met; and what failed first, or else what was measured."""
        outcomes = [Observation(False, breach) for breach in self.breaches(path)]
        for relation in self.sometimes:
            margin, slack = _margin(relation, path)
            if not (margin > slack + 1e-9 * abs(margin).max()).any():
                outcomes.append(Observation(False, f"{relation} is never seen up to t = {path.times[-1]:g}"))
        outcomes += [end.outcome(path) for end in self.all_ends]
        outcomes += [_keeps_pace(self.rate, path)] if self.rate is not None else []
        outcomes += [_peaks(*self.peak, path)] if self.peak else []
        return next(
            (one for one in outcomes if not one.met), Observation(True, "; ".join(one.seen for one in outcomes))
        )


def _is_strict(relation: sympy.Rel) -> bool:
    return relation.rel_op in ("<", ">")


def _dips(times: numpy.ndarray, values: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
    """The samples that are local minima, and how low a convex function could go beside each: to the secants."""
    widths = numpy.diff(times)
    slopes = numpy.diff(values) / widths
    k = numpy.flatnonzero((slopes[:-1] <= 0) & (slopes[1:] > 0))
    return k + 1, values[k + 1] - numpy.maximum(-slopes[k] * widths[k + 1], slopes[k + 1] * widths[k])


def _margin(relation: sympy.Rel, path: Path) -> tuple[numpy.ndarray, numpy.ndarray]:
    """By how much a relation holds, and how far that may be off."""
    return path.values(relation.gts) - path.values(relation.lts), path.slack(relation.gts) + path.slack(relation.lts)


def _keeps_pace(rate: sympy.Expr, path: Path) -> Observation:
    """The greatest ratio in each quarter is compared, which an oscillation does not disturb."""
    # In logarithms, since a rate such as e^(−2√k) underflows.
    k = sympy.Dummy(positive=True)
    logarithm = sympy.expand_log(sympy.log(rate.subs(*sequence_in_k(rate, "the rate"), k)))
    with numpy.errstate(all="ignore"):
        pace = compiled((k,), logarithm if rate != 0 else -sympy.oo, numpy)(path.times) + numpy.zeros_like(path.times)
        if numpy.iscomplexobj(pace) or not numpy.isfinite(pace[path.last(2)]).all():
            raise Unreliable("the rate is not a positive number late in the run")
        ratios = (numpy.log(path.values(distance)) - pace) / math.log(10)
        last, third = ratios[path.last(4)].max(), ratios[path.last(2) & ~path.last(4)].max(initial=-math.inf)
    if last == -math.inf:
        return Observation(True, "it reaches the point")
    rise = last - third
    return Observation(rise < ROUNDING, f"its ratio to the rate changes by 10^{rise:.1f}")


def _peaks(decades: sympy.Rational, near: int, path: Path) -> Observation:
    distances = path.values(distance)
    step, height = int(distances.argmax()), math.log10(distances.max())
    falls = distances[path.last(4)].max() < distances[step] / 10
    met = falls and abs(height - float(decades)) <= 0.05 and abs(step - near) <= near / 100
    return Observation(met, f"growth by 10^{height:.2f} up to step {step:,}")
