"""Statements about all games as goals for the kernel."""

from collections.abc import Sequence

import sympy

from verify.epsilon import eps
from verify.games import symbols
from verify.games.conditions import Given
from verify.games.spectrum.problem import SpectrumProblem
from verify.games.stability import StabilityProblem
from verify.games.step_symbols import L, abscissa, rho, tau
from verify.kernel.goals import Goal
from verify.kernel.spectra.games import MU, NU, SIGMA, GameTerms, blocks, has
from verify.kernel.terms import BOUND, Term, every, substituted, variable
from verify.language.from_sympy import declared_signs, to_term

GAME = GameTerms(*map(to_term, (symbols.A, symbols.B, symbols.C)))
SIZES = {rho: "spectral radius", abscissa: "spectral abscissa"}
_VALUES = {symbols.sigma: GAME.values[SIGMA], symbols.mu: GAME.values[MU], symbols.nu: GAME.values[NU]}
_DEFINED = (
    (symbols.B_pinv, Term("pseudoinverse", GAME.B)),
    (symbols.S_res, GAME.S_res),
    (symbols.H, GAME.H),
    (symbols.r, GAME.counts[NU]),
    (symbols.q, GAME.counts[SIGMA]),
)


def term(node: sympy.Basic, principal: bool = False) -> Term:
    """With B†, S_res, H and the ranks written in A, B and C."""
    return to_term(node, principal, _DEFINED)


def _binder(op: str, symbol: sympy.Symbol, bodies: Sequence[Term], *others: Term, labels: tuple[str, ...] = ()) -> Term:
    """The bound variable keeps the symbol's name."""
    x = variable(symbol.name, "real", BOUND)
    return Term(op, x, *(substituted(body, {to_term(symbol): x}) for body in bodies), *others, labels=labels)


def _for_each_value(relation: sympy.Basic, values: dict[sympy.Symbol, Term]) -> Term:
    keys, found = [key for key in values if relation.has(key)], term(relation)
    if keys:
        found = Term("implies", every(*(Term("among", to_term(key), values[key]) for key in keys)), found)
    for key in keys:
        found = _binder("forall", key, [found])
    return found


def _goal(given: Given, then: Term, values: dict[sympy.Symbol, Term], has_L: bool = False) -> Goal:
    """For every game. A relation on a key holds for each of its ``values``."""
    L_x, L_y = GAME.lipschitz_constants
    hypotheses = [
        has(GAME.A, "symmetric"),
        has(GAME.B, "symmetric"),
        *(part.term(term) for part in given.conditions),
        *[L_x**2 + L_y**2 <= to_term(L) ** 2] * has_L,
        *(_for_each_value(relation, values) for relation in given.relations),
    ]
    return Goal((*declared_signs(*hypotheses, then), *hypotheses), then)


def _matrix(rows: Sequence[Sequence[sympy.MatrixExpr]]) -> Term:
    return blocks(*(list(map(term, row)) for row in rows))


def _values(problem: SpectrumProblem) -> dict[sympy.Symbol, Term]:
    return _VALUES | {key: _VALUES[key].with_args([term(matrix)]) for key, matrix in problem.where.items()}


def asymptotics(problem: SpectrumProblem) -> Term:
    def family(key: sympy.Symbol) -> Term:
        errors = (eps**branch.precision for branch in problem.branches if branch.key == key)
        pairs = zip(problem.written[key], errors, strict=True)
        listed = Term("list", *(Term("branch", term(value, principal=True), term(error)) for value, error in pairs))
        nonzero = key in problem.nonzero_keys and not problem.always_nonzero
        return _binder("family", key, [listed], _values(problem)[key], labels=("nonzero" * nonzero,))

    bodies = _matrix(problem.matrix), Term("list", *map(family, problem.written)), term(problem.rest)
    return _binder("asymptotics", eps, bodies, GAME.rest, labels=("nonzero" * problem.always_nonzero,))


def spectrum_goal(problem: SpectrumProblem) -> Goal:
    return _goal(problem.given, asymptotics(problem), _values(problem))


def stability_goal(problem: StabilityProblem) -> Goal:
    """The game and the parameters are free, and so come before the τ* of "eventually"."""
    bound, rows = problem.bound, problem.method.jacobian.at({eps: 1 / tau}).blocks()
    sides = Term(SIZES[bound.size], _matrix(rows)), term(bound.radius)
    then = Term("<=" if bound.allows(0) else "<", *(sides if bound.is_upper else sides[::-1]))
    then = _binder("eventually", tau, [then])
    if problem.iff:
        then = Term("iff", then, every(*(part.term(term) for part in problem.iff)))
    return _goal(problem.given, then, {}, problem.has_L)
