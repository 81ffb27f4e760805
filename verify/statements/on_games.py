"""What the statements about all games share: their quantifiers, and the way from an instance to a refutation."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict, abstention
from verify.games.conditions import Given
from verify.statements.ranges import domain
from verify.statements.statement import Statement
from verify.typeset import math
from verify.witnesses.game_data import GameInstance


def quantified(symbols: Sequence[sympy.Symbol], given: Given, *first: Math) -> list[Formula]:
    ranges = [*first, *map(domain, symbols)]
    return [Formula("for all", math(*ranges, between=","))] * bool(ranges) + given.typeset()


def no_proof(why: Exception) -> Evidence:
    return abstention(Layer.SOLVER, f"no proof for all dimensions was found: {why}")


class OnGames(Statement):
    @abstractmethod
    def _search(self, effort: Effort) -> Evidence:
        """Decide instances exactly. Raises ``InputError`` if on one the statement has no value that we can use."""

    @abstractmethod
    def _restored(self, values: Values) -> GameInstance | None:
        """The instance of a stored witness, if the statement speaks of its game."""

    def draw(self, effort: Effort) -> Evidence:
        try:
            return self._search(effort)
        except InputError as why:
            return Evidence(Layer.EXACT, Verdict.UNDECIDED, str(why))

    def replay(self, values: Values) -> Evidence | None:
        with suppress(KeyError, InputError):
            if (instance := self._restored(values)) and instance.holds() is False:
                return instance.refutation(Layer.EXACT)
        return None
