"""The kind of statement about matrices of any size: a relation between two sides, with its proof and its draws."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from random import Random
from typing import Any, Literal, NamedTuple

import sympy
from sympy.matrices.exceptions import NonInvertibleMatrixError

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Values, Verdict, abstention
from verify.games.game import Game
from verify.kernel.goals import Goal
from verify.kernel.meaning import meaning
from verify.kernel.terms import Term
from verify.language.blocks import shown
from verify.language.fit import COLUMNS, ROWS, Misfit, check_shapes, fit
from verify.language.from_sympy import to_term
from verify.language.setting import Setting, parts
from verify.language.to_sympy import to_sympy
from verify.provers.blocks.prover import BlockProver
from verify.provers.draft import NoProof
from verify.statements.matrices import arguments, display
from verify.statements.matrices.entries import on_shapes
from verify.statements.matrices.lowering import Lowering
from verify.statements.proving import proved
from verify.statements.statement import Role, Statement
from verify.witnesses.instances import Assignment
from verify.witnesses.matrices import Sizes, Space
from verify.witnesses.matrix_search import MatrixSearch
from verify.witnesses.matrix_witness import Discrepancy, Recheck, discrepancy, stored, witnessed

GENERIC = "generic entries and distinct sizes"


class _Wording(NamedTuple):
    """What the two sides are called, and how the relation is proved."""

    sides: tuple[str, str]
    method: str


_WORDINGS = {
    "=": _Wording(("left side", "right side"), "both sides are multiplied out, after any block operations L·M·R = M′"),
    "!=": _Wording(("expression", "zero"), "it is a product of nonzero scalars and determinants of invertible blocks"),
    "degree": _Wording(("polynomial", "degree"), "it is a product of nonzero constants and factors of known degree"),
    "proportional": _Wording(("first", "second"), "their quotient is a nonzero constant"),
}


def _is_rational(node: sympy.Basic) -> bool:
    """A false rational identity fails almost everywhere. With a limit, |·| or a root, draws may miss the failure."""
    if isinstance(node, sympy.Pow | sympy.MatPow):
        return bool(node.exp.is_integer or (node.base.is_Symbol and node.base.is_positive))
    return not isinstance(node, sympy.Limit | sympy.Function | sympy.Max | sympy.Min)


@dataclass(frozen=True)
class MatrixStatement(Statement):
    """``relation`` is the kernel's operator. The last two are said of polynomials in ``variable``.

    The sides are kept as they arrive. ``sides`` shows them in SymPy, and ``terms`` are what is proved and evaluated.
    """

    lhs: Any
    rhs: Any
    given: Sequence[Any] = ()
    hint: Sequence[Any] = ()
    _: KW_ONLY
    relation: Literal["=", "!=", "degree", "proportional"] = "="
    variable: sympy.Symbol | None = None

    def __post_init__(self) -> None:
        if self.relation == "=":
            lhs, rhs, hint = arguments.equality(self.lhs, self.rhs, self.hint)
        else:
            first, second = (f"the {name}" for name in _WORDINGS[self.relation].sides)
            lhs, rhs, hint = arguments.scalar(self.lhs, first), arguments.scalar(self.rhs, second), ()
        if self.relation in ("degree", "proportional") and not isinstance(self.variable, sympy.Symbol):
            raise InputError(f"the variable must be a symbol, not {self.variable!r}")
        for name, value in (("lhs", lhs), ("rhs", rhs), ("hint", hint), ("given", arguments.hypotheses(self.given))):
            object.__setattr__(self, name, value)
        arguments.check(self.sides, self._hypotheses, self.bound)
        arguments.check_relation(self.relation, self.sides, self.variable, self.setting)
        for part in hint:
            to_term(part)  # refuses what no layer knows
            check_shapes(self.setting.resolve_scalars(arguments.in_sympy(part)))

    def mutable(self) -> Mapping[str, Role]:
        if self.relation == "!=":
            return {"lhs": "subject", "given": "hypothesis"}
        return {"lhs": "conclusion" if self.relation == "=" else "subject", "rhs": "conclusion", "given": "hypothesis"}

    @cached_property
    def sides(self) -> tuple[sympy.Basic, ...]:
        return arguments.in_sympy(self.lhs), arguments.in_sympy(self.rhs)

    @cached_property
    def _lowering(self) -> Lowering:
        return Lowering([self.lhs, self.rhs], self._hypotheses, self.bound)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The sides, with definitions written out."""
        return self._lowering.resolved(self.lhs), self._lowering.resolved(self.rhs)

    @cached_property
    def goal(self) -> Goal:
        return self._lowering.goal(self.relation, self.variable)

    @property
    def bound(self) -> tuple[sympy.Symbol, ...]:
        """The variables that get no value in an instance."""
        limits = dict.fromkeys(side.args[1] for side in self.sides if isinstance(side, sympy.Limit))
        return (self.variable,) if self.variable else tuple(limits)

    @cached_property
    def _hypotheses(self) -> arguments.Hypotheses:
        return arguments.sort(self.given, self.sides)

    @property
    def setting(self) -> Setting:
        return self._hypotheses.setting

    @cached_property
    def space(self) -> Space:
        return Space([*self.sides, *self._hypotheses.game], self.setting, self.bound)

    def _check_shapes(self) -> None:
        sides = sympy.Tuple(*map(self.setting.resolve_scalars, self.sides))
        check_shapes(sides)
        left, right = map(arguments.under_limit, sides)
        for axis in (ROWS, COLUMNS) if left.is_Matrix else ():
            fit("the equality", (left, axis), (right, axis))

    def typeset(self) -> tuple[Formula, ...]:
        premises = display.premises(self.sides, self.given, self.setting, self.bound)
        return (*premises, display.conclusion(self.relation, self.sides, self.variable))

    def check(self, effort: Effort) -> Iterator[Evidence]:
        drawn = self.draw(effort)
        if drawn.verdict is not Verdict.TESTED:
            yield drawn
            return
        if singular := arguments.degenerate(self._inverses, self.setting):
            why = f"it inverts {singular}, which a game may have singular; add invertible({singular}) to given"
            yield Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, why)
        try:
            proof = self.prove()
        except NoProof as reason:
            yield abstention(Layer.SYMBOLIC, f"no proof for all dimensions: {reason}")
            drawn = self._search(effort, rounds=effort.pick(quick=30, full=150), large=self.space.large())
            yield from self._without_proof(drawn) if drawn.verdict is Verdict.TESTED else [drawn]
        else:
            yield proof
            yield drawn

    def _without_proof(self, drawn: Evidence) -> Iterator[Evidence]:
        """Draws miss degenerate cases, so they say something only of a rational identity."""
        resolved = list(map(self.setting.resolve, self.sides))
        if self.relation == "=":
            yield on_shapes(resolved, self.space, inverts=bool(self._inverses), proviso=self.proviso)
        rational = all(_is_rational(part) for side in resolved for part in parts(side))
        # An equation between scalars may have solutions that no draw meets.
        tied = any(part.has(sympy.Eq) and part.has(*self.space.scalars) for part in self.setting.conditions)
        if self.relation == "=" and rational and drawn.counts[GENERIC] and not tied:
            yield drawn
        else:
            yield abstention(Layer.RANDOM, f"no counterexample among {drawn.counts['draws']} exact instances")

    @cached_property
    def _inverses(self) -> list[sympy.MatrixExpr]:
        """The matrices that are inverted in the sides, and in the definitions."""
        return list(map(to_sympy, self._lowering.inverses))

    @property
    def proviso(self) -> str:
        """The end of a verdict's reason, if an inverse that no hypothesis provides limits the statement."""
        provided = [*map(to_term, self.setting.invertible), *(base**-1 for base in self._lowering.inverses)]
        needed = [shown(to_sympy(base)).text for base in self._lowering.inverses if base not in provided]
        return f"; only where {' and '.join(needed)} {'are' if needed[1:] else 'is'} invertible" if needed else ""

    def prove(self) -> Evidence:
        """A proof for all dimensions; raises ``NoProof`` if none is found."""
        hint = [self._lowering.as_side(self._lowering.resolved(part)) for part in self.hint]
        prover = BlockProver(hint)
        proof = prover.prove(meaning(self.goal), self._lowering.defined)
        fixed = any(step.rule == "entries" for step in proof)
        method = _WORDINGS[self.relation].method
        scope = "an identity in the entries of matrices of fixed sizes" if fixed else f"all dimensions: {method}"
        inverses = [Formula("where invertible", shown(base)) for base in self._inverses]
        return proved(self.goal, proof, scope + self.proviso, [*inverses, *display.derivation(prover.moves)])

    def draw(self, effort: Effort) -> Evidence:
        try:
            self._check_shapes()
        except Misfit as misfit:
            return self._ill_shaped(
                misfit, self._searcher.instances(self.space.shapes.small, "plain", Random(effort.seed))
            )
        return self._search(effort, rounds=effort.pick(quick=1, full=3))

    @property
    def _searcher(self) -> MatrixSearch:
        return MatrixSearch(self.space, self._in_game, partial(discrepancy, self.relation, self.terms, self.variable))

    def _in_game(self, instance: Assignment) -> bool:
        blocks = [instance.rational(self.setting.resolve(block)) for block in self._hypotheses.game]
        return all(condition.holds(Game(*blocks)) for condition in self._hypotheses.on_game)

    def _search(self, effort: Effort, rounds: int, large: Sequence[Sizes] = ()) -> Evidence:
        outcomes, generic = self._searcher.draws(effort.seed, rounds, large)
        if not (passed := [instance for instance, _ in outcomes]):
            return abstention(Layer.RANDOM, "no instance satisfied the hypotheses and gave every side an exact value")
        if found := outcomes[-1][1]:
            return self._refutation(Layer.RANDOM, passed[-1], found)
        scope = f"on {len(passed)} exact instances" + display.size_ranges(self.space.sizes, passed) + self.proviso
        return Evidence(Layer.RANDOM, Verdict.TESTED, scope, counts={"draws": len(passed), GENERIC: generic})

    def replay(self, values: Values) -> Evidence | None:
        instance = stored(values, self.space)
        if not (instance and self.space.admits(instance) and self._in_game(instance)):
            return None
        try:
            self._check_shapes()
        except Misfit as misfit:
            evidence = self._ill_shaped(misfit, [instance])
            return evidence if evidence.witness else None
        return next((self._refutation(Layer.EXACT, i, m) for i, m in self._searcher.outcomes([instance]) if m), None)

    @cached_property
    def _recheck(self) -> Recheck:
        return Recheck(self.sides, self.setting, self._hypotheses.on_game, self.bound)

    def _refutation(self, layer: Layer, instance: Assignment, found: Discrepancy) -> Evidence:
        script = self._recheck.of_relation(instance, self.relation, self.variable)
        return witnessed(layer, "false at exact matrices that satisfy the hypotheses", instance, found, script)

    def _ill_shaped(self, misfit: Misfit, instances: Iterable[Assignment]) -> Evidence:
        for instance in instances:
            first, second = (instance.size(matrix.shape[axis]) for matrix, axis in misfit.edges)
            if first != second:
                found = Discrepancy("blocks that fit", display.misfit(misfit))
                with suppress(NonInvertibleMatrixError):  # a block has no value here, and so no shape
                    script = self._recheck.of_misfit(instance, misfit)
                    return witnessed(Layer.EXACT, f"ill-shaped: {misfit}", instance, found, script)
        why = f"{misfit}, and no instance told the two sizes apart; if they are equal, say so with Eq in given"
        return Evidence(Layer.EXACT, Verdict.UNDECIDED, why)
