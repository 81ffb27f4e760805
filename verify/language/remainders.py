"""An O(·) or o(·) that is not yet part of a relation. It is a call by a name that the kernel refuses to read."""

from typing import NamedTuple

from verify.kernel.terms import INFINITY, Term, call


class PendingOrder(NamedTuple):
    """O(g) or o(g) as x tends to a point. ``side`` is "+" or "-" where one was typed."""

    letter: str
    g: Term
    x: Term
    point: Term
    side: str = ""

    @property
    def term(self) -> Term:
        if self.point.sort == "infinite":  # a call takes only numbers
            return call(self.letter + self.point.labels[0], self.g, self.x)
        return call(self.letter + self.side, self.g, self.x, self.point)


def as_bound(term: Term) -> PendingOrder | None:
    if term.op not in ("call", "principal") or term.labels[0].rstrip("+-") not in ("O", "o") or len(term.args) < 2:
        return None
    letter, sign = term.labels[0][0], term.labels[0][1:]
    g, x, *point = term.args
    if point:
        return PendingOrder(letter, g, x, point[0], sign)
    return PendingOrder(letter, g, x, INFINITY[sign]) if sign in INFINITY else None
