"""What the names in a formula are declared to be."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify.kernel.terms import Term
from verify.language.spelling import Spelling, spelling


@dataclass(frozen=True)
class Map:
    """An unknown map, or a sequence if it is ``indexed``. ``takes`` holds the sorts of its arguments, if known.

    The ``sort`` of its values is "x", "y" or "real". One with a ``sign``, even "", is an undefined smooth function.
    A sequence's name with no index stands for ``alone``. A map that is defined is its ``body`` in its ``parameters``.
    """

    name: str
    sort: str = "real"
    takes: tuple[str, ...] = ()
    indexed: bool = False
    sign: str | None = None
    part: str = "value"
    alone: Term | None = None
    parameters: tuple[Term, ...] = ()
    body: Term | None = None
    curve: bool = False  # a sequence of vectors whose index is any real number, written as an argument
    players: tuple[str, ...] = field(default=(), compare=False)  # the θ and φ of an objective declared as f(θ, φ)


Declared = Term | Map


class Names:
    """What is declared, under each name as it was given and under what its spellings share."""

    def __init__(self, exact: Mapping[str, Declared]) -> None:
        self.exact = exact
        self.spelt: dict[Spelling, list[Declared]] = {}
        for name, meaning in exact.items():
            self.spelt.setdefault(spelling(name), []).append(meaning)
        self.stems = frozenset(name.stem for name in self.spelt)

    def including(self, name: str, meaning: Declared) -> "Names":
        others = {other: value for other, value in self.exact.items() if spelling(other) != spelling(name)}
        return Names({**others, name: meaning})

    def meanings(self, name: str) -> list[Declared]:
        exact = self.exact.get(name.strip("“”"))
        return self.spelt.get(spelling(name), []) if exact is None else [exact]

    def value(self, name: str) -> Term | None:
        """What the name stands for with no index or argument."""
        return next((meaning.alone if isinstance(meaning, Map) else meaning for meaning in self.meanings(name)), None)
