"""Installed packages of claims, and the index that lists a package's claims without importing them."""

import hashlib
import importlib
import os
from dataclasses import dataclass, replace
from importlib.metadata import entry_points, version
from pathlib import Path

import msgspec

from verify.suite import storage
from verify.suite.claim import Heading, NotChecked
from verify.suite.loading import claim_files, headings
from verify.suite.results import FORMAT

INDEX = "verify-index.json"


@dataclass(frozen=True)
class _File:
    """``path`` and each claim's ``origin`` are seen from the package's folder."""

    path: str
    claims: tuple[Heading, ...]
    not_checked: tuple[NotChecked, ...]


@dataclass(frozen=True)
class _Index:
    format: int
    digest: str
    files: tuple[_File, ...]


@dataclass(frozen=True)
class Paper:
    """``sources`` are the folders of its top-level package: claims may be built from any module or data there."""

    title: str
    folder: Path
    sources: tuple[Path, ...]

    @staticmethod
    def of(package_name: str) -> "Paper":
        package, top = (importlib.import_module(name) for name in (package_name, package_name.partition(".")[0]))
        title = (package.__doc__ or "").partition("\n")[0]
        return Paper(title, Path(package.__path__[0]), tuple(map(Path, top.__path__)))

    def contents(self) -> dict[Path, list[Heading | NotChecked]]:
        """Each file's claims: from the index if nothing has changed since it was written, or else from the files."""
        if (self.folder / INDEX).is_file():
            index = storage.read(self.folder / INDEX, _Index, "index")
            if index.digest == self._digest():
                return {
                    self.folder / file.path: [*map(self._placed, file.claims), *file.not_checked]
                    for file in index.files
                }
        return {file: headings(file) for file in claim_files(self.folder)}

    def index(self) -> bytes:
        files = []
        for file in claim_files(self.folder):
            if items := headings(file):
                claims = (replace(c, origin=self._relative(c.origin)) for c in items if isinstance(c, Heading))
                unchecked = (item for item in items if isinstance(item, NotChecked))
                files.append(_File(self._relative(file), tuple(claims), tuple(unchecked)))
        return msgspec.json.encode(_Index(FORMAT, self._digest(), tuple(files))) + b"\n"

    def _relative(self, path: str | Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def _placed(self, claim: Heading) -> Heading:
        return replace(claim, origin=os.path.normpath(self.folder / claim.origin))

    def _digest(self) -> str:
        """Of this release, and of every file in the sources."""
        digest = hashlib.sha256(version("minimax-verify").encode())
        files = ((path.relative_to(source), path) for source in self.sources for path in source.rglob("*"))
        for name, path in sorted(
            (name.as_posix(), path) for name, path in files if _is_source(name) and path.is_file()
        ):
            digest.update(os.fsencode(name) + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()


def _is_source(name: Path) -> bool:
    return name.name != INDEX and not any(part.startswith((".", "__pycache__")) for part in name.parts)


def installed() -> dict[str, str]:
    """The first segment of each paper's ids, with the name of its package."""
    return {point.name: point.value for point in entry_points(group="verify.claims")}
