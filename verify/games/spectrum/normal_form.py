"""Every game of one shape at once: symbolic entries, after rotations that change no eigenvalue.

Rotating y gives B = diag(−D, 0) and C = [GD, L_q, 0]. Rotating x puts L_q = diag(σ) over zeros, and the rotation that
is left makes S_res diagonal. That is the lower right block of A + GDGᵀ, so every σ, μ and ν is a variable.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, reduce
from itertools import product
from math import prod

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from sympy.polys.matrices import DomainMatrix
from sympy.polys.rings import PolyElement

from verify.epsilon import eps
from verify.exact.numbers.linear import expanded_determinant
from verify.games import words
from verify.games.game import Game
from verify.games.second_order import Shape
from verify.games.spectrum.problem import LAMBDA, SpectrumProblem, T, counts
from verify.games.symbols import sizes

# Every polynomial has λ, s and T as its first variables. Of these, s is a root of ε.
S = sympy.Dummy("s", positive=True)

_variable = cache(sympy.Dummy)


class SymbolicGame:
    """The letters over one polynomial ring. That of B† lacks its denominator, the product of the ν."""

    def __init__(self, shape: Shape, parameters: Sequence[sympy.Symbol]) -> None:
        self.shape, (d1, d2, r, q) = shape, shape
        self.values = {
            key: [_variable(f"{key}_{j + 1}", **key.assumptions0) for j in range(count)]
            for key, count in counts(shape).items()
        }
        sigma, mu, nu = self.values.values()
        a = {(i, j): _variable(f"a_{i + 1}{j + 1}", real=True) for i in range(q) for j in range(i, d1)}
        g = {(i, k): _variable(f"g_{i + 1}{k + 1}", real=True) for i in range(d1) for k in range(r)}
        self.keys, self.entries = [*sigma, *mu, *nu], [*a.values(), *g.values()]
        self.domain = sympy.QQ[(LAMBDA, S, T, *self.keys, *self.entries, *parameters)]
        self.ring = self.domain.ring
        for i, j in product(range(q, d1), repeat=2):
            a[i, j] = mu[i - q] * int(i == j) - sum(g[i, k] * g[j, k] * nu[k] for k in range(r))
        coupling = {(i, k): entry * nu[k] for (i, k), entry in g.items()} | {(j, r + j): sigma[j] for j in range(q)}
        self.blocks = {
            "A": self._matrix(d1, d1, a | {(j, i): entry for (i, j), entry in a.items()}),
            "B": self._matrix(d2, d2, {(k, k): -nu[k] for k in range(r)}),
            "C": self._matrix(d1, d2, coupling),
            "B_pinv": self._matrix(d2, d2, {(k, k): -prod(nu) / nu[k] for k in range(r)}),
        }
        self._nus = self.ring(prod(nu))
        # A theorem and its clauses ask the same questions.
        self.charpoly, self.factors = lru_cache(64)(self._charpoly), lru_cache(64)(self._factors)

    def _matrix(self, rows: int, columns: int, entries: Mapping[tuple[int, int], sympy.Expr]) -> DomainMatrix:
        known = {place: self.ring(entry) for place, entry in entries.items() if entry != 0}
        return DomainMatrix.from_dok(known, (rows, columns), self.domain)

    @cached_property
    def _written(self) -> list[sympy.Matrix]:
        return [self.blocks[name].to_Matrix() for name in "ABC"]

    def game(self, point: Mapping[sympy.Symbol, sympy.Rational]) -> Game:
        return Game(*(block.xreplace(point) for block in self._written))

    def for_each_value(self, node: sympy.Basic) -> Iterator[sympy.Basic]:
        """With the sizes of this shape, and with a variable of the form for each key."""
        keys = [key for key in self.values if node.has(key)]
        for values in product(*(self.values[key] for key in keys)):
            yield node.xreplace(sizes(self.shape) | dict(zip(keys, values, strict=True)))

    def hypotheses(self, problem: SpectrumProblem) -> list[sympy.Basic]:
        """What a statement's hypotheses say of the parameters and of the form's σ, μ and ν."""
        stated = [*problem.facts(self.shape), *(r for r in problem.given.relations if not r.has(*problem.where))]
        return [part for relation in stated for part in self.for_each_value(relation) if part.free_symbols]

    def fraction(self, scalar: sympy.Expr, N: int) -> list[PolyElement]:
        """The numerator and the denominator, with ε = sᴺ."""
        return list(map(self.ring, _fraction(scalar.xreplace({eps: S**N, **sizes(self.shape)}))))

    def matrix(self, blocks: Sequence[Sequence[sympy.MatrixExpr]], N: int) -> tuple[DomainMatrix, PolyElement]:
        """A block matrix in A, B, C and B†, as a numerator and a scalar denominator."""
        sums = {block: words.expand(block) for row in blocks for block in row}
        inverses = max((word.count("B_pinv") for terms in sums.values() for word in terms), default=0)
        fractions = {c: self.fraction(c, N) for terms in sums.values() for c in terms.values()}
        common = reduce(PolyElement.lcm, (bottom for _, bottom in fractions.values()), self.ring.one)
        scalars = {c: top * common.exquo(bottom) for c, (top, bottom) in fractions.items()}
        letters = words.with_transposes(self.blocks)

        def cleared(block: sympy.MatrixExpr) -> DomainMatrix:
            shape = tuple(int(size.xreplace(sizes(self.shape))) for size in block.shape)
            terms = {w: scalars[c] * self._nus ** (inverses - w.count("B_pinv")) for w, c in sums[block].items()}
            one, zero = DomainMatrix.eye(shape[0], self.domain), DomainMatrix.zeros(shape, self.domain)
            return words.evaluate(terms, letters, one, zero, self.ring)

        rows = (DomainMatrix.hstack(*map(cleared, row)) for row in blocks)
        return DomainMatrix.vstack(*rows), common * self._nus**inverses

    def _charpoly(self, blocks: Sequence[Sequence[sympy.MatrixExpr]], N: int, variable: sympy.Symbol) -> PolyElement:
        """det(variable − matrix), times a power of its denominator."""
        numerator, denominator = self.matrix(blocks, N)
        diagonal = DomainMatrix.eye(numerator.shape[0], self.domain) * (self.ring(variable) * denominator)
        rows = [list(map(_to_flint, row)) for row in (diagonal - numerator).to_list()]
        return self._from_flint(expanded_determinant(rows, _to_flint(self.ring.one)))

    def over_roots(self, keys: PolyElement, polynomial: PolyElement) -> PolyElement:
        """The product of a polynomial over the roots T of another, times a power of that one's first coefficient."""
        return self._from_flint(_to_flint(keys).resultant(_to_flint(polynomial), 2))

    def _factors(self, polynomial: PolyElement) -> list[tuple[PolyElement, int]]:
        """A constant and the irreducible factors, with their powers."""
        constant, factors = _to_flint(polynomial).factor()
        return [
            (self.ring(sympy.QQ(int(constant.p), int(constant.q))), 1),
            *((self._from_flint(f), int(k)) for f, k in factors),
        ]

    def readable(self, expression: sympy.Expr, N: int) -> sympy.Expr:
        """In κ, ε and the names of the entries."""
        names = {symbol: sympy.Symbol(symbol.name) for symbol in (*self.keys, *self.entries)}
        return expression.xreplace(names | {LAMBDA: sympy.Symbol("kappa"), S: eps ** sympy.Rational(1, N)})

    def _from_flint(self, polynomial: fmpq_mpoly) -> PolyElement:
        return self.ring.zero.new({tuple(map(int, m)): sympy.QQ(int(c.p), int(c.q)) for m, c in polynomial.terms()})


normal_form = lru_cache(maxsize=300)(SymbolicGame)
_fraction = lru_cache(maxsize=1024)(lambda scalar: sympy.fraction(sympy.together(scalar)))


def _to_flint(polynomial: PolyElement) -> fmpq_mpoly:
    """SymPy multiplies and factorises slowly in many variables."""
    terms = {monomial: fmpq(int(c.numerator), int(c.denominator)) for monomial, c in polynomial.items()}
    return fmpq_mpoly_ctx.get(("g", polynomial.ring.ngens)).from_dict(terms)
