"""The sampler of parameters: rational values for a statement's scalar variables, which satisfy its relations.

A variable is a SymPy symbol or a term, and so is a relation. Every random choice is made by a ``Choose``, so that
``choosing`` can hand them all to Hypothesis.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import chain, pairwise
from math import isfinite
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias, TypeVar

import sympy
from flint import fmpq, fmpq_poly

from verify.exact.numbers import evaluate
from verify.exact.numbers.convert import rational, to_sympy
from verify.exact.numbers.evaluate import AtPoint, Undefined, prepared
from verify.exact.polynomials.real_roots import real_roots
from verify.kernel.balls import SIGNS, Inconclusive
from verify.kernel.refusal import Rejected
from verify.kernel.terms import HALF, Term, equal, subterms
from verify.language.from_sympy import symbol_of, to_term

if TYPE_CHECKING:
    from hypothesis import strategies

T = TypeVar("T")
Node: TypeAlias = sympy.Basic | Term
Point = Mapping[Any, sympy.Expr]

_FROM_THE_ENDS = 50  # of the 100 ways to rotate a list of values, the later ones start near the end of a relation
_MAX_DEGREE = 16  # of a relation whose ends are looked for


class Choose(Protocol):
    """Picks one of at most 100 options, which are listed simplest first: a Hypothesis draw, or ``Random.choice``."""

    def __call__(self, options: Sequence[T], /) -> T: ...


def choosing(build: Callable[[Choose], T]) -> "strategies.SearchStrategy[T]":
    """The strategy that lets Hypothesis make, and shrink, the choices of ``build``."""
    from hypothesis import strategies  # slow to import, and most statements need only the values

    index = cache(lambda count: strategies.integers(0, count - 1))

    @strategies.composite
    def strategy(draw: strategies.DrawFn) -> T:
        def choose(options: Sequence[T], /) -> T:
            return options[draw(index(len(options)))]

        return build(choose)  # type: ignore[arg-type]

    return strategy()


def example(build: Callable[[Choose], T], wanted: Callable[[T], object], *, draws: int, seed: int) -> T | None:
    """The first wanted one of some seeded draws. It is to be typical, so Hypothesis is not asked to shrink it."""
    choose = Random(seed).choice
    return next(filter(wanted, (build(choose) for _ in range(draws))), None)


def _signed(sizes: str) -> list[sympy.Rational]:
    return [sign * sympy.Rational(size) for size in sizes.split() for sign in (1, -1)]


_SIMPLE = _signed("1 2 1/2 3 1/3 4 1/4 3/2 2/3 5 1/5 10 1/10 9/10 11/10 100")
_EXTREME = _signed("1/100 99/100 101/100 1000 1/1000 1000000 1/1000000 1e30 1e-30")


def _around(bounds: Iterable[fmpq]) -> tuple[sympy.Rational, ...]:
    """Values on, near and between some bounds, so that a narrow range is reached."""
    bounds, nudge = sorted(set(bounds))[:8], fmpq(1, 1000)
    near = [value for bound in bounds for value in (bound, bound * (1 - nudge), bound * (1 + nudge), bound / 2)]
    return tuple(map(to_sympy, (*near, *((low + high) / 2 for low, high in pairwise(bounds)))))


def values(name: Node) -> tuple[sympy.Rational, ...]:
    """The values to try for a variable, simplest first, that agree with its SymPy assumptions."""
    return _values(_nameless(name))


@lru_cache(maxsize=1024)
def _values(symbol: sympy.Symbol) -> tuple[sympy.Rational, ...]:
    return tuple(value for value in (sympy.S.Zero, *_SIMPLE, *_EXTREME) if _admits(symbol, value))


def admits(name: Node, value: sympy.Expr) -> bool:
    """Whether a value agrees with the variable's SymPy assumptions."""
    if value.is_Rational and value.q > 1:  # SymPy is slow to judge a new number, and fractions differ only in sign
        value = sympy.S.Half if value.p > 0 else -sympy.S.Half
    return _admits(_nameless(name), value)


@lru_cache(maxsize=8192)
def _admits(symbol: sympy.Symbol, value: sympy.Expr) -> bool:
    return all(getattr(value, f"is_{fact}") == wanted for fact, wanted in symbol.assumptions0.items())


@lru_cache(maxsize=1024)
def _nameless(name: Node) -> sympy.Symbol:
    """One symbol for all that share their assumptions, so that they share the answers too."""
    return sympy.Symbol("", **(symbol_of(name) if isinstance(name, Term) else name).assumptions0)


@lru_cache(maxsize=4096)
def _free(node: Node) -> frozenset[Any]:
    return node.free if isinstance(node, Term) else frozenset(node.free_symbols)


def _within(node: Node, point: Point) -> frozenset[tuple[Any, sympy.Expr]]:
    """The values that a node depends on, as the key of a cache."""
    return frozenset((name, point[name]) for name in _free(node) if name in point)


@lru_cache(maxsize=1 << 14)
def _holds(formula: Node, point: frozenset[tuple[Any, sympy.Expr]]) -> bool:
    return evaluate.satisfies(formula, dict(point))


def satisfies(formula: Node, point: Point) -> bool:
    """``evaluate.satisfies`` with a memory, since draws meet the same few values again and again."""
    return _holds(formula, _within(formula, point))


def _quotient(term: Term, x: Term, at: AtPoint) -> tuple[fmpq_poly, fmpq_poly]:
    """A term as a quotient of polynomials in x. An irrational coefficient is rounded."""
    one = fmpq_poly(1)
    if term is x:
        return fmpq_poly([0, 1]), one
    if x not in term.free and (exact := at.rational(term)) is not None:
        return exact * one, one
    if x not in term.free and isfinite(rounded := float(at.ball(term).real)):
        return rational(Fraction(rounded)) * one, one
    parts = (_quotient(part, x, at) for part in term.args)
    if term.op == "add":
        return reduce(lambda a, b: (a[0] * b[1] + b[0] * a[1], a[1] * b[1]), parts)
    if term.op in ("mul", "re"):
        return reduce(lambda a, b: (a[0] * b[0], a[1] * b[1]), parts)
    if term.op == "pow" and (k := at.rational(term.args[1])) is not None and k.q == 1:
        top, bottom = next(parts)[:: 1 if k > 0 else -1]
        if max(top.degree(), bottom.degree(), 1) * abs(k) <= _MAX_DEGREE:
            return top ** abs(int(k)), bottom ** abs(int(k))
    raise Inconclusive("it is no rational function of low degree")


class _Ends(NamedTuple):
    """Ascending; an irrational one is rounded. If they are ``complete``, a formula changes its truth nowhere else."""

    roots: list[fmpq]
    complete: bool


def _gap(relation: Term, x: Term) -> Term:
    """What vanishes where two sides meet. A square root that moves with x, such as a modulus, is squared away."""
    left, right = relation.args
    for root, other in ((left, right), (right, left)):
        if root.op == "pow" and root.args[1] is HALF and x in root.free:
            return (root.args[0] - other**2) * other
    return left - right


@lru_cache(maxsize=4096)
def _ends(node: Node, name: Node, point: frozenset[tuple[Any, sympy.Expr]]) -> _Ends:
    """Where an expression seems to vanish, or the sides of a formula's relations to meet, as one variable moves."""
    x, roots, lines = to_term(name), set(), []
    try:
        at, read, _ = prepared(node, {other: value for other, value in point if other != name})
    except (Undefined, Inconclusive, Rejected):
        return _Ends([], False)
    gaps = [_gap(part, x) for part in subterms(read) if part.op in SIGNS and x in part.free]
    for gap in gaps if read.sort == "truth" else [read]:
        with suppress(Inconclusive):
            lines.append(_quotient(gap, x, at)[0])
    for line in filter(None, lines):
        roots |= {root.refined(20).low for root in real_roots(line)}
    return _Ends(sorted(roots), len(lines) == len(gaps))


def zeros(expression: Node, name: Node, point: Point) -> list[sympy.Rational]:
    """The rational values that a variable may take, at which an expression vanishes if the others stay at the point."""
    roots = map(to_sympy, _ends(expression, name, _within(expression, point)).roots)
    vanishes = equal(expression, 0) if isinstance(expression, Term) else sympy.Eq(expression, 0, evaluate=False)
    return [root for root in roots if admits(name, root) and satisfies(vanishes, {**point, name: root})]


def _near_ends(name: Node, relations: Iterable[Node], known: Point) -> tuple[sympy.Rational, ...]:
    """Values at and beside each end of a relation: 3η < 1 ends at 1/3. Unknown variables are at their simplest."""
    roots = []
    for part in (part for part in relations if name in _free(part)):
        point = {other: known.get(other, next(iter(values(other)), sympy.S.One)) for other in _free(part) - {name}}
        roots += _ends(part, name, _within(part, point)).roots
    return _around(roots)


def _allowed(candidates: Iterable[sympy.Rational], relation: Node, name: Node, known: Point) -> Iterator[Any]:
    """Once a value has failed, the others between the same two ends are spared the test."""
    others = frozenset(item for item in _within(relation, known) if item[0] != name)
    failed: set[tuple[int, int]] = set()

    def piece(value: sympy.Rational) -> tuple[int, int]:
        roots, x = _ends(relation, name, others).roots, fmpq(value.p, value.q)
        return bisect_left(roots, x), bisect_right(roots, x)

    for value in candidates:
        if not failed or piece(value) not in failed:
            if _holds(relation, others | {(name, value)}):
                yield value
            elif _ends(relation, name, others).complete:
                failed.add(piece(value))


def options(
    name: Node,
    relations: Sequence[Node],
    known: Point,
    skip: int = 0,
    *,
    short: bool = False,
    height: int = 4,
    visiting: Sequence[Node] = (),
) -> Iterator[sympy.Rational]:
    """The values that the relations allow beside those known, simplest first, and last those near their ends.

    The list is rotated by ``skip``, so that a draw need not test them all. A ``short`` value has no numerator or
    denominator above ``height``, since an exponent p/q costs polynomials of degree about p·q. The relations that a
    draw is ``visiting`` need not hold, but their ends are offered too.
    """

    def pool() -> Iterator[sympy.Rational]:
        offered: set[sympy.Rational] = set()
        for near in (False, True) if skip < _FROM_THE_ENDS else (True, False):
            found = _near_ends(name, [*relations, *visiting], known) if near else values(name)
            kept = [x for x in found if not short or max(abs(x.p), x.q) <= height]
            kept = [x for x in dict.fromkeys(kept) if admits(name, x)] if near else kept
            start = skip % max(len(kept), 1)
            yield from (x for x in kept[start:] + kept[:start] if x not in offered)
            offered.update(kept)

    candidates = pool()
    for part in relations:
        if name in _free(part) and all(other in known for other in _free(part) - {name}):
            candidates = _allowed(candidates, part, name, known)
    return candidates


def choose_point(
    choose: Choose,
    names: Sequence[Any],
    relations: Sequence[Node] = (),
    known: Point | None = None,
    short: Collection[Any] = (),
    *,
    height: int = 4,
    visiting: Sequence[Node] = (),
    among: Sequence[int] = range(100),
) -> dict[Any, sympy.Rational]:
    """The known values, and one of its ``options`` for each variable in turn, after a skip from ``among``.

    An early value may leave a later variable none. Then the variables of a broken relation are chosen again, a few
    times over. That may fail too, so the caller tests the point.
    """
    point = dict(known or {})

    def move(name: Node, skip: int, least: Sequence[Node] = ()) -> bool:
        """Whether the new value fits all the relations. Else it fits the ``least``, or those on this variable alone."""
        offer = partial(options, name, known=point, skip=skip, short=name in short, height=height, visiting=visiting)
        if (value := next(offer(relations), None)) is not None:
            point[name] = value
            return True
        own = [part for part in relations if _free(part) == {name}]
        point[name] = next(chain(offer([*own, *least]) if least else (), offer(own)), sympy.S.One)
        return False

    skips = [choose(among) for _ in names]
    fitted = list(map(move, names, skips))
    # Hypothesis shrinks best if the number of its choices is fixed. So the mending follows from those above.
    random, reach = Random(str(skips)), max(skips, default=0) + 4
    mendable = [part for part in relations if _free(part) <= point.keys() and len(_free(part) & set(names)) > 1]
    for _ in range(0 if all(fitted) else 2 * len(names)):
        if (broken := next((part for part in mendable if not satisfies(part, point)), None)) is None:
            break
        name = random.choice([name for name in names if name in _free(broken)])
        move(name, random.randrange(reach), mendable[: mendable.index(broken) + 1])
    return point
