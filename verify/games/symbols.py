"""The symbols of a game at a stationary point."""

import sympy

from verify.language.symmetric import SymmetricMatrix


class _Identity(sympy.Identity):
    """SymPy drops an identity from a product as it is typed, even one of the wrong size. This one stays."""

    is_Identity = False


d1, d2 = sympy.symbols("d1 d2", integer=True, positive=True)
# The ranks of B and of C₂, the restriction of C to the kernel of B.
r, q = sympy.symbols("r q", integer=True, nonnegative=True)

A = SymmetricMatrix("A", d1, d1)
B = SymmetricMatrix("B", d2, d2)
C = sympy.MatrixSymbol("C", d1, d2)
B_pinv = SymmetricMatrix("B_pinv", d2, d2)
I1, I2 = _Identity(d1), _Identity(d2)

# These two are for hypotheses: the restricted Schur complement, and the Jacobian [[A, C], [−Cᵀ, −B]].
S_res = SymmetricMatrix("S_res", d1 - q, d1 - q)
H = sympy.MatrixSymbol("H", d1 + d2, d1 + d2)

eta = sympy.Symbol("eta", positive=True)
# Each nonzero singular value of C₂, each eigenvalue of S_res, and each nonzero eigenvalue of −B.
sigma = sympy.Symbol("sigma", positive=True)
mu = sympy.Symbol("mu", real=True)
nu = sympy.Symbol("nu", real=True, nonzero=True)

KEYS = (sigma, mu, nu)
SIZES = (d1, d2, r, q)
GAME_SYMBOLS = (*SIZES, A, B, C, B_pinv, S_res, H, eta, *KEYS)


def sizes(shape: tuple[int, ...]) -> dict[sympy.Symbol, sympy.Integer]:
    return dict(zip(SIZES, map(sympy.Integer, shape), strict=True))
