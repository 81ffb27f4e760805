"""What must be shown for a game's matrix to have the stated eigenvalues: one limit for each scale of the branches."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce
from typing import NamedTuple

from verify.kernel.blocks.forms import Forms
from verify.kernel.blocks.grids import Grid
from verify.kernel.goals import Goal
from verify.kernel.quotients import Quotient
from verify.kernel.refusal import require
from verify.kernel.spectra.branches import (
    Asymptotics,
    TruncatedBranch,
    branches,
    has_values,
    laurent,
    new_variables,
    to_show,
)
from verify.kernel.spectra.games import KEYS, MU, SIGMA, GameTerms, domain, has
from verify.kernel.spectra.normal_form import PLAYERS, NormalForm, Part, Pencil, pseudoinverse_letter
from verify.kernel.terms import Term, body_at, equal, every, replaced, some, unequal


class Scale(NamedTuple):
    """λ = centre + κ·s^order, or λ = 0 for every s if there is no order.

    If the centre holds a value of a key, that value is ``apart`` from the key's others.
    """

    centre: Quotient
    order: int | None
    apart: Part | None = None


class Scales:
    """The keys that are not in ``keys`` are to have no values."""

    def __init__(self, goal: Goal, game: GameTerms, keys: Sequence[str]) -> None:
        self.game, self.keys = game, keys
        self.s, self.kappa, self.delta, *values = reals = new_variables(9, "real", *goal.terms)
        sizes = new_variables(6, "integer", *goal.terms, *reals)
        parts = [Part(KEYS[k % 3], values[k], sizes[k], single=k >= 3) for k in range(6)]
        self.parts, self.singles = ([part for part in half if part.key in keys] for half in (parts[:3], parts[3:]))
        self.context = goal.assuming(self.s > 0, self.kappa > 0, *(domain(part.key, part.value) for part in parts))
        qualities = [has(matrix, "symmetric") for matrix in (game.A, game.B, pseudoinverse_letter(game))]
        qualities += [quality for part in parts for quality in part.qualities]
        self.forms = Forms(Goal((*(part for part in self.context.given if part.op != "is"), *qualities), goal.then))
        self.scalars = self.forms.scalars
        self.statement = Asymptotics.of(goal.then, self.s)
        self._normal_form = cache(lambda apart: NormalForm(self.forms, game, [*self.parts, *[apart] * bool(apart)]))
        self._matrix = self._grid(self.statement.matrix)
        require(self._matrix.heights == game.C.args, "the matrix is not one on both players' spaces")
        self._families = {self._key(family.args[2]): family for family in self.statement.families}
        require(len(self._families) == len(self.statement.families), "a key has two families")
        require(all(len(self.branches(p)) == len(PLAYERS[p.key]) for p in self.parts), "the branches do not add up")

    def _grid(self, matrix: Term) -> Grid:
        letter = pseudoinverse_letter(self.game)
        require(all(letter not in part.free for part in self.context.terms), "a matrix has the name of B†")
        return self.forms(replaced(matrix, {Term("pseudoinverse", self.game.B): letter}))

    def _key(self, values: Term) -> str:
        """Without σ, the μ are also the eigenvalues of any matrix on x whose normal form is S."""
        for key, known in self.game.values.items():
            if values is known:
                return key
        unknown = "the values are not those of C₂, S_res or −B"
        require((values.op, values.labels) == ("values", ("eigenvalue",)), unknown)
        require(MU in self.keys and SIGMA not in self.keys, unknown)
        grid, S = self._grid(values.args[0]), self.forms(self.parts[0].diagonal)
        require(grid.is_single and self._normal_form(None)(grid).cells == S.cells, unknown)
        return MU

    def branches(self, part: Part) -> list[TruncatedBranch]:
        require(part.key in self._families, "the branches leave a key out")
        return branches(self.scalars, self._families[part.key], part.value, self.s)

    def _below(self, form: Quotient, order: int) -> dict[int, Quotient]:
        return {k: c for k, c in laurent(self.scalars, form, self.s).items() if k < order}

    def _some_nonzero(self, forms: Sequence[Quotient]) -> Term:
        return some(*(unequal(self.scalars.term(form), 0) for form in forms))

    def _for_values(self, *parts: Part) -> Goal:
        return self.context.assuming(*(Term("among", part.value, self.game.values[part.key]) for part in parts))

    def __iter__(self) -> Iterator[Scale]:
        scalars, found = self.scalars, []
        for part in self.singles:
            for value, precision in self.branches(part):
                lower = (c * scalars(self.s) ** k for k, c in self._below(value, precision).items())
                centre = sum(lower, scalars.zero)
                found.append(Scale(centre, precision, part if part.value in scalars.term(centre).free else None))
        return iter(dict.fromkeys([*found, *[Scale(scalars.zero, None)] * bool(self.context.then.labels[0])]))

    def pencil(self, scale: Scale) -> Pencil:
        """λ − M, without the common kernel of B and C."""
        form, scalars = self._normal_form(scale.apart), self.scalars
        value = scale.centre if scale.order is None else scale.centre + scalars(self.kappa * self.s**scale.order)
        grid = Grid.identity(self.forms.words, form.sizes) * value + form(self._matrix) * -scalars.one
        return Pencil(self.forms, form.slots, grid)

    def small(self, scale: Scale) -> Term:
        """What tends to 0. At λ = 0 it is a variable that the matrix does not hold, so the limit is the determinant."""
        return self.delta if scale.order is None else self.s

    def limit(self, scale: Scale, certificate: Term) -> Mapping[Part, Quotient]:
        """The certificate lists the moves, the rows' weights and the columns' weights."""
        require([part.op for part in (certificate, *certificate.args)] == ["list"] * 4, "a scale needs three lists")
        require(certificate.free.isdisjoint(part.value for part in self.parts), "a move holds a value of a key")
        moves, *weights = (part.args for part in certificate.args)
        rows, columns = ([weight.value for weight in listed if weight.value is not None] for listed in weights)
        return reduce(Pencil.moved, moves, self.pencil(scale)).limit(self.small(scale), rows, columns)

    def offsets(self, scale: Scale, part: Part) -> Iterator[tuple[list[Quotient], Quotient]]:
        """For each branch that is written to this order: its coefficients before it and at it, less the centre's."""
        for value, precision in self.branches(part):
            if scale.order is not None and precision >= scale.order:
                terms = self._below(value - scale.centre, scale.order + 1)
                root = terms.pop(scale.order, self.scalars.zero)
                yield list(terms.values()), root

    def counted(self, scale: Scale, part: Part, factor: Quotient) -> Goal:
        """A factor of the limit is not 0, and has a root for each of its part's balls that may lie at this scale."""
        scalars, needs = self.scalars, []
        powers = laurent(scalars, factor, self.kappa)
        require(min(powers, default=0) >= 0, "the limit is no polynomial")
        coefficients = [powers.get(k, scalars.zero) for k in range(max(powers, default=0), -1, -1)]
        for lower, root in self.offsets(scale, part):
            if lower:
                needs.append(self._some_nonzero(lower))
                continue
            require(coefficients, "the limit has too few roots")
            for k in range(1, len(coefficients)):  # Horner's division by κ − root
                coefficients[k] += coefficients[k - 1] * root
            needs.append(equal(scalars.term(coefficients.pop()), 0))
        context = self._for_values(part, *filter(None, [scale.apart]))
        if scale.apart and part != scale.apart and part.key == scale.apart.key:
            context = context.assuming(unequal(part.value, scale.apart.value))
        return to_show(context, every(*needs, self._some_nonzero(coefficients)))

    def provisos(self) -> Iterator[Goal]:
        """That the other keys have no values, that ``rest`` is right, that all has a value, and the nonzero clauses."""
        statement, game, scalars = self.statement, self.game, self.scalars
        yield self.context.showing(every(*(equal(game.counts[key], 0) for key in KEYS if key not in self.keys)))
        yield has_values(self.context, statement.matrix, statement.rest, *(f.args[2] for f in statement.families))
        gap = scalars.term(self._matrix[1, 1].get((), scalars.zero) - scalars(statement.rest))
        yield to_show(
            self.context, every(equal(statement.rest_count, game.rest), some(equal(game.rest, 0), equal(gap, 0)))
        )
        for part in self.parts:
            family = self._families[part.key]
            yield has_values(self._for_values(part), body_at(family, part.value))
            if family.labels[0]:
                written = (self._below(value, precision + 1) for value, precision in self.branches(part))
                nonzero = every(*(self._some_nonzero(list(terms.values())) for terms in written))
                yield to_show(self._for_values(part), nonzero)
