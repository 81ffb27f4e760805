"""A ``Spectrum`` as a goal for the kernel."""

import sympy

from verify.epsilon import eps
from verify.games import terms
from verify.games.spectrum.problem import SpectrumProblem
from verify.games.terms import GAME, KEYS, binder, term
from verify.kernel.goals import Goal
from verify.kernel.spectra.games import blocks
from verify.kernel.terms import Term


def _values(problem: SpectrumProblem) -> dict[sympy.Symbol, Term]:
    usual = {key: GAME.values[name] for key, name in KEYS.items()}
    return usual | {key: usual[key].with_args([term(matrix)]) for key, matrix in problem.where.items()}


def formula(problem: SpectrumProblem) -> Term:
    def family(key: sympy.Symbol) -> Term:
        errors = (eps**branch.precision for branch in problem.branches if branch.key == key)
        pairs = zip(problem.written[key], errors, strict=True)
        listed = Term("list", *(Term("branch", term(value, principal=True), term(error)) for value, error in pairs))
        nonzero = key in problem.nonzero_keys and not problem.always_nonzero
        return binder("family", key, [listed], _values(problem)[key], labels=("nonzero" * nonzero,))

    matrix = blocks(*(list(map(term, row)) for row in problem.matrix))
    bodies = matrix, Term("list", *map(family, problem.written)), term(problem.rest)
    return binder("asymptotics", eps, bodies, GAME.rest, labels=("nonzero" * problem.always_nonzero,))


def goal(problem: SpectrumProblem) -> Goal:
    return terms.goal(problem.given, formula(problem), _values(problem))
