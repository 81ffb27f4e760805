"""SymPy expressions as numerical functions.

``lambdify`` alone is slow to print a large expression, computes a repeated part again, and takes a symbol that is
called ``e`` or ``pi`` for the constant. So arithmetic is written out here, a line for each distinct node.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from types import ModuleType
from typing import Any

import mpmath
import numpy
import sympy
from sympy.printing.numpy import SciPyPrinter
from sympy.printing.pycode import MpmathPrinter, PythonCodePrinter

# In mpmath, the parts that hold no symbol are computed once, to this many digits.
_CONSTANT_DIGITS = 120
_PRINTERS = {math: PythonCodePrinter, numpy: SciPyPrinter, mpmath: MpmathPrinter}
_ELEMENTARY = (sympy.exp, sympy.log, sympy.sin, sympy.cos, sympy.tan, sympy.atan, sympy.sinh, sympy.cosh, sympy.tanh)


class Unreliable(ArithmeticError):
    """The numbers lend no support: the solver gave up, two runs disagree, or a criterion is not met."""


class _Program:
    """Straight-line code. Every name in it is ours, so no symbol's name is ever run."""

    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.names: dict[sympy.Basic, str] = {}
        self.lines: list[str] = []
        self.constants: dict[str, Any] = {}

    def target(self, arguments: Any) -> str:
        if isinstance(arguments, tuple):
            return "[{}]".format(", ".join(map(self.target, arguments)))
        return self.names.setdefault(arguments, f"v{len(self.names)}")

    def result(self, body: Any) -> str:
        return "({},)".format(", ".join(map(self.result, body))) if isinstance(body, tuple) else self._name(body)

    def _constant(self, value: Any) -> str:
        self.constants[name := f"c{len(self.constants)}"] = value
        return name

    def _name(self, node: sympy.Basic) -> str:
        if node not in self.names:
            template, operands = self._operation(node)
            names = list(map(self._name, operands))
            if node.func not in self.names and all(name in self.constants for name in names):
                self.names[node] = self._constant(eval(template.format(*names), dict(self.constants)))
            else:
                self.lines.append(f"{self.target(node)} = {template.format(*names)}")
        return self.names[node]

    def _operation(self, node: sympy.Basic) -> tuple[str, tuple[sympy.Basic, ...]]:
        module = self.module
        if node.is_Rational:
            return self._constant(mpmath.mpf(node.p) / node.q if module is mpmath else node.p / node.q), ()
        if node.is_Add or node.is_Mul:
            return (" + " if node.is_Add else " * ").join(["{}"] * len(node.args)), node.args
        if node.is_Pow and node.exp.is_Integer:
            return "1 / {}" if node.exp == -1 else f"{{}} ** {node.exp.p}", (node.base,)
        if node.is_Pow:  # unlike **, math.pow gives no complex value
            return _call(self._constant(mpmath.power if module is mpmath else module.pow), node.args)
        if isinstance(node, _ELEMENTARY) and len(node.args) == 1:
            return _call(self._constant(getattr(module, type(node).__name__)), node.args)
        if isinstance(node, sympy.Abs):
            return "abs({})", node.args
        if node.func in self.names:
            return _call(self.names[node.func], node.args)
        if isinstance(node, sympy.Integral) and module is not mpmath:
            if len(node.limits) != 1 or len(node.limits[0]) != 3:
                raise Unreliable(f"{node} is not one integral between two limits")
            s, low, high = node.limits[0]
            others = tuple(sympy.ordered(node.function.free_symbols - {s}))
            integral = partial(_quadrature, node, compiled((s, *others), node.function, numpy))
            return _call(self._constant(integral), (low, high, *others))
        if node.is_Symbol:
            raise Unreliable(f"{node} has no value")
        symbols = tuple(sympy.ordered(node.free_symbols))
        # Given the name "numpy", SymPy would import every subpackage.
        printer = _PRINTERS[module]({"fully_qualified_modules": False, "inline": True})
        try:
            function = sympy.lambdify(symbols, node, [module], printer, dummify=True, docstring_limit=0)
        except NotImplementedError:
            raise Unreliable(f"{node} has no numerical value") from None
        return _call(self._constant(function), symbols)


def _call(name: str, operands: tuple[sympy.Basic, ...]) -> tuple[str, tuple[sympy.Basic, ...]]:
    return "{}({})".format(name, ", ".join(["{}"] * len(operands))), operands


def _quadrature(node: sympy.Integral, integrand: Callable[..., Any], low: Any, high: Any, *others: Any) -> Any:
    """The integrals between arrays of limits. All are scaled to one interval, so a small one keeps its digits."""
    from scipy.integrate import quad_vec

    values, _, info = quad_vec(
        lambda part: (high - low) * integrand(low + part * (high - low), *others),
        0, 1, epsrel=1e-11, norm="max", limit=200, full_output=True,
    )  # fmt: skip
    if info.status not in (0, 2):  # with 2, all the error that is left is rounding
        raise Unreliable(f"the quadrature of {node} does not converge")
    return values


@lru_cache(maxsize=256)
def compiled(arguments: tuple[Any, ...], body: Any, module: ModuleType = math) -> Callable[..., Any]:
    """An expression, or nested tuples of them, as a function in ``math``, ``numpy`` or ``mpmath``.

    An argument is a symbol, an undefined function, or a tuple of them for which the function takes a sequence.
    """
    program, parameters = _Program(module), []
    for k, argument in enumerate(arguments):
        parameters.append(f"a{k}")
        program.lines.append(f"{program.target(argument)} = a{k}")
    with mpmath.workdps(_CONSTANT_DIGITS), numpy.errstate(all="ignore"):
        result = program.result(body)
    exec("\n ".join([f"def function({', '.join(parameters)}):", *program.lines, f"return {result}"]), program.constants)
    function: Callable[..., Any] = program.constants["function"]
    return function
