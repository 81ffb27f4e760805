"""A named statement and its place in a paper."""

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from types import FrameType

import msgspec

from verify.errors import InputError
from verify.evidence import Formula, Math, Mistake, Source, Verdict, read_enough
from verify.statements.statement import Statement
from verify.suite.results import Unchecked

_ID = re.compile(r"[\w'-]+(\.[\w'-]+)*")
MAX_ID_LENGTH = 120

# The name under which a module lists the claims that it has built. It finds those that no other name holds.
BUILT = "__claims_built__"


def _module_frame() -> FrameType | None:
    """The module-level statement that is running."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame


def _check_id(text: object) -> None:
    if not isinstance(text, str) or len(text) > MAX_ID_LENGTH or not _ID.fullmatch(text):
        raise InputError(
            f"{text!r} is no id: use up to {MAX_ID_LENGTH} letters, digits, '-' and '_' in dotted segments, "
            "as in 'mine.thm-1'"
        )


@dataclass(frozen=True)
class Claim:
    """A statement with an id and a title. Any claim that a module-level name holds is collected.

    ``uses`` names the claims that its proof rests on. ``step_of`` marks a line of another claim's proof, which then
    uses it. ``repairs`` names the refuted claim that this one puts right. ``note`` is shown as plain text.
    ``enough`` is the weakest verdict that passes. ``mistake`` says which of the paper's mistakes a refutation shows.
    ``printed`` is the paper's own statement, for the report alone: labels, each with one or more formulas in LaTeX.
    """

    id: str
    title: str
    statement: Statement
    _: KW_ONLY
    uses: Sequence[str] = ()
    repairs: str | None = None
    step_of: str | None = None
    note: str = ""
    enough: str = Verdict.CERTIFIED
    mistake: Mistake | None = None
    printed: Mapping[str, str | Sequence[str]] = field(default_factory=dict, hash=False)
    origin: str = field(default="", init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "uses", (self.uses,) if isinstance(self.uses, str) else tuple(self.uses))
        for text in (self.id, *self.uses, *filter(None, (self.repairs, self.step_of))):
            _check_id(text)
        if not isinstance(self.title, str) or not isinstance(self.note, str):
            raise InputError(f"the title and the note of {self.id} must be text")
        if not isinstance(self.statement, Statement):
            raise InputError(f"{self.id} needs a statement such as Spectrum, ForAll or Equal, not {self.statement!r}")
        if self.id in (self.repairs, self.step_of):
            raise InputError(f"{self.id} cannot repair itself or be a step of itself")
        object.__setattr__(self, "enough", read_enough(self.enough))
        if not isinstance(self.mistake, Mistake | None):
            raise InputError(f"the mistake of {self.id} must be a Mistake, not {self.mistake!r}")
        self.printed_lines()
        if frame := _module_frame():
            object.__setattr__(self, "origin", f"{frame.f_code.co_filename}:{frame.f_lineno}")
            frame.f_globals.setdefault(BUILT, []).append(self)

    def printed_lines(self) -> tuple[Formula, ...]:
        try:
            printed = msgspec.convert(self.printed, dict[str, str | list[str]])
        except msgspec.ValidationError:
            raise InputError(f"printed, in {self.id}, must map labels such as 'then' to formulas in LaTeX") from None
        listed = {label: [body] if isinstance(body, str) else body for label, body in printed.items()}
        return tuple(Formula(label, Math(latex, latex)) for label in listed for latex in listed[label])


@dataclass(frozen=True, kw_only=True)
class PaperClaim(Claim):
    """A link that was read at its ``source``, from the LaTeX that is ``written`` there.

    With a ``doubt``, a counterexample leaves it undecided. ``declare`` holds kinds and names that it may lack.
    """

    source: Source
    written: str
    doubt: str = ""
    declare: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "origin", str(self.source))


@dataclass(frozen=True)
class NotChecked(Unchecked):
    """As an author writes it, with an id like a claim's."""

    def __post_init__(self) -> None:
        _check_id(self.id)
