"""``asymptotics``, from the SymPy matrix to every coefficient as a complex number.

The peers stop at the characteristic polynomial, and are handed their input ready, with ε = sᴺ.
"""

import math
import random
from functools import partial

import matrices
import sympy
from measure import Case

from verify import asymptotics, eps


def through_sympy(branch):
    return [complex(term.coefficient) for term in branch.terms]


def numeric_terms(branch):
    return branch.numeric_terms


def ours(read, terms, family, n, seed):
    M = family(n, random.Random(seed))
    asymptotics([[0, 1], [-1, 1 + eps]])[0].as_expr()  # SymPy imports some of its modules on first use
    return lambda: [read(branch) for branch in asymptotics(M, terms)]


def polynomial_matrix(family, n, seed):
    M = family(n, random.Random(seed))
    ramification = math.lcm(*(power.exp.q for power in M.atoms(sympy.Pow)))
    return M.xreplace({eps: sympy.Symbol("s", positive=True) ** ramification})


def with_sympy(*source):
    return polynomial_matrix(*source).charpoly


def with_pari(*source):
    from cypari import pari

    pari.allocatemem(2**26, 2**32, silent=True)
    rows = (", ".join(map(str, row)) for row in polynomial_matrix(*source).tolist())
    return pari("[" + "; ".join(rows).replace("**", "^") + "]").charpoly


def cases(seed):
    def case(family, n, terms=1, target=1, peer="PARI", read=through_sympy):
        source = family, n, seed
        peers = {peer: partial({"PARI": with_pari, "SymPy": with_sympy}[peer], *source)}
        name = f"{family.__name__} {n}×{n}, terms={terms}" + ", numeric_terms" * (read is numeric_terms)
        return Case(name, partial(ours, read, terms, *source), peers, target)

    yield case(matrices.h_alt, 6, target=None)
    yield case(matrices.h_alt, 24, target=100, peer="SymPy")
    yield case(matrices.h_alt, 48, target=20)
    yield case(matrices.h_alt, 100)
    for family in (matrices.fifth_root, matrices.large_denominators, matrices.sparse, matrices.repeated):
        yield case(family, 24)
        yield case(family, 48)
    yield case(matrices.sparse, 24, terms=3, read=numeric_terms)
    # Some forty radicals: SymPy's time to build and evaluate them is about PARI's for the whole polynomial.
    yield case(matrices.sparse, 24, terms=3, target=None)
    for family in (matrices.h_alt, matrices.fifth_root, matrices.pencil):
        yield case(family, 24, terms=3)
    for family in (matrices.repeated, matrices.clustered, matrices.shifted, matrices.large_denominators):
        yield case(family, 24, terms=3)
    yield case(matrices.h_alt, 48, terms=3)
