"""Statements about where gradient ascent on a function of one variable can go."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import sympy

from verify.errors import InputError
from verify.evidence import Formula, Verdict
from verify.simulation.plots import gradient_lines
from verify.statements import authoring
from verify.statements.cases import Cases
from verify.statements.flows import arguments
from verify.typeset import math
from verify.witnesses.gradient_lines import divergence_cases, p, safety_cases, w, z


def _number(value: object) -> sympy.Expr:
    number = arguments.scalar(value, "a start or a value")
    if not (number.is_number and number.is_real):
        raise InputError(f"a start or a value must be a real number, not {number}")
    return number


def _ends(image: Any) -> sympy.Tuple:
    ends = sympy.Tuple(*(arguments.scalar(end, "an image") for end in authoring.sequence(image)))
    if len(ends) != 2 or not all(end.is_number for end in ends):
        raise InputError("the two ends of an image must be numbers or ±oo, as in {0: (-oo, 1)}")
    return ends


def Safety(f: Any, *, value: Any, safe: Any = (), unsafe: Any = (), images: Mapping[Any, Any] | None = None) -> Cases:
    """The ``safe`` starts are safe for ``value``, the ``unsafe`` ones are not, and ``images`` are as given.

    A start is safe if f is not stationary there and ``value`` lies in its image: the open interval of values that f
    takes along the gradient line through the start. ``images`` maps starts to the two ends of that interval.
    """
    (f,) = arguments.activations([f])
    safe, unsafe = (list(map(_number, authoring.sequence(points))) for points in (safe, unsafe))
    images = {_number(start): _ends(image) for start, image in (images or {}).items()}
    if not (safe or unsafe or images):
        raise InputError("Safety needs starts: safe or unsafe ones, or images such as {0: (-oo, 1)}")
    starts = {"safe starts": safe, "unsafe starts": unsafe}
    return Cases(
        setting=[Formula(label, math(*points, between=",")) for label, points in starts.items() if points],
        subject={"for the function": f, "and the value to reach": _number(value)},
        conclusion={f"image from {start}": ends for start, ends in images.items()},
        cases=partial(safety_cases, [*((x, True) for x in safe), *((x, False) for x in unsafe)], list(images)),
        scope="for each start, from the exact stationary points and the limits between them",
        plot=partial(gradient_lines, starts={**starts, "starts of the images": list(images)}),
    )


def Diverges(integrand: Any, *, to: Any, activations: Sequence[sympy.Expr] = (), complete: bool = False) -> Cases:
    """∫ ``integrand`` dz, from a value p inside the image of a gradient line, tends ``to`` ±∞ at the image's ends.

    The integrand is written in z, p and w = ‖∇f‖² where f = z. ``to`` gives the limits at the infimum and at the
    supremum. It is tested on ``activations``, or on a catalogue that includes steep ones; ``complete`` keeps those
    whose gradient flows exist for all time.
    """
    integrand, activations = arguments.scalar(integrand, "the integrand"), arguments.activations(activations)
    if len(to := authoring.sequence(to)) != 2 or any(end not in (sympy.oo, -sympy.oo) for end in to):
        raise InputError("to must be two infinite limits, such as (-oo, oo)")
    if not set(authoring.free_symbols([integrand], [z, p, w])) <= {z, p, w}:
        raise InputError("write the integrand in z, p and w, from verify.flows")
    if integrand.as_poly(z, p, w, 1 / w) is None:
        raise InputError("the integrand must be a polynomial in z, p, w and 1/w, so that it has no pole of its own")
    return Cases(
        setting=[
            Formula("for all", "activations f, and values p inside the image of a gradient line; w is ‖∇f‖² at f = z"),
            *([Formula("activations", math(*activations, between=","))] if activations else []),
            *([Formula("given", "the gradient flow of f exists for all time")] if complete else []),
        ],
        subject={"from z = p to z = f, the integral of": integrand},
        conclusion={"tends, at the infimum and the supremum of the image, to": sympy.Tuple(*to)},
        cases=partial(divergence_cases, activations, complete),
        scope=f"on the gradient lines of {'the given' if activations else 'a few'} activations, at some values of p",
        at_best=Verdict.TESTED,
    )
