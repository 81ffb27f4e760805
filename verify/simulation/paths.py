"""What every simulation produces: the values of some symbols at a number of times or steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy
import sympy
from numpy.lib.stride_tricks import sliding_window_view

from verify.simulation.compiled import Unreliable, compiled

time = sympy.Symbol("t", nonnegative=True)

_ROUNDING = 1e-13
_NEIGHBOURS = 8


def evaluate(quantity: sympy.Expr, columns: Mapping[sympy.Symbol, Any]) -> numpy.ndarray:
    """A quantity at many points at once. Each symbol has an array of values, or one value for them all."""
    symbols = tuple(x for x in columns if x.is_Symbol)
    with numpy.errstate(all="ignore"):
        values = compiled(symbols, quantity, numpy)(*(numpy.asarray(columns[x], float) for x in symbols))
    if numpy.iscomplexobj(values) or not numpy.isfinite(values).all():
        raise Unreliable(f"{quantity} is not a finite real number all along the trajectory")
    return numpy.asarray(values, dtype=float)


@dataclass
class Path:
    """``columns`` holds the values of the ``coordinates``, and of other symbols and quantities as they are needed.

    A flow is solved twice, and then a column has two rows. The second is the looser, and estimates the error.
    """

    coordinates: Sequence[sympy.Symbol]
    times: numpy.ndarray
    columns: dict[sympy.Expr, Any]

    def __post_init__(self) -> None:
        # SymPy has simplified by each coordinate's declared sign, so the formulas mean nothing beyond it.
        for x in self.coordinates:
            sign = 1 if x.is_nonnegative else -1 if x.is_nonpositive else 0
            if sign and (sign * self.values(x) < -1e-9 * abs(self.values(x)[0])).any():
                raise Unreliable(f"{x} does not keep the sign that it was declared with")

    def rows(self, quantity: sympy.Expr) -> numpy.ndarray:
        if quantity not in self.columns:
            self.columns[quantity] = evaluate(quantity, self.columns)
        return numpy.broadcast_to(self.columns[quantity], (2, len(self.times)))

    def values(self, quantity: sympy.Expr) -> numpy.ndarray:
        return self.rows(quantity)[0]

    def slack(self, quantity: sympy.Expr) -> numpy.ndarray:
        """The largest error so far, but an early one may not hide what a quantity does once it is small."""
        fine, coarse = self.rows(quantity)
        error = abs(fine - coarse) + _ROUNDING * abs(fine)
        nearby = sliding_window_view(numpy.pad(error, _NEIGHBOURS), len(error)).max(axis=0)
        return numpy.minimum(numpy.maximum.accumulate(error), 1000 * nearby)

    def last(self, parts: int) -> numpy.ndarray:
        """Which samples lie in the last of so many equal stretches of the time."""
        return self.times > self.times[-1] * (parts - 1) / parts
