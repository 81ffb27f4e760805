"""The notation of Appendix B.1: a game in the bases that diagonalise B and C₂.

B = PΔPᵀ with Δ = diag(−D, 0), CP = [C₁ C₂], C₂ = UΣVᵀ and L_q = U[Σ_q; 0]. Each orthogonal matrix is cut into the
columns that meet a nonzero block and the others. Definition 1's U, a basis of the complement of C₂'s range, is U₂.

Each line of a chain of equalities is compared with the chain's start, and a line that follows a slip starts from the
repaired form, so that a slip is reported once.
"""

from sympy import Eq, Expr, Identity, Limit, MatrixExpr, MatrixSymbol, Q, Symbol, ZeroMatrix, sqrt

from verify import blocks, det, eps
from verify.games import I1, I2, A, B, C, S_res, d1, d2, eta, mu, q, r

lam, kappa = Symbol("lambda"), Symbol("kappa")
c = Symbol("c", positive=True)
root = sqrt(eps)
rest = d2 - r - q

C1, C2 = MatrixSymbol("C_1", d1, r), MatrixSymbol("C_2", d1, d2 - r)
D, L, Sigma = MatrixSymbol("D", r, r), MatrixSymbol("L_q", d1, q), MatrixSymbol("Sigma_q", q, q)
Ir, Iq, I_kernel, I_rest = map(Identity, (r, q, d2 - r, rest))

P1, P2 = MatrixSymbol("P_1", d2, r), MatrixSymbol("P_2", d2, d2 - r)
U1, U2 = MatrixSymbol("U_1", d1, q), MatrixSymbol("U_2", d1, d1 - q)
V1, V2 = MatrixSymbol("V_1", d2 - r, q), MatrixSymbol("V_2", d2 - r, rest)
P, U, V = blocks([[P1, P2]]), blocks([[U1, U2]]), blocks([[V1, V2]])
B_pinv = MatrixSymbol("B^+", d2, d2)


def define(symbol: Expr, value: Expr) -> Eq:
    return Eq(symbol, value, evaluate=False)


def characteristic(matrix: MatrixExpr, variable: Symbol = lam) -> Expr:
    return det(variable * Identity(matrix.rows) - matrix)


def as_eps_vanishes(expression: Expr | MatrixExpr) -> Limit:
    return Limit(expression, eps, 0)


nonsingular_D = [Q.diagonal(D), Q.invertible(D)]
eigenbasis = [
    *nonsingular_D,
    Q.orthogonal(P),
    define(B, P * blocks([[-D, 0], [0, ZeroMatrix(d2 - r, d2 - r)]]) * P.T),
    define(C, blocks([[C1, C2]]) * P.T),
]
Sigma_full = blocks([[Sigma, 0], [0, ZeroMatrix(d1 - q, rest)]])
left_singular = [
    Q.orthogonal(U),
    Q.diagonal(Sigma),
    Q.positive_definite(Sigma),
    define(L, U * blocks([[Sigma], [ZeroMatrix(d1 - q, q)]])),
]
singular_values = [
    *left_singular,
    Q.orthogonal(V),
    define(C2, U * Sigma_full * V.T),
]
both_bases = [*eigenbasis, *singular_values]
pseudo_inverse = define(B_pinv, -P1 * D.I * P1.T)
definition_1 = [*both_bases, pseudo_inverse, define(S_res, U2.T * (A - C * B_pinv * C.T) * U2)]

# The proofs' first case, said of the blocks alone. By Lemma B.3 the core is invertible exactly when S_res is.
core = blocks([[A, C1, L], [-C1.T, D, 0], [-L.T, 0, 0]])
first_case = [*nonsingular_D, q <= d1, Q.invertible(core)]
at_kappa = [*first_case, define(lam, kappa * root)]
at_mu = [*first_case, define(lam, mu * eps)]
invertible_S_res = [*definition_1, Q.invertible(S_res)]

Q_P = blocks([[I1, 0], [0, P.T]])
Q_V = blocks([[I1, 0, 0], [0, Ir, 0], [0, 0, V.T]])
Lambda_full = blocks([[eps * I1, 0], [0, I2]])
Lambda = blocks([[eps * I1, 0, 0], [0, Ir, 0], [0, 0, Iq]])

# Displays that several proofs share.
p_0 = det([[lam * I1, 0, 0], [C1.T, lam * Ir - D, 0], [L.T, 0, lam * Iq]])
equation_7 = det([[mu * I1 - A, -C1, -L], [C1.T, -D, 0], [L.T, 0, 0]])
equation_11 = det([[kappa * I1, -L], [L.T, kappa * Iq]])


def H_alt(e1: Expr, e2: Expr) -> MatrixExpr:
    """The timescaled Jacobian of the alternating update, with ε₁ = 1/τ and ε₂ = 1/γ."""
    return blocks([[e1 * A, e1 * C], [-C.T + eta * e2 * C.T * A, -B + eta * e2 * C.T * C]])


def Phi_alt(e1: Expr, e2: Expr) -> MatrixExpr:
    """H_alt in both bases, without the kernel of C₂."""
    g = eta * e2
    return blocks(
        [
            [e1 * A, e1 * C1, e1 * L],
            [-C1.T + g * C1.T * A, D + g * C1.T * C1, g * C1.T * L],
            [-L.T + g * L.T * A, g * L.T * C1, g * L.T * L],
        ]
    )
