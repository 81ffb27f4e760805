"""The notation of Appendix B.1: a game in the bases that diagonalise B and C₂.

B = PΔPᵀ with Δ = diag(−D, 0), CP = [C₁ C₂], C₂ = UΣVᵀ and L_q = U[Σ_q; 0]. Each orthogonal matrix is cut into the
columns that meet a nonzero block and the others. Definition 1's U, a basis of the complement of C₂'s range, is U₂.
"""

from sympy import Eq, Expr, Identity, Limit, MatrixExpr, MatrixSymbol, Q, Symbol, ZeroMatrix, sqrt

from verify import eps
from verify.games import I1, A, B, C, S_res, d1, d2, mu, q, r
from verify.symbolic.blocks import blocks, det

lam, kappa = Symbol("lambda"), Symbol("kappa")
c = Symbol("c", positive=True)
root = sqrt(eps)

C1, C2 = MatrixSymbol("C_1", d1, r), MatrixSymbol("C_2", d1, d2 - r)
D, L, Sigma = MatrixSymbol("D", r, r), MatrixSymbol("L_q", d1, q), MatrixSymbol("Sigma_q", q, q)
Ir, Iq, I_rest = Identity(r), Identity(q), Identity(d2 - r - q)

P1, P2 = MatrixSymbol("P_1", d2, r), MatrixSymbol("P_2", d2, d2 - r)
U1, U2 = MatrixSymbol("U_1", d1, q), MatrixSymbol("U_2", d1, d1 - q)
V1, V2 = MatrixSymbol("V_1", d2 - r, q), MatrixSymbol("V_2", d2 - r, d2 - r - q)
P, U, V = blocks([[P1, P2]]), blocks([[U1, U2]]), blocks([[V1, V2]])
B_pinv = MatrixSymbol("B^+", d2, d2)


def define(symbol: Expr, value: Expr) -> Eq:
    return Eq(symbol, value, evaluate=False)


def as_eps_vanishes(expression: Expr | MatrixExpr) -> Limit:
    return Limit(expression, eps, 0)


nonsingular_D = [Q.diagonal(D), Q.invertible(D)]
eigenbasis = [
    *nonsingular_D,
    Q.orthogonal(P),
    define(B, P * blocks([[-D, 0], [0, ZeroMatrix(d2 - r, d2 - r)]]) * P.T),
    define(C, blocks([[C1, C2]]) * P.T),
]
left_singular = [Q.orthogonal(U), Q.diagonal(Sigma), Q.positive_definite(Sigma), define(L, U1 * Sigma)]
singular_values = [
    *left_singular,
    Q.orthogonal(V),
    define(C2, U * blocks([[Sigma, 0], [0, ZeroMatrix(d1 - q, d2 - r - q)]]) * V.T),
]
both_bases = [*eigenbasis, *singular_values]
pseudo_inverse = define(B_pinv, -P1 * D.I * P1.T)
definition_1 = [*both_bases, pseudo_inverse, define(S_res, U2.T * (A - C * B_pinv * C.T) * U2)]

# The proofs' first case, said of the blocks alone. By Lemma B.3 the last line is "S_res is invertible".
core = blocks([[A, C1, L], [-C1.T, D, 0], [-L.T, 0, 0]])
first_case = [*nonsingular_D, q <= d1, Q.invertible(core)]
at_kappa = [*first_case, define(lam, kappa * root)]

# Displays that several proofs share.
p_0 = det([[lam * I1, 0, 0], [C1.T, lam * Ir - D, 0], [L.T, 0, lam * Iq]])
equation_7 = det([[mu * I1 - A, -C1, -L], [C1.T, -D, 0], [L.T, 0, 0]])
equation_11 = det([[kappa * I1, -L], [L.T, kappa * Iq]])
