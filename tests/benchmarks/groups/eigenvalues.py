"""``eigenvalues`` at ε = 10⁻²⁰ to 100 digits, from the SymPy matrix.

The peers are handed their input ready. They compute no eigenvectors, and work with 120 digits: the least that can
give 100 correct ones for an eigenvalue of order ε.
"""

import random
from functools import partial

import matrices
import mpmath
import sympy
from flint import acb_mat, ctx
from measure import Case

from verify import eigenvalues, eps

AT, DIGITS, PEER_DIGITS = sympy.Rational(1, 10**20), 100, 120


def ours(at, family, n, seed):
    eigenvalues([[0, 1], [eps, 0]], at)  # SymPy imports some of its modules on first use
    return partial(eigenvalues, family(n, random.Random(seed)), at, DIGITS)


def rounded(at, family, n, seed):
    mpmath.mp.dps = ctx.dps = PEER_DIGITS
    return mpmath.matrix(family(n, random.Random(seed)).xreplace({eps: at}).evalf(PEER_DIGITS).tolist())


def with_mpmath(*source):
    return partial(mpmath.eig, rounded(*source), right=False)


def with_flint(*source):
    return partial(acb_mat(rounded(*source).tolist()).eig, multiple=True)


PEERS = {"acb_mat.eig": with_flint, "mpmath.eig": with_mpmath}


def cases(seed):
    def case(family, n, target=1, peers=PEERS, at=AT):
        source = at, family, n, seed
        name = f"{family.__name__} {n}×{n}" + ("" if at == AT else ", irrational root of ε")
        return Case(name, partial(ours, *source), {peer: partial(PEERS[peer], *source) for peer in peers}, target)

    yield case(matrices.h_alt, 6, target=None)
    yield case(matrices.h_alt, 24, 50, ["mpmath.eig"])
    yield case(matrices.h_alt, 24, 3, ["acb_mat.eig"])
    yield case(matrices.h_alt, 100, peers=["acb_mat.eig"])
    yield case(matrices.h_alt, 24, at=2 * AT)
    yield case(matrices.fifth_root, 24, at=2 * AT)
    for family in (matrices.large_denominators, matrices.sparse, matrices.repeated, matrices.clustered):
        yield case(family, 24)
        yield case(family, 48)
