"""Lemma C.2: (1/√k)·∏ (1 − 1/√j) over j = k … n is at most M₁/√n.

The lemma is proved by induction with M₁ = 1, which does not need the steps of the printed proof that follow it here.

Source: Kim and Kim, Double-Step Alternating Extragradient with Increasing Timescale Separation, Appendix C.1.
"""

from sympy import E, Expr, Ge, Integral, Le, Limit, Product, Sum, asinh, exp, log, oo, sqrt, symbols

from proofs_checks.alt2eg import mistakes
from verify import Claim, Equal, ForAll, Induction

LEMMA = "alt2eg.lemma-C.2"

j, k, n = symbols("j k n", integer=True, positive=True)
x, C2, C4 = symbols("x C2 C4", positive=True)

lemma = Claim(
    LEMMA,
    "The product bound, with M₁ = 1 for every k and n",
    Induction(
        [k, n],
        on=n,
        start=k,
        given=[n >= k],
        then=Le(Product(1 - 1 / sqrt(j), (j, k, n)) / sqrt(k), 1 / sqrt(n), evaluate=False),
    ),
    note="As printed M₁ may depend on k and n, and n ≥ k + 1. Proposition C.3 needs one M₁ for all, as stated here.",
)

above = -sqrt(n + 1) - log(n + 1) / 2 + n * log(1 - 1 / sqrt(n + 1)) + sqrt(2) + log(2) + asinh(1)
below = -sqrt(n) - log(n) / 2 + (n - 1) * log(1 - 1 / sqrt(n)) + 1
logarithms = Sum(log(1 - 1 / sqrt(j)), (j, 2, n))
upper_integral = Integral(log(1 - 1 / sqrt(x)), (x, 2, n + 1))
lower_integral = Integral(log(1 - 1 / sqrt(x)), (x, 1, n))


def ratio(n: Expr) -> Expr:
    """One factor of the product over the one before."""
    return (1 - 1 / sqrt(n)) / (1 - 1 / sqrt(n - 1))


def rise(n: Expr) -> Expr:
    """The logarithm of that ratio."""
    return log(1 - 1 / sqrt(n)) - log(1 - 1 / sqrt(n - 1))


integral_above = Claim("alt2eg.eq-38.1", "The integral from 2 to n + 1", Equal(upper_integral, above), step_of=LEMMA)
sum_above = Claim(
    "alt2eg.eq-38.2",
    "The sum of logarithms is at most that integral",
    Induction(
        [n],
        on=n,
        start=2,
        given=[n >= 2],
        then=Ge(above, logarithms, evaluate=False),
        via=[
            Ge(rise(n + 1), 1 - 1 / ratio(n + 1), evaluate=False),
            log(n + 1) - log(n) <= 1 / n,
            Ge(n * (1 - 1 / ratio(n + 1)), sqrt(n + 1) - sqrt(n) + 1 / (2 * n), evaluate=False),
        ],
    ),
    step_of=LEMMA,
)
sum_below = Claim(
    "alt2eg.eq-38.3",
    "The sum of logarithms is at least the integral from 1 to n",
    Induction(
        [n],
        on=n,
        start=2,
        given=[n >= 2],
        then=Ge(logarithms, below, evaluate=False),
        via=[
            Le((n - 2) * rise(n), (n - 2) * (ratio(n) - 1), evaluate=False),
            log(n) - log(n - 1) >= 1 / n,
            Le((n - 2) * (ratio(n) - 1), sqrt(n) - sqrt(n - 1) + 1 / (2 * n), evaluate=False),
        ],
    ),
    step_of=LEMMA,
)
integral_below = Claim(
    "alt2eg.eq-38.4",
    "The integral from 1 to n",
    Equal(lower_integral, below, given=[n >= 2]),
    step_of=LEMMA,
)

first_38 = exp(-sqrt(n + 1)) / sqrt(n + 1) * (1 - 1 / sqrt(n + 1)) ** n
second_38 = exp(-(sqrt(n) + sqrt(n + 1))) / sqrt(n + 1)
shape = exp(-(sqrt(n - 1) + sqrt(n))) / sqrt(n)
first_39 = exp(-sqrt(n)) / sqrt(n) * (1 - 1 / sqrt(n)) ** n
last_39 = exp(-2 * sqrt(n + 1)) / sqrt(n + 1)

shrunk = ForAll([n, x], then=Le((1 - 1 / sqrt(n)) * x, x, evaluate=False))

eq_38_5 = Claim(
    "alt2eg.eq-38.5",
    "The first bound of (38) is the exponential of the integral, with C₁ = 2·exp(√2 + asinh 1)",
    Equal(exp(above), 2 * exp(sqrt(2) + asinh(1)) * first_38),
    step_of=LEMMA,
)
eq_38_6 = Claim(
    "alt2eg.eq-38.6",
    "The limit that gives C₂",
    Equal(Limit((1 - 1 / sqrt(n + 1)) ** n * exp(sqrt(n)), n, oo), 1 / sqrt(E)),
    step_of=LEMMA,
)
eq_38 = Claim(
    "alt2eg.eq-38", "The last line of (38)", ForAll([n, C2], then=C2 * second_38 <= C2 * shape), step_of=LEMMA
)
eq_39_1 = Claim(
    "alt2eg.eq-39.1",
    "The first bound of (39) is below the exponential of the integral, with C₃ = e",
    ForAll([n], given=[n >= 2], then=Ge(exp(below), E * first_39, evaluate=False), using=[(shrunk, {x: exp(below)})]),
    step_of=LEMMA,
)
eq_39_2 = Claim(
    "alt2eg.eq-39.2",
    "The limit that gives C₄",
    Equal(Limit((1 - 1 / sqrt(n)) ** n * exp(sqrt(n - 1)), n, oo), 1 / sqrt(E)),
    step_of=LEMMA,
)
eq_39 = Claim("alt2eg.eq-39", "The last line of (39)", ForAll([n, C4], then=C4 * shape >= C4 * last_39), step_of=LEMMA)

# The last display. ``head`` is the product over j = 2 … k − 1, and ``tail`` that over j = k … n.
head, tail = symbols("head tail", positive=True)
decay = exp(-(sqrt(n - 1) + sqrt(n)))
bounds = [n >= k + 1, head * tail <= C2 * shape, head >= C4 * exp(-2 * sqrt(k)) / sqrt(k)]
middle = 1 / sqrt(k) * C2 * decay / (C4 / sqrt(k) * exp(-2 * sqrt(k)))
right = 1 / sqrt(n) * C2 * decay / (C4 * exp(-2 * sqrt(k)))

quotient_1 = Claim(
    f"{LEMMA}.quotient.1",
    "The quotient of (38) and (39)",
    ForAll([k, n, C2, C4, head, tail], given=bounds, then=tail / sqrt(k) <= middle),
    step_of=LEMMA,
)
quotient_2 = Claim(
    f"{LEMMA}.quotient.2",
    "The factor 1/√n is drawn from that quotient",
    ForAll([k, n, C2, C4], given=[n >= k + 1], then=middle <= right),
    step_of=LEMMA,
    mistake=mistakes.lost_root,
)
quotient_2_repaired = Claim(
    f"{LEMMA}.quotient.2.repaired",
    "The line before drops the 1/√n of (38); with it kept, the bound follows",
    ForAll([k, n, C2, C4, head, tail], given=bounds, then=tail / sqrt(k) <= right),
    repairs=quotient_2.id,
)
exponent = Claim(
    f"{LEMMA}.exponent",
    "The exponential factor is at most 1",
    ForAll([k, n], given=[n >= k + 1], then=exp(-(sqrt(n - 1) + sqrt(n) - 2 * sqrt(k))) <= 1),
    step_of=LEMMA,
)
