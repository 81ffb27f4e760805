"""The mpmath layer of a ``Spectrum``: a few instances, followed as ε shrinks."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial

import sympy
from flint import fmpq_mat

from verify.effort import Effort
from verify.evidence import Evidence, Layer, Plot, Series, Table, Verdict, abstention
from verify.exact.numbers.convert import matrix_to_sympy, to_sympy
from verify.exact.polynomials.newton import newton_polygon, polygon_plot
from verify.games.methods import eg
from verify.games.spectrum.problem import SpectrumProblem
from verify.games.symbols import eta
from verify.simulation import ladder
from verify.simulation.ladder import Rung, Target
from verify.statements.spectrum.shapes import kinds_of_eigenvalue
from verify.typeset import plain
from verify.witnesses import games
from verify.witnesses.parameters import example
from verify.witnesses.spectrum.draws import DOUBLE_ROOT, build, strata
from verify.witnesses.spectrum.instance import SpectrumInstance

DEPTHS = (5, 10, 20, 40)
DEEPER = (80, 160, 320, 640, 1280)
_CAPTION = "If the branches are right, each error falls with ε until it meets the floor, where rounding hides it."
_TYPICAL = "typical"
_UNUSUAL = {DOUBLE_ROOT, "badly scaled", "singular S_res", "repeated σ", "repeated μ"}


def _instances(problem: SpectrumProblem, effort: Effort) -> Iterator[tuple[str, SpectrumInstance]]:
    """An instance of each kind, on the smallest shape that has every type of eigenvalue."""
    richest = max(problem.shapes, key=lambda shape: (kinds_of_eigenvalue(shape), bool(shape.rest)))
    repeated = max(problem.shapes, key=lambda shape: (min(shape.q, 2), min(shape.d1 - shape.q, 2)))
    wanted = {_TYPICAL: richest}
    if sympy.Tuple(*problem.discriminants).has(*problem.parameters):
        wanted[DOUBLE_ROOT] = richest
    if effort.profile != "quick":
        wanted |= {"badly scaled": richest, "singular S_res": richest, "repeated σ": repeated, "repeated μ": repeated}
    for kind, shape in wanted.items():
        if instance := example(
            partial(build, problem, [shape]), partial(_is_of_kind, kind), draws=300, seed=effort.seed
        ):
            yield kind, instance


def _is_of_kind(kind: str, instance: SpectrumInstance | None) -> bool:
    if not instance or any(max(abs(value.p), value.q) > 10 for value in instance.point.values()):
        return False
    if set(games.strata(instance.game)) & _UNUSUAL != {kind} - {_TYPICAL, DOUBLE_ROOT}:
        return False
    return instance.holds() is not None and (DOUBLE_ROOT in strata(instance)) == (kind == DOUBLE_ROOT)


def _targets(instance: SpectrumInstance) -> list[Target]:
    problem, targets = instance.problem, []
    for key in problem.written:
        branches = [branch for branch in problem.branches if branch.key == key]
        for root in instance.spectrum(key):
            point = instance.scalars | {key: root.as_expr()}
            for number, branch in enumerate(branches, 1):
                label = f"{plain(key)} = {complex(root).real:.4g}" + f", branch {number}" * (len(branches) > 1)
                terms = {order: term.xreplace(point) for order, term in branch.terms.items()}
                targets.append(Target(label, terms, branch.precision))
    rest = {order: term.xreplace(instance.scalars) for order, term in problem.coefficients[problem.rest].items()}
    finest = max([sympy.S.Zero, *rest, *(target.precision for target in targets)])
    return targets + [Target("remaining", rest, finest)] * instance.game.shape.rest


def _climb(instance: SpectrumInstance, targets: list[Target]) -> tuple[list[Rung], bool | None]:
    """The rungs, and whether the errors vanish: False if exact arithmetic confirms that they do not, None if not."""
    size = instance.game.d1 + instance.game.d2
    terms = {to_sympy(order): matrix_to_sympy(term) for order, term in instance.matrix.items()}
    if len(targets) != size:
        return [], instance.holds() and None
    rungs = [ladder.rung(terms, size, targets, depth) for depth in DEPTHS]
    if ladder.converges(rungs):
        return rungs, True
    if not instance.holds():
        return rungs, False
    for depth in DEEPER:
        rungs.append(ladder.rung(terms, size, targets, depth, care=size))
        if ladder.converges(rungs):
            return rungs, True
    return rungs, None


def _exhibits(kind: str, instance: SpectrumInstance, targets: list[Target], rungs: list[Rung]) -> tuple[Table, Plot]:
    def error(log: float) -> str:
        return f"< 1e-{ladder.DIGITS}" if log <= -ladder.DIGITS else f"{Decimal(10) ** Decimal(log):.2e}"

    title = f"{kind[0].upper()}{kind[1:]} instance, {instance.game.shape}"
    title += "".join(f", {plain(symbol)} = {value}" for symbol, value in instance.point.items())
    rows = tuple(
        (target.label, *(error(step.errors[i]) for step in rungs), "exact" if exponent is None else f"{exponent:.3f}")
        for i, (target, exponent) in enumerate(zip(targets, ladder.exponents(rungs), strict=True))
    )
    header = ("branch", *(f"ε = 1e-{step.depth}" for step in rungs), "exponent")
    series = tuple(
        Series(t.label, tuple(-float(step.depth) for step in rungs), tuple(s.errors[i] for s in rungs), "marked-line")
        for i, t in enumerate(targets)
    )
    floor = Series("rounding floor", (-float(rungs[0].depth), -float(rungs[-1].depth)), (-float(ladder.DIGITS),) * 2)
    plot = Plot(title, "log₁₀ ε", "log₁₀ rescaled error", (*series, floor), caption=_CAPTION)
    return Table(f"Rescaled errors. {title}", header, rows), plot


def _pictures(instance: SpectrumInstance) -> list[Plot]:
    """The Newton polygon, and the eigenvalues' paths over extragradient's stable region 𝒫_η. They decide nothing."""
    import numpy

    from verify.games import regions

    def floats(matrix: fmpq_mat) -> numpy.ndarray:
        return numpy.array(matrix.tolist(), float)

    # A step below 1/‖H‖, where the hypotheses allow it, puts the paths on the region's own scale.
    step = sympy.Rational(1, 1 + int(numpy.linalg.norm(floats(instance.game.jacobian), 2)))
    stepped = replace(instance, point={s: step if s == eta else value for s, value in instance.point.items()})
    shown = stepped if stepped.is_admitted else instance
    step = shown.point.get(eta, step)
    terms = (numpy.multiply.outer(regions.TIMESCALES ** -float(p), floats(term)) for p, term in shown.matrix.items())
    paths = regions.follow(numpy.linalg.eigvals(sum(terms)).astype(complex), "eigenvalues, τ = 1/ε from 1 to 10⁶")
    plane = regions.plane(f"Eigenvalue paths over 𝒫_η, η = {step}", [regions.region(eg, float(step), "𝒫_η"), *paths])
    return [polygon_plot(newton_polygon(instance.charpoly)), plane]


def observed(problem: SpectrumProblem, effort: Effort) -> Evidence:
    tables: list[Table] = []
    plots: list[Plot] = []
    deepest = 0
    for kind, instance in _instances(problem, effort) if problem.shapes else ():
        targets = _targets(instance)
        rungs, vanishing = _climb(instance, targets)
        if rungs:
            table, plot = _exhibits(kind, instance, targets, rungs)
            tables.append(table)
            plots += [plot] if not plots or not vanishing else []
            plots += _pictures(instance) if kind == _TYPICAL and instance.matrix and not problem.nonzero_keys else []
            deepest = max(deepest, rungs[-1].depth)
        if vanishing is None:
            evidence = Evidence(
                Layer.NUMERIC, Verdict.UNDECIDED, f"mpmath disagrees with exact arithmetic at {instance}"
            )
            break
        if not vanishing:
            evidence = instance.refutation(Layer.NUMERIC, "the rescaled errors do not vanish; exactly: ")
            break
    else:
        if not tables:
            return abstention(Layer.NUMERIC, "no small instance satisfied the hypotheses")
        scope = f"with mpmath.eig on {len(tables)} instance{'s' * (len(tables) > 1)}, down to ε = 1e-{deepest}"
        evidence = Evidence(
            Layer.NUMERIC, Verdict.OBSERVED, scope + "; the nonzero clause is not examined" * bool(problem.nonzero_keys)
        )
    return replace(evidence, tables=tuple(tables), plots=tuple(plots))
