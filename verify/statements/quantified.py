"""Statements that hold an ``Every``. No drawn polynomial meets a recurrence, so they are proved or stay undecided."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import sympy
from sympy.core.function import UndefinedFunction

from verify.errors import InputError
from verify.evidence import Evidence, Layer, Verdict
from verify.kernel import checker
from verify.kernel.goals import Goal
from verify.kernel.meaning import meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import TRUE, ZERO, Term, equal, every, number, rebuilt, substituted, subterms, variable
from verify.language.from_sympy import to_term
from verify.language.variables import as_real
from verify.provers.chains import prover as chains
from verify.provers.draft import NoProof, Prover
from verify.provers.work import patience
from verify.statements import authoring
from verify.statements.proving import proved
from verify.statements.scalar import Problem
from verify.witnesses.points import Assignment, Points

SECONDS = 20
DRAWS = 4
NO_EXAMPLE = "nothing was found that satisfies the hypotheses; give values and functions that do in example"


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


def _applied(call: Term, functions: Mapping[str, sympy.Lambda], constant: int) -> Term:
    """A function without an example is a constant of its declared sign."""
    if call.op != "unknown":
        return call
    name, _, sign = call.labels
    if name not in functions:
        return number((-1 if "<" in sign else 1) * (1 if sign in ("<", ">", "!=") else constant))
    slots = [sympy.Dummy(real=True) for _ in call.args]
    if len(slots) != len(functions[name].variables):
        raise Rejected(f"the example of {name} takes another number of arguments")
    return substituted(to_term(functions[name](*slots)), dict(zip(map(to_term, slots), call.args, strict=True)))


def _examples(problem: Problem, example: Mapping[Any, Any]) -> Iterator[Term]:
    """What the hypotheses come to at the example, with what it leaves open drawn."""
    functions = {f.__name__: value for f, value in example.items() if isinstance(f, UndefinedFunction)}
    fixed = {to_term(x): to_term(sympy.S(value)) for x, value in example.items() if isinstance(x, sympy.Symbol)}
    fixed = {as_real(name, fixed): value for name, value in fixed.items()}
    given = [substituted(part, fixed) for part in problem.goal.given]
    for call in subterms(*problem.goal.terms):
        if call.op == "unknown" and call.labels[2]:
            given.append(Term(call.labels[2], call.with_args(variable(f"u{k}") for k in range(len(call.args))), ZERO))
    plain = [part for part in given if part.ops.isdisjoint(("unknown", "forall"))]
    points = Points(plain, equal(0, 0), [name for name in problem.variables if name not in fixed])
    found: list[Assignment] = []
    points.find(lambda point: bool(found.append(point)), DRAWS, seed=0)
    for point, constant in product(found, (0, 1)):
        drawn = substituted(every(*given), {name: to_term(value) for name, value in point.items()})
        yield rebuilt(drawn, partial(_applied, functions=functions, constant=constant))


def _can_hold(problem: Problem, example: Mapping[Any, Any]) -> bool:
    for hypotheses in _examples(problem, example):
        with suppress(NoProof, Rejected):
            goal = Goal((TRUE,), hypotheses)
            checker.check(goal, chains.prove(meaning(goal)))
            return True
    return False


def checked(problem: Problem, prover: Prover, example: Mapping[Any, Any]) -> Evidence:
    if problem.ambiguity:
        return Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, problem.ambiguity)
    try:
        with patience(SECONDS):
            proof = prover(meaning(problem.goal))
            if not _can_hold(problem, example):
                raise NoProof(NO_EXAMPLE)
    except (NoProof, Rejected) as failure:
        return Evidence(Layer.SOLVER, Verdict.UNDECIDED, str(failure))
    return proved(problem.goal, proof, "wherever the hypotheses hold")
