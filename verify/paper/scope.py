"""What is in force at a place in a paper: the names that are declared or defined, and the hypotheses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from verify.kernel.terms import Term
from verify.language.names import Declared, Names
from verify.paper.advice import scan
from verify.paper.hypotheses import Doubt, Hypothesis, names_in
from verify.paper.pieces import Piece, split, written
from verify.paper.reading import with_indices
from verify.paper.tidying import TENDS

# The "∈ ℝᵈ" after a name, which says nothing new.
_WHOLE_SPACE = re.compile(r"\s*\\in\s*\\(?:mathbb|mathbf|Bbb)\s*(?:\{\s*R\s*\}|R)(?:\^(?:\{[^<>]*\}|\w))?$")


def _mentions(meaning: Declared) -> frozenset[str]:
    if isinstance(meaning, Term):
        return names_in(meaning)
    return frozenset({meaning.name}) if meaning.body is None else names_in(meaning.body)


@dataclass
class Scope:
    """``origins`` says for each name how and where it was declared. A copy can be changed freely."""

    names: Names = field(default_factory=lambda: Names({}))
    origins: tuple[tuple[str, str], ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    approach: Sequence[Piece] = ()  # the "n → ∞, ε → 0" for each O(·) that names no point

    def add_doubts(self, *doubts: Doubt) -> None:
        self.doubts += doubts

    def drop(self, lapses: Callable[[Hypothesis], bool], why: str) -> None:
        """Nothing is proved from these hypotheses any more, and nothing is refuted for want of them."""
        dropped = list(filter(lapses, self.hypotheses))
        self.hypotheses = tuple(part for part in self.hypotheses if part not in dropped)
        self.add_doubts(*(part.lapsed(why) for part in dropped))

    def doubt(self, pieces: Sequence[Piece], why: str) -> None:
        """Something that may be a hypothesis about the names in these pieces is not in force."""
        meanings, _ = scan(pieces, self.names)
        self.doubts += (Doubt(frozenset().union(*map(_mentions, meanings)), why),)

    def approach_in(self, pieces: Sequence[Piece]) -> Sequence[Piece]:
        """Of several variables that tend to a point, a link must hold exactly one."""
        approaches, used = split(self.approach, ","), scan(pieces, self.names)[0]
        if len(approaches) > 1:
            variables = ((part, scan(split(part, *TENDS)[0], self.names)[0]) for part in approaches)
            approaches = [part for part, meanings in variables if any(x in used for x in meanings)]
        return approaches[0] if len(approaches) == 1 else ()

    def bind(self, name: str, meaning: Declared, origin: str, is_new: bool = True) -> None:
        """A name that is declared again loses what was said of the old one. An integer stays an index and a size."""
        earlier = self.names.meanings(name) if is_new else []
        stays = earlier == [meaning] and meaning.sort == "integer"
        if earlier:
            self.drop(
                lambda part: name in (names_in(part.flat, sizes=False) if stays else names_in(part.formula)),
                f"was dropped when {name} was declared again",
            )
        if earlier not in ([], [meaning]):
            self.names = Names({key: old for key, old in self.names.exact.items() if name not in _mentions(old)})
        self.names = self.names.including(name, meaning)
        self.origins = (*(pair for pair in self.origins if pair[0] != name), (name, origin))

    def quantified(self, pieces: Sequence[Piece]) -> Term | None:
        """The variable, if the pieces are only a name, or say that it lies in the whole space."""
        found = with_indices(self.names).value(_WHOLE_SPACE.sub("", written(pieces)))
        return found if found is not None and found.op in ("variable", "matrix") else None

    def in_force(self, terms: Sequence[Term]) -> list[str]:
        """How the names in these terms were declared."""
        names = frozenset().union(*map(names_in, terms))
        return [origin for name, origin in self.origins if origin and name in names]
