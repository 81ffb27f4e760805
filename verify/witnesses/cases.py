"""One case of a statement, decided exactly."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import sympy

from verify.evidence import Cell, Math


class Case(NamedTuple):
    """What was ``stated`` and what was ``found`` at some values.

    Unless it ``holds``, ``why`` says so in words, and ``recheck`` is a function of ``rechecks`` with its data.
    """

    at: Mapping[sympy.Symbol | Math, sympy.Expr]
    stated: Cell
    found: Cell
    holds: bool
    why: str
    recheck: partial[str]
