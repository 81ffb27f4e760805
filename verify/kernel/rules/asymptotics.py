"""A game's normal form, the eigenvalues of its matrices by scales, and stability branch by branch."""

from collections.abc import Callable
from functools import reduce

from flint import fmpq

from verify.kernel.algebra import Algebra
from verify.kernel.evident import evident
from verify.kernel.goals import Goal
from verify.kernel.quotients import Quotient
from verify.kernel.refusal import require
from verify.kernel.sorts.signature import REAL
from verify.kernel.spectra.branches import (
    Asymptotics,
    TruncatedBranch,
    branches,
    has_values,
    laurent,
    new_variables,
    to_show,
)
from verify.kernel.spectra.games import KEYS, GameTerms
from verify.kernel.spectra.scales import Scales
from verify.kernel.terms import (
    FALSE,
    HALF,
    INFINITY,
    I,
    Term,
    bind,
    body_at,
    equal,
    every,
    implies,
    some,
    substituted,
    total,
)


def normal_form(goal: Goal, matrices: Term) -> list[Goal]:
    return [goal.assuming(*GameTerms.of(goal, matrices).facts(*new_variables(2, "real", *goal.terms, matrices)))]


def by_scales(goal: Goal, matrices: Term, spectra: Term, *certificates: Term) -> list[Goal]:
    """``spectra`` lists the values of those keys that may have any, and each scale has a certificate."""
    game = GameTerms.of(goal, matrices)
    scales = Scales(goal, game, [key for key in KEYS if game.values[key] in spectra.args])
    require(len(certificates) == len(listed := list(scales)), "each scale needs a certificate")
    limits = [(scale, scales.limit(scale, proposed)) for scale, proposed in zip(listed, certificates, strict=True)]
    return [*scales.provisos(), *(scales.counted(scale, *item) for scale, limit in limits for item in limit.items())]


def bound_in(formula: Term, tau: Term) -> tuple[Term, Term, bool]:
    """A size and a bound, and whether the formula follows if the size is below the bound for large τ, or else above."""
    denied = formula.op == "not"
    late = formula.args[0] if denied else formula
    require(late.op == "eventually" and late.args[0].sort == "real", "the conclusion is not about all large τ")
    relation = body_at(late, tau)
    require(relation.op in ("<", "<="), "the conclusion is no bound")
    upper = relation.args[0].op in ("spectral radius", "spectral abscissa")
    size, bound = relation.args if upper else relation.args[::-1]
    require(size.op in ("spectral radius", "spectral abscissa") and bound.sort in REAL, "that bounds no spectrum")
    return size, bound, upper != denied


def _excess(algebra: Algebra, s: Term, branch: TruncatedBranch, phi: Term, near: Term, squared: bool) -> list[Term]:
    """The coefficients of |φ(λ)|² − near², or of Re φ(λ) − near, as far as the branch determines them."""
    terms = {k: algebra.term(c) for k, c in laurent(algebra, branch.value, s).items()}
    require(min([branch.precision, *terms]) >= 0, "a branch may be unbounded")

    def image(unit: Term) -> Quotient:
        z = algebra(total((Term("re", c) + unit * Term("im", c)) * s**k for k, c in terms.items()))
        return reduce(lambda value, c: value * z + algebra(c), reversed(phi.args), algebra.zero)

    w, mirror, level = image(I), image(-I), algebra(near)
    excess = w * mirror - level * level if squared else (w + mirror) * algebra(HALF) - level
    return [algebra.term(c) for k, c in laurent(algebra, excess, s).items() if k <= branch.precision]


def branch_by_branch(goal: Goal, lemma: Term, phi: Term, tau: Term, near: Term, *values: Term) -> list[Goal]:
    """The matrix is φ(M) for the matrix M of a hypothesis at ε = 1/τ, so its eigenvalues are the φ(λ).

    ``phi`` lists real coefficients, lowest first. The bound is ``near``, but for less than any branch's error. Each
    family has a term in ``values``: a new variable if all branches must be below the bound, and else a value to try.
    """
    require(lemma in goal.given, "that is no hypothesis")
    fixed = [*goal.terms, phi, *values]
    require((tau.op, tau.sort) == ("variable", "real") and all(tau not in t.free for t in fixed), "τ must be new")
    require(phi.op == "list" and phi.args and {t.sort for t in (*phi.args, near)} <= set(REAL), "φ must be real")
    size, bound, below = bound_in(goal.then, tau)
    (s,) = new_variables(1, "real", *fixed, tau, near)
    known, squared = Asymptotics.of(lemma, s), size.op == "spectral radius"
    require(len(values) == len(known.families), "each family needs a value")
    taken = frozenset().union(*(t.free for t in (*goal.terms, phi, near)))
    require(not below or all((t.op, t.sort) == ("variable", "real") and t not in taken for t in values), "not new")

    algebra, level = Algebra(evident(goal.assuming(s > 0).given).knows), substituted(near, {tau: s**-known.N})
    cases = [
        (Term("among", value, family.args[2]), branch)
        for family, value in zip(known.families, values, strict=True)
        for branch in branches(algebra, family, value, s)
    ]
    finest = max([0, *(branch.precision for _, branch in cases)])
    cases.append((known.rest_count >= 1, TruncatedBranch(algebra(known.rest), finest)))
    start = laurent(algebra, algebra(level), s)
    require(min(start, default=0) >= 0, "the bound may be unbounded")

    def decides(branch: TruncatedBranch) -> Term:
        """The first coefficient that is not 0 has the right sign."""
        found = FALSE
        for c in reversed(_excess(algebra, s, branch, phi, level, squared)):
            found = some(c < 0 if below else c > 0, every(equal(c, 0), found))
        return found

    late, M = goal.assuming(tau > 0), substituted(known.matrix, {s: tau ** fmpq(-1, known.N)})
    close = bind("order", tau, bound - near, tau ** fmpq(-finest, known.N), INFINITY["+"], labels=("o", "-"))
    signs = [implies(occurs, decides(b)) if below else every(occurs, decides(b)) for occurs, b in cases]
    return [
        late.showing(equal(size.args[0], total(c * M**k for k, c in enumerate(phi.args)))),
        has_values(late, size, bound, near, phi),
        *([to_show(goal, close)] if bound is not near else []),
        *([to_show(goal, algebra.term(start.get(0, algebra.zero)) > 0)] if squared else []),
        *(to_show(goal, sign) for sign in (signs if below else [some(*signs)])),
    ]


RULES: dict[str, Callable[..., list[Goal]]] = {
    "normal form": normal_form,
    "count by scales": by_scales,
    "branch by branch": branch_by_branch,
}
