"""Multipliers over the field of the parameters, and the squares that they leave."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from verify.exact.numbers.evaluate import AtPoint
from verify.kernel.gram import Form, Gram, Key, Linear, combined
from verify.kernel.quotients import Quotient
from verify.kernel.terms import Term, number, product
from verify.provers.gram.candidates import Candidate, completed_square
from verify.provers.gram.premises import Sample

Weighted = list[tuple[Quotient, Candidate]]

_LONGEST = 30  # monomials in one factor


class Coefficients:
    """Quotients as terms, and as floats at some ``samples`` of the parameters that satisfy the hypotheses."""

    def __init__(self, gram: Gram, samples: Sequence[Sample]) -> None:
        self.algebra, self.one = gram.algebra, gram.one
        self._points = [AtPoint(sample) for sample in samples]
        self.samples = samples
        self._floats: dict[Quotient, np.ndarray] = {}

    def term(self, value: Quotient) -> Term:
        """In factors, from which its sign is often evident."""
        if value.rational is not None:
            return number(value.rational)
        content, factors = self.algebra.factors(value)
        powers = [self.algebra.term(factor) ** k if k != 1 else self.algebra.term(factor) for factor, k in factors]
        return product([number(content), *powers])

    def floats(self, value: Quotient) -> np.ndarray:
        """Its value at each sample; NaN where it has none."""
        if value.rational is not None:
            return np.full(len(self._points), float(value.rational))
        if value not in self._floats:
            term = self.algebra.term(value)
            self._floats[value] = np.array([_near(point, term) for point in self._points])
        return self._floats[value]

    def at(self, value: Quotient, sample: int) -> float:
        return self.floats(value)[sample] if value.rational is None else float(value.rational)

    def moderate_first(self) -> list[int]:
        """The samples by number, without those of such extreme sizes that floats say nothing."""
        sizes = [
            max((abs(np.log10(abs(float(v)))) for v in sample.values() if v), default=0) for sample in self.samples
        ]
        return [k for k, size in enumerate(sizes) if size <= max(2, min(sizes))]

    def is_short(self, value: Quotient) -> bool:
        """Whether its sign is worth asking for. The oracle can spend minutes on a long polynomial."""
        long = len(value.top) + len(value.bottom) > _LONGEST
        return not long or all(len(factor.top) <= _LONGEST for factor, _ in self.algebra.factors(value)[1])

    def may_be_nonnegative(self, value: Quotient) -> bool:
        if value.rational is not None:
            return bool(value.rational >= 0)
        return not (self.floats(value) < -1e-12).any()

    def table(self, forms: Sequence[Form]) -> tuple[list[Key], np.ndarray]:
        """The keys that occur, and the coefficients by sample, key and form."""
        rows = {key: row for row, key in enumerate(sorted({key for form in forms for key in form}))}
        table = np.zeros((len(self._points), len(rows), len(forms)))
        for column, form in enumerate(forms):
            for key, value in form.items():
                table[:, rows[key], column] = self.floats(value)
        return list(rows), table


def _near(point: AtPoint, term: Term) -> float:
    try:
        return float(point.ball(term).real.mid())
    except ArithmeticError:
        return np.nan


def less(form: Form, terms: Weighted, one: Quotient) -> Form:
    return combined([(one, form), *((-weight, term.form) for weight, term in terms)])


def eliminated(vector: Linear, rows: Sequence[Linear], one: Quotient) -> Linear:
    """Less the multiple of each row that removes that row's last atom. The rows were found in this way, in order."""
    for row in rows:
        if (pivot := max(row)) in vector:
            vector = combined([(one, vector), (-vector[pivot] / row[pivot], row)])
    return vector


def squares(form: Form, field: Coefficients) -> list[tuple[Quotient, Linear]] | None:
    """As in LDLᵀ, in an order that keeps a sparse form sparse. None if it is visibly not a sum of squares."""
    found, form = [], dict(form)
    while form:
        degrees = Counter(i for key in form for i in key)
        if any(len(key) != 2 for key in form) or any((i, i) not in form for i in degrees):
            return None
        found.append(completed_square(form, min(degrees, key=lambda i: (len(form[i, i].top), degrees[i], i))))
        if not field.may_be_nonnegative(found[-1][0]):
            return None
    return found
