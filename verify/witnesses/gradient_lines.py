"""Exact cases about the gradient lines of a function of one variable: their images, and integrals over them."""

from collections.abc import Iterator, Sequence
from functools import partial

import sympy

from verify.effort import Effort
from verify.evidence import Cell, Math
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.evaluate import truth
from verify.games.sections import Section, divergence, is_complete, is_safe, of_s, s, section_of, sections
from verify.provers.calculus.derivatives import derivative
from verify.typeset import math
from verify.witnesses.cases import Case
from verify.witnesses.hidden_games import ACTIVATIONS, STEEP
from verify.witnesses.rechecks import flows

z, p = sympy.symbols("z p", real=True)
w = sympy.Symbol("w", positive=True)


def safety_cases(
    starts: Sequence[tuple[sympy.Expr, bool]], sources: Sequence[sympy.Expr], _: Effort,
    f: sympy.Expr, value: sympy.Expr, *images: sympy.Tuple,
) -> Iterator[Case]:  # fmt: skip
    """Each of the ``starts`` comes with whether it is said to be safe, and each of the ``sources`` has an image."""
    for start, safe in starts:
        recheck = partial(flows.safety_differs, value=value, safe=safe)
        yield _start_case(f, start, "safe" if safe else "unsafe", is_safe(f, start, value) == safe, recheck)
    for start, ends in zip(sources, images, strict=True):
        section = section_of(f, start)
        holds = section is not None and all(
            a == b or truth(sympy.Eq(a, b, evaluate=False), {}) for a, b in zip(section.image, ends, strict=True)
        )
        yield _start_case(f, start, math(ends), holds, partial(flows.image_differs, stated=ends.args))


def _start_case(f: sympy.Expr, start: sympy.Expr, stated: Cell, holds: bool, recheck: partial[str]) -> Case:
    (x,), section = f.free_symbols, section_of(f, start)
    image = math(sympy.Tuple(*section.image)) if section else "a stationary point"
    recheck = partial(recheck, ends=section.ends) if section else partial(flows.start_is_stationary)
    why = f"the image from {start} is not as stated"
    return Case({x: start}, stated, image, holds, why, partial(recheck, f=of_s(f), s=s, start=start))


def divergence_cases(
    activations: Sequence[sympy.Expr], complete: bool, effort: Effort, integrand: sympy.Expr, to: sympy.Tuple
) -> Iterator[Case]:
    """Each gradient line, with a simple point on it and, where p matters, with one towards each end."""
    far = integrand.has(p) and (activations or effort.profile != "quick")
    catalogue = [ACTIVATIONS[0], STEEP, *ACTIVATIONS[1:]]
    if (derivative(integrand, z) + derivative(integrand, p)).expand() != 0:  # it matters where 0 lies
        catalogue += [ACTIVATIONS[1] + shift for shift in (10, -10)]
    for f in map(of_s, activations or catalogue):
        for section in sections(f) if not complete or is_complete(f) else ():
            points = section.points
            for rest in dict.fromkeys([points[0], min(points), max(points)] if far else points[:1]):
                cases = list(_ends(integrand, to, f, section, rest))
                if activations and len(cases) < 2:
                    raise Inconclusive(f"for f = {f}, no comparison tells whether the integral is finite")
                yield from cases


def _ends(
    integrand: sympy.Expr, to: sympy.Tuple, f: sympy.Expr, section: Section, rest: sympy.Rational
) -> Iterator[Case]:
    """A case for each end of the section at which the integral's fate is known, with p = f(``rest``)."""
    slope, level = derivative(f, s), f.xreplace({s: rest})
    pulled_back = integrand.xreplace({z: f, p: level, w: slope**2}) * slope
    for outwards, end, stated in zip((-1, 1), section.ends, to if section.rises else to[::-1], strict=True):
        if (direction := divergence(pulled_back, end, outwards)) is not None:
            found = math(direction * sympy.oo) if direction else "a finite limit"
            weight = outwards * sympy.sign(stated) * (s**2 if end.is_infinite else 1)
            line = {"f": f, "s": s, "ends": section.ends, "rest": rest, "side": int(outwards > 0)}
            recheck = partial(flows.integral_falls_short, **line, integrand=pulled_back, weight=weight)
            at = {sympy.Symbol("f"): f, p: level, Math("end", r"\text{the end of } s"): end}
            why = f"for f = {f} the integral tends to {found} as {s} → {end}"
            yield Case(at, math(stated), found, direction * sympy.oo == stated, why, recheck)
