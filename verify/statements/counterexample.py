"""Evidence from exact points: draws, and counterexamples that plain SymPy confirms."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str

from verify.errors import InputError
from verify.evidence import Evidence, Layer, Math, Values, Verdict, Witness, abstention
from verify.exact.convert import rational, to_sympy
from verify.statements import snippet
from verify.statements.points import Assignment, Points
from verify.statements.statement import Effort
from verify.symbolic.calculus import Calculus
from verify.symbolic.complex_parts import Unsupported
from verify.symbolic.substitution import OPERATORS, substituted
from verify.typeset import math

_RELATIONS = {"==": "Eq", "!=": "Ne", "<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge"}
# To SymPy the square of a zero in disguise is positive, so a tie is found by its minimal polynomial.
_TIES = [
    "def compare(relation, a, b):",
    "    try:",
    "        return relation((S(a) - b).evalf(15, strict=True), 0)",
    "    except PrecisionExhausted:",
    "        return relation(0, 0) if minimal_polynomial(S(a) - b).is_Symbol else relation(a, b)",
]
_DIVERGES = "diverges = lambda s: isinstance(s, Sum) and sign(s.function) in (1, -1) and not s.is_convergent()"


def drawn(points: Points, effort: Effort, persistence: int = 4) -> Evidence:
    """The random layer. ``counts["admitted"]`` says how many draws satisfied the hypotheses."""
    count = effort.pick(quick=2, full=4) if points.is_slow else effort.pick(quick=5, full=25)
    outcomes = []
    for point in points.draws(count * persistence, effort.seed):
        outcomes.append(points.holds(point))
        if outcomes[-1] is False:
            return refutation(points, Layer.RANDOM, points.shrunk(point))
    counts = {"admitted": len(outcomes), "draws": outcomes.count(True)}
    if not counts["draws"]:
        why = "no draw could be decided exactly" if outcomes else "no draw satisfied the hypotheses"
        return replace(abstention(Layer.RANDOM, why), counts=counts)
    return Evidence(
        Layer.RANDOM, Verdict.CERTIFIED, f"{counts['draws']} rational points, each decided exactly", counts=counts
    )


def attack_and_prove(points: Points, effort: Effort, prove: Callable[[bool], Evidence]) -> Iterator[Evidence]:
    """A few draws; then the proof, told whether any satisfied the hypotheses; then, if it fails, many more draws.

    A failed proof does not abstain, so that draws alone never make a statement hold.
    """
    draws = drawn(points, effort, persistence=1)
    if not draws.witness:
        try:
            proof = prove(bool(draws.counts.get("admitted")))
        except Unsupported as unsupported:
            proof = Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, str(unsupported))
        if proof.verdict is Verdict.UNDECIDED:
            draws = drawn(points, effort, persistence=10 if points.is_slow else 60)
        yield replace(proof, abstains=True) if draws.witness else proof
    yield draws


def from_guess(points: Points, guess: Assignment) -> Evidence | None:
    """A refutation at or near the solver's point, if exact arithmetic bears it out."""
    point = next((point for point in points.near(guess) if points.holds(point) is False), None)
    return None if point is None else refutation(points, Layer.SOLVER, points.shrunk(point))


def replayed(points: Points, values: Values) -> Evidence | None:
    try:
        point = {variable: to_sympy(rational(values[str(variable)])) for variable in points.variables}
    except (KeyError, InputError):
        return None
    return refutation(points, Layer.EXACT, point) if points.refutes(point) else None


def refutation(points: Points, layer: Layer, point: Assignment) -> Evidence:
    functions = {f(*g.variables): g.expr.xreplace(point) for f, g in points.functions.items()}
    recheck = next((script for script in _scripts(points, point, functions) if _confirms(script)), None)
    if recheck is None:
        return Evidence(layer, Verdict.UNDECIDED, f"SymPy does not confirm the counterexample {dict(point)}")
    shown = [math(sympy.Eq(call, body, evaluate=False)) for call, body in functions.items()]
    witness = Witness(
        {str(variable): str(number) for variable, number in point.items()},
        predicted=math(points.stated[-1]),
        actual=math(*_comparisons(points.conditions[-1], point), *shown, between=","),
        recheck="found with FLINT's exact arithmetic, and confirmed by substitution in SymPy",
        snippet=recheck,
    )
    return Evidence(layer, Verdict.REFUTED, "false at an exact point that satisfies the hypotheses", witness=witness)


def _confirms(script: str) -> bool:
    try:
        return snippet.confirms(script)
    except (
        TypeError,
        ValueError,
        sympy.polys.polyerrors.NotAlgebraic,
    ):  # SymPy could not decide a relation, or sum a series
        return False


def _declaration(symbol: sympy.Symbol) -> str:
    """A Dummy's own source holds a number that differs from run to run."""
    return str(sympy.srepr(sympy.Symbol(str(symbol), **symbol._assumptions_orig)))


def _renamed(function: type[AppliedUndef]) -> type[AppliedUndef]:
    """A name that no symbol has: x and x(t) may both occur."""
    return sympy.Function(snippet.identifier(sympy.Symbol(function.__name__)) + "_of")


def _source(condition: sympy.Basic, side: str, relation: str) -> str:
    """Python for a condition, with each side and each relation put into the given form."""
    if not isinstance(condition, sympy.Rel):
        return (
            f"{type(condition).__name__}({', '.join(_source(part, side, relation) for part in condition.args)})"
            if condition.args
            else f"S({condition})"
        )
    # SymPy stores the side of a limit as a symbol, which must not be printed as a Python name.
    call = sympy.Function("Limit")
    with sympy.evaluate(False):
        quoted = [s.replace(sympy.Limit, lambda *a: call(*a[:3], Str(repr(a[3].name)))) for s in condition.args]
        quoted = [
            s.replace(lambda f: isinstance(f, AppliedUndef) and f.func != call, lambda f: _renamed(f.func)(*f.args))
            for s in quoted
        ]
    return relation.format(_RELATIONS[condition.rel_op], *(side.format(snippet.source(s)) for s in quoted))


def _scripts(points: Points, point: Assignment, functions: dict[AppliedUndef, sympy.Expr]) -> Iterator[str]:
    """The recheck as the statement was written: first as it is, then with a way to settle exact ties."""
    # Not ``atoms``: of two substitutions that differ only in their bound variable, it visits one.
    nodes = sympy.preorder_traversal(sympy.Tuple(*points.stated))
    symbols = {node for node in nodes if isinstance(node, sympy.Symbol)}
    values = {symbol: number for symbol, number in point.items() if symbol in symbols}
    lines, evaluated = [snippet.assignment(*pair) for pair in values.items()], "{}"
    if any(part.has(*OPERATORS, AppliedUndef) for part in points.stated):
        names = [symbol for symbol in sympy.ordered(symbols) if symbol.name not in ("+", "-", "+-")]
        lines = [f"{snippet.identifier(symbol)} = {_declaration(symbol)}" for symbol in names]
        for call, body in functions.items():
            slots = ", ".join(map(snippet.identifier, call.args))
            lines.append(f"{_renamed(call.func).__name__} = lambda {slots}: sympify({snippet.source(body)})")
        lines.append(f"the_point = {snippet.source(sympy.Dict(values))}")
        evaluated = "sympify({}).subs(the_point).doit()"
        if any(node.has(sympy.oo) for part in points.stated for node in part.atoms(sympy.Sum)):
            lines.append(_DIVERGES)
            evaluated += ".replace(diverges, lambda series: sign(series.function) * oo)"
    ways = [([], evaluated, "{}({}, {})"), (_TIES, evaluated, "compare({}, {}, {})")]
    if any(part.has(sympy.Integral) for part in points.stated):  # quadrature is quicker, and a second route
        ways.insert(0, (_TIES, evaluated.replace("doit()", "doit(integrals=False)"), "compare({}, {}, {})"))
    if any(part.has(sympy.I) for part in points.stated):  # SymPy leaves a modulus half multiplied out, with i in it
        ways.append((_TIES, f"expand({evaluated})", "compare({}, {}, {})"))
    for preamble, side, relation in ways:
        *given, then = (_source(part, side, relation) for part in points.stated)
        checks = [f"assert {part}  # a hypothesis" for part in given]
        yield snippet.script([*preamble, *lines, *checks, f"assert not {then}  # the conclusion fails"])


def _comparisons(conclusion: sympy.Basic, point: Assignment) -> Iterator[Math]:
    """What the two sides of each relation come to."""
    for relation in sympy.ordered(conclusion.atoms(sympy.Rel) if not conclusion.is_Relational else [conclusion]):
        try:
            sides = [Calculus(fold=False).evaluate(substituted(side, point)) for side in relation.args]
        except Unsupported:
            continue
        sides = [side if len(str(side)) <= 60 or not side.is_number else side.evalf(12) for side in sides]
        yield math(sides[0], Math("against", r"\text{ against }"), sides[1])
