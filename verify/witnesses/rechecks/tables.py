"""A law at every pair of points in a table."""

from collections.abc import Callable

from sympy import Dummy, Matrix, Poly, ones


def holds_at_pairs(gap: Callable, table: dict, count: int, size: int) -> bool:
    """``gap`` takes a table of two rows in dimension 1, whose points have ``count`` vectors. It must be nonnegative.

    On symbols it is a polynomial, in which a product of two entries stands for their inner product.
    """
    columns: dict = {}
    formal = {}
    for part, rows in table.items():
        whole = Matrix.hstack(*rows).T
        blocks = [whole[:, k * size : (k + 1) * size] for k in range(count)] if part == "points" else [whole]
        formal[part] = [Matrix([Dummy(real=True) for _ in blocks]) for _ in range(2)]
        columns |= {formal[part][side][k]: (side, block) for side in range(2) for k, block in enumerate(blocks)}
    polynomial = Poly(gap(formal), *columns, field=True)
    field, places = polynomial.domain, range(len(table["points"]))
    matrices = [(side, block.to_DM(field).to_dense()) for side, block in columns.values()]
    one = 0, ones(len(places), 1).to_DM(field).to_dense()
    gaps = {(i, j): field.zero for i in places for j in places}
    for powers, coefficient in polynomial.as_dict(native=True).items():
        factors = [matrix for matrix, power in zip(matrices, powers, strict=True) for _ in range(power)]
        (a, left), (b, right) = factors + [one] * (2 - len(factors))
        products = (left * right.transpose() * coefficient).to_list()
        gaps = {pair: total + products[pair[a]][pair[b]] for pair, total in gaps.items()}
    return all(field.to_sympy(total) >= 0 for total in ({min(gaps.values())} if field.is_QQ else gaps.values()))
