"""What an identity takes to have a value. The kernel's ``meaning`` says what that asks of the variables."""

from collections.abc import Iterator

from verify.kernel.derivatives import is_delicate
from verify.kernel.sorts.signature import NUMBER
from verify.kernel.terms import Term, is_bound, subterms, unequal

MATRIX_LEAVES = ("matrix", "identity", "zeros")
_POLYNOMIAL = {"add", "mul", "number", "variable"}


def _must_be_shown(term: Term) -> bool:
    """That a limit or a series exists, or a kink is missed, is part of what an identity says."""
    explicit_integral = term.op == "integral" and "unknown" not in term.ops
    return explicit_integral or is_delicate(term) or term.op in ("limit", "order", "sum", "product", "infinity")


def _vanishing_with(term: Term) -> Iterator[Term]:
    """The matrices whose determinants are factors of a number."""
    if term.op == "det":
        yield term.args[0]
    elif term.op == "mul" or (term.op == "pow" and term.args[1].value is not None and term.args[1].value > 0):
        for part in term.args:
            yield from _vanishing_with(part)


def provisos(term: Term, own: frozenset[Term] = frozenset()) -> Iterator[Term]:
    """That the largest parts have a value, sizes aside, unless they hold the statement's ``own`` variables.

    Inner parts come first. A part of one case needs no value in the others.
    """
    fixed = term.free.isdisjoint(own) and not any(map(is_bound, term.free))
    has_matrix = not term.ops.isdisjoint(MATRIX_LEAVES)
    if term.sort in NUMBER and fixed and not has_matrix and not any(map(_must_be_shown, subterms(term))):
        yield from [Term("defined", term)] if term.args and not term.ops <= _POLYNOMIAL else []
        return
    for part in term.args if term.op not in (*MATRIX_LEAVES, "cases") else ():
        yield from provisos(part, own)
    if has_matrix and term.op == "pow" and fixed and (k := term.args[1].value) is not None and k < 0:
        base = term.args[0]
        inverted = [base] if base.sort == "matrix" else _vanishing_with(base)
        yield from (Term("is", matrix, labels=("invertible",)) for matrix in inverted)
        yield from [] if base.sort == "matrix" else [unequal(base, 0)]
