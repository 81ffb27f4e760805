"""The recheck of a game whose eigenvalues are not as a ``Spectrum`` says."""

from collections.abc import Callable

from sympy import BlockMatrix, Dummy, Expr, Matrix, Poly, Symbol, cancel, degree, div, numer, real_roots, sqrt, together

from verify.witnesses.rechecks.games import game_satisfies, game_values


def spectrum_differs(game: list, conditions: list, stated: Callable, s: Symbol, flaw: str) -> str:
    """``stated`` gives the statement on a game, with epsilon a power of s.

    A relation comes with the keys that it names, since it says nothing if one of them has no value.
    Each branch is its key, its value, the power of s that its error is below, and whether it is claimed nonzero.
    """
    _, d2, r, q, _, B, C, B_pinv, _, S_res = values = game_values(*game)
    blocks, sources, relations, branches, rest = stated(*values)
    sigma, mu, nu = sources
    coupling, restricted, curvature = (
        usual if source is None else source
        for source, usual in zip(sources.values(), (C - C * B * B_pinv, S_res, -B), strict=True)
    )
    keys = {
        sigma: [sqrt(v) for v in real_roots((coupling * coupling.T).charpoly()) if v != 0],
        mu: real_roots(restricted.charpoly()),
        nu: [v for v in real_roots(curvature.charpoly()) if v != 0],
    }
    assert game_satisfies(game, conditions)
    assert all(not all(keys[key] for key in named) or holds_for_each(relation, keys) for relation, named in relations)

    z = Dummy("lambda")
    poly, remainder = div(Matrix(BlockMatrix(blocks)).charpoly().as_expr(z), (z - rest) ** (d2 - r - q), z)
    claimed = [(value.subs(key, v), error, nonzero) for key, value, error, nonzero in branches for v in keys[key]]
    if flaw == "rest":
        assert remainder != 0
    elif flaw == "count":
        assert len(claimed) != degree(poly, z)
    elif flaw == "vanishes somewhere":
        # Sturm's count is quick where SymPy's isolation of close roots takes minutes.
        assert Poly(numer(together(poly.subs(z, 0))), s).terms_gcd()[1].count_roots(0) > 0
    else:
        if flaw == "vanishes":  # only the eigenvalues that are not 0, and the branches that need one
            poly = cancel(poly / z ** min(Poly(poly, z).monoms())[0])
            claimed = [(value, error, True) for value, error, nonzero in claimed if nonzero or not value.equals(0)]
        assert any(
            roots_near(poly, z, s, value, error)
            < sum(roots_near(z - other, z, s, value, error) for other, finer, _ in claimed if finer >= error)
            for value, error, _ in claimed
        )
    return f"the game satisfies the hypotheses, and the statement fails on it ({flaw})"


def holds_for_each(relation: Expr, keys: dict) -> bool:
    for key, values in keys.items():
        if not isinstance(relation, bool) and relation.has(key):
            return all(holds_for_each(relation.subs(key, value), keys) for value in values)
    return bool(relation)


def roots_near(poly: Expr, z: Symbol, s: Symbol, value: Expr, error: Expr) -> int:
    """How many roots are value + o(s**error)."""
    shifted = numer(together(poly.subs(z, value + z * s**error)))
    return int(min(Poly(shifted, s, z, extension=True).monoms())[1])
