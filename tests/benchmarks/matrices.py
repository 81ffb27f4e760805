"""Seeded families of matrices in ε. Each takes a size and a random generator."""

import sympy
from sympy import Matrix, Rational

from verify import eps


def integers(rows, columns, rng):
    return Matrix(rows, columns, lambda i, j: rng.randint(-5, 5))


def linear_combination(terms):
    """Σ power·matrix, entry by entry: SymPy's matrix arithmetic is slower."""
    n = next(iter(terms.values())).rows
    return Matrix(n, n, lambda i, j: sympy.Add(*(matrix[i, j] * power for power, matrix in terms.items())))


def h_alt(n, rng, inner=sympy.S.Half):
    """The alternating extragradient matrix of a dense game with rank(B) = d₂/2; η = 1 keeps it integral."""
    d = n // 2
    A, C, V = integers(d, d, rng), integers(d, d, rng), integers(d, d // 2, rng)
    A, B, zero = A + A.T, -V * V.T, sympy.zeros(d, n)
    return linear_combination(
        {
            eps: A.row_join(C).col_join(zero),
            1: zero.col_join((-C.T).row_join(-B)),
            eps**inner: zero.col_join(C.T * A.row_join(C)),
        }
    )


def fifth_root(n, rng):
    return h_alt(n, rng, Rational(1, 5))


def pencil(n, rng):
    """One irreducible polynomial carries all the eigenvalues."""
    return linear_combination({1: integers(n, n, rng), eps: integers(n, n, rng)})


def large_denominators(n, rng):
    """Two timescales, with a different nine-digit denominator in every entry."""
    M = Matrix(n, n, lambda i, j: Rational(rng.randint(-(10**9), 10**9), rng.randint(10**8, 10**9)))
    return sympy.diag(*[eps] * (n // 2), *[1] * (n - n // 2)) * M


def sparse(n, rng):
    """Three entries a row, on a cycle so that the matrix does not fall into blocks."""
    M = sympy.zeros(n)
    for i in range(n):
        for j in ((i + 1) % n, rng.randrange(n), rng.randrange(n)):
            M[i, j] = rng.choice([-3, -2, -1, 1, 2, 3]) * eps ** rng.choice([0, 0, 1, 2])
    return M


def mixed(terms, rng):
    """The same spectrum in a dense integer basis."""
    n = next(iter(terms.values())).rows
    u, v = (Matrix(n, 1, lambda i, j: rng.choice([-1, 1])) for _ in range(2))
    v[0] -= u.dot(v) * u[0]  # now vᵀu = 0, and so I − uvᵀ is the inverse of I + uvᵀ
    return linear_combination(
        {power: (sympy.eye(n) + u * v.T) * matrix * (sympy.eye(n) - u * v.T) for power, matrix in terms.items()}
    )


def repeated(n, rng):
    """Every eigenvalue is double, for every ε."""
    A, B = (integers(n // 2, n // 2, rng) for _ in range(2))
    A[0, :] = A[1, :]
    return mixed({1: sympy.diag(A, A), eps: sympy.diag(B, B)}, rng)


def clustered(n, rng):
    """Three eigenvalues at ε = 0, which ε splits."""
    return mixed({1: sympy.diag(*[k % 3 for k in range(n)]), eps: integers(n, n, rng)}, rng)


def shifted(n, rng):
    """Every series ends after two terms."""
    return linear_combination({1: integers(n, n, rng), eps: sympy.eye(n)})
