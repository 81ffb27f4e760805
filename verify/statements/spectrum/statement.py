"""The statement itself: what an author writes, and the order of the layers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar, Literal

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Cell, Evidence, Formula, Layer, Math, Values, Verdict
from verify.games import terms
from verify.games.spectrum.problem import SpectrumProblem
from verify.games.symbols import KEYS, B, S_res, mu, nu, sigma
from verify.kernel.meaning import meaning
from verify.language.blocks import Blocks, adopt
from verify.provers.draft import NoProof
from verify.provers.spectral.asymptotics import Prover
from verify.statements import authoring, given, proving
from verify.statements.on_games import OnGames, no_proof, quantified
from verify.statements.spectrum import ladders, shapes
from verify.statements.statement import Role
from verify.typeset import block_matrix, math
from verify.witnesses.spectrum import draws
from verify.witnesses.spectrum.instance import SpectrumInstance, series

_MEANINGS = {sigma: "nonzero singular value", mu: "eigenvalue", nu: "nonzero eigenvalue"}
_OF = Math("of", r"\text{ of }")
_SOURCES = {sigma: Math("C₂", "C_2"), mu: S_res, nu: -B}


@dataclass(frozen=True)
class Spectrum(OnGames):
    """For every game, the eigenvalues of ``matrix`` are ``branches`` as ε → 0⁺, and d₂ − r − q more equal ``rest``.

    ``matrix`` is 2×2 blocks in A, B, C, I1 and I2. ``branches`` lists the eigenvalues that each σ, μ and ν gives, each
    with an error below its last written term. ``nonzero`` adds that no branch vanishes for any ε > 0 ("always") or for
    any small one ("eventually"); ``{sigma: "eventually"}`` says so of one key's branches. ``where`` takes a key's
    values from another matrix than C₂, S_res or −B.
    """

    matrix: Sequence[Sequence[Any]]
    branches: Mapping[sympy.Symbol, Sequence[sympy.Expr]]
    _: KW_ONLY
    rest: sympy.Expr = sympy.S.Zero
    given: Sequence[Any] = ()
    nonzero: Literal["always", "eventually"] | Mapping[sympy.Symbol, Literal["eventually"]] | None = None
    where: Mapping[sympy.Symbol, sympy.MatrixExpr] = field(default_factory=dict)
    _problem: SpectrumProblem = field(init=False, repr=False, compare=False)

    roles: ClassVar[Mapping[str, Role]] = {
        "branches": "conclusion",
        "rest": "conclusion",
        "where": "conclusion",
        "matrix": "subject",
        "given": "hypothesis",
    }

    def __post_init__(self) -> None:
        rows = self.matrix.blocks.tolist() if isinstance(self.matrix, sympy.BlockMatrix) else self.matrix
        rows = [list(row) for row in rows.args] if isinstance(rows, Blocks) else rows
        rows = [authoring.sequence(row) for row in authoring.sequence(rows)]
        if [len(row) for row in rows] != [2, 2]:
            raise InputError("the matrix of a Spectrum is 2×2 blocks, written as [[…, …], […, …]]")
        per_key = self.nonzero if isinstance(self.nonzero, Mapping) else {}
        for name, mapping in (("branches", self.branches), ("where", self.where), ("nonzero", per_key)):
            if not isinstance(mapping, Mapping) or not set(mapping) <= set(KEYS):
                raise InputError(f"the keys of {name} are sigma, mu and nu from verify.games")
        if set(per_key.values()) - {"eventually"} or (
            not per_key and self.nonzero not in (None, "always", "eventually")
        ):
            raise InputError("nonzero is 'always', 'eventually', or {key: 'eventually'} for some of the keys")
        hypotheses = given.sort(self.given)
        normalised = {
            "matrix": tuple(tuple(adopt(_part(block, "the matrix")) for block in row) for row in rows),
            "branches": {
                key: tuple(_scalar(branch, f"a branch of {key}") for branch in authoring.sequence(listed))
                for key, listed in self.branches.items()
            },
            "rest": _scalar(self.rest, "rest"),
            "where": {key: adopt(_part(m, f"the matrix for {key}")) for key, m in self.where.items()},
        }
        problem = SpectrumProblem(**normalised, given=hypotheses, nonzero=self.nonzero)
        for name, value in (normalised | {"given": hypotheses.parts, "_problem": problem}).items():
            object.__setattr__(self, name, value)

    def typeset(self) -> tuple[Formula, ...]:
        problem = self._problem
        games = Math("A = Aᵀ, B = Bᵀ, C", r"A = A^{T},\quad B = B^{T},\quad C")
        lines: list[tuple[str, Cell]] = [
            ("as ε → 0⁺, the eigenvalues of", block_matrix(tuple(map(tuple, self.matrix))))
        ]
        for key in self.branches:
            values = [series(b.terms.items(), b.precision) for b in problem.branches if b.key == key]
            each = Math(f"for each {_MEANINGS[key]}", rf"\quad\text{{for each {_MEANINGS[key]} }}")
            source = self.where.get(key, _SOURCES[key])
            lines.append(("include", math(math(*values, between=","), each, key, _OF, source)))
        if any(shape.rest for shape in problem.shapes):
            lines.append(("the d₂ − r − q others are exactly", math(self.rest)))
        if isinstance(self.nonzero, Mapping):
            lines.append(("nonzero for all small ε: the branches of", math(*self.nonzero, between=",")))
        elif self.nonzero:
            lines.append(("and", f"no branch is 0 for any {'ε > 0' if self.nonzero == 'always' else 'small ε'}"))
        return (*quantified(problem.parameters, problem.given, games), *(Formula(*line) for line in lines))

    def mutable(self) -> Mapping[str, Role]:
        has_rest = any(shape.rest for shape in self._problem.shapes)
        return {name: role for name, role in self.roles.items() if has_rest or name != "rest"}

    def check(self, effort: Effort) -> Iterator[Evidence]:
        try:
            drawn = draws.drawn(self._problem, effort)
            yield (derived := shapes.derived(self._problem, effort))
            yield (observed := ladders.observed(self._problem, effort))
        except InputError as why:
            yield Evidence(Layer.EXACT, Verdict.UNDECIDED, str(why))
            return
        # Hypotheses that no draw satisfies may contradict each other, and then anything has a proof.
        is_open = drawn.verdict is Verdict.TESTED and not (derived.witness or observed.witness)
        proofs = [self._proof()] if is_open else []
        unproved = is_open and proofs[0].abstains
        if unproved and (untested := shapes.blind_spot(self._problem, drawn.counts, is_derived=not derived.abstains)):
            drawn = replace(drawn, verdict=Verdict.UNDECIDED, scope=untested)
        yield from (drawn, *proofs)

    def _proof(self) -> Evidence:
        prover = Prover(terms.GAME)
        try:
            proof = prover.spectrum(meaning(goal := terms.spectrum_goal(self._problem)))
        except (NoProof, InputError) as why:
            return no_proof(why)
        formulas, table = prover.account()
        return proving.proved(goal, proof, "by counting roots at each scale, in every dimension", formulas, [table])

    def _search(self, effort: Effort) -> Evidence:
        return draws.drawn(self._problem, effort)

    def _restored(self, values: Values) -> SpectrumInstance:
        return SpectrumInstance.restored(self._problem, values, self._problem.parameters)


def _part(value: Any, what: str) -> sympy.Basic:
    authoring.refuse_moving([result := authoring.expression(value, what)], "games")
    return result


def _scalar(value: Any, what: str) -> sympy.Expr:
    result = _part(value, what)
    if result.has(sympy.MatrixExpr) and not result.is_Matrix:
        raise InputError(
            f"{what} may depend on the game only through its key, the dimensions and the ranks; a term that needs "
            "the entries of A, B or C, or a singular vector, cannot be stated for every game, but asymptotics(M, "
            "terms=2) finds it for one"
        )
    if not isinstance(result, sympy.Expr) or result.has(sympy.MatrixExpr):
        raise InputError(f"{what} must be a scalar, not {result}")
    return result
