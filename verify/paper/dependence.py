"""A declared number is one value, but a paper often lets it move: the y of dy/dx, or the x_t of an integral over t."""

from collections.abc import Sequence
from itertools import permutations

from verify.errors import InputError
from verify.kernel.sorts import SIGNATURES
from verify.kernel.terms import Term, is_bound, subterms
from verify.language.printing import text
from verify.language.spelling import in_scripts, spelling
from verify.paper.hypotheses import NAMED, Hypothesis
from verify.paper.members import flattened


def _ambiguous(name: Term, x: str) -> InputError:
    return InputError(f"it is ambiguous whether {text(flattened(name))} moves with {x}; if so, make it a function")


def refuse_tied(body: Term, x: Term, hypotheses: Sequence[Hypothesis]) -> None:
    """x is about to take other values. A name that equations give in terms of it would be left behind."""
    name = spelling(x.labels[0].rstrip("'"))
    sides = [pair for part in hypotheses if part.formula.op == "=" for pair in permutations(part.formula.args)]
    own = {part for side, _ in sides for part in side.free if spelling(part.labels[0]) == name}
    ties = [(side, other) for side, other in sides if side.op in NAMED and own.isdisjoint(side.free)]
    moving = set(own)
    while more := {side for side, other in ties if side not in moving and not moving.isdisjoint(subterms(other))}:
        moving |= more
    for part in subterms(body):
        if part in moving and part not in own:
            raise _ambiguous(part, name.stem)


def refuse_moving(formula: Term, hypotheses: Sequence[Hypothesis]) -> None:
    """Nor may a binder hold a name with its variable in a script, or take a limit or derivative of constants alone."""
    for binder in (part for part in subterms(formula) if SIGNATURES[part.op].scope):
        bound, body = binder.args[:2]
        refuse_tied(body, bound, hypotheses)
        x = spelling(bound.labels[0].rstrip("'")).stem
        idle = binder.op in ("derivative", "limit", "order") and bound not in body.free
        for part in subterms(body):
            if part.op in NAMED and not any(map(is_bound, part.free)) and (idle or x in in_scripts(part.labels[0])):
                raise _ambiguous(part, x)
