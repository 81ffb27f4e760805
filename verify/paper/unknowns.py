"""Parts of a link that no statement about vectors can hold. Each becomes a new variable.

What is proved of any value holds of the true one. A counterexample shows nothing, since it may give it another.
"""

from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import Term, is_bound, rebuilt, variable
from verify.language.spelling import COMPONENTS, VECTOR_SUM
from verify.paper.members import flattened
from verify.paper.reading import UNKNOWN, scalar


def _is_opaque(term: Term) -> bool:
    if any(map(is_bound, term.free)) or "infinity" in term.ops or term.sort == "complex":
        return False
    if term.op == "map":
        return term.labels[1] in (UNKNOWN, VECTOR_SUM, *COMPONENTS)
    return term.op in ("sum", "product", "unknown", "operator norm")


def without_unknowns(formula: Term, names: dict[Term, Term]) -> Term:
    """``names`` gains each part, with its members of sequences flattened, and its variable."""

    def named(part: Term) -> Term:
        name = f"#{len(names) + 1}"  # no declared name is spelt so
        sign = "nonnegative" if part.op == "operator norm" else "real"
        return names.setdefault(part, variable(name, part.sort) if part.sort in VECTOR else scalar(name, sign))

    return rebuilt(formula, lambda part: named(flattened(part)) if _is_opaque(part) else part)
