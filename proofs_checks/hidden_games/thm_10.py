"""Theorem 10: a solution for which the start is safe is stable for (2). Appendix D."""

from sympy import Derivative, Function, Integral, Ne, symbols

from proofs_checks.hidden_games import printed
from verify import Claim, Equal, ForAll
from verify.flows import H0, ForSafeStarts, K, r

f, p, z = symbols("f p z", real=True)
weight = Function("w", positive=True)
term = Integral((z - p) / weight(z), (z, p, f))

theorem = Claim(
    "hidden.thm-10",
    "The outputs stay within a distance of the solution that shrinks with H at the start",
    ForSafeStarts(always=[r <= 2 * K * H0]),
    uses=["hidden.lemma-9", "hidden.thm-8"],
    enough="observed",
    printed=printed.thm_10,
)

slope = Claim(
    "hidden.thm-10.slope",
    "Each term of H has the slope (f − p)/‖∇f‖²",
    Equal(Derivative(term, f), (f - p) / weight(f)),
    step_of="hidden.thm-10",
)

minimum = Claim(
    "hidden.thm-10.minimum",
    "Each term falls before p and rises after it",
    ForAll([f, p], given=[Ne(f, p)], then=Derivative(term, f) * (f - p) > 0),
    step_of="hidden.thm-10",
)
