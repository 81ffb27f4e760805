"""The SymPy layer of a ``Spectrum``: every small shape, with symbolic entries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy

from verify.epsilon import eps
from verify.evidence import Evidence, Formula, Layer, Math, Table, Verdict, abstention
from verify.games.game import Shape
from verify.statements.spectrum.decision import holds
from verify.statements.spectrum.derivation import Derivation, Limit, Mismatch
from verify.statements.spectrum.draws import Sampler
from verify.statements.spectrum.model import Model
from verify.statements.spectrum.refutation import refutation
from verify.statements.statement import Effort
from verify.symbolic.normal_form import LAMBDA, S, coefficient
from verify.typeset import math, power_of_eps

_KAPPA = sympy.Symbol("kappa")


def kinds_of_eigenvalue(shape: Shape) -> int:
    return sum(map(bool, (shape.q, shape.d1 - shape.q, shape.r)))


def _readable(model: Model, expression: sympy.Basic, variable: sympy.Symbol) -> sympy.Basic:
    names = {dummy: sympy.Symbol(dummy.name) for dummy in expression.atoms(sympy.Dummy)}
    return expression.xreplace(names | {S: eps ** sympy.Rational(1, model.ramification), LAMBDA: variable})


def _worked_example(derivation: Derivation, limits: Sequence[Limit]) -> tuple[tuple[Formula, ...], Table]:
    model, lam = derivation.model, sympy.Symbol("lambda")

    def shown(expression: sympy.Basic, variable: sympy.Symbol = lam) -> Math:
        return math(_readable(model, expression, variable))

    numerator, denominator = derivation.matrix
    polynomial, degree = derivation.charpoly, derivation.charpoly.degree(0)
    lead = coefficient(polynomial).as_expr()
    determinant = sympy.factor((-1) ** degree * coefficient(polynomial, 0).as_expr() / lead)
    formulas = [
        Formula(f"normal form at {derivation.shape}", shown(numerator.to_Matrix() / denominator)),
        Formula("determinant", shown(determinant)),
    ]
    for limit in reversed(limits):
        label = f"limit at λ = κ·{power_of_eps(limit.order)}".removesuffix("·1")
        label += f", over {power_of_eps(limit.taken_out)}" if limit.taken_out else ""
        formulas.append(Formula(label, shown(sympy.factor(limit.derived.as_expr()), _KAPPA)))
    rows = tuple(
        (math(lam**k), shown(sympy.collect(sympy.expand(coefficient(polynomial, k).as_expr() / lead), S)))
        for k in range(degree, -1, -1)
    )
    return tuple(formulas), Table(f"Characteristic polynomial at {derivation.shape}", ("term", "coefficient"), rows)


def _after_mismatch(model: Model, shape: Shape, why: str, effort: Effort) -> Evidence:
    found = Sampler(model).search([shape], draws=60, seed=effort.seed)
    if found.failure:
        return refutation(Layer.SYMBOLIC, found.failure, f"at {shape}, {why}; exactly: ")
    # Generic entries need not speak for radicals that simplify, or for games that an equation ties down.
    special = any(f.polynomial is None for f in model.families) or bool(model.relations) or not found.draws
    return Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, f"at {shape}, {why}, but no instance fails", abstains=special)


def _after_doubts(model: Model, doubts: dict[Shape, list[sympy.Expr]], effort: Effort) -> Evidence:
    """Look where a factor may vanish: first at each shape's most degenerate game, then by drawing."""
    factors = [factor for listed in doubts.values() for factor in listed]
    sampler = Sampler(model, (factor for factor in factors if factor.free_symbols <= set(model.parameters)))
    simplest = (sampler.build(lambda options: options[0], [shape]) for shape in doubts)
    failure = next((instance for instance in simplest if holds(instance) is False), None)
    failure = failure or sampler.search(list(doubts), draws=effort.pick(quick=60, full=200), seed=effort.seed).failure
    shape = failure.game.shape if failure else next(iter(doubts))
    why = f"at {shape}, the hypotheses may let {_readable(model, doubts[shape][0], _KAPPA)} vanish"
    return refutation(Layer.SYMBOLIC, failure, f"{why}; exactly: ") if failure else abstention(Layer.SYMBOLIC, why)


def _by_size(shapes: Sequence[Shape]) -> Iterator[list[Shape]]:
    for size in sorted({shape.d1 + shape.d2 for shape in shapes}):
        yield [shape for shape in shapes if shape.d1 + shape.d2 == size]


def derived(model: Model, effort: Effort) -> Evidence:
    largest = effort.pick(quick=4, full=6)
    shapes = [shape for shape in model.shapes if shape.d1 + shape.d2 <= largest]
    if not shapes:
        return abstention(Layer.SYMBOLIC, f"the hypotheses leave no shape with d₁ + d₂ ≤ {largest}")
    example = max(shapes, key=kinds_of_eigenvalue)
    doubted: Evidence | None = None
    for group in _by_size(shapes):
        doubts = {}
        for shape in group:
            derivation = Derivation(model, shape)
            try:
                limits = derivation.limits()
            except Mismatch as mismatch:
                return _after_mismatch(model, shape, str(mismatch), effort)
            if factors := list(derivation.doubts()):
                doubts[shape] = factors
            if shape == example:
                formulas, table = _worked_example(derivation, limits)
        if doubts and (doubted := _after_doubts(model, doubts, effort)).verdict is Verdict.REFUTED:
            return doubted
    scope = f"{len(shapes)} shapes with d₁ + d₂ ≤ {largest}, with symbolic entries and parameters"
    if doubted or model.terms > 1:
        evidence = doubted or abstention(Layer.SYMBOLIC, f"only leading terms are derived; they agree on {scope}")
    else:
        evidence = Evidence(Layer.SYMBOLIC, Verdict.CERTIFIED, scope, covers=tuple(map(str, shapes)))
    return replace(evidence, formulas=formulas, tables=(table,))
