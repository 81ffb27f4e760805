"""Evidence from exact points: draws, and counterexamples that plain SymPy confirms."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil

import sympy
from flint import arb

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict, Witness, abstention
from verify.exact.numbers.convert import rational, to_sympy as as_rational
from verify.exact.numbers.evaluate import AtPoint, algebraic
from verify.kernel.balls import Inconclusive
from verify.kernel.enclosures import quadrature
from verify.kernel.meaning import Meaning, paths
from verify.kernel.sorts.signature import NUMBER
from verify.kernel.terms import Term, body_at, equal, fresh, substituted, variable
from verify.language.from_sympy import symbol_of
from verify.language.to_sympy import to_sympy
from verify.provers.calculus.limits import sequences
from verify.provers.real.lemmas import closed_subterms
from verify.typeset import equations, math
from verify.witnesses.points import Assignment, Points, put_in, worked_out
from verify.witnesses.scalar_recheck import confirmed_order, confirmed_script
from verify.witnesses.snippet import Template

_SHRINKS = 60, 6  # attempts at a simpler counterexample, and how many if each is slow


@dataclass(frozen=True)
class Counterexamples:
    """``stated`` holds the hypotheses and, last, the conclusion, in SymPy; ``shown`` is the conclusion for a reader."""

    points: Points
    stated: Sequence[sympy.Basic]
    shown: Math | sympy.Basic | Term

    def drawn(self, effort: Effort, persistence: float = 4) -> Evidence:
        """The random layer. ``counts["admitted"]`` says how many draws satisfied the hypotheses."""
        points, outcomes = self.points, []
        count = effort.pick(quick=1, full=3) if points.is_slow else effort.pick(quick=5, full=25)

        def fails(point: Assignment) -> bool:
            outcomes.append(points.holds(point))
            return outcomes[-1] is False

        if (point := points.find(fails, ceil(count * persistence), effort.seed, _SHRINKS[points.is_slow])) is not None:
            return self.refutation(Layer.RANDOM, point)
        counts = {"admitted": len(outcomes), "draws": outcomes.count(True)}
        if not counts["draws"]:
            why = "no draw could be decided exactly" if outcomes else "no draw satisfied the hypotheses"
            return replace(abstention(Layer.RANDOM, why), counts=counts)
        scope = f"at {counts['draws']} rational points, each decided exactly"
        return Evidence(Layer.RANDOM, Verdict.TESTED, scope, counts=counts)

    def near(self, guesses: Iterable[Assignment]) -> Evidence | None:
        """A refutation at or near one of the solver's points, if exact arithmetic bears it out."""
        points = self.points
        point = next((point for guess in guesses for point in points.near(guess) if points.refutes(point)), None)
        return None if point is None else self.refutation(Layer.SOLVER, points.shrunk(point))

    def replayed(self, values: Values) -> Evidence | None:
        try:
            point = {name: as_rational(rational(values[name.labels[0]])) for name in self.points.variables}
        except (KeyError, InputError):
            return None
        return self.refutation(Layer.EXACT, point) if self.points.refutes(point) else None

    def _along_a_sequence(self, point: Assignment) -> str | None:
        """The recheck of an order that oscillates, where SymPy's limit says nothing."""
        if (order := self.points.conditions[-1]).op != "order":
            return None
        order, t, n = put_in(order, point), fresh("real", order), variable("k_", "integer", "integer,positive")
        for way in paths(order.args[3], order.labels[1], t):
            f, g = (body_at(order, t, k) for k in (1, 2))
            for path, _ in sequences(t, n, *(Meaning().read(substituted(part, {t: way}))[0] for part in (f, g))):
                data = {"f": f, "g": g, "x": t, "to": order.args[3], "sequence": substituted(way, {t: path}), "n": n}
                values = {symbol_of(name): value for name, value in point.items()}
                written = {name: to_sympy(term, evaluate=True) for name, term in data.items()}
                if script := confirmed_order(self.stated[:-1], values, **written):
                    return script
        return None

    def refutation(self, layer: Layer, point: Assignment) -> Evidence:
        values = {symbol_of(name): value for name, value in point.items()}
        # A reader is shown the functions instead.
        coefficients = {symbol_of(name): value for name, value in point.items() if name in self.points.coefficients}
        functions = {
            sympy.Function(name)(*map(symbol_of, slots)): to_sympy(body, evaluate=True).xreplace(coefficients)
            for name, (slots, body) in self.points.functions.items()
        }
        templates = {call.name: Template(call.args, body) for call, body in functions.items()}
        recheck = self._along_a_sequence(point) or confirmed_script(self.stated, values, templates)
        if recheck is None:
            return Evidence(layer, Verdict.UNDECIDED, f"SymPy does not confirm the counterexample {values}")
        shown = [math(call, body, between="=") for call, body in functions.items()]
        named = {symbol: value for symbol, value in values.items() if symbol not in coefficients}
        witness = Witness(
            {str(symbol): str(value) for symbol, value in values.items()},
            predicted=math(self.shown),
            actual=math(*_comparisons(self.points.conditions[-1], point), *shown, between=","),
            recheck="found in exact arithmetic on the statement as typed, and confirmed by substitution in SymPy",
            snippet=recheck,
            story=(Formula("at", equations(named)),) if named else (),
        )
        return Evidence(
            layer, Verdict.REFUTED, "false at an exact point that satisfies the hypotheses", witness=witness
        )


def _comparisons(conclusion: Term, point: Assignment) -> Iterator[Math]:
    """What the two sides of each relation come to."""
    for part in closed_subterms(put_in(conclusion, point)):
        if part.op == "order":
            yield Math("the remainder is not of that order", r"\text{the remainder is not of that order}")
        elif part.op in ("<", "<=", ">", ">=", "=", "!="):
            with suppress(Inconclusive, InputError):
                left, right = (_shown(side, point) for side in part.args)
                yield math(left, Math("against", r"\text{ against }"), right)


def _digits(ball: arb) -> sympy.Expr:
    """As many as the ball settles, up to twelve."""
    digits = min(12, int(0.3 * ball.rel_accuracy_bits()))
    if digits < 1:
        raise Inconclusive("no digit is known")
    return sympy.Float(ball.mid().str(digits, radius=False), digits)


def _shown(side: Term, point: Assignment) -> sympy.Expr:
    """In radicals if they are short, and else to twelve digits. A limit or series that is infinite stays as it is."""
    if side.sort not in NUMBER:
        return to_sympy(side)
    value = Meaning().read(side)[0]
    if value.op == "integral":
        with suppress(Inconclusive):
            return _digits(quadrature(value, 256))
    value = worked_out(equal(value, variable("", "complex"))).args[0]
    at = AtPoint({name: algebraic(x) for name, x in point.items()})
    try:
        at.ball(value)
    except Inconclusive:
        return to_sympy(side)
    with suppress(Inconclusive):
        if len(str(exact := at.value(value).as_expr())) <= 60:
            return exact
    written = to_sympy(value, evaluate=True).xreplace({symbol_of(name): x for name, x in point.items()})
    return written if len(str(written)) <= 60 else written.evalf(12)
