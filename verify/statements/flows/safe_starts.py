"""Theorems about gradient descent ascent on every hidden game of a class, from every safe start."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula
from verify.games.sections import is_complete, of_s, sections
from verify.simulation.criteria import Criteria, sighting
from verify.statements import authoring
from verify.statements.flows import arguments
from verify.statements.flows.trap import Trap, trappable
from verify.statements.simulation import Simulation
from verify.typeset import math, plain
from verify.witnesses.hidden_games import ACTIVATIONS, Payoffs, strata
from verify.witnesses.hidden_runs import MEANINGS, extent, follow_games, lam


def ForSafeStarts(
    payoffs: Payoffs = "convex-concave", activations: Sequence[sympy.Expr] = (), complete: bool = False,
    all_safe: bool = False, local: bool = False, witness: Trap | None = None, **criteria: Any,
) -> Simulation:  # fmt: skip
    """For all ``payoffs`` of a class, all activations and all safe starts, the flow meets ``Trajectory``'s criteria.

    They are written in H, r, drift, residual, H0, r0, kappa, K, lam and t. ``activations`` restricts the functions
    to a list; ``complete`` to those whose gradient flows exist for all time; ``all_safe`` to those for which every
    start is safe. ``local`` keeps the start near the solution. A ``witness`` is a counterexample to a limit in
    ``converges``, which is checked. Without one, some games are drawn and simulated.
    """
    wanted, activations = arguments.criteria(**criteria), arguments.activations(activations)
    strata(payoffs)
    if not wanted.parts:
        raise InputError("ForSafeStarts needs a criterion: falls, conserved, always, sometimes or converges")
    if witness is not None and not (isinstance(witness, Trap) and trappable(wanted)):
        raise InputError("a witness is a Trap, and it refutes a limit of r, drift or residual in converges")
    for symbol in (symbols := authoring.free_symbols(wanted.parts, MEANINGS)):
        if symbol not in MEANINGS:
            raise InputError(f"unknown symbol {symbol}: write the criteria in the symbols of verify.flows")
        if symbol == lam and payoffs != "regularised":
            raise InputError('lam is the strength of the regularisation, so it needs payoffs="regularised"')
    hypotheses = {
        "the gradient flows of the activations exist for all time": complete,
        "every start is safe": all_safe,
        "the start is near the solution": local,
    }
    setting = [
        Formula("for all", f"{payoffs} payoffs, safe starts and times"),
        *([Formula("activations", math(*activations, between=","))] if activations else []),
        *(Formula("given", text) for text, assumed in hypotheses.items() if assumed),
        *(Formula(f"let {plain(x)} be", MEANINGS[x]) for x in symbols),
        *([] if witness else [Formula("simulated", extent(wanted), setup=True)]),
    ]

    def admits(f: sympy.Expr) -> bool:
        listed = not activations or f in map(of_s, activations)
        return listed and (not complete or is_complete(f)) and (not all_safe or len(sections(f)) == 1)

    def unmet(trap: Trap) -> Iterator[str]:
        if local:
            yield "one start says nothing of those near the solution"
        for f in map(of_s, trap.game.outputs.values()):
            if not admits(f):
                yield f"the activation {f} is not known to satisfy the hypotheses"

    def follow(criteria: Criteria, effort: Effort) -> Evidence:
        if witness:
            return witness.refutation(criteria, payoffs, unmet(witness))
        try:
            among = list(filter(admits, map(of_s, activations or ACTIVATIONS)))
            return follow_games(payoffs, among, local, criteria, effort)
        except InputError as error:  # an activation whose safe starts are not known
            return sighting(False, str(error))

    return Simulation(setting, follow, "in the limit t → ∞", **vars(replace(wanted, near=None) if witness else wanted))
