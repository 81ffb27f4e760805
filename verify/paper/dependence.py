"""A declared number is one value, but a paper often lets it move: the y of dy/dx, or the x_t of an integral over t."""

from collections.abc import Sequence

from verify.errors import InputError
from verify.kernel.sorts import SIGNATURES
from verify.kernel.terms import Term, is_bound, subterms
from verify.language.printing import text
from verify.language.spelling import in_scripts, spelling
from verify.paper.hypotheses import NAMED, Hypothesis
from verify.paper.members import flattened


def refuse_moving(formula: Term, hypotheses: Sequence[Hypothesis]) -> None:
    """Refuse a name under a binder whose scripts or definition hold its variable, or that is all that could move."""
    for binder in (part for part in subterms(formula) if SIGNATURES[part.op].scope and part.op != "forall"):
        bound, body = binder.args[:2]
        x = spelling(bound.labels[0].rstrip("'"))
        ties = {part.defines for part in hypotheses if x in (spelling(name.labels[0]) for name in part.flat.free)}
        still = binder.op in ("derivative", "limit", "order") and bound not in body.free
        for name in (part for part in subterms(body) if part.op in NAMED and not any(map(is_bound, part.free))):
            if still or x.stem in in_scripts(name.labels[0]) or flattened(name) in ties:
                raise InputError(f"{text(flattened(name))} may move with {x.stem}; if it does, declare it a function")
