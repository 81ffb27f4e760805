"""What the files of one of our own papers hold, remembered so that a run imports only those that it needs.

An index must never hide a claim. So it serves only while no file of ``proofs_checks`` or of ``verify`` has changed,
and only for papers whose claims depend on nothing else.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import platformdirs

from verify.errors import InputError
from verify.suite.claim import Claim, NotChecked
from verify.suite.storage import write_atomically

_LIBRARY = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Listing:
    """Where a claim is, and how it is tied to others."""

    id: str
    file: str
    origin: str
    uses: tuple[str, ...]
    repairs: str | None
    step_of: str | None

    @staticmethod
    def of(claim: Claim, file: Path) -> "Listing":
        return Listing(claim.id, str(file.resolve()), claim.origin, tuple(claim.uses), claim.repairs, claim.step_of)


Contents = tuple[list[Listing], list[NotChecked]]


class Index:
    """Of the paper in a folder of ``proofs_checks``, as the files are now."""

    def __init__(self, folder: Path) -> None:
        self._roots = folder.parent, _LIBRARY
        self._sources = self._digest()
        name = hashlib.sha256(bytes(folder)).hexdigest()[:16]
        self._path = platformdirs.user_cache_path("minimax-verify") / f"index-{name}"

    def _digest(self) -> bytes:
        """Times count too: Python itself goes by them when it takes a module from its bytecode."""
        digest = hashlib.sha256()
        for path in sorted(path for root in self._roots for path in root.rglob("*.py")):
            digest.update(b"%b\0%d\0%b\0" % (bytes(path), path.stat().st_mtime_ns, path.read_bytes()))
        return digest.digest()

    def _seal(self, body: bytes) -> bytes:
        return hashlib.sha256(self._sources + body).hexdigest().encode()

    def read(self) -> Contents | None:
        """None if there is no index, or it is stale or damaged."""
        with suppress(OSError):
            seal, _, body = self._path.read_bytes().partition(b"\n")
            if seal == self._seal(body):
                return msgspec.json.decode(body, type=Contents)
        return None

    def write(self, contents: Contents) -> None:
        """Not if a file changed while the paper was imported. A folder that cannot be written only costs time."""
        body = msgspec.json.encode(contents)
        with suppress(InputError):
            if self._digest() == self._sources:
                write_atomically(self._path, self._seal(body) + b"\n" + body)
