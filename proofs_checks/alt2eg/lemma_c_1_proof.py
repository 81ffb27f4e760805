"""The proof of Lemma C.1: the eigenvalues of A_k, conditions (31) to (37), and the three chains of bounds.

Assumptions: 0 < η < 1/L, so that ησ < 1 and ην < 1; the second-order necessary condition with Assumption 3′, so that
μ > 0 and ν > 0. The complex number ``error`` is the value of an o(·) term.

Source: Kim and Kim, Double-Step Alternating Extragradient with Increasing Timescale Separation, Appendix C.1.
"""

from sympy import Abs, And, Expr, I, Le, Limit, Max, Min, Rational, oo, sqrt, symbols

from proofs_checks.alt2eg import mistakes
from verify import Claim, Equal, ForAll, Instance
from verify.games import eta, mu, nu, sigma

LEMMA = "alt2eg.lemma-C.1"

tau, c, k = symbols("tau c k", positive=True)
u, v = symbols("u v", real=True)
error = u + I * v
root = sqrt(4 * sigma**2 - eta**2 * sigma**4)
bound = 1 - 2 / tau ** (1 + c)


def stepped(eigenvalue: Expr) -> Expr:
    """The eigenvalue of A_k that an eigenvalue of H gives."""
    return 1 - eta * eigenvalue + eta**2 * eigenvalue**2


def modulus_at_most(eigenvalue: Expr, limit: Expr) -> Le:
    """Unevaluated, since SymPy is slow to work out a modulus, and to try to decide a bound on one."""
    return Le(Abs(eigenvalue, evaluate=False), limit, evaluate=False)


def type_i(sign: int) -> Expr:
    return stepped((eta * sigma**2 / 2 + sign * I * root / 2) / sqrt(tau) + error)


def type_i_expanded(sign: int) -> Expr:
    real = 1 - eta**2 * sigma**2 / (2 * sqrt(tau)) + eta**4 * sigma**4 / (4 * tau) - eta**2 * root**2 / (4 * tau)
    imaginary = -sign * eta * root / (2 * sqrt(tau)) + sign * eta**3 * sigma**2 * root / (2 * tau)
    small = -eta * error + eta**2 * error**2 + eta**3 * sigma**2 / sqrt(tau) * error
    return real + I * imaginary + small + sign * I * eta**2 * root / (2 * sqrt(tau)) * (2 * error)


# The three bounds on |λ| are special cases of statements about w = x + iy, the eigenvalue of H times η.
x, y, m, q = symbols("x y m q", real=True)
at_w = 1 - (x + I * y) + (x + I * y) ** 2

expansion_i = Claim(
    f"{LEMMA}.expansion-i",
    "The expansion of a type (i) eigenvalue of A_k",
    Equal((type_i(1), type_i(-1)), (type_i_expanded(1), type_i_expanded(-1))),
    step_of=LEMMA,
    note="The last o(·) stands for twice the error term. The display's σ_m is read as σ_j.",
)
expansion_ii = Claim(
    f"{LEMMA}.expansion-ii",
    "The expansion of a type (ii) eigenvalue of A_k",
    Equal(
        stepped(mu / tau + error / tau),
        1 - (eta * mu + eta * error) / tau + (eta**2 * mu**2 + eta**2 * error * (2 * mu + error)) / tau**2,
    ),
    step_of=LEMMA,
    note="With u + iv = o(1), the two o(1) terms are written out.",
)

# Each of (31) to (37) is to hold for all large k.
margin_i = Min(eta * sigma**2 / 8, root / 8)
bound_31 = Min(eta * sigma**2 / (8 * sqrt(tau)), root / 8)
left_33 = Rational(25, 4) * eta * mu
left_34 = Max(4 / (eta**2 * sigma**2), 8 / (eta * mu))
left_35 = Max(
    Rational(13, 2) * eta**2 * sigma**2 + eta**3 * sigma**2 + 1,
    5 * eta**2 * sigma**2 + eta**3 * sigma**2 / 2 + eta * root / 8,
)
right_37 = 1 - eta * nu * (1 - eta * nu) / 2

eq_31 = Claim(
    "alt2eg.eq-31",
    "(31) holds once the error times √τ is below a positive constant",
    ForAll(
        [eta, sigma, tau, u],
        given=[eta * sigma < 1, tau >= 1, Abs(u) <= margin_i],
        then=And(margin_i > 0, Abs(u) / sqrt(tau) <= bound_31),
    ),
    step_of=LEMMA,
)
eq_32 = Claim(
    "alt2eg.eq-32",
    "(32) holds once the error times τ is at most μ/4",
    ForAll([mu, tau, u, v], given=[Abs(error) <= mu / 4], then=Abs(error) / tau <= mu / (4 * tau)),
    step_of=LEMMA,
)
eq_33 = Claim(
    "alt2eg.eq-33",
    "(33) holds for large k: the ratio of its sides tends to 0",
    Equal(Limit(left_33 / tau, tau, oo), 0),
    step_of=LEMMA,
)
eq_34 = Claim(
    "alt2eg.eq-34",
    "(34) holds for large k: the ratio of its sides tends to 0",
    Equal(Limit(left_34 / tau**c, tau, oo), 0, given=[mu > 0]),
    step_of=LEMMA,
)
eq_35 = Claim(
    "alt2eg.eq-35",
    "(35) holds for large k: the ratio of its sides tends to 0",
    Equal(Limit(left_35 / sqrt(tau), tau, oo), 0, given=[eta * sigma < 1]),
    step_of=LEMMA,
)
eq_36 = Claim(
    "alt2eg.eq-36",
    "(36) holds for large k: the gap between its sides has a positive limit",
    ForAll([eta, nu, c], given=[nu > 0, eta * nu < 1], then=Limit(bound - right_37, tau, oo) > 0),
    step_of=LEMMA,
)
eq_37 = Claim(
    "alt2eg.eq-37",
    "(37) holds once the error is below ν(1 − ην)/4",
    Instance(
        [eta, nu, u, v],
        given=[nu > 0, eta * nu < 1, Abs(error) <= nu * (1 - eta * nu) / 4],
        then=modulus_at_most(stepped(nu + error), right_37),
        of=ForAll(
            [x, y, m],
            given=[m > 0, m < 1, Abs(x - m) <= m * (1 - m) / 4, Abs(y) <= m * (1 - m) / 4],
            then=modulus_at_most(at_w, 1 - m * (1 - m) / 2),
        ),
        at={x: eta * (nu + u), y: eta * v, m: eta * nu},
    ),
    step_of=LEMMA,
)

# Type (i). Of (34), only the term in σ bears on these lines.
large_i = [eta * sigma < 1, left_35 <= sqrt(tau)]
a = eta**2 * sigma**2
chain_i = [
    sqrt((1 - a / (4 * sqrt(tau))) ** 2 + (eta * root / (4 * sqrt(tau))) ** 2),
    sqrt(1 - a / (2 * sqrt(tau)) + a / (4 * tau)),
    sqrt(1 - a / (4 * sqrt(tau))),
    1 - a / (2 * sqrt(tau)),
    1 - 2 / tau ** ((1 + c) / 2),
]
halved = 1 - a / (8 * sqrt(tau))

type_i_1 = Claim(
    f"{LEMMA}.type-i.1",
    "Type (i), first bound on |λ|, by (31) and (35)",
    Instance(
        [eta, sigma, tau, u, v],
        given=[*large_i, Abs(error) <= bound_31],
        then=modulus_at_most(type_i(1), chain_i[0]),
        of=ForAll(
            [x, y, m, q],
            given=[
                m <= Rational(1, 6),
                3 * m / 8 <= x,
                x <= 5 * m / 8,
                Abs(q) <= Rational(1, 4),
                Abs(y - 2 * q) <= Rational(1, 4),
            ],
            then=modulus_at_most(at_w, sqrt((1 - m / 4) ** 2 + q**2)),
        ),
        at={
            x: a / (2 * sqrt(tau)) + eta * u,
            y: eta * root / (2 * sqrt(tau)) + eta * v,
            m: a / sqrt(tau),
            q: eta * root / (4 * sqrt(tau)),
        },
    ),
    step_of=LEMMA,
    note="The other sign gives the complex conjugate.",
)
type_i_2 = Claim(
    f"{LEMMA}.type-i.2",
    "Type (i), the squares multiplied out under the root",
    Equal(chain_i[0] ** 2, chain_i[1] ** 2),
    step_of=LEMMA,
)
type_i_3 = Claim(
    f"{LEMMA}.type-i.3",
    "Type (i), the term in 1/τ absorbed",
    ForAll([eta, sigma, tau], given=large_i, then=chain_i[1] <= chain_i[2]),
    step_of=LEMMA,
)
type_i_4 = Claim(
    f"{LEMMA}.type-i.4",
    "Type (i), the root removed",
    ForAll([eta, sigma, tau], given=large_i, then=chain_i[2] <= chain_i[3]),
    step_of=LEMMA,
    mistake=mistakes.root_removed,
)
type_i_4_repaired = Claim(
    f"{LEMMA}.type-i.4.repaired",
    "Removing the root halves the term: η²σ²/(8√τ), not η²σ²/(2√τ)",
    ForAll([eta, sigma, tau], given=large_i, then=chain_i[2] <= halved),
    repairs=type_i_4.id,
)
type_i_5 = Claim(
    f"{LEMMA}.type-i.5",
    "Type (i), last bound, by (34)",
    ForAll([eta, sigma, tau, c], given=[*large_i, 4 / a <= tau**c], then=chain_i[3] <= chain_i[4]),
    step_of=LEMMA,
    mistake=mistakes.power_in_34,
)
type_i_5_repaired = Claim(
    f"{LEMMA}.type-i.5.repaired",
    "The last bound follows from 16/(η²σ²) ≤ τ^(c/2) in place of (34)",
    ForAll([eta, sigma, tau, c], given=[16 / a <= tau ** (c / 2)], then=halved <= chain_i[4]),
    repairs=type_i_5.id,
    note="It starts from the repaired line before it. From the line as printed, 4/(η²σ²) ≤ τ^(c/2) would do.",
)
type_i_6 = Claim(
    f"{LEMMA}.type-i.6",
    "The type (i) bound implies the lemma's",
    ForAll([tau, c], given=[tau >= 1], then=chain_i[4] <= bound),
    step_of=LEMMA,
)

# Type (ii).
large_ii = [mu > 0, left_33 <= tau]
chain_ii = [
    sqrt((1 - eta * mu / (2 * tau)) ** 2 + (eta * mu / (4 * tau)) ** 2),
    sqrt(1 - eta * mu / tau + 5 * eta**2 * mu**2 / (16 * tau**2)),
    sqrt(1 - eta * mu / (2 * tau)),
    1 - eta * mu / (4 * tau),
]

type_ii_1 = Claim(
    f"{LEMMA}.type-ii.1",
    "Type (ii), first bound on |λ|, by (32) and (33)",
    Instance(
        [eta, mu, tau, u, v],
        given=[*large_ii, Abs(error) <= mu / (4 * tau)],
        then=modulus_at_most(stepped(mu / tau + error), chain_ii[0]),
        of=ForAll(
            [x, y, m],
            given=[m <= Rational(4, 25), Abs(x - m) <= m / 4, Abs(y) <= m / 4],
            then=modulus_at_most(at_w, sqrt((1 - m / 2) ** 2 + (m / 4) ** 2)),
        ),
        at={x: eta * (mu / tau + u), y: eta * v, m: eta * mu / tau},
    ),
    step_of=LEMMA,
)
type_ii_2 = Claim(f"{LEMMA}.type-ii.2", "Type (ii), the squares multiplied out", Equal(*chain_ii[:2]), step_of=LEMMA)
type_ii_3 = Claim(
    f"{LEMMA}.type-ii.3",
    "Type (ii), the term in 1/τ² absorbed",
    ForAll([eta, mu, tau], given=large_ii, then=chain_ii[1] <= chain_ii[2]),
    step_of=LEMMA,
)
type_ii_4 = Claim(
    f"{LEMMA}.type-ii.4",
    "Type (ii), the root removed",
    ForAll([eta, mu, tau], given=large_ii, then=chain_ii[2] <= chain_ii[3]),
    step_of=LEMMA,
)
type_ii_5 = Claim(
    f"{LEMMA}.type-ii.5",
    "Type (ii), last bound, by (34)",
    ForAll([eta, mu, tau, c], given=[mu > 0, 8 / (eta * mu) <= tau**c], then=chain_ii[3] <= bound),
    step_of=LEMMA,
)

# Type (iii). The two links are (37) and (36) themselves.
modulus = symbols("modulus", nonnegative=True)
type_iii_chain = Claim(
    f"{LEMMA}.type-iii",
    "Type (iii), by (37) and (36)",
    ForAll(
        [eta, nu, tau, c, modulus],
        given=[modulus <= right_37, 1 - eta * nu * (1 - eta * nu) / 2 <= bound],
        then=modulus <= bound,
    ),
    step_of=LEMMA,
)
