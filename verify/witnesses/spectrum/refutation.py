"""A false instance of a ``Spectrum`` as a witness, rechecked from A, B and C by plain SymPy."""

from collections.abc import Iterable

import sympy
from flint import fmpq

from verify.epsilon import eps
from verify.evidence import Evidence, Layer, Math, Witness
from verify.exact.numbers.convert import to_sympy
from verify.exact.polynomials.puiseux import Expansion, expansions
from verify.games.symbols import KEYS
from verify.typeset import math
from verify.witnesses.game_data import as_data, matrices, on_game, refuted
from verify.witnesses.rechecks.spectrum import spectrum_differs
from verify.witnesses.spectrum.instance import Flaw, SpectrumInstance

_REASONS: dict[Flaw, str] = {
    "rest": "the d₂ − r − q remaining eigenvalues are not exactly the value claimed",
    "count": "the branches do not give as many eigenvalues as the matrix has",
    "branches": "the eigenvalues do not match the branches",
    "vanishes": "an eigenvalue that is claimed to be nonzero is 0 for every ε",
    "vanishes somewhere": "an eigenvalue that is claimed to be nonzero is 0 at some ε > 0",
}

_S = sympy.Dummy("s", positive=True)


def series(terms: Iterable[tuple[sympy.Rational, sympy.Expr]], precision: sympy.Rational | None) -> Math:
    """Σ coefficient·ε^power, largest term first, with the error that is claimed of it."""
    parts = [math(coefficient * eps**order) for order, coefficient in terms]
    if precision is not None:
        power = math(eps**precision)
        parts.append(Math(f"o({power.text})", rf"o\left({power.latex}\right)"))
    line = math(*parts, between="+") if parts else math(sympy.S.Zero)
    return Math(line.text.replace("+ -", "- "), line.latex.replace("+ -", "- "))


def _expansion(terms: Expansion, precision: fmpq | None) -> Math:
    written = [(to_sympy(order), coefficient.as_expr()) for order, coefficient in terms]
    return series(written, None if precision is None else to_sympy(precision))


def refutation(layer: Layer, instance: SpectrumInstance, found_by: str = "") -> Evidence:
    """The evidence of an instance that has a flaw."""
    problem, flaw, N = instance.problem, instance.flaw, instance.problem.ramification
    assert flaw is not None
    claimed = [_expansion(ball.terms, ball.precision) for ball in instance.predicted]
    predicted = math(*claimed, *[problem.rest.xreplace(instance.scalars)] * instance.game.shape.rest, between=",")
    roots = expansions(instance.charpoly, problem.terms)
    witness = Witness(
        instance.values,
        predicted=math(predicted, Math("(nonzero)", r"\quad\text{(nonzero)}")) if "vanishes" in flaw else predicted,
        actual=math(*(_expansion(x, x[-1][0] if len(x) == problem.terms else None) for x in roots), between=","),
        recheck="decided by FLINT's characteristic polynomial, and confirmed from A, B and C by SymPy",
        region=str(instance.game.shape),
    )
    at = {**instance.point, eps: _S**N}
    stated = [
        [[block.xreplace(at) for block in row] for row in problem.matrix],
        dict.fromkeys(KEYS) | {key: matrix.xreplace(at) for key, matrix in problem.where.items()},
        [relation.xreplace(at) for relation in problem.given.relations],
        [(b.key, b.value.xreplace(at), b.precision * N, b.key in problem.nonzero_keys) for b in problem.branches],
        problem.rest.xreplace(at),
    ]
    conditions = [as_data(condition, at) for condition in problem.given.conditions]
    data = {"game": matrices(instance.game), "conditions": conditions, "stated": on_game(stated), "s": _S, "flaw": flaw}
    return refuted(layer, found_by + _REASONS[flaw], witness, spectrum_differs, **data)
