"""Inequalities and identities between inner products, norms and values of an objective, in any dimension."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from math import inf
from typing import Any, ClassVar

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Table, Values, Verdict, abstention
from verify.kernel.goals import Goal
from verify.kernel.gram import is_parameter
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import Term, conjuncts, every, rebuilt, subterms
from verify.language.building import in_space
from verify.language.from_sympy import to_term
from verify.language.function_classes import Convex, Fact, FunctionClass
from verify.language.operator_classes import Noise, Projects
from verify.language.to_sympy import to_sympy
from verify.language.vectors import Projection, space_of
from verify.provers.draft import NoProof
from verify.provers.gram.premises import Sample, applications, is_objective, is_square
from verify.provers.gram.problem import FEW_POINTS, MOST_ROWS, GramProblem
from verify.provers.gram.prover import GramProver, Hint, Sum
from verify.statements import authoring
from verify.statements.proving import goal_of, proved
from verify.statements.ranges import domain
from verify.statements.statement import Role, Statement
from verify.typeset import math
from verify.witnesses.interpolated import Tables, tables_for
from verify.witnesses.vectors.draws import DRAWS, PROOF_SEED, Refuter, parameter_samples
from verify.witnesses.vectors.refutation import refutation

_RELATIONS = ("<", "<=", ">", ">=", "=", "!=")
_UNDRAWN = ("unknown", "cases", "sum", "product", "integral", "derivative", "limit", "order", "matrix", "re", "im")
_MOST_RANDOM = {"mul": 1, "pow": 0, "call": 0, "product": 0}  # of its arguments, for an operator to be linear
_REAL = {"cpow": "pow", "principal": "call"}


@lru_cache(maxsize=4096)
def lowered(value: sympy.Basic | Term, allowed: tuple[str, ...] = ()) -> Term:
    """A part of a statement about vectors as a term. Its roots and logarithms are the real ones."""
    if not isinstance(value, Term):
        value.validate() if isinstance(value, FunctionClass) else space_of(value)
        if not (atoms := value.atoms()).isdisjoint((sympy.I, sympy.oo, -sympy.oo)):
            raise InputError("the numbers in an Inequality must be real and finite")
        unreal = {atom for atom in atoms if atom.is_Symbol and not space_of(atom) and not atom.is_real}
        if unreal and (unreal := unreal & value.free_symbols):
            raise InputError(f"{min(map(str, unreal))} must be a vector, or a symbol that is declared real or positive")
        value = to_term(value)
    authoring.refuse_remainders(value)
    if refused := value.ops.intersection(_UNDRAWN).difference(allowed):
        node = next(node for node in subterms(value) if node.op in refused)
        raise InputError(f"an Inequality cannot hold {to_sympy(node)}; write a symbol for it, and bound that in given")
    if value.ops & {"i", "infinity"} or any(name.sort == "complex" for name in value.free):
        raise InputError("the numbers in an Inequality must be real and finite")
    if value.ops.isdisjoint(_REAL):
        return value
    return rebuilt(value, lambda node: Term(_REAL.get(node.op, node.op), *node.args, labels=node.labels))


def constants(given: Sequence[Any]) -> list[Term]:
    """The numbers that the classes name."""
    return [lowered(value) for part in given if isinstance(part, FunctionClass) for value in part.constants()]


def projections(*terms: Term) -> list[FunctionClass]:
    """The law of each projection that occurs."""
    names = dict.fromkeys(node.labels[0] for node in applications(*terms) if node.labels[1] == "projection")
    return [Projects(Projection(name)) for name in names]


@dataclass(frozen=True)
class Inequality(Statement):
    """``then`` holds in every dimension, for all vectors, parameters and objectives that satisfy ``given``.

    ``then`` is a relation, or an ``And`` of relations. ``given`` holds function classes and relations; ``Eq(u, …)``
    with a new symbol on the left defines it. ``by`` helps to find the certificate: each item is an instance of a
    function class, a squared norm or a hypothesis, alone or as (multiplier, item). It is never trusted.
    """

    then: Any
    _: KW_ONLY
    given: Sequence[Any] = ()
    by: Sequence[Any] = ()

    roles: ClassVar[Mapping[str, Role]] = {"then": "conclusion", "given": "hypothesis"}

    def __post_init__(self) -> None:
        if not isinstance(self.then, Term):
            object.__setattr__(self, "then", authoring.condition(self.then, "the conclusion"))
        object.__setattr__(self, "given", authoring.hypotheses(self.given, Term))
        object.__setattr__(self, "by", authoring.sequence(self.by))
        for whole in (self.then, *(part for part in self.given if not isinstance(part, FunctionClass))):
            allowed = _RELATIONS if whole is self.then else (*_RELATIONS, "forall")
            if any(part.op not in allowed for part in conjuncts(lowered(whole))):
                raise InputError(
                    f"{whole} is not a relation; list hypotheses one by one, and join conclusions with And"
                )
        authoring.free_symbols(map(to_sympy, every(*self.goal.terms).free))
        kinds: dict[str, object] = {}
        for node in (node for node in subterms(*self.goal.terms) if node.op == "map"):
            kind = is_objective(node) or node.labels, [part.sort for part in node.args]
            if kinds.setdefault(node.labels[0], kind) != kind:
                raise InputError(f"{node.labels[0]} names two kinds of thing; give each its own name")
        if self._is_random:
            require_linear(self.goal.given, self.goal.then)
        self._hints  # noqa: B018 (a bad hint is refused at once)

    @cached_property
    def goal(self) -> Goal:
        """The whole statement, as it was typed."""
        return goal_of([lowered(part) for part in self._hypotheses], lowered(self.then))

    @cached_property
    def _hypotheses(self) -> list[Any]:
        """Those that are given, and the law of each projection."""
        return [*self.given, *projections(*map(lowered, (*self.given, self.then)))]

    @property
    def _classes(self) -> list[FunctionClass]:
        return [part for part in self._hypotheses if isinstance(part, FunctionClass)]

    @property
    def _is_random(self) -> bool:
        """Then no witness counts: vectors that are orthogonal to the noise need not be independent of it."""
        return any(isinstance(part, Noise) for part in self.given)

    @cached_property
    def table_model(self) -> Tables | None:
        return tables_for(self.goal, self._classes)

    @cached_property
    def _hints(self) -> list[Hint]:
        return list(map(read_hint, self.by))

    @cached_property
    def refuter(self) -> Refuter:
        return Refuter(self.goal, constants(self.given))

    def typeset(self) -> tuple[Formula, ...]:
        free = [name for name in self.refuter.model.free if not name.args]
        ranges = [math(name) if name.sort in VECTOR else domain(to_sympy(name)) for name in free]
        return (
            *([Formula("in any dimension, for all", math(*ranges, between=","))] if ranges else []),
            *(Formula("given", math(part)) for part in self._hypotheses),
            Formula("then", math(self.then)),
        )

    def check(self, effort: Effort) -> Iterator[Evidence]:
        drawn = self.draw(effort)
        if drawn.witness is None:
            proof = self.prove(self.refuter.samples(PROOF_SEED) or self.refuter.samples(effort.seed))
            if proof.verdict is Verdict.UNDECIDED:
                samples = self.refuter.samples(effort.seed)
                drawn = self.interpolate(samples) or self._search(50_000, effort.seed, climbs=True)
                proof = proof if drawn.witness else replace(proof, scope=proof.scope + self._numerically(samples))
            yield proof
        yield drawn

    def draw(self, effort: Effort) -> Evidence:
        return self._search(effort.pick(quick=DRAWS, full=10 * DRAWS), effort.seed)

    def replay(self, values: Values) -> Evidence | None:
        models = () if self._is_random else filter(None, (self.table_model, self.refuter.model))
        return refutation(Layer.EXACT, (example for model in models for example in model.read(values)))

    def _search(self, count: int, seed: int, climbs: bool = False) -> Evidence:
        if self._is_random:
            return abstention(Layer.RANDOM, "no witness is sought for a statement in expectation")
        return self.refuter.search(count, seed, climbs)

    def prover(self, samples: Sequence[Sample]) -> GramProver:
        return GramProver(samples, self._hints, [name for part in self._classes for name in part.laws()])

    def prove(self, samples: Sequence[Sample]) -> Evidence:
        if not samples:
            return Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, "no instance was found that satisfies the hypotheses")
        if any(isinstance(part, Convex) and part.constants() for part in self._classes):
            # No instance has μ > L, but a multiplier's sign must be proved there too.
            samples = parameter_samples(self.goal) or samples
        prover = self.prover(samples)
        try:
            proof = prover(self.refuter.classical)
        except NoProof:
            return Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, "no certificate was found")
        scope = "every dimension: an exact identity in Gram entries, with multipliers that are proved nonnegative"
        scope = scope if prover.sums else "every dimension"
        return proved(self.goal, proof, scope, tables=tables(prover.sums))

    def _problems(self, samples: Sequence[Sample]) -> Iterator[GramProblem]:
        classical = self.refuter.classical
        for part in conjuncts(classical.then) if samples else ():
            if part.op in ("<", "<=", "=") and not is_parameter(part):
                sides = [part.args, part.args[::-1]] if part.op == "=" and part.args[0].sort not in VECTOR else []
                for then in [low <= high for low, high in sides] or [part]:
                    yield self.prover(samples).problem(classical.showing(then))

    def interpolate(self, samples: Sequence[Sample]) -> Evidence | None:
        """A refutation by the solver's worst case."""
        if (model := self.table_model) is None:
            return None
        return refutation(
            Layer.EXACT, (table for problem in self._problems(samples) for table in model.proposals(problem))
        )

    def _numerically(self, samples: Sequence[Sample]) -> str:
        """How the bound fares in floating point: at a sample where it fails, if there is one."""
        tried = [
            (problem, k)
            for problem in self._problems(samples)
            for k in problem.field.moderate_first()[: 8 if problem.size <= FEW_POINTS else 1]
            if all(len(key) != 1 or problem.gram.atoms[key[0]].op == "map" for key in problem.target)
        ]
        if not tried:
            return ""
        failing = next(((problem, k) for problem, k in tried if not problem.seems_certified(k)), None)
        problem, k = failing or tried[0]
        says = "does not follow from the pairs of points that were tried" if failing else "holds, or very nearly"
        factor = None if problem.goal.then.args[0].sort in VECTOR else problem.factor(k).value
        if factor is not None and (factor > 1 or not failing):
            says += f"; the worst case is at most {factor:.7g} times the bound"
        at = ", ".join(f"{name.labels[0]} = {value}" for name, value in samples[k].items())
        return f"; numerically it {says}" + (f", at {at}" if at else "")


def _named(term: Term) -> set[str]:
    """The real symbols and sequences that a number holds outside its vectors."""
    if term.op in ("variable", "unknown"):
        return {term.labels[0]} if term.sort == "real" else set()
    return set() if term.sort in VECTOR else set().union(*map(_named, term.args))


def require_linear(given: Sequence[Term], then: Term) -> None:
    """Refuse what expectations would give another meaning. An equation may make the numbers on its left random."""
    names: set[str] = set()

    def is_random(term: Term) -> bool:
        return term.sort != "truth" and not (is_parameter(term) and names.isdisjoint(_named(term)))

    equations = [part for part in conjuncts(every(*given)) if part.op == "="]
    for _ in equations:
        names.update(*(_named(part.args[0]) for part in equations if any(map(is_random, part.args))))
    for whole in (then, *given):
        for node in subterms(whole):
            random = list(filter(is_random, node.args))
            nonlinear = len(random) > _MOST_RANDOM.get(node.op, inf) or any(part.op == "norm" for part in random)
            if nonlinear and not is_square(node):
                raise InputError(
                    f"with Noise, {math(whole)} must be linear in inner products, squared norms and values"
                    + (f", and in {', '.join(sorted(names))}, which an equation makes random" if names else "")
                )


def read_hint(hint: Any, allowed: tuple[str, ...] = ()) -> Hint:
    weight, item = hint if isinstance(hint, tuple) and len(hint) == 2 else (None, hint)

    def term(value: Any, what: str) -> Term:
        return lowered(value if isinstance(value, Term) else authoring.expression(value, what), allowed)

    if weight is not None and not is_parameter(weight := term(weight, "a multiplier")):
        raise InputError(f"the multiplier {to_sympy(weight)} depends on a vector")
    if isinstance(item, Fact):
        spaces = item.source.laws()[item.law].spaces
        at = (in_space(term(vector, "a point"), space) for vector, space in zip(item.at, spaces, strict=True))
        return Hint(weight, term(item.relation, "a term of the certificate"), tuple(at))
    found = term(item, "a term of the certificate")
    if is_square(found):
        return Hint(weight, found >= 0)
    if found.op not in _RELATIONS:
        raise InputError(f"by takes instances of a function class, squared norms and hypotheses, not {item!r}")
    return Hint(weight, found)


def tables(sums: Sequence[Sum]) -> list[Table]:
    """The certificates that are short enough to read."""
    return [_table(found) for found in sums if 0 < len(found.rows) <= MOST_ROWS]


def _table(found: Sum) -> Table:
    def gap(relation: Term) -> Math:
        low, high = relation.args
        return math(to_sympy(Term("norm", high - low) ** 2 if low.sort in VECTOR else high - low, evaluate=True))

    squared = all(side.op == "pow" and side.args[0].op == "mul" for side in found.then.args)
    rows = tuple(
        (math(to_sympy(weight, evaluate=True)), gap(relation), reason) for weight, relation, reason in found.rows
    )
    title = f"The difference of the {'squared ' if squared else ''}sides is the sum of"
    return Table(title, ("multiplier", "nonnegative term", "why"), rows)
