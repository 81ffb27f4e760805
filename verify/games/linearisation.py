"""The Jacobian of an update rule, found by running the rule on symbols.

At a stationary point the gradients are Ax + Cy and Cᵀx + By to first order. With noncommuting symbols for the blocks
and the vectors, a rule returns sums of words such as η²τ⁻¹·Cᵀ·A·x, and these are the blocks of its Jacobian.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import sympy

from verify.epsilon import eps
from verify.errors import InputError
from verify.exact.numbers.convert import rational, to_sympy
from verify.games.symbols import A, B, C, d1, d2, eta
from verify.games.words import Word, Words, evaluate, with_transposes

Blocks = tuple[tuple[sympy.MatrixExpr, ...], ...]

# The player whose vectors each block yields, and the one whose vectors it takes: 0 is x, and 1 is y.
_PLAYERS = {"A": (0, 0), "B": (1, 1), "C": (0, 1), "Ct": (1, 0)}
SINGULAR = "the rule solves with a singular matrix; add a hypothesis such as invertible(B)"


def _unavailable(*_: Any) -> NoReturn:
    raise InputError("the rule needs products or solves with the Hessian, and here there are only gradients")


class Gradients(NamedTuple):
    """What a rule knows of f: ``f.x(x, y)`` is ∇ₓf and ``f.y(x, y)`` is ∇ᵧf.

    ``f.xy(x, y, v)`` is ∇ₓᵧf·v, and so for the other blocks of the Hessian. ``f.solve(product, w)`` is the v for which
    ``product(v)`` is w.
    """

    x: Callable[[Any, Any], Any]
    y: Callable[[Any, Any], Any]
    xx: Callable[[Any, Any, Any], Any] = _unavailable
    xy: Callable[[Any, Any, Any], Any] = _unavailable
    yx: Callable[[Any, Any, Any], Any] = _unavailable
    yy: Callable[[Any, Any, Any], Any] = _unavailable
    solve: Callable[[Callable[[Any], Any], Any], Any] = _unavailable


def quadratic(times: Callable[[str, Any], Any], solve: Callable[[Callable[[Any], Any], Any], Any]) -> Gradients:
    """The derivatives of a quadratic game, from the products of its blocks "A", "B", "C" and "Ct" with vectors."""
    return Gradients(
        x=lambda x, y: times("A", x) + times("C", y),
        y=lambda x, y: times("Ct", x) + times("B", y),
        xx=lambda x, y, v: times("A", v),
        xy=lambda x, y, v: times("C", v),
        yx=lambda x, y, v: times("Ct", v),
        yy=lambda x, y, v: times("B", v),
        solve=solve,
    )


def _exact(value: Any) -> sympy.Expr:
    found = sympy.sympify(value, strict=True)
    doubles = (number for number in found.atoms(sympy.Float) if number == float(number))
    return found.xreplace({number: to_sympy(rational(float(number))) for number in doubles})


def _lifted(operation: Callable[[Any, Any], Any]) -> tuple[Callable[..., "_Traced"], Callable[..., "_Traced"]]:
    return (
        lambda self, other: _Traced(operation(self.value, _exact(other))),
        lambda self, other: _Traced(operation(_exact(other), self.value)),
    )


@dataclass(frozen=True, eq=False)
class _Traced:
    """A SymPy expression that reads each float it meets as a decimal, before SymPy can round a product of them."""

    value: sympy.Expr
    _op_priority = sympy.Expr._op_priority + 1  # so that a symbol on the left leaves the operation to us

    __add__, __radd__ = _lifted(operator.add)
    __sub__, __rsub__ = _lifted(operator.sub)
    __mul__, __rmul__ = _lifted(operator.mul)
    __truediv__, __rtruediv__ = _lifted(operator.truediv)
    __pow__, __rpow__ = _lifted(operator.pow)

    def __neg__(self) -> "_Traced":
        return _Traced(-self.value)

    def __bool__(self, *_: object) -> bool:
        raise TypeError("it branches on a value")

    __eq__ = __bool__

    def _sympy_(self) -> sympy.Expr:
        return self.value


class Solve(NamedTuple):
    """A matrix that a rule solves with: a sum of words, which takes one player's vectors to that player's."""

    player: int
    terms: Words


@dataclass(frozen=True)
class Linearisation:
    """Block (i, j) of a Jacobian is the sum of ``terms[i, j, word]``, a scalar in η and ε = 1/τ, times the word.

    The ``slots`` of the state alternate between the players: x, y, and then any memory. A word may hold the
    inverse of one of the ``solves``, by its name.
    """

    slots: int
    terms: Mapping[tuple[int, int, Word], sympy.Expr]
    solves: Mapping[str, Solve] = field(default_factory=dict)

    @property
    def in_solves(self) -> set[sympy.Symbol]:
        return {symbol for solve in self.solves.values() for c in solve.terms.values() for symbol in c.free_symbols}

    def at(self, values: Mapping[sympy.Symbol, sympy.Expr]) -> "Linearisation":
        def put(terms: Mapping[Any, sympy.Expr]) -> dict[Any, sympy.Expr]:
            return {key: coefficient.xreplace(values).expand() for key, coefficient in terms.items()}

        solves = {name: Solve(player, put(terms)) for name, (player, terms) in self.solves.items()}
        return Linearisation(self.slots, put(self.terms), solves)

    def letters(
        self,
        blocks: Mapping[str, Any],
        identities: Sequence[Any],
        invert: Callable[[Any], Any],
        scalar: Callable[[sympy.Expr], Any] = lambda coefficient: coefficient,
    ) -> dict[str, Any]:
        """The blocks, with Cᵀ and the inverses that the words hold."""
        letters = with_transposes(blocks)
        for name, (player, terms) in self.solves.items():
            letters[name] = invert(evaluate(terms, letters, identities[player], identities[player] * 0, scalar))
        return letters

    def assemble(
        self,
        blocks: Mapping[str, Any],
        identities: Sequence[Any],
        zero: Callable[[int, int], Any],
        scalar: Callable[[sympy.Expr], Any] = lambda coefficient: coefficient,
    ) -> list[list[Any]]:
        """The blocks in any matrix type, from its ``letters``, the two players' identities, and their zero blocks."""
        if not self.solves.keys() <= blocks.keys():
            raise InputError("a rule that solves with the Hessian needs a game with rational entries")
        letters = with_transposes(blocks)
        return self._grid(lambda terms, i, j: evaluate(terms, letters, identities[i], zero(i, j), scalar))

    def _grid(self, block: Callable[[Words, int, int], Any]) -> list[list[Any]]:
        """``block`` takes a sum of words, and the players of its rows and of its columns."""
        sums: list[list[dict[Word, sympy.Expr]]] = [[{} for _ in range(self.slots)] for _ in range(self.slots)]
        for (i, j, word), coefficient in self.terms.items():
            sums[i][j][word] = coefficient
        return [[block(terms, i % 2, j % 2) for j, terms in enumerate(row)] for i, row in enumerate(sums)]

    def blocks(self) -> Blocks:
        """In the symbols A, B, C, η and ε, for all dimensions."""
        identities = [sympy.Identity(d1), sympy.Identity(d2)]
        letters = self.letters({"A": A, "B": B, "C": C}, identities, sympy.Inverse)

        # Built whole: SymPy's + and * simplify all that went before, which takes quadratic time.
        def block(terms: Words, i: int, j: int) -> sympy.MatrixExpr:
            products = ([c] * (c != 1) + ([letters[x] for x in word] or [identities[i]]) for word, c in terms.items())
            parts = [sympy.MatMul(*factors) if len(factors) > 1 else factors[0] for factors in products]
            parts = parts or [sympy.ZeroMatrix(C.shape[i], C.shape[j])]
            return sympy.MatAdd(*parts) if len(parts) > 1 else parts[0]

        return tuple(map(tuple, self._grid(block)))

    def matrix(self, game: Any) -> sympy.ImmutableMatrix:
        """For one game, or anything else with SymPy matrices ``A``, ``B`` and ``C``, in the symbols η and ε."""
        sizes = game.C.shape
        identities = [sympy.eye(size) for size in sizes]
        letters = self.letters({"A": game.A, "B": game.B, "C": game.C}, identities, _inverse)
        grid = self.assemble(letters, identities, lambda i, j: sympy.zeros(sizes[i], sizes[j]))
        return sympy.ImmutableMatrix(sympy.Matrix.vstack(*(sympy.Matrix.hstack(*row) for row in grid)))


def _inverse(matrix: sympy.Matrix) -> sympy.Matrix:
    """Nothing is cancelled, so the entries have no value where the matrix is singular."""
    if (determinant := matrix.det(method="berkowitz").expand()) == 0:
        raise InputError(SINGULAR)
    return matrix.adjugate(method="berkowitz") / determinant


class _Tracing:
    """The derivatives of f as noncommuting symbols, and the solves that a rule has asked for."""

    def __init__(self) -> None:
        self.players = dict(_PLAYERS)
        self.solves: dict[str, Solve] = {}

    def times(self, letter: str, vector: Any) -> _Traced:
        return _Traced(sympy.Symbol(letter, commutative=False) * _exact(vector))

    def solve(self, product: Callable[[Any], Any], vector: Any) -> _Traced:
        unknown = sympy.Dummy(commutative=False)
        terms = {word: c for (_, word), c in self.words(_exact(product(_Traced(unknown))), [unknown]).items()}
        if not any(terms):
            raise InputError("f.solve takes a product with a block of the Hessian; divide by a number instead")
        player = self.players[next(filter(None, terms))[0]][0]
        for word in terms:
            self.check(player, word, player)
        name = f"inverse_{len(self.solves)}"
        self.solves[name], self.players[name] = Solve(player, terms), (player, player)
        return self.times(name, vector)

    def words(self, vector: sympy.Expr, state: Sequence[sympy.Symbol]) -> dict[tuple[int, Word], sympy.Expr]:
        """The coefficient of each product of blocks on each slot."""
        terms: dict[tuple[int, Word], sympy.Expr] = {}
        for term in filter(None, sympy.Add.make_args(sympy.expand(vector))):
            scalars, factors = term.args_cnc()
            powers = [factor.as_base_exp() for factor in factors[:-1]]
            linear = all(str(base) in self.players and power.is_Integer and power > 0 for base, power in powers)
            # SymPy takes the modulus of a vector for a scalar.
            constant = all(symbol.is_commutative for scalar in scalars for symbol in scalar.free_symbols)
            if not (factors and factors[-1] in state and linear and constant):
                raise InputError(
                    "the rule is not linear in its vectors and gradients, so its Jacobian cannot be read off"
                )
            key = state.index(factors[-1]), tuple(str(base) for base, power in powers for _ in range(power))
            terms[key] = terms.get(key, 0) + sympy.Mul(*scalars)
        return terms

    def check(self, gives: int, word: Word, takes: int) -> None:
        players = [gives, *(player for letter in word for player in self.players[letter]), takes]
        if players[::2] != players[1::2]:
            raise InputError(
                "the rule puts one player's vector where the other's belongs; the state runs x, y, x, y, …"
            )


def linearise(rule: Callable[..., Sequence[Any]], slots: int) -> Linearisation:
    """The Jacobian at a stationary point of ``rule(f, eta, tau, *state)``."""
    tracing, state = _Tracing(), sympy.symbols(f"state:{slots}", commutative=False)
    f = quadratic(tracing.times, tracing.solve)
    try:
        image = [_exact(part) for part in rule(f, _Traced(eta), _Traced(1 / eps), *map(_Traced, state))]
    except InputError:
        raise
    except (TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"the rule cannot be run on symbols ({error}); it takes f, eta, tau and {slots} vectors, and may use "
            "+, -, *, / and **"
        ) from error
    if len(image) != slots:
        raise InputError(f"the rule takes {slots} vectors and returns {len(image)}")
    terms = {(i, *key): c for i, part in enumerate(image) for key, c in tracing.words(part, state).items()}
    for i, j, word in terms:
        tracing.check(i % 2, word, j % 2)
    return Linearisation(slots, dict(sorted(terms.items())), tracing.solves)
