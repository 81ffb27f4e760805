"""From targets on the command line to the claims to check."""

import difflib
import graphlib
import importlib
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from verify.errors import InputError
from verify.statements.statement import Statement
from verify.suite.claim import Claim, NotChecked
from verify.suite.index import Index, Listing
from verify.suite.loading import PAPER, claim_files, claim_in, load, rehearse
from verify.suite.workers import Limits


def installed() -> dict[str, EntryPoint]:
    """The first segment of each paper's ids, with the entry point that names its package."""
    return {point.name: point for point in entry_points(group="verify.claims")}


def within(claim_id: str, prefix: str) -> bool:
    """Whether an id starts with ``prefix``, by whole dotted segments."""
    return f"{claim_id}.".startswith(f"{prefix}.")


@dataclass(frozen=True)
class Entry:
    """A claim, the file that a worker finds it in, and all that it uses, its own steps included."""

    claim: Claim
    file: Path
    uses: tuple[str, ...] = ()
    bundled: bool = False

    @property
    def statement(self) -> Statement:
        return self.claim.statement

    @property
    def repairs(self) -> str | None:
        return self.claim.repairs


@dataclass(frozen=True)
class Selection:
    """The claims that the targets name, with their ancestors and repairs, in the order written."""

    entries: dict[str, Entry]
    targeted: frozenset[str]
    not_checked: tuple[NotChecked, ...]
    papers: dict[str, str]


def _alike(first: Claim, second: Claim) -> bool:
    """A file that is both a target and a neighbour's import runs twice, and builds each claim twice."""
    return first.origin == second.origin and first.statement.typeset() == second.statement.typeset()


@dataclass
class _Catalogue:
    """Every claim met so far. A bundled paper opens when an id first points into it.

    ``claims`` holds those that have been imported; an index has listed the others.
    """

    limits: Limits | None
    entries: dict[str, Listing] = field(default_factory=dict)
    claims: dict[str, Claim] = field(default_factory=dict)
    bundled: set[str] = field(default_factory=set)
    not_checked: dict[str, NotChecked] = field(default_factory=dict)
    papers: dict[str, str] = field(default_factory=dict)
    unopened: dict[str, EntryPoint] = field(default_factory=installed)

    def claim(self, claim_id: str) -> Claim:
        return self.claims.get(claim_id) or claim_in(Path(self.entries[claim_id].file), claim_id)

    def add(self, file: Path, *, bundled: bool = False) -> list[str]:
        ids, seen = [], set()
        for item in load(file):
            ids.append(item.id)
            if not bundled:
                self.open_paper(item.id)
            if isinstance(item, NotChecked):
                self.not_checked[item.id] = item
                continue
            if item.id not in self.entries:
                self.entries[item.id], self.claims[item.id] = Listing.of(item, file), item
                self.bundled.update([item.id] * bundled)
            first = self.claim(item.id)
            if item.id in seen or not (first is item or _alike(first, item)):
                raise InputError(f"two claims have the id {item.id}: {first.origin} and {item.origin}")
            seen.add(item.id)
        return ids

    def open_paper(self, claim_id: str) -> None:
        """One of ours that is not wanted whole may be listed from its index."""
        name = claim_id.partition(".")[0]
        if not (point := self.unopened.pop(name, None)):
            return
        unseen, package = point.value not in sys.modules, importlib.import_module(point.value)
        self.papers[name] = (package.__doc__ or "").partition("\n")[0] or name
        folder = Path(package.__path__[0]).resolve()
        ours = point.dist is not None and point.dist.name == "minimax-verify"
        index = Index(folder) if ours else None
        if index and claim_id != name and (contents := index.read()):
            self.entries |= {listing.id: listing for listing in contents[0]}
            self.bundled |= {listing.id for listing in contents[0]}
            self.not_checked |= {item.id: item for item in contents[1]}
            return
        files = list(claim_files(folder))
        if self.limits and not ours:
            rehearse(files, self.limits)
        ids = dict.fromkeys(key for file in files for key in self.add(file, bundled=True))
        if index and unseen:  # modules that were imported earlier may be older than their files
            listed = [self.entries[key] for key in ids if key in self.entries]
            index.write((listed, [self.not_checked[key] for key in ids if key in self.not_checked]))

    def _open_neighbour(self, claim_id: str, file: Path) -> None:
        """An id such as paper.eq-1 may point into the paper.tex beside the file that uses it."""
        paper = file.with_name(claim_id.partition(".")[0] + PAPER)
        if claim_id not in self.entries and claim_id not in self.not_checked and paper.is_file():
            self.add(paper)

    def resolve(self, target: str) -> list[str]:
        path = Path(target)
        self.open_paper(target)
        ids = [known for known in (*self.entries, *self.not_checked) if within(known, target)]
        if path.is_file() or (path.is_dir() and not ids):
            if path.is_file() and path.suffix != ".py" and path.suffix.lower() != PAPER:
                raise InputError(f"{target} is not a Python file or a LaTeX file")
            files = list(claim_files(path)) if path.is_dir() else [path]
            if self.limits:
                rehearse(files, self.limits)
            ids = [key for file in files for key in self.add(file)]
        elif not ids:
            for name in list(self.unopened):
                self.open_paper(name)
            close = difflib.get_close_matches(target, self.entries, n=1, cutoff=0.7)
            raise InputError(f"{target} is no claim, file or folder" + (f"; did you mean {close[0]}?" if close else ""))
        return ids

    def linked(self) -> dict[str, Listing]:
        """The entries with their steps added to ``uses``, once every reference is known to name a claim."""
        checked: set[str] = set()
        steps = defaultdict(list)
        while pending := [claim for claim_id, claim in self.entries.items() if claim_id not in checked]:
            for claim in pending:
                checked.add(claim.id)
                references = [("uses", claim.uses), ("repairs", [claim.repairs]), ("is a step of", [claim.step_of])]
                for verb, others in references:
                    for other in filter(None, others):
                        self.open_paper(other)
                        self._open_neighbour(other, Path(claim.file))
                        if other not in self.entries and not (verb == "is a step of" and other in self.not_checked):
                            raise InputError(f"{claim.origin}: {claim.id} {verb} {other}, which is no claim")
                if claim.step_of and not claim.repairs:
                    steps[claim.step_of].append(claim.id)
        uses = {key: tuple(dict.fromkeys([*entry.uses, *steps[key]])) for key, entry in self.entries.items()}
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            raise InputError("claims use one another in a cycle: " + " → ".join(reversed(error.args[1]))) from None
        return {key: replace(entry, uses=uses[key]) for key, entry in self.entries.items()}


def closure(entries: Mapping[str, Entry | Listing], ids: Iterable[str]) -> set[str]:
    """The ids with their ancestors. A claim and its repair always run together."""
    neighbours = {key: list(entry.uses) for key, entry in entries.items()}
    for key, entry in entries.items():
        if entry.repairs:
            neighbours[key].append(entry.repairs)
            neighbours[entry.repairs].append(key)
    reached: set[str] = set()
    pending = list(ids)
    while pending:
        if (key := pending.pop()) not in reached:
            reached.add(key)
            pending += neighbours[key]
    return reached


def collect(targets: Sequence[str] = (), *, allow_empty: bool = False, limits: Limits | None = None) -> Selection:
    """The claims of the ids, files and folders named; with no target, every bundled claim.

    With ``limits``, a file must first import within them in a worker.
    """
    catalogue = _Catalogue(limits)
    if targets:
        # Files first, so that an id may name a claim in one of them.
        named = set()
        for target in sorted(targets, key=lambda target: not Path(target).exists()):
            ids = catalogue.resolve(target)
            if not allow_empty and catalogue.entries.keys().isdisjoint(ids):
                why = f"; it is not checked: {catalogue.not_checked[target].why}" if target in ids else ""
                raise InputError(f"{target} holds no claim{why}")
            named.update(ids)
    else:
        for name in sorted(catalogue.unopened):
            catalogue.open_paper(name)
        named = {*catalogue.entries, *catalogue.not_checked}
    entries = catalogue.linked()
    targeted = frozenset(named & entries.keys())
    wanted = closure(entries, targeted)
    return Selection(
        {
            key: Entry(catalogue.claim(key), Path(listing.file), listing.uses, key in catalogue.bundled)
            for key, listing in entries.items()
            if key in wanted
        },
        targeted,
        tuple(item for key, item in catalogue.not_checked.items() if key in named),
        catalogue.papers,
    )
