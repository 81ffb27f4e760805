"""Instances of a ``Stability``, from given games and from drawn ones."""

from collections.abc import Iterator
from itertools import islice

from verify.games.bounds import Curve
from verify.games.game import Game
from verify.games.lipschitz import lipschitz_constant
from verify.games.second_order import shapes
from verify.games.stability import StabilityProblem
from verify.games.step_symbols import L
from verify.witnesses import games, parameters
from verify.witnesses.parameters import Choose
from verify.witnesses.stability import described
from verify.witnesses.stability.instance import StabilityInstance

_MAX_POINTS = 200


def constants(problem: StabilityProblem, game: Game) -> Curve:
    return {L: lipschitz_constant(game)} if problem.has_L else {}


def with_parameters(problem: StabilityProblem, game: Game, choose: Choose) -> StabilityInstance | None:
    if not all(condition.parameters or condition.holds(game) for condition in problem.given.conditions):
        return None
    point = parameters.choose_point(
        choose, problem.outer, problem.given.guides(game), constants(problem, game), problem.exponents
    )
    return StabilityInstance(problem, game, point)


def build(problem: StabilityProblem, largest: int, choose: Choose) -> StabilityInstance | None:
    blocks = described.blocks(problem.given)
    if blocks and choose(range(3)) < 2:
        return with_parameters(problem, described.game(choose, blocks, largest), choose)
    return with_parameters(problem, games.construct(choose, games.choose_shape(choose, shapes(largest))), choose)


def spread(problem: StabilityProblem, game: Game, count: int) -> Iterator[StabilityInstance]:
    """The game with the simplest and the most extreme values of each outer parameter."""

    guides = problem.given.guides(game)

    def extended(point: Curve, rest: tuple) -> Iterator[Curve]:
        if not rest:
            yield point
            return
        pool = list(parameters.options(rest[0], guides, point, short=rest[0] in problem.exponents))
        for value in dict.fromkeys([*pool[:count], *sorted(pool)[:1], *sorted(pool)[-1:]]):
            yield from extended({**point, rest[0]: value}, rest[1:])

    points = islice(extended(constants(problem, game), problem.outer), _MAX_POINTS)
    return (StabilityInstance(problem, game, point) for point in points)
