"""Statements that hold an ``Every``. Few drawn functions meet a recurrence, so the proof is tried first."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import sympy
from sympy.core.function import UndefinedFunction

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Layer, Verdict
from verify.kernel.meaning import meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import TRUE, ZERO, Term, every, number, substituted, subterms
from verify.language.from_sympy import to_term
from verify.language.variables import as_real
from verify.provers.draft import NoProof, Prover
from verify.provers.work import patience
from verify.statements import authoring
from verify.statements.proving import proved
from verify.witnesses.points import Assignment, Points, prove_closed, put_in, with_functions

if TYPE_CHECKING:
    from verify.statements.scalar import Problem

SECONDS = 20
DRAWS = 4
NO_EXAMPLE = "nothing was found that satisfies the hypotheses; give values and functions that do in a ForAll's example"


def validate(example: Any, variables: Sequence[sympy.Symbol]) -> None:
    if not isinstance(example, Mapping):
        raise InputError("an example is a dict, such as {x: Lambda(k, 2**-k), c: 1}")
    for name, value in example.items():
        value = authoring.expression(value, f"the example of {name}")
        if isinstance(name, UndefinedFunction):
            fits = isinstance(value, sympy.Lambda) and not value.free_symbols
        else:
            fits = name in variables and (value.is_Integer if name.is_integer else value.is_Rational)
        if not fits:
            raise InputError(f"an example gives a variable a rational value and a function a Lambda, unlike {name}")


def _function(call: Term, example: Mapping[Any, Any], constant: int) -> tuple[list[Term], Term]:
    """The arguments and the body of a function. Without an example it is a constant of its declared sign."""
    name, _, sign = call.labels
    slots = [sympy.Symbol(f"argument {k}", real=True) for k in range(len(call.args))]
    chosen = [value for f, value in example.items() if isinstance(f, UndefinedFunction) and f.__name__ == name]
    if chosen and len(slots) != len(chosen[0].variables):
        raise Rejected(f"the example of {name} takes another number of arguments")
    height = (-1 if "<" in sign else 1) * (1 if sign in ("<", ">", "!=") else constant)
    return list(map(to_term, slots)), to_term(chosen[0](*slots)) if chosen else number(height)


def _can_hold(problem: "Problem", example: Mapping[Any, Any]) -> bool:
    """Whether the hypotheses are proved at the example, with what it leaves open drawn."""
    calls = {call.labels[0]: call for call in subterms(*problem.goal.terms) if call.op == "unknown"}
    choices = [{name: _function(call, example, constant) for name, call in calls.items()} for constant in (0, 1)]
    fixed = {to_term(x): to_term(sympy.S(value)) for x, value in example.items() if isinstance(x, sympy.Symbol)}
    fixed = {as_real(name, fixed): value for name, value in fixed.items()}
    given = [substituted(part, fixed) for part in problem.goal.given]

    def serves(point: Assignment) -> bool:
        for functions in choices:
            signs = (Term(call.labels[2], functions[name][1], ZERO) for name, call in calls.items() if call.labels[2])
            with suppress(NoProof):
                prove_closed(with_functions(put_in(every(*given, *signs), point), functions))
                return True
        return False

    plain = [part for part in given if part.ops.isdisjoint(("unknown", "forall"))]
    points = Points(plain, TRUE, [name for name in problem.variables if name not in fixed])
    return points.find(serves, DRAWS, seed=0) is not None


def _searches(problem: "Problem", effort: Effort) -> Iterator[Evidence | None]:
    if problem.recurrences:
        yield problem.recurrences.drawn(effort.seed)
    yield problem.counterexamples.drawn(effort, persistence=12)
    for search in problem.polynomials:
        yield search.near(search.points.fitted(effort.seed))


def checked(problem: "Problem", prover: Prover, example: Mapping[Any, Any], effort: Effort) -> Evidence:
    try:
        with patience(SECONDS):
            proof = prover(meaning(problem.goal))
            can_hold = _can_hold(problem, example)
    except (NoProof, Rejected) as failure:
        found = (evidence for evidence in _searches(problem, effort) if evidence and evidence.witness)
        return next(found, Evidence(Layer.SOLVER, Verdict.UNDECIDED, str(failure)))
    if not can_hold:
        return Evidence(Layer.SOLVER, Verdict.UNDECIDED, NO_EXAMPLE)
    return proved(problem.goal, proof, "wherever the hypotheses hold")
