"""The proof of a ``Stability`` for large τ on every game, from the branches of its eigenvalues."""

from dataclasses import replace

import sympy

from verify.errors import InputError
from verify.evidence import Evidence, Formula
from verify.games import terms
from verify.games.linearisation import Linearisation
from verify.games.methods import Method
from verify.games.spectrum.guesses import guesses
from verify.games.spectrum.problem import SpectrumProblem
from verify.games.stability import StabilityProblem
from verify.games.step_symbols import tau
from verify.games.symbols import eta
from verify.kernel.meaning import meaning
from verify.kernel.terms import Term
from verify.provers.draft import NoProof
from verify.provers.spectral.asymptotics import Prover
from verify.statements import proving
from verify.statements.on_games import no_proof
from verify.typeset import math

_LAMBDA = sympy.Dummy("lambda")
_SIGNS = Formula(
    "branch by branch",
    "There are finitely many branches. On each, the first nonzero coefficient of |φ(λ)|² less the bound's square, or "
    "of Re φ(λ) less the bound, decides the sign for all large τ.",
)


def applies(problem: StabilityProblem) -> bool:
    """Whether it bounds the eigenvalues of a rule without memory or solves, with τ* chosen last."""
    method = problem.method
    simple = not (method.memory or method.jacobian.solves)
    return simple and problem.bound.size in terms.SIZES and not problem.needs_solver


def _as_polynomial(method: Method) -> tuple[Linearisation, sympy.Expr]:
    """A matrix M and a polynomial φ in λ, such that the Jacobian is φ(M)."""
    if method.scheme and method.operator:
        return method.H, method.scheme(lambda f, eta, tau, x, y: (_LAMBDA * x, _LAMBDA * y), None, eta, tau, 1, 1)[0]
    start = 0 if method.continuous else 1
    moved = {place: -coefficient for place, coefficient in method.jacobian.terms.items()}
    moved |= {(i, i, ()): moved.get((i, i, ()), sympy.S.Zero) + start for i in range(2)}
    return replace(method.jacobian, terms={place: c for place, c in moved.items() if c != 0}), start - _LAMBDA


def _near(radius: sympy.Expr, finest: sympy.Rational) -> sympy.Expr:
    """The bound's rational powers of τ, down to 1/τ to this power."""
    pairs = (part.as_coeff_exponent(tau) for part in sympy.Add.make_args(sympy.expand(radius)))
    return sympy.Add(*(c * tau**k for c, k in pairs if not c.has(tau) and k.is_Rational and k >= -finest))


def _by_branches(problem: StabilityProblem, spectrum: SpectrumProblem, phi: sympy.Expr) -> Evidence:
    whole, prover, lemma = terms.stability_goal(problem), Prover(terms.GAME), terms.asymptotics(spectrum)
    coefficients = Term("list", *map(terms.term, reversed(sympy.Poly(phi, _LAMBDA).all_coeffs())))
    near = _near(problem.bound.radius, max(0, *(branch.precision for branch in spectrum.branches)))
    steps = prover.stability(meaning(whole), lemma, coefficients, terms.term(tau), terms.term(near))
    method, table = prover.account()
    shown = Formula("the Jacobian is φ(M) at ε = 1/τ, where φ(λ) is", math(sympy.expand(phi)))
    formulas = shown, Formula("for that M", math(lemma)), *method, _SIGNS
    return proving.proved(whole, steps, "branch by branch, in every dimension", formulas, [table])


def proof(problem: StabilityProblem) -> Evidence:
    """If there is none, the evidence abstains and gives the reason for the first guess."""
    matrix, phi = _as_polynomial(problem.method)
    failures: list[Exception] = []
    try:
        for spectrum in guesses(matrix):
            try:
                return _by_branches(problem, spectrum, phi)
            except NoProof as failure:
                failures.append(failure)
    except InputError as refusal:
        failures.append(refusal)
    return no_proof(failures[0])
