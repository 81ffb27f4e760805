"""Coordinates in which the vectors of a run are short. The solver is far faster in them."""

from collections.abc import Sequence

from verify.kernel.gram import Form, Linear, combined, inner
from verify.kernel.quotients import Quotient

_SHORT = 4  # atoms in a vector, on average


class Basis:
    """A method that reuses old gradients makes each a combination of all the earlier iterates.

    Take the ``vectors`` as the rows of a matrix. Column operations give each column a first and a last row that no
    other has, and then it spans as few rows as can be. A direction that changes no vector becomes an atom.
    With no vectors, or with short ones, the atoms stay, unless the change is to be made ``always``.
    """

    def __init__(self, vectors: Sequence[Linear], one: Quotient, always: bool = False) -> None:
        self.one = one
        self._atoms: dict[int, Linear] = {}
        if not always and sum(map(len, vectors)) <= _SHORT * len(vectors):
            return
        # Under the key −1 − i, a column notes how much of the column of atom i it holds.
        columns = {i: {-1 - i: one} for vector in vectors for i in vector}
        for row, vector in enumerate(vectors):
            for i, value in vector.items():
                columns[i][row] = value
        order = list(columns)
        for end in (min, max):
            owners: dict[int, int] = {}
            for i in order:
                while (row := end((k for k in columns[i] if k >= 0), default=-1)) >= 0:
                    if (other := owners.setdefault(row, i)) == i:
                        break
                    columns[i] = combined([(one, columns[i]), (-columns[i][row] / columns[other][row], columns[other])])
            order = [owners[row] for row in sorted(owners, reverse=True)]
        self._atoms = {i: {j: column[-1 - i] for j, column in columns.items() if -1 - i in column} for i in columns}

    def _atom(self, i: int) -> Linear:
        return self._atoms.get(i, {i: self.one})

    def vector(self, vector: Linear) -> Linear:
        return combined((c, self._atom(i)) for i, c in vector.items()) if self._atoms else vector

    def form(self, form: Form) -> Form:
        parts = ((c, inner(*map(self._atom, key)) if len(key) == 2 else {key: self.one}) for key, c in form.items())
        return combined(parts) if self._atoms else form
