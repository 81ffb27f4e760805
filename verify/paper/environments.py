"""How far a comment holds: the environments that are open at a place in a paper, and the result that a proof is of."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field

from verify.errors import InputError
from verify.language.spelling import as_declared
from verify.paper.hypotheses import Doubt, Hypothesis
from verify.paper.pieces import Piece
from verify.paper.scope import Scope

PROOFS = re.compile(r".*proof.*|pf\*?", re.IGNORECASE)
# By the start of an environment's heading, or else of its name.
_ROLES = {
    "premise": "assum|asm|defin|defn|hypoth|condition|algorithm",
    "result": ".*(?:theo|thm|lemma|propos|coroll)|lem|prop|cor|claim|fact|observation|restatable",
    "layout": "(?:subequations|center|minipage|widetext|fleqn|(?:footnote|script)size|small)$",
}
_REFERENCE = re.compile(r"\\(?:auto|[cCv]|name)?ref\*?\s*\{([^{}]*)\}")

Step = Callable[[Scope], object]


@dataclass(frozen=True)
class Comment:
    """One of ours, such as "% verify: real x", whose ``verb`` is "real"."""

    start: Piece
    verb: str
    body: list[Piece]


@dataclass
class Environment:
    """``steps`` are all that has changed its scope, to be repeated in its proof. ``mark`` waits for a display.

    ``own`` are the hypotheses that it added, and ``due`` is the result that a proof with no title would be of.
    """

    scope: Scope
    name: str = ""
    role: str = ""
    mark: Comment | None = None
    label: str = ""
    steps: list[Step] = field(default_factory=list)
    own: list[Hypothesis] = field(default_factory=list)
    unproved: list["Environment"] = field(default_factory=list)
    due: "Environment | None" = None
    proved: bool = False


class Environments:
    def __init__(self) -> None:
        self.headings: dict[str, str] = {}  # of the environments that \newtheorem makes
        self.labelled: dict[str, Environment] = {}
        self.names: list[str] = []  # of those that are open
        self._open = [Environment(Scope())]
        self._announced: list[Environment] = []  # the results that the section is headed as the proof of
        self._earlier: Sequence[Hypothesis] = ()  # those from before the last heading
        self._reach = 1  # in how many of the open environments a change holds

    @property
    def here(self) -> Environment:
        return self._open[-1]

    @property
    def result(self) -> str:
        """The label of the result that is being stated or proved."""
        return next((place.label for place in reversed(self._open) if place.label), "")

    def _role(self, name: str) -> str:
        if PROOFS.fullmatch(name):
            return "proof"
        texts = (self.headings.get(name, name), name)
        return next((role for text in texts for role in _ROLES if re.match(_ROLES[role], text, re.IGNORECASE)), "")

    def begin(self, name: str, title: str) -> None:
        """A proof's title may name its result. The title of a result is the command that restates it."""
        outer = self.here
        self.names.append(name)
        self._open.append(Environment(copy(outer.scope), name, self._role(name), outer.mark))
        if self.here.role == "proof":
            self._begin_proof(outer, title)
        elif title:
            self.labelled[title] = self.here

    def _begin_proof(self, outer: Environment, title: str) -> None:
        title = re.split(r"\b(?:using|via|by|from)\b", title)[0]
        labels = _REFERENCE.findall(title)
        if outer.role == "result" and not (labels or outer.due):
            outer.proved = True
            return
        named = [self.labelled[label] for label in labels if label in self.labelled]
        names_one = re.search(r"\d", title) or (re.search(r"\bof\b", title) and len(outer.unproved) > 1)
        result = named[0] if len(named) == 1 else None if labels or names_one else outer.due
        if result is None:
            if any(other.steps for other in (*outer.unproved, *self.labelled.values())):
                why = r"it is not clear which result this proof is of; name it in the title, with \ref"
                self.here.scope.add_doubts(Doubt(frozenset(), why))
            return
        outer.unproved = [other for other in outer.unproved if other is not result]
        self.here.label, granted = result.label, result.scope.hypotheses

        def is_foreign(part: Hypothesis) -> bool:
            """A section between a result and its proof may name things, and may not assume more."""
            names = part.defines is not None and not any(part.defines in old.flat.free for old in granted)
            return part in self._earlier and part not in granted and not names

        self.here.scope.drop(is_foreign, "came after the result that is proved here; if it is meant, assume it again")
        for step in result.steps:
            with suppress(InputError):  # it was reported where it stands
                step(self.here.scope)

    def end(self) -> str:
        """Close the innermost, and give its name."""
        closed = self._open.pop()
        closed.own = [part for part in closed.scope.hypotheses if part not in self.here.scope.hypotheses]
        if closed.role in ("result", "proof"):
            self.here.due = closed if closed.role == "result" and not closed.proved else None
            self.here.unproved += [closed] * (self.here.due is closed)
            for part in (part for part in closed.own if part.is_notation):
                defined = frozenset(map(as_declared, part.formula.args[0].labels[:1]))
                self.here.scope.add_doubts(Doubt(defined, f"{part} ended with its environment", part))
        elif closed.role == "premise" or self.here.role in ("result", "premise"):
            why = "ended with its environment; if it is meant here, put its comment before that"
            doubts = *closed.scope.doubts[len(self.here.scope.doubts) :], *(part.lapsed(why) for part in closed.own)
            self.change(lambda scope: scope.add_doubts(*doubts))
        elif closed.own:  # it may be a result under a name that we do not know
            self.here.due, self.here.unproved = None, [*self.here.unproved, closed]
        return self.names.pop()

    def heading(self, title: str) -> None:
        self._earlier = self.here.scope.hypotheses
        self.announce(_REFERENCE.findall(title) if "proof" in title.lower() else [])

    def run_in(self, title: str) -> None:
        """A word such as "Proof." begins one that has no environment."""
        if labels := _REFERENCE.findall(title):
            self.announce(labels)
        elif self.here.due:
            self._announced = [self.here.due]

    def announce(self, labels: Sequence[str]) -> None:
        """The next proof is of none but these results."""
        self._announced = [self.labelled[label] for label in labels if label in self.labelled]
        self.here.due = self._announced[0] if len(self._announced) == len(labels) == 1 else None

    def missed(self) -> list[Hypothesis]:
        """Those of the results that a heading announces, outside their proof environments."""
        inside = any(place.role in ("proof", "result") for place in self._open)
        return [] if inside else [part for result in self._announced for part in result.own]

    def label(self, name: str) -> None:
        if self.here.role == "result" and not self.here.label:
            self.here.label, self.labelled[name] = name, self.here

    def change(self, step: Step) -> None:
        for place in self._open[-self._reach :]:
            place.steps.append(step)
        for outer in self._open[-self._reach : -1]:
            with suppress(InputError):
                step(outer.scope)
        step(self.here.scope)

    @contextmanager
    def display(self, mark: Comment | None, has_comments: bool) -> Iterator[Comment | None]:
        """Gives the display's own mark, or the one that waits for it. With no mark, its comments hold in it alone.

        What it defines holds where its mark stands, and beyond an environment that only sets it out.
        """
        mark, count = mark or self.here.mark, len(self._open)
        if has_comments and not mark:
            self._open.append(Environment(copy(self.here.scope), role=self.here.role))
        else:
            self._reach = max(sum(place.mark is mark for place in self._open) if mark else 0, 1)
            while self._open[-self._reach].role == "layout":
                self._reach += 1
        for place in self._open:
            place.mark = None
        yield mark
        self._open, self._reach = self._open[:count], 1
