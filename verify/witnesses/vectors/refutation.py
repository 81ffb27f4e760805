"""An example as a witness: decided exactly, and confirmed from the statement as it was typed, in plain SymPy."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import sympy

from verify.evidence import Cell, Evidence, Layer, Verdict, Witness
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import ZERO, Term, conjuncts
from verify.language.from_sympy import FUNCTIONS
from verify.language.to_sympy import to_sympy
from verify.provers.gram.premises import is_name, opened
from verify.typeset import math
from verify.witnesses import snippet
from verify.witnesses.rechecks.vectors import inequality_fails
from verify.witnesses.vectors.values import Example, name_of

_FUNCTIONS = {name: function for function, name in FUNCTIONS.items()}
_OPERATORS = {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow}
_INSTEAD = {"=": "≠", "!=": "=", "<=": ">", "<": "≥", ">=": "<", ">": "≤"}


def plain(term: Term) -> sympy.Basic:
    """A term for a recheck, in SymPy's own symbols and functions."""
    if is_name(term):
        return sympy.Symbol(name_of(term))
    if term.op in ("dot", "norm", "map"):
        return sympy.Function(".".join(term.labels[:2]) or term.op)(*map(plain, term.args))
    if not term.args:
        return to_sympy(term)
    return (_FUNCTIONS[term.labels[0]] if term.op == "call" else _OPERATORS[term.op])(*map(plain, term.args))


def plain_relation(formula: Term) -> list[Any]:
    names, body = opened(formula)
    left, right = body.args
    sides = (Term("norm", left - right), ZERO) if left.sort in VECTOR else body.args
    return [list(map(plain, names)), "==" if body.op == "=" else body.op, *map(plain, sides)]


def confirmed(
    layer: Layer, scope: str, example: Example, predicted: Cell, actual: Cell, recheck: snippet.Recheck, **data: Any
) -> Evidence:
    """A refutation, if the script that a reader is given confirms it."""
    model = example.model
    parts = [part for whole in model.goal.given for part in conjuncts(whole)]
    typed = {part.args[0]: part for part in reversed(parts) if part.op == "="}
    definitions = [typed[name] for name in model.premises.definitions]
    script = snippet.confirmed(
        recheck,
        values={plain(name): example.plain(name) for name in model.free},
        definitions={plain(part.args[0]): plain(part.args[1]) for part in definitions},
        given=[plain_relation(part) for part in parts if part not in definitions],
        maps=model.plain_maps(example),
        size=example.size,
        **data,
    )
    if script is None:
        return Evidence(layer, Verdict.UNDECIDED, "SymPy does not confirm the counterexample")
    route = "evaluated exactly on the kernel's terms, and again from the formulas in SymPy"
    witness = Witness(model.written(example), predicted, actual, route, script)
    return Evidence(layer, Verdict.REFUTED, scope, witness=witness)


def marked(found: Evidence, scope: str, **values: str) -> Evidence:
    """A refutation, with the further values that a replay needs."""
    if found.witness is None:
        return found
    return replace(found, scope=scope, witness=replace(found.witness, values={**values, **found.witness.values}))


def refutation(layer: Layer, examples: Iterable[Example]) -> Evidence | None:
    """By the first example that satisfies the hypotheses, and falsifies a part of the conclusion."""
    for example in examples:
        model = example.model
        failed = [part for part in conjuncts(model.goal.then) if example.satisfies(model.reader.false(part))]
        if failed and example.is_instance():
            then = failed[0]
            actual = math(*(example.plain(model.reader.read(side)[0]) for side in then.args), between=_INSTEAD[then.op])
            scope = f"false with every hypothesis satisfied, {model.where(example.size)}"
            return confirmed(layer, scope, example, math(then), actual, inequality_fails, then=plain_relation(then))
    return None
