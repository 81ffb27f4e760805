"""From targets on the command line to the claims to check."""

import difflib
import graphlib
import importlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from verify.errors import InputError
from verify.statements.statement import Statement
from verify.suite.claim import Claim, NotChecked
from verify.suite.loading import PAPER, claim_files, load, rehearse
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
    """Every claim met so far. A bundled paper opens when an id first points into it."""

    limits: Limits | None
    entries: dict[str, Entry] = field(default_factory=dict)
    not_checked: dict[str, NotChecked] = field(default_factory=dict)
    papers: dict[str, str] = field(default_factory=dict)
    unopened: dict[str, EntryPoint] = field(default_factory=installed)

    def add(self, file: Path, *, bundled: bool = False) -> list[str]:
        ids, seen = [], set()
        for item in load(file):
            ids.append(item.id)
            if not bundled:
                self.open_paper(item.id)
            if isinstance(item, NotChecked):
                self.not_checked[item.id] = item
                continue
            first = self.entries.setdefault(item.id, Entry(item, file.resolve(), bundled=bundled))
            if item.id in seen or not (first.claim is item or _alike(first.claim, item)):
                raise InputError(f"two claims have the id {item.id}: {first.claim.origin} and {item.origin}")
            seen.add(item.id)
        return ids

    def open_paper(self, claim_id: str) -> None:
        name = claim_id.partition(".")[0]
        if point := self.unopened.pop(name, None):
            package = importlib.import_module(point.value)
            self.papers[name] = (package.__doc__ or "").partition("\n")[0] or name
            files = list(claim_files(Path(package.__path__[0])))
            if self.limits and point.dist and point.dist.name != "minimax-verify":
                rehearse(files, self.limits)
            for file in files:
                self.add(file, bundled=True)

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

    def linked(self) -> dict[str, Entry]:
        """The entries with their steps added to ``uses``, once every reference is known to name a claim."""
        checked: set[str] = set()
        steps = defaultdict(list)
        while pending := [entry.claim for claim_id, entry in self.entries.items() if claim_id not in checked]:
            for claim in pending:
                checked.add(claim.id)
                references = [("uses", claim.uses), ("repairs", [claim.repairs]), ("is a step of", [claim.step_of])]
                for verb, others in references:
                    for other in filter(None, others):
                        self.open_paper(other)
                        self._open_neighbour(other, self.entries[claim.id].file)
                        if other not in self.entries and not (verb == "is a step of" and other in self.not_checked):
                            raise InputError(f"{claim.origin}: {claim.id} {verb} {other}, which is no claim")
                if claim.step_of and not claim.repairs:
                    steps[claim.step_of].append(claim.id)
        uses = {key: tuple(dict.fromkeys([*entry.claim.uses, *steps[key]])) for key, entry in self.entries.items()}
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            raise InputError("claims use one another in a cycle: " + " → ".join(reversed(error.args[1]))) from None
        return {key: replace(entry, uses=uses[key]) for key, entry in self.entries.items()}


def closure(entries: dict[str, Entry], ids: Iterable[str]) -> set[str]:
    """The ids with their ancestors. A claim and its repair always run together."""
    neighbours = {key: list(entry.uses) for key, entry in entries.items()}
    for key, entry in entries.items():
        if entry.claim.repairs:
            neighbours[key].append(entry.claim.repairs)
            neighbours[entry.claim.repairs].append(key)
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
        {key: entry for key, entry in entries.items() if key in wanted},
        targeted,
        tuple(item for key, item in catalogue.not_checked.items() if key in named),
        catalogue.papers,
    )
