"""Pictures of stability, in floating point: regions, the paths of eigenvalues over them, and rates."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy
import sympy

from verify.epsilon import eps
from verify.evidence import Plot, Series
from verify.exact.numbers.convert import rational
from verify.games.linearisation import Linearisation, linearise
from verify.games.methods import Method, Rule, as_method
from verify.games.symbols import eta as step_size

TIMESCALES = numpy.geomspace(1, 1e6, 120)
_ANGLES = numpy.linspace(0, 2 * numpy.pi, 241)


def _series(label: str, points: numpy.ndarray, style: Any = "line") -> Series:
    finite = points[numpy.isfinite(points)]
    return Series(label, tuple(finite.real.tolist()), tuple(finite.imag.tolist()), style)


class _Matrix(numpy.ndarray):
    """An array that multiplies as a ``Linearisation`` expects: ``*`` of two is their matrix product."""

    def __mul__(self, other: Any) -> Any:
        return self @ other if isinstance(other, _Matrix) else numpy.multiply(self, other)


def as_array(
    matrix: Linearisation, blocks: Mapping[str, numpy.ndarray], scalar: Callable[[sympy.Expr], numpy.ndarray]
) -> numpy.ndarray:
    """The matrix for these blocks, of floats or of polynomials. An array for each ``scalar`` may make it a stack."""
    letters, sizes = {name: block.view(_Matrix) for name, block in blocks.items()}, blocks["C"].shape
    identities, zero = [numpy.eye(size, dtype=int).view(_Matrix) for size in sizes], scalar(sympy.S.Zero)
    if zero.dtype == float:
        letters = matrix.letters(
            letters, identities, lambda M: numpy.linalg.pinv(M.view(numpy.ndarray)).view(_Matrix), scalar
        )
    grid = matrix.assemble(letters, identities, lambda i, j: numpy.zeros((sizes[i], sizes[j]), int) * zero, scalar)
    return numpy.asarray(numpy.block(grid))


def _eigenvalues(matrix: Linearisation, game: Any, etas: Any, taus: Any) -> numpy.ndarray:
    """A row of eigenvalues for each pair of a step size and a timescale."""
    etas, taus = numpy.broadcast_arrays(numpy.asarray(etas, float), numpy.asarray(taus, float))
    blocks = {name: numpy.array(getattr(game, name), float).reshape(getattr(game, name).shape) for name in "ABC"}
    stack = as_array(matrix, blocks, lambda c: (_numeric(c)(etas, 1 / taus) * numpy.ones_like(taus))[:, None, None])
    return numpy.linalg.eigvals(stack).astype(complex)


@cache
def _numeric(coefficient: sympy.Expr) -> Callable[[Any, Any], Any]:
    return sympy.lambdify((step_size, eps), coefficient, [{"sqrt": numpy.sqrt}, "math"], docstring_limit=0)


@cache
def _outline(scheme: Rule, memory: int) -> numpy.ndarray:
    """The boundary of the set of ηλ at which a scheme contracts along an eigenvalue λ of its operator."""
    w, z = sympy.symbols("w z")
    slots = 2 + 2 * memory
    scalar = linearise(lambda *args: scheme(lambda f, eta, tau, x, y: (w * x / eta, w * y / eta), *args), slots).terms
    step = sympy.Matrix(slots // 2, slots // 2, lambda i, j: scalar.get((2 * i, 2 * j, ()), 0))
    table = sympy.Poly((z * sympy.eye(slots // 2) - step).det(), w, z).as_dict()
    symbol = numpy.zeros([1 + max(powers) for powers in zip(*table, strict=True)])
    for powers, coefficient in table.items():
        symbol[powers] = coefficient
    polynomial = numpy.polynomial.polynomial
    locus = numpy.concatenate([polynomial.polyroots(polynomial.polyval(z, symbol.T)) for z in numpy.exp(1j * _ANGLES)])
    # Where one root is on the circle, another may already be outside it.
    edge = numpy.array([w for w in locus if abs(polynomial.polyroots(polynomial.polyval(w, symbol))).max() < 1 + 1e-9])
    ordered = edge[numpy.argsort(numpy.angle(edge - (edge.real.min() + edge.real.max()) / 2))]
    return numpy.append(ordered, ordered[0])


def region(method: Method, eta: float, label: str) -> Series:
    """Where the eigenvalues of the method's H must lie; for a bare rule, the unit disc, where its step's must."""
    outline = _outline(method.scheme, method.memory) / eta if method.scheme else numpy.exp(1j * _ANGLES)
    return _series(label, outline, "region")


def paths(game: Any, method: Method, eta: float, label: str) -> list[Series]:
    """The eigenvalues of H, or of a bare rule's step, from τ = 1 on."""
    return follow(_eigenvalues(method.H if method.scheme else method.jacobian, game, eta, TIMESCALES), label)


def follow(rows: numpy.ndarray, label: str) -> list[Series]:
    """Paths through a row of eigenvalues for each of ``TIMESCALES``; each is joined to its nearest successor."""
    for before, row in pairwise(rows):
        free = list(row)
        row[:] = [free.pop(int(numpy.argmin(abs(numpy.array(free) - point)))) for point in before]
    return [*(_series(label, path) for path in rows.T), _series("at τ = 1", rows[0], "points")]


def plane(title: str, series: Sequence[Series]) -> Plot:
    return Plot(title, "Re λ", "Im λ", tuple(series), equal_axes=True)


def eigenvalue_paths(game: Any, method: str | Method | Rule, eta: Any) -> Plot:
    """The paths of the eigenvalues as τ grows, over the stability region. The entries may be irrational."""
    method, step = as_method(method), float(rational(eta))
    method.require_steps()
    of = "H" if method.scheme else "the step"
    series = [
        region(method, step, "stable region"),
        *paths(game, method, step, f"eigenvalues of {of}, τ from 1 to 10⁶"),
    ]
    return plane(f"{method} at η = {rational(eta)}", series)


def radii(game: Any, method: Method, eta: Any, tau: Any) -> numpy.ndarray:
    """The step's spectral radius at each of a list of step sizes, or of timescales."""
    return abs(_eigenvalues(method.jacobian, game, eta, tau)).max(axis=1, initial=0)


def rates(game: Any, method: Method, tau: float, etas: Sequence[float], label: str) -> Series:
    """The spectral radius against the step size."""
    return _series(label, numpy.asarray(etas) + 1j * radii(game, method, etas, tau))
