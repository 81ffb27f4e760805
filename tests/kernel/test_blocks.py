"""The rules for block matrices: each refuses what is false, and agrees with exact evaluation."""

from contextlib import suppress
from itertools import islice, product
from random import Random

import pytest
import sympy
from flint import fmpq, fmpq_mat
from sympy import Identity, Limit, MatrixSymbol, Q, Symbol

from verify import Degree, Nonzero, SameRoots, check, det, eps
from verify.kernel import checker, terms
from verify.kernel.blocks.determinants import Balance
from verify.kernel.blocks.entries import Entries
from verify.kernel.blocks.forms import Forms
from verify.kernel.goals import Goal, Step
from verify.kernel.meaning import meaning
from verify.kernel.refusal import Rejected
from verify.kernel.rules.blocks import at_infinity, product_degree
from verify.kernel.terms import HALF, ONE, TRUE, ZERO, Term, bind, equal, number, unequal
from verify.language.building import block_term
from verify.language.from_sympy import to_term
from verify.provers.blocks import search
from verify.provers.blocks.prover import BlockProver
from verify.provers.blocks.writing import matrix_term, power_terms
from verify.statements.matrices.statement import MatrixStatement
from verify.witnesses.instances import Assignment

SIZES = sympy.symbols("m n", integer=True, nonnegative=True)
SCALAR = Symbol("z")
SHAPES = {"X": (0, 0), "Y": (0, 0), "U": (0, 1), "V": (1, 0), "W": (1, 1)}
MATRICES = [MatrixSymbol(name, SIZES[i], SIZES[j]) for name, (i, j) in SHAPES.items()]
m, n, z, X, Y, U, V, W = map(to_term, (*SIZES, SCALAR, *MATRICES))
Im, In, t = Term("identity", m), Term("identity", n), terms.variable("t")
M = block_term([[X, U], [V, W]])


def D(matrix):
    return Term("det", matrix)


def quality(matrix, name):
    return Term("is", matrix, labels=(name,))


def move(name, *args):
    parts = (number(a) if isinstance(a, int) else a if a.op == "list" else Term("list", a, ONE) for a in args)
    return Term("move", *parts, labels=(name,))


def goal(then, *given):
    return Goal((m >= 0, n >= 0, *given), then)


def degree(body, value):
    return bind("degree", z, body, value)


flat = (t**2) ** HALF - t  # 0 for t ≥ 0
x = terms.variable("x", "complex")
REFUSED = {
    "a misfit": (goal(TRUE), "shapes", Term("defined", X + U)),
    "a misfit that cancels": (goal(TRUE), "shapes", Term("defined", In * X)),
    "a size that may be negative": (goal(TRUE), "shapes", Term("defined", Term("identity", m - n))),
    "an oblong matrix": (goal(TRUE), "shapes", quality(U, "square")),
    "a quality that is no shape": (goal(TRUE), "shapes", quality(X, "invertible")),
    "an unknown inverse": (goal(TRUE), "shapes", Term("defined", X**-1)),
    "an inverse for generic scalars": (goal(TRUE, quality(X, "invertible")), "shapes", Term("defined", (z * X) ** -1)),
    "another size": (goal(TRUE, quality(z * Im, "invertible")), "shapes", Term("defined", (z * In) ** -1)),
    "commuting": (goal(equal(X * Y, Y * X)), "expand blocks"),
    "zeros of two shapes": (goal(equal(0 * U, 0 * V)), "expand blocks"),
    "a quotient at 0": (goal(equal((z / z) * X, X)), "expand blocks"),
    "a one-sided inverse": (goal(equal(U * (V * U) ** -1 * V, Im), quality(V * U, "invertible")), "expand blocks"),
    "no moves": (goal(equal(D(X), D(Y))), "determinants"),
    "a wrong cancellation": (goal(equal(D(X), D(Y))), "determinants", move("cancel", 0, 1)),
    "cancelling on one side": (goal(equal(D(X) * D(X), ONE)), "determinants", move("cancel", 0, 1)),
    "a divisor that may be 0": (goal(equal(D(X) / D(X), ONE)), "determinants", move("cancel", 0, 1)),
    "a power that may have no value": (goal(equal(z ** (m - n) * z ** (n - m), ONE)), "determinants"),
    "a sign": (goal(equal(D(-Im), ONE)), "determinants", move("transform", 0, -Im, Im)),
    "any factor": (goal(equal(D(Y * X), D(X))), "determinants", move("transform", 0, Y, Im), move("cancel", 0, 1)),
    "a factor that is 0 throughout": (goal(equal(flat * D(X), flat * D(X))), "determinants", move("cancel", 0, 1)),
    "a full matrix": (
        goal(equal(D(M), D(X) * D(W))), "determinants",
        move("split", 2, 1, 1), move("cancel", 0, 2), move("cancel", 0, 1),
    ),
    "oblong factors": (
        goal(equal(D(U * V), D(V * U))), "determinants",
        move("factorise", 1, U, V), move("multiply", 2, 1), move("cancel", 0, 1),
    ),
    "a wrong inverse": (goal(equal(D(X), ONE)), "determinants", move("invert", 0, Im)),
    "a wrong padding": (
        goal(equal(D(X), D(X) * D(W))), "determinants",
        move("pad", 2, W), move("split", 2, 1, 1), move("cancel", 0, 2), move("cancel", 0, 1),
    ),
    "multiplying across": (goal(equal(D(-Im), D(-Im) ** 2)), "determinants", move("multiply", 0, 2)),
    "a singular matrix": (goal(unequal(D(X), 0)), "nonzero product", D(X)),
    "a leading block": (goal(degree(D(z * X - Y), m)), "degree", x, D(x * X - Y)),
    "a variable in use": (goal(degree(z * x, number(2))), "degree", x, x * x),
    "no polynomial": (goal(degree(z, ONE)), "degree", x, x + terms.call("exp", x)),
    "another relation": (goal(equal(D(X), D(Y))), "proportional", ONE),
    "a pole": (goal(TRUE), "continuity", bind("ultimate", t, D(t * X))),
    "a closed condition": (goal(TRUE), "continuity", bind("eventually", t, t**-1 <= 0)),
    "a symbolic size": (goal(equal(X * Y, Y * X)), "entries"),
}  # fmt: skip


@pytest.mark.parametrize("name", REFUSED)
def test_a_rule_refuses(name):
    statement, rule, *args = REFUSED[name]
    with pytest.raises(Rejected):
        checker.apply(statement, Step(rule, tuple(args)))


def test_side_conditions_are_left_as_goals():
    def left(statement, rule, *args):
        return [part for found in checker.apply(statement, Step(rule, args)) for part in terms.conjuncts(found.then)]

    assert unequal(z, 0) in left(goal(unequal(z * D(X), 0), quality(X, "invertible")), "nonzero product", z * D(X))
    assert unequal(t, 0) in left(goal(degree(D(t * z * Im - X), m)), "degree", x, D(t * x * Im - X))
    assert (m - n >= 0) in left(goal(degree(z ** (m - n), m - n)), "degree", x, x ** (m - n))
    assert unequal(t, 0) in left(goal(bind("proportional", z, t * z, z)), "proportional", t)
    assert Term("defined", (X + ZERO * Im) ** -1) in left(
        goal(TRUE), "continuity", bind("ultimate", t, (X + t**-1 * Im) ** -1)
    )


sX, sY, sU, sV, sW = MATRICES
sI, K = Identity(SIZES[0]), MatrixSymbol("K", 2, 2)
pencil = det([[SCALAR * sI - sX, sU], [sV, sW]])
PROVED = {
    "equal": MatrixStatement(
        det([[eps * sX, eps * sU], [sV, sW]]), eps ** SIZES[0] * det(sW) * det(sX - sU * sW.I * sV)
    ),
    "limit": MatrixStatement(Limit((eps * sI - sX).I, eps, 0), -sX.I),
    "nonzero": Nonzero(det([[eps * sX, sU], [0, sW]]), given=[Q.invertible(sX), Q.invertible(sW)]),
    "degree": Degree(pencil, SCALAR, SIZES[0], given=[Q.invertible(sW)]),
    "roots": SameRoots(pencil, det(SCALAR * sI - sX - sU * sW.I * sV), SCALAR),
    "entries": MatrixStatement(K**2, sympy.Trace(K) * K - det(K) * Identity(2)),
}


def corrupted(term):
    """Each move without, or with a change to, one of its parts; any other term doubled."""
    if term.op != "move":
        yield from [] if term.sort == "truth" else [2 * term]
        return
    for k, part in enumerate(term.args):
        changed = number(part.value + 7) if part.op == "number" else Term("list", 2 * part.args[0], part.args[1])
        yield term.with_args([*term.args[:k], changed, *term.args[k + 1 :]])
        yield term.with_args(term.args[:k] + term.args[k + 1 :])


@pytest.mark.parametrize("name", PROVED)
def test_a_corrupted_certificate_is_refused(name):
    statement = PROVED[name].goal
    proof = BlockProver().prove(meaning(statement))
    checker.check(statement, proof)
    wrong = [proof[:k] + proof[k + 1 :] for k, step in enumerate(proof) if step.rule not in ("keep", "have")]
    for k, step in enumerate(proof):
        for j, part in enumerate(step.args):
            changes = [*([new] for new in corrupted(part)), *([[]] if part.labels == ("cancel",) else [])]
            steps = (Step(step.rule, (*step.args[:j], *new, *step.args[j + 1 :])) for new in changes)
            wrong += [(*proof[:k], other, *proof[k + 1 :]) for other in steps]
    for other in wrong:
        with pytest.raises(Rejected):
            checker.check(statement, other)


@pytest.mark.parametrize("name", PROVED)
def test_a_lying_prover_proves_nothing(name, monkeypatch):
    stolen = BlockProver().prove(meaning(MatrixStatement(det(sX), det(sX.T)).goal))
    for lie in ((), (Step("evident"),), stolen):
        monkeypatch.setattr(BlockProver, "prove", lambda *_, lie=lie: lie)
        assert PROVED[name].prove().verdict == "undecided"
    assert check(PROVED[name]).verdict != "proved"


def points(random, scalars=(0, 1, -2)):
    for sizes, value in product([(0, 2), (2, 0), (1, 1), (2, 3)], scalars):
        values = {SCALAR: fmpq(value), **dict(zip(SIZES, map(fmpq, sizes), strict=True))}
        for symbol, (i, j) in zip(MATRICES, SHAPES.values(), strict=True):
            values[symbol] = fmpq_mat(sizes[i], sizes[j], [random.randint(-4, 4) for _ in range(sizes[i] * sizes[j])])
        point = Assignment(values)
        if all(point.rational(D(matrix)) != 0 for matrix in REGULAR):
            yield point


REGULAR = [W, Im + z * X]
GIVEN = goal(TRUE, *(quality(matrix, "invertible") for matrix in REGULAR))
POOL = {
    (0, 0): [X, Y, Im, z * Im, (Im + z * X) ** -1, Term("transpose", X)],
    (0, 1): [U, Term("transpose", V), Term("zeros", m, n)],
    (1, 0): [V, Term("transpose", U)],
    (1, 1): [W, In, W**-1, -z * In],
}


def random_matrix(random, i, j, depth=2):
    if not depth:
        return random.choice(POOL[i, j])
    k = random.randrange(2)
    first, second, third = (random_matrix(random, *shape, depth - 1) for shape in ((i, k), (k, j), (i, j)))
    return random.choice([first * second, first * second - third, (z - 1) * third, third])


def random_blocks(random, depth):
    return block_term([[random_matrix(random, i, j, depth) for j in range(2)] for i in range(2)])


@pytest.mark.parametrize("seed", range(10))
def test_a_normal_form_has_the_value_of_its_term(seed):
    random = Random(seed)
    term = random_blocks(random, 2) * Term("transpose", random_blocks(random, 1))
    normal = matrix_term(Forms(GIVEN)(term))
    for point in points(random, scalars=(1, -2)):
        assert point.rational(normal) == point.rational(term)


@pytest.mark.parametrize("seed", range(20))
def test_moves_keep_the_ratio_of_the_sides(seed):
    random, forms, compared = Random(seed), Forms(GIVEN), 0
    left, right = D(random_blocks(random, 1)) * D(random_matrix(random, 0, 0)), z**n * D(random_matrix(random, 1, 1))
    state = search.Reduction(Balance.of(forms, left, right))
    for _ in range(3):
        state = search.settled(random.choice([state, *islice(search._neighbours(state), 12)]))
    above, below = (
        terms.product(D(matrix_term(grid)) for grid, side in state.balance.factors if side == k) for k in (1, -1)
    )
    scalar = terms.product(power_terms(forms.scalars, state.balance.scalar))
    for point in points(random, scalars=(3, -2)):
        with suppress(ZeroDivisionError):
            assert point.rational(left * below) == point.rational(scalar * above * right)
            compared += 1
    assert compared


@pytest.mark.parametrize("seed", range(10))
def test_a_degree_that_is_read_off_is_the_true_one(seed):
    random = Random(seed)
    a, b = (random.choice([z, 2 * z**2 - 1, 3 - z, z**3]) for _ in range(2))
    polynomial = D(block_term([[a * Im - X, U], [V, b * In + W**-1]])) * (z**2 + 1) ** n * D(W) ** -1
    found, _ = product_degree(Forms(goal(TRUE, quality(W, "invertible"))), polynomial, z)
    for point in points(random, scalars=[0]):
        assert point.polynomial(polynomial, SCALAR).degree() == point.rational(found)


@pytest.mark.parametrize("seed", range(6))
def test_a_limit_by_substitution_is_approached(seed):
    random = Random(seed)
    body = terms.substituted(D(random_blocks(random, 2)), {z: z + t**-1})
    limit, late = at_infinity(body, t, []), terms.substituted(body, {t: number(10**60)})
    for point in points(random):
        assert abs(point.rational(late) - point.rational(limit)) < fmpq(1, 10**30)


@pytest.mark.parametrize("seed", range(6))
def test_entries_have_the_value_of_their_term(seed):
    random = Random(seed)
    term = D(random_blocks(random, 1)) + Term("trace", random_matrix(random, 0, 0))
    for point in (point for point in points(random) if all(point.values[size] for size in SIZES)):
        sizes = {size: number(point.rational(size)) for size in (m, n)}
        written = Entries(goal(TRUE))
        scalar = written(terms.substituted(term, sizes))
        values = {
            written._entry(terms.substituted(matrix, sizes), i, j): number(entry)
            for matrix in (X, Y, U, V, W)
            for i, row in enumerate(point.rational(matrix).tolist())
            for j, entry in enumerate(row)
        }
        assert point.rational(terms.substituted(scalar, values)) == point.rational(term)
