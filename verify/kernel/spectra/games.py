"""A game at a stationary point: the terms that speak of it, and what its normal form says of them."""

from typing import NamedTuple

from verify.kernel.evident import evident
from verify.kernel.goals import Goal
from verify.kernel.refusal import require
from verify.kernel.terms import TRUE, Term, equal, every, for_all, implies, some, unequal

SIGMA, MU, NU = KEYS = "σ", "μ", "ν"


def has(matrix: Term, quality: str) -> Term:
    return Term("is", matrix, labels=(quality,))


def blocks(*rows: list[Term]) -> Term:
    return Term("blocks", *(Term("list", *row) for row in rows))


def domain(key: str, value: Term) -> Term:
    return {SIGMA: value > 0, MU: TRUE, NU: unequal(value, 0)}[key]


def _iff(first: Term, second: Term) -> Term:
    return every(implies(first, second), implies(second, first))


class GameTerms(NamedTuple):
    A: Term
    B: Term
    C: Term

    @staticmethod
    def of(goal: Goal, matrices: Term) -> "GameTerms":
        """The players' dimensions are two variables, so that a term whose sizes fit keeps their spaces apart."""
        require([part.op for part in (matrices, *matrices.args)] == ["list", *["matrix"] * 3], "that is no game")
        A, B, C = matrices.args
        d1, d2 = C.args
        require(d1 is not d2 and {(d.op, d.sort) for d in C.args} == {("variable", "integer")}, "a size is no variable")
        require((A.args, B.args) == ((d1, d1), (d2, d2)), "the game's sizes do not fit")
        known = every(d1 > 0, d2 > 0, has(A, "symmetric"), has(B, "symmetric"))
        require(evident(goal.given).knows(known), "A and B must be symmetric, and not empty")
        return GameTerms(A, B, C)

    @property
    def S_res(self) -> Term:
        return Term("S_res", *self)

    @property
    def H(self) -> Term:
        return blocks([self.A, self.C], [-Term("transpose", self.C), -self.B])

    @property
    def lipschitz_constants(self) -> tuple[Term, Term]:
        """Those of ∇ₓf and of ∇ᵧf."""
        A, B, C = self
        return Term("operator norm", blocks([A, C])), Term("operator norm", blocks([Term("transpose", C), B]))

    @property
    def values(self) -> dict[str, Term]:
        return {
            SIGMA: Term("values", Term("C₂", self.B, self.C), labels=("nonzero singular value",)),
            MU: Term("values", self.S_res, labels=("eigenvalue",)),
            NU: Term("values", -self.B, labels=("nonzero eigenvalue",)),
        }

    @property
    def counts(self) -> dict[str, Term]:
        """How many values each key has."""
        q = Term("rank", Term("C₂", self.B, self.C))
        return {SIGMA: q, MU: self.C.args[0] - q, NU: Term("rank", self.B)}

    @property
    def rest(self) -> Term:
        """The dimension of the common kernel of B and C."""
        return self.C.args[1] - self.counts[NU] - self.counts[SIGMA]

    def facts(self, mu: Term, nu: Term) -> list[Term]:
        """They hold if the two variables are the least μ and the least ν, wherever there is one."""
        B, S, counts = self.B, self.S_res, self.counts
        signs = {
            SIGMA: [],
            MU: [
                implies(has(S, "invertible"), unequal(mu, 0)),
                implies(has(S, "positive semidefinite"), mu >= 0),
                implies(has(S, "negative semidefinite"), mu <= 0),
            ],
            NU: [
                implies(has(B, "negative semidefinite"), nu > 0),
                implies(has(B, "positive semidefinite"), nu < 0),
                nu**2 <= self.lipschitz_constants[1] ** 2,
            ],
        }
        among = {key: (x, Term("among", x, self.values[key])) for key, x in ((SIGMA, mu), (MU, mu), (NU, nu))}
        return [
            *(Term("defined", matrix) for matrix in (*self, S, self.H)),
            *(some(equal(count, 0), count >= 1) for count in (*counts.values(), self.rest)),
            _iff(has(B, "invertible"), equal(counts[NU], B.args[0])),
            _iff(has(self.H, "invertible"), every(has(S, "invertible"), equal(self.rest, 0))),
            *(
                for_all(x, implies(is_value, every(counts[key] >= 1, domain(key, x), *signs[key])))
                for key, (x, is_value) in among.items()
            ),
            *(some(equal(counts[key], 0), among[key][1]) for key in (MU, NU)),
            some(has(S, "positive semidefinite"), every(among[MU][1], mu < 0)),
            some(has(B, "negative semidefinite"), every(among[NU][1], nu < 0)),
        ]
