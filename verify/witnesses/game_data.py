"""An instance of a statement about games: as exact data, as a stored witness, and as data for a recheck."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeVar

import sympy

from verify.epsilon import eps
from verify.evidence import Evidence, Layer, Values, Verdict, Witness
from verify.exact.numbers.convert import matrix_to_text, rational, to_sympy
from verify.games.conditions import Condition, Given, Point
from verify.games.game import Game
from verify.games.methods import Method
from verify.games.step_symbols import tau
from verify.games.symbols import SIZES, A, B, B_pinv, C, H, S_res
from verify.witnesses import parameters, snippet


class GameProblem(Protocol):
    @property
    def given(self) -> Given: ...


P = TypeVar("P", bound=GameProblem)


def stored(values: Values, symbols: Iterable[sympy.Symbol]) -> dict[sympy.Symbol, sympy.Rational]:
    """Raises ``KeyError`` or ``InputError`` unless a witness has a rational value for each."""
    return {symbol: to_sympy(rational(values[str(symbol)])) for symbol in symbols}


@dataclass(frozen=True, repr=False)
class GameInstance(ABC, Generic[P]):
    """A rational game, and rational values of a statement's parameters."""

    problem: P
    game: Game
    point: Point

    @classmethod
    def restored(cls, problem: P, values: Values, symbols: Iterable[sympy.Symbol]) -> Self:
        return cls(problem, Game(values["A"], values["B"], values["C"]), stored(values, symbols))

    @property
    def values(self) -> Values:
        blocks: Values = {name: matrix_to_text(block) for name, block in self.game.blocks.items()}
        return blocks | {str(symbol): str(value) for symbol, value in self.point.items()}

    def __repr__(self) -> str:
        return str(self.values)

    @cached_property
    def is_admitted(self) -> bool:
        """Whether every hypothesis holds."""
        return (
            all(parameters.admits(symbol, value) for symbol, value in self.point.items())
            and all(condition.holds(self.game, self.point) for condition in self.problem.given.conditions)
            and all(map(self.satisfies, self.problem.given.relations))
        )

    @abstractmethod
    def satisfies(self, relation: sympy.Basic) -> bool: ...

    @abstractmethod
    def holds(self) -> bool | None:
        """False if it refutes the statement; None if it is not admitted. Raises ``InputError`` if it has no value."""

    @abstractmethod
    def refutation(self, layer: Layer, found_by: str = "") -> Evidence:
        """The evidence of an instance that does not hold."""


def refuted(layer: Layer, reason: str, witness: Witness, recheck: snippet.Recheck, /, **data: Any) -> Evidence:
    """The witness counts once the recheck has confirmed it from these data."""
    if not (script := snippet.confirmed(recheck, **data)):
        return Evidence(layer, Verdict.UNDECIDED, f"SymPy does not confirm the counterexample {witness.values}")
    return Evidence(layer, Verdict.REFUTED, reason, witness=replace(witness, snippet=script))


def matrices(game: Game) -> list[sympy.MatrixBase]:
    return [game.A, game.B, game.C]


def on_game(body: Any) -> snippet.Template:
    """It takes what ``rechecks.games.game_values`` gives."""
    return snippet.Template((*SIZES, A, B, C, B_pinv, H, S_res), body)


def as_data(condition: Condition, values: Point | None = None) -> snippet.Template:
    clauses = [[(part.matrix.xreplace(values or {}), part.quality) for part in clause] for clause in condition.clauses]
    return on_game([clauses, condition.negated])


def jacobian_at(method: Method, values: Mapping[sympy.Symbol, sympy.Expr]) -> snippet.Template:
    at = {**values, eps: 1 / values[tau]}
    return on_game([[block.xreplace(at) for block in row] for row in method.jacobian.blocks()])
