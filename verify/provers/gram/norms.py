"""Unsquared norms, and products of inner products: z3 takes them for numbers, and is told what ties them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, combinations

from verify.kernel.goals import Goal, Proof
from verify.kernel.gram import Gram, Linear, is_parameter
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import ONE, Term, equal, product, subterms, total
from verify.provers.draft import Draft, NoProof, first
from verify.provers.gram.multipliers import eliminated
from verify.provers.gram.premises import applications
from verify.provers.gram.problem import FEW_POINTS, GramProblem, distinct, listed, on_parameters
from verify.provers.real.arithmetic import arithmetic
from verify.provers.real.search import BUDGETS
from verify.provers.work import patience

MAX_NORMS = 7
SECONDS = 2
NOTHING = listed([])


def _expanded(term: Term, gram: Gram) -> Term:
    """In the inner products of the atoms."""

    def entry(i: int, j: int) -> Term:
        return Term("norm", gram.atoms[i]) ** 2 if i == j else Term("dot", gram.atoms[i], gram.atoms[j])

    return total(product([gram.algebra.term(c), entry(*key)]) for key, c in gram(term).items())


def _have(draft: Draft, lemma: Term, *using: Term, solved: Term = NOTHING) -> None:
    weighted = listed((ONE, part) for part in using)
    draft.have(lemma, by=lambda goal: Draft(goal, on_parameters).close("combination", solved, weighted))


def _cauchy_schwarz(draft: Draft, a: Term, b: Term, written: Callable[[Term], Term]) -> list[Term]:
    """Both of its signs, with the inner product as it is to be ``written``."""
    bound, facts = Term("norm", a) * Term("norm", b), []
    for sign, other in ((1, b), (-1, -b)):
        draft.step("Cauchy–Schwarz", Term("norm", a), Term("norm", other))
        facts.append(sign * written(Term("dot", a, b)) <= bound)
        _have(draft, facts[-1], Term("dot", a, other) <= Term("norm", a) * Term("norm", other))
    return facts


def _multiples(whole: Term, parts: Sequence[Term], gram: Gram) -> list[Term]:
    """Numbers, none of them 0, with which the parts add up to the whole. Empty unless there is just one such list."""
    rows: list[Linear] = []
    for k, vector in enumerate((*parts, whole), 1):
        row = eliminated({**gram(vector), -k: gram.one}, rows, gram.one)  # the negative keys record the combination
        if max(row) < 0:
            return [gram.algebra.term(-row[-i]) for i in range(1, k)] if len(row) > len(parts) else []
        rows.append(row)
    return []


def _triangles(draft: Draft, problem: GramProblem, vectors: Sequence[Term]) -> Iterator[Term]:
    """‖v‖ ≤ ‖aw‖ + ‖bz‖ and ‖aw‖² = a²‖w‖², for each v = aw + bz among them. Among few, v may have three parts."""

    def same(vector: Term, c: Term, other: Term) -> Iterator[Term]:
        fact = equal(Term("norm", vector) ** 2, c**2 * Term("norm", other) ** 2)
        _have(draft, fact, solved=problem.solved)
        yield fact

    for whole in vectors:
        others = [vector for vector in vectors if vector is not whole and vector.sort == whole.sort]
        for parts in chain(*(combinations(others, count) for count in range(1, 3 + (len(others) < MAX_NORMS)))):
            if not (multiples := _multiples(whole, parts, problem.gram)):
                continue
            terms = [product([c, part]) for c, part in zip(multiples, parts, strict=True)]
            sums = list(accumulate(terms))
            for a, b in zip(sums, terms[1:], strict=False):
                draft.step("triangle inequality", Term("norm", a), Term("norm", b))
                yield Term("norm", a + b) <= Term("norm", a) + Term("norm", b)
            for args in ((sums[-1], ONE, whole), *zip(terms, multiples, parts, strict=True)):
                yield from same(*args)


def _by_lengths(goal: Goal) -> Proof:
    """With no expansion: the laws at the goal's points, and the triangles that their vectors make."""
    draft, problem = Draft(goal, on_parameters), GramProblem(goal, [])
    known, gram = problem.known, problem.gram
    facts = [*known.premises.relations]
    parents = (node for node in subterms(goal.then, *facts) if node.op != "pow")
    if problem.size > FEW_POINTS or not any(part.op == "norm" for node in parents for part in node.args):
        raise NoProof("there is no unsquared norm, or too many points")
    held = set(subterms(goal.then, *facts))
    atoms = {i for part in held if part.sort in VECTOR for i in gram(part)}
    for law in distinct(known.instances(known.schemes(lambda _: False))):
        if law.cited is not None and all(x in held or gram(x).keys() <= atoms for x in applications(law.relation)):
            facts.append(law.relation)
            _have(draft, law.relation, law.cited)
    nodes = [node for node in subterms(goal.then, *facts) if node.op in ("dot", "norm")]
    for node in nodes:
        if node.op == "dot":
            facts += _cauchy_schwarz(draft, node.args[0], node.args[1], lambda dot: dot)
        elif len(node.args) > 1:
            facts.append(equal(node**2, total(Term("norm", part) ** 2 for part in node.args)))
            _have(draft, facts[-1])
    vectors = list(dict.fromkeys(vector for node in nodes for vector in node.args))
    for vector in (vector for vector in vectors if not gram(vector)):
        facts.append(equal(Term("norm", vector) ** 2, 0))
        _have(draft, facts[-1], solved=problem.solved)
    if len(vectors) > 2 * MAX_NORMS:
        raise NoProof("there are too many vectors")
    facts += _triangles(draft, problem, [vector for vector in vectors if gram(vector)])
    return _decided(draft, [*filter(is_parameter, goal.given), *facts])


def _decided(draft: Draft, facts: Sequence[Term]) -> Proof:
    signs = [node >= 0 for node in subterms(draft.goal.then, *facts) if node.op == "norm"]
    for sign in signs:
        draft.have(sign, by=lambda inner: Draft(inner, on_parameters).close("evident"))
    draft.step("keep", *dict.fromkeys([*facts, *signs]))
    with patience(SECONDS):
        return draft.finish(lambda inner: arithmetic(inner, BUDGETS[:2]))


def as_numbers(goal: Goal) -> Proof:
    return first([partial(_in_atoms, goal), partial(_by_lengths, goal)], "none was found")


def _in_atoms(goal: Goal) -> Proof:
    draft, gram = Draft(goal, on_parameters), Gram(goal.given)
    stated = [part for part in goal.given if "forall" not in part.ops]
    parts = list(subterms(*stated, goal.then))
    dots, norms = ([part for part in parts if part.op == op] for op in ("dot", "norm"))
    vectors = dict.fromkeys(vector for part in (*dots, *norms) for vector in part.args)
    atoms = dict.fromkeys(gram.atoms[i] for vector in vectors for i in gram(vector))
    if len(vectors | atoms) > MAX_NORMS:
        raise NoProof("there are too many vectors")
    norms = list(dict.fromkeys([*norms, *(Term("norm", vector) for vector in vectors | atoms)]))
    facts = [equal(term, _expanded(term, gram)) for term in (*dots, *(norm**2 for norm in norms))]
    for fact in facts:
        _have(draft, fact)
    pairs = [*combinations(atoms, 2), *(dot.args for dot in dots), *combinations(vectors, 2)]
    for a, b in dict.fromkeys(pair for pair in pairs if pair[0].sort == pair[1].sort):
        facts += _cauchy_schwarz(draft, a, b, partial(_expanded, gram=gram))
    return _decided(draft, [*stated, *facts])
