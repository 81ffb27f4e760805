"""Theorems about gradient descent ascent on every hidden game of a class, from every safe start."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy
import sympy

from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Values, Verdict
from verify.numeric.flows import Run, Unreliable, evaluate, integrate, time
from verify.sampling.hidden_games import ACTIVATIONS, Payoffs, SafeStart, choose_safe_start, safe_starts, strata
from verify.sampling.search import search
from verify.statements import authoring
from verify.statements.flows import arguments, escape
from verify.statements.flows.behaviour import Behaviour, Sampler, cross_checked, doubt
from verify.statements.statement import Effort
from verify.symbolic.sections import is_complete, sections
from verify.typeset import math

H, r, drift, residual = sympy.symbols("H r d rho", real=True)
H0, r0, kappa, K, lam = sympy.symbols("H_0 r_0 kappa K lambda", positive=True)
_MEANINGS = {
    H: "the Lyapunov function",
    r: "the squared distance of the outputs from the solution",
    drift: "the squared distance of the parameters from those of the solution",
    residual: "the norm of the payoff's gradient at the outputs",
    H0: "H at the start",
    r0: "r at the start",
    kappa: "the least ‖∇f‖² between the solution and the trajectory",
    K: "the greatest ‖∇f‖² between the solution and the trajectory",
    lam: "the strength of the regularisation",
    time: "the time",
}
_HORIZONS = (30, 300, 3000, 30000)


@dataclass(frozen=True)
class ForSafeStarts(Behaviour):
    """For all ``payoffs`` of a class, all activations and all safe starts, the flow behaves as stated.

    The criteria are written in H, r, drift, residual, H0, r0, kappa, K, lam and t. ``activations`` restricts the
    functions to a list; ``complete`` to those whose gradient flows exist for all time; ``all_safe`` to those for which
    every start is safe. ``local`` keeps the start near the solution.
    """

    payoffs: Payoffs = "convex-concave"
    activations: Sequence[sympy.Expr] = ()
    complete: bool = False
    all_safe: bool = False
    local: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "activations", arguments.activations(self.activations))
        strata(self.payoffs)
        if not self.criteria:
            raise InputError("ForSafeStarts needs a criterion: falls, conserved, always, sometimes or converges")
        for symbol in authoring.free_symbols(self.criteria, _MEANINGS):
            if symbol not in _MEANINGS:
                raise InputError(f"unknown symbol {symbol}: write the criteria in the symbols of verify.flows")

    def typeset(self) -> tuple[Formula, ...]:
        hypotheses = {
            "the gradient flows of the activations exist for all time": self.complete,
            "every start is safe": self.all_safe,
            "the start is near the solution": self.local,
        }
        return (
            Formula("for all", f"{self.payoffs} payoffs and safe starts"),
            *([Formula("activations", math(*self.activations, between=","))] if self.activations else []),
            *(Formula("given", text) for text, assumed in hypotheses.items() if assumed),
            *super().typeset(),
            *(Formula(f"where {x} is", _MEANINGS[x]) for x in authoring.free_symbols(self.criteria)),
        )

    def check(self, effort: Effort) -> Iterator[Evidence]:
        yield self._escape() or self._observe(effort)

    def replay(self, values: Values) -> Evidence | None:
        return self._escape()

    def _escape(self) -> Evidence | None:
        """The known instance that escapes, if it meets the hypotheses and a stated limit rules it out."""
        if self.activations or self.complete or self.local or not self.payoffs.endswith("convex-concave"):
            return None
        vanishing = [x for x in (residual, r, drift) if self.converges.get(x) == 0]
        return escape.refutation(vanishing[0], _quantity(vanishing[0], escape.INSTANCE)) if vanishing else None

    def _observe(self, effort: Effort) -> Evidence:
        among = [
            f
            for f in self.activations or ACTIVATIONS
            if (not self.complete or is_complete(f)) and (not self.all_safe or len(sections(f)) == 1)
        ]
        if not among:
            return doubt("no activation is known to satisfy the hypotheses")
        shrink, choose = sympy.Rational(1, 10 if self.local else 1), Random(effort.seed).choice
        # One game from each stratum, so that even a few draws meet both cycles and damping.
        instances = [choose_safe_start(choose, self.payoffs, part, among, shrink) for part in strata(self.payoffs)]

        def collect(instance: SafeStart) -> bool:
            """A failure refutes nothing, so it is not worth the long simulations that shrinking would repeat."""
            instances.append(instance)
            return True

        if effort.profile != "quick":
            search(safe_starts(self.payoffs, among, shrink), collect, draws=12, seed=effort.seed)
        agreement = []
        for instance in instances:
            try:
                run = self._passing_run(instance)
                if effort.profile != "quick" and instance is instances[0]:
                    agreement.append(cross_checked(run, effort))
            except Unreliable as error:
                game = instance.game
                return doubt(f"{error}, for L = {game.payoff} with {game.outputs}, from {instance.start}")
        counts = Counter(label for instance in instances for label in ("draws", *instance.strata))
        scope = f"every criterion is met on {len(instances)} drawn games and safe starts, in floating point"
        return Evidence(Layer.RANDOM, Verdict.OBSERVED, scope, counts=dict(counts), formulas=tuple(agreement))

    def _passing_run(self, instance: SafeStart) -> Run:
        """A run that meets every criterion. It is lengthened for as long as that might help."""
        for until in _HORIZONS[bool(self.converges) :]:
            run = integrate(instance.game.flow, instance.start, until)
            sample = self._sampler(instance, run)
            if failure := next(self.breaches(sample, run.times), None):
                break
            if not (failure := next(self.shortfalls(sample, run.times), None)):
                return run
        raise Unreliable(failure)

    def _sampler(self, instance: SafeStart, run: Run) -> Sampler:
        used = authoring.free_symbols(self.criteria)
        values = {x: _quantity(x, instance) for x in (H, r, drift, residual) if x in used} | {lam: instance.strength}
        for initial, quantity in ((H0, H), (r0, r)):
            if initial in used:
                values[initial] = sympy.Float(run.sample(_quantity(quantity, instance)).values[0], 17)
        if kappa in used or K in used:
            weights = []
            for output, states in zip(instance.game.outputs, run.states.T, strict=True):
                (parameter,) = instance.game.parameters[output]
                reached = [float(instance.at[parameter]), states.min(), states.max()]
                grid = numpy.linspace(min(reached), max(reached), 200)
                weights.append(evaluate(instance.game.squared_gradient(output), {parameter: grid, time: grid}))
            values |= {kappa: sympy.Float(numpy.min(weights), 17), K: sympy.Float(numpy.max(weights), 17)}
        return run.sampler(values)


def _quantity(symbol: sympy.Symbol, instance: SafeStart) -> sympy.Expr:
    """H, r, drift or residual, as a function of the instance's parameters."""
    game = instance.game
    if symbol == H:
        return game.lyapunov(instance.at)
    if symbol == r:
        return game.distance(game.outputs_at(instance.at))
    return game.residual if symbol == residual else sum((x - value) ** 2 for x, value in instance.at.items())
