"""The members of sequences. Each becomes its own variable, so that z_{k+1} and z_{1+k} are one, and z_k another."""

from functools import lru_cache

import sympy

from verify.errors import InputError
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import Term, is_bound, rebuilt, subterms, variable
from verify.language.from_sympy import SIGNS
from verify.language.spelling import ABOVE, CURVE, VECTOR_SUM
from verify.language.to_sympy import to_sympy
from verify.paper.reading import UNKNOWN, scalar


def is_member(term: Term) -> bool:
    return term.op == "map" and term.args[0].sort in REAL and term.labels[1] not in (UNKNOWN, VECTOR_SUM)


@lru_cache(maxsize=4096)
def index_of(member: Term) -> sympy.Expr:
    if any(part.op == "pow" and part.args[1].value != -1 for part in subterms(member.args[0])):
        raise InputError(f"an index of {member.labels[0]} holds a power")
    return sympy.expand(to_sympy(member.args[0], evaluate=True))


def members_of(*terms: Term) -> list[Term]:
    """Those whose index no sum moves."""
    return [part for part in subterms(*terms) if is_member(part) and not any(map(is_bound, part.free))]


@lru_cache(maxsize=4096)
def as_variable(member: Term) -> Term:
    (name, sign, sort), index = member.labels, str(index_of(member)).replace(" ", "").replace("*", "")
    if name.endswith(ABOVE):
        name += f"{{({index})}}"
    elif name.endswith(CURVE):
        name += f"{index})"
    else:
        name += f"_{index}" if index.isalnum() else f"_{{{index}}}"
    return variable(name, sort) if sort in VECTOR else scalar(name, sign if sign in SIGNS else "real")


def sequences(*terms: Term) -> frozenset[str]:
    return frozenset(part.labels[0] for part in subterms(*terms) if is_member(part))


def summed(*terms: Term) -> frozenset[str]:
    """The sequences that a sum runs through."""
    return frozenset(part.labels[0] for part in subterms(*terms) if is_member(part) and any(map(is_bound, part.free)))


@lru_cache(maxsize=4096)
def flattened(term: Term, functions: frozenset[str] = frozenset()) -> Term:
    """The sequences of numbers in ``functions`` become functions. Every sequence is the values of a smooth one."""

    def change(part: Term) -> Term:
        if not is_member(part):
            return part
        if part.labels[0] in functions and part.sort == "real":
            return Term("unknown", *part.args, labels=(part.labels[0], "0", SIGNS.get(part.labels[1], "")))
        return part if any(map(is_bound, part.free)) else as_variable(part)

    return rebuilt(term, change)
