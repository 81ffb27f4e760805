"""The hypotheses of a statement about games, sorted."""

from typing import Any

import sympy

from verify.games.conditions import Condition, Given
from verify.statements import authoring


def sort(hypotheses: Any) -> Given:
    """A conjunction is taken apart, since a relation that says nothing of some game must not take others with it."""
    parts = authoring.hypotheses(hypotheses, Condition)
    relations = tuple(r for part in parts if not isinstance(part, Condition) for r in sympy.And.make_args(part))
    conditions = tuple(part for part in parts if isinstance(part, Condition))
    authoring.refuse_moving([*relations, *(p.matrix for part in conditions for p in part.properties)], "games")
    return Given(conditions, relations)
