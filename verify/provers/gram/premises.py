"""The hypotheses of a classical goal about vectors, sorted by the use that a proof or a witness can make of them."""

from collections.abc import Iterator, Mapping, Sequence

from flint import fmpq

from verify.kernel.gram import is_parameter
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import Term, subterms
from verify.language.from_sympy import SIGNS

Sample = Mapping[Term, fmpq]
RELATIONS = ("<", "<=", "=", "!=")


def is_name(term: Term) -> bool:
    """Whether a term is a variable, or a member of a sequence of vectors."""
    return term.op == "variable" or (term.op == "map" and all(map(is_parameter, term.args)))


def is_square(term: Term) -> bool:
    return term.op == "pow" and term.args[0].op == "norm" and term.args[1].value == 2


def is_objective(node: Term) -> bool:
    return node.sort == "real" or node.labels[1].startswith("grad")


def applications(*terms: Term) -> Iterator[Term]:
    """The values of maps at vectors."""
    return (part for part in subterms(*terms) if part.op == "map" and not is_name(part))


def opened(law: Term) -> tuple[list[Term], Term]:
    """The variables of a formula about all values, and its body."""
    names = []
    while law.op == "forall":
        names.append(law.args[0])
        law = law.args[1]
    return names, law


class Premises:
    """``definitions`` give new names their values, in order. The other hypotheses are ``conditions`` on parameters,
    ``laws`` about all vectors, ``equations`` between vectors, and other ``relations``.
    """

    def __init__(self, given: Sequence[Term]) -> None:
        self.definitions: dict[Term, Term] = {}
        self.conditions: list[Term] = []
        self.laws: list[Term] = []
        self.equations: list[Term] = []
        self.relations: list[Term] = []
        self._used: set[Term] = set()
        for part in given:
            if part.op == "=" and self._defines(*part.args):
                self.definitions[part.args[0]] = part.args[1]
                self._used.update(subterms(part))
            elif is_parameter(part):
                self.conditions.append(part)
            elif part.op == "forall":
                self.laws.append(part)
            else:
                (self.equations if part.op == "=" and part.args[0].sort in VECTOR else self.relations).append(part)

    def _defines(self, name: Term, value: Term) -> bool:
        if not is_name(name) or name in self._used or name in set(subterms(value)):
            return False
        unrestricted = name.sort == "real" and set(name.labels[2].split(",")) <= {"real", *SIGNS}
        return name.sort in VECTOR or (unrestricted and is_parameter(value))
