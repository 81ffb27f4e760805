"""What a paper claims: each link of each chain, under the comments that are in force where it stands."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from verify.errors import InputError
from verify.evidence import Source, declarations
from verify.kernel.terms import ZERO, Term
from verify.language import printing
from verify.language.limits import excerpt
from verify.paper import ids
from verify.paper.advice import REMAINDER, Advice, approaches, scan
from verify.paper.assuming import assume_all, conditional, define, entertain, introduces
from verify.paper.chains import Chain, chains_of
from verify.paper.declaring import KINDS, declare
from verify.paper.document import Display, Document
from verify.paper.environments import Comment, Environments, Step
from verify.paper.hypotheses import Doubt, Hypothesis, instances, names_in
from verify.paper.members import flattened, sequences
from verify.paper.pieces import Piece, split, typed, written
from verify.paper.reading import read
from verify.paper.scope import Scope
from verify.paper.stating import Stated, Unread, stated
from verify.paper.tidying import ASKED, CHECKED, DEFINED, DEFINING, GAP, NOTE, RELATIONS, ROW, TAB, WORDS, tidied

_MARKS = ("define", "skip", "skip-first", "continue")


@dataclass(frozen=True)
class Link:
    """With no ``stated`` it is not checked, for the reason ``why``. ``declare`` holds kinds and names to try."""

    id: str
    source: Source
    written: str
    stated: Stated | None
    why: str = ""
    undeclared: Sequence[str] = ()
    declare: tuple[tuple[str, str], ...] = ()
    formula: Term | None = None

    @property
    def title(self) -> str:
        """The formula as it was read, or else as it was written."""
        return self.written if self.formula is None else printing.text(flattened(self.formula))


def _is_name(flat: Term) -> bool:
    return flat.op in ("variable", "matrix") or (
        flat.op in ("map", "unknown") and all(x.op == "variable" for x in flat.args)
    )


def _seems_assumed(link: Term, scope: Scope, in_result: bool) -> Term | None:
    """The name alone on the left, if nothing else gives it a value. In a theorem, also a number that nothing bounds."""
    flat, is_bound = flattened(link), in_result and link.op in ("<", "<=") and link.args[0].op == "variable"
    if not (is_bound or link.op == "=") or not _is_name(left := flat.args[0]):
        return None
    givers, own = [flat.args[1]], sequences(link.args[0])
    for part in instances(link, scope.hypotheses):
        only_uses = left.op == "variable" and part.defines is not None and not own & sequences(part.formula.args[0])
        if not part.function_class and (is_bound or part.flat.op == "="):
            givers.append(part.flat.args[0] if only_uses else part.flat)
    return None if any(left.labels[0] in names_in(term) for term in givers) else left


class _Paper:
    def __init__(self) -> None:
        self.advice = Advice()
        self.links: list[Link] = []
        self.environments = Environments()
        self.last_side: list[Piece] = []  # of the last display, if that is one chain

    @property
    def scope(self) -> Scope:
        return self.environments.here.scope

    def _add(self, at: Piece, pieces: Sequence[Piece], outcome: Stated | str, undeclared: Sequence[str] = ()) -> None:
        text = written(pieces)
        key = ids.from_text(text, self.environments.result)
        found, why = (None, outcome) if isinstance(outcome, str) else (outcome, "")
        self.links.append(Link(key, Source(at.file, at.line), text, found, why, undeclared))

    def _unread(self, at: Piece, pieces: Sequence[Piece], error: InputError | str, formula: bool = True) -> None:
        undeclared = self.advice.undeclared(pieces, self.scope.names) if formula else []
        self._add(at, pieces, Stated(Unread(f"cannot be read{':' * (str(error)[:3] != 'at ')} {error}")), undeclared)

    def _change(
        self, at: Piece, pieces: Sequence[Piece], change: Step, formula: bool = True, casts_doubt: bool = True
    ) -> None:
        """A hypothesis that cannot be read is a finding, and casts doubt on what it may bear on."""

        def step(scope: Scope) -> None:
            try:
                change(scope)
            except InputError:
                scope.doubt(pieces, f"what is said at {at.place} could not be read")
                raise

        try:
            self.environments.change(step if casts_doubt else change)
        except InputError as error:
            self._unread(at, pieces, error, formula)

    def _may_define(
        self, name: Term, at: Piece, stale: Sequence[Hypothesis] = (), meant: Hypothesis | None = None
    ) -> None:
        def step(scope: Scope) -> None:
            why = f"{at.place} may define {printing.text(name)}, and was not assumed"
            scope.add_doubts(Doubt(frozenset(name.labels[:1]), why, meant))
            scope.drop(lambda part: part in stale and part.defines is name, f"was replaced at {at.place}")

        self.environments.change(step)

    def _passed_over(self, pieces: Sequence[Piece], at: Piece, stale: Sequence[Hypothesis] = ()) -> None:
        """Text that is not checked may give a meaning to the name that it begins with, unless it only bounds that.

        It replaces the definitions of that name which are ``stale``.
        """
        for row in split([piece for piece in pieces if piece.text != TAB], ROW, GAP, ","):
            sides = [side for side in split(row, *RELATIONS - (CHECKED - {"="})) if side]
            for side in sides[:1] + sides[-1:] * any(piece.text in (DEFINED, r"\equiv") for piece in row):
                with suppress(InputError):
                    if _is_name(name := flattened(read(side, self.scope.names))):
                        self._may_define(name, at, stale)

    def comment(self, comment: Comment) -> None:
        verb, at, body = comment.verb, comment.start, comment.body

        def change(scope: Scope) -> None:
            if verb == "assume":
                return assume_all(scope, body, at.place)
            if verb == "as":
                return setattr(scope, "approach", tidied(body))
            if verb not in KINDS:
                verbs = ", ".join((*KINDS, "assume", "as", *_MARKS))
                raise InputError(f"{excerpt(at.text)} is none of the comments {verbs}")
            return declare(scope, verb, tidied(body), at.place)

        if verb in _MARKS:
            self.environments.here.mark = comment
        else:
            self._change(at, body or [at], change, formula=False)

    def display(self, display: Display) -> None:
        """A comment within a display is about that display."""
        marks = [comment for comment in display.comments if comment.verb in _MARKS]
        local = [comment for comment in display.comments if comment not in marks]
        with self.environments.display(marks[0] if marks else None, has_comments=bool(local)) as mark:
            for comment in local:
                self.comment(comment)
            first, pieces, verb = len(self.links), display.body, mark.verb if mark else ""
            before, self.last_side, earlier = self.last_side, [], self.scope.hypotheses
            labels: list[ids.Label] = []
            try:
                pieces, labels = ids.without_labels(tidied(pieces))
                for note in (piece for piece in pieces if piece.text.startswith(NOTE)):
                    self._passed_over(tidied(typed(note.text[len(NOTE) : -1])), note)
                chains = [] if verb == "skip" else chains_of(pieces, display.environment, verb == "define")
                if chains and (display.adjacent or verb == "continue") and chains[0].pieces[0].text in CHECKED:
                    chains[0].pieces = [*before, *chains[0].pieces]
                self._chains(chains, verb == "define", mark if verb == "skip-first" else None)
                if len(chains) == 1 and not (chains[0].conditions or chains[0].doubt or chains[0].arrow or local):
                    self.last_side = list(chains[0].links())[-1][2] if any(chains[0].links()) else []
            except InputError as error:
                if verb == "define":
                    why = f"the definition at {display.start.place} could not be read"
                    self.environments.change(lambda scope: scope.doubt(pieces, why))
                if verb != "skip":
                    self._unread(display.start, pieces, error)
            if mark and verb == "skip":
                self._add(display.start, pieces, written(mark.body) or "skipped")
            if any(link.formula is None for link in self.links[first:]):
                defines = verb == "define" or any(piece.text in (DEFINING, DEFINED) for piece in pieces)
                self._passed_over(pieces, display.start, earlier if defines else ())
        for k, name in enumerate(ids.from_labels([link.source.line for link in self.links[first:]], labels), first):
            self.links[k] = replace(self.links[k], id=name)

    def _chains(self, chains: Sequence[Chain], defines: bool, skip_first: Comment | None) -> None:
        """What a display defines is known to all its links."""
        places = {sign.place for chain in chains for _, sign, _ in chain.links()}
        arrows = [*(chain.arrow for chain in chains[1:]), ""]
        for chain, following in zip(chains, arrows, strict=False):
            if defines and not any(chain.links()):
                raise InputError(f"{excerpt(written(chain.pieces))} holds no relation")
            for left, sign, right in chain.links():
                if defines or sign.text in (DEFINING, DEFINED):
                    whole, pieces = replace(chain, arrow=chain.arrow or following), _joined(left, sign, right)
                    step = partial(define, left=left, sign=sign, right=right, chain=whole, places=places)
                    self._change(sign, pieces, step, casts_doubt=not introduces(self.scope, left, sign, right))
        for k, (chain, following) in enumerate(zip(chains, arrows, strict=False)):
            if not any(chain.links()):
                self._add(chain.pieces[0], chain.pieces, "it holds no relation outside brackets")
            for at, (left, sign, right) in enumerate(() if defines else chain.links()):
                if sign.text in (DEFINING, DEFINED):
                    continue
                pieces = _joined(left, sign, right)
                if skip_first:
                    self._add(sign, pieces, written(skip_first.body) or "skipped")
                    skip_first = None
                    continue
                if chain.arrow or not following:
                    self._link(sign, pieces, chain.at(at), _premises(chains, k), is_first=not at)
                if following == "iff":
                    self._link(sign, pieces, chain.at(at), [chains[k + 1]])
                elif following and not chain.arrow:
                    self._add(sign, pieces, "it is the premise of an implication")
            for remark in chain.remarks:
                self._add(remark[0], remark, "it stands in a remark")

    def _link(
        self, sign: Piece, pieces: list[Piece], chain: Chain, premises: Sequence[Chain], is_first: bool = False
    ) -> None:
        if sign.text == ASKED:
            return self._add(sign, pieces, "it is asked for, and not asserted")
        if sign.text not in CHECKED:
            why = f"{sign.text} is no relation that can be checked; write % verify: skip before the display"
            return self._unread(sign, pieces, why, formula=False)
        if pieces[1] is sign or pieces[-2] is sign:
            why = "one side is missing; if it goes on with the one chain of the last display, write % verify: continue"
            return self._unread(sign, pieces, why)
        try:
            scope = conditional(self.scope, chain, premises)
        except InputError as error:
            return self._unread(sign, pieces, error)
        doubts, role = [], self.environments.here.role
        scope.add_doubts(*(part.lapsed("holds only in a proof environment") for part in self.environments.missed()))
        if role == "premise":
            doubts.append("it stands in an assumption or a definition; if it is one, write % verify: define before it")
            if scan(pieces, scope.names)[0]:
                why = f"{sign.place} may be a hypothesis, and is not marked as one"
                self.environments.change(partial(entertain, pieces=pieces, why=why, chain=chain))
        approach = (chain.approach or scope.approach_in(pieces)) if REMAINDER.search(written(pieces)) else ()
        if chain.approach and not approach:
            doubts.append(f"it is said to hold as {written(chain.approach)}")
        try:
            link = read([*pieces, sign.saying(WORDS + " as }"), *approach] if approach else pieces, scope.names)
            name = _seems_assumed(link, scope, role == "result") if is_first and not premises else None
        except InputError as error:
            self._unread(sign, pieces, error)
            if not approach and not scope.approach:
                self.links[-1] = replace(self.links[-1], declare=approaches(pieces, scope.names))
            return None
        if is_first and link.op == "=" and link.args[0] is ZERO:
            doubts.append("it looks like an equation to solve; if it is one, write % verify: skip-first before it")
        if name is not None:
            doubts.append("it looks like a definition or a condition; if it is one, write % verify: define before it")
            self._may_define(name, sign, meant=Hypothesis(link, sign.place))
        scope.doubts = (*(Doubt(frozenset(), why) for why in doubts), *scope.doubts)
        self._add(sign, pieces, stated(link, scope))
        self.links[-1] = replace(self.links[-1], formula=link)
        return None


def _joined(left: list[Piece], sign: Piece, right: list[Piece]) -> list[Piece]:
    return [*left, sign.saying(" "), sign, sign.saying(" "), *right]


def _premises(chains: Sequence[Chain], k: int) -> list[Chain]:
    """What the arrows before a chain start from. An equivalence must hold by itself."""
    if not k or not chains[k].arrow:
        return []
    return [chains[k - 1]] if chains[k].arrow == "iff" else [*_premises(chains, k - 1), chains[k - 1]]


def _finished(link: Link, name: str, advice: Advice) -> Link:
    guesses = tuple(dict.fromkeys(map(advice.declaration, link.undeclared)))
    found = link.stated
    if guesses and found and isinstance(found.statement, Unread):
        comments = " and ".join(f"'{line}'" for line in declarations(guesses))
        found = Stated(Unread(f"{found.statement.why}; not declared: {', '.join(link.undeclared)}; try {comments}"))
    return replace(link, id=name, stated=found, declare=(*guesses, *link.declare))


def links_of(path: Path) -> list[Link]:
    """In the order of the paper. Their ids begin with the file's name."""
    paper = _Paper()
    for item in Document(path, paper.environments):
        paper.comment(item) if isinstance(item, Comment) else paper.display(item)
    links, seen = [], Counter[str]()
    for link in paper.links:
        seen[link.id] += 1
        again = f"-{seen[link.id]}" * (seen[link.id] > 1)
        links.append(_finished(link, f"{ids.segment(path.stem)}.{link.id}{again}", paper.advice))
    return links
