"""Versioned JSON files, written whole or not at all."""

import tempfile
from pathlib import Path
from typing import TypeVar

import msgspec

from verify.errors import InputError
from verify.suite.results import FORMAT

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int


def encode(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old one."""
    path = path.resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(content)
            return
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".verify-") as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def read(path: Path, kind: type[T], what: str) -> T:
    """Read a document of this release's format. ``what`` names it in errors."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=_Versioned).format
        if version != FORMAT:
            raise InputError(f"the {what} {path} has format {version}, and this release reads format {FORMAT}")
        return msgspec.json.decode(text, type=kind)
    except OSError as error:
        raise InputError(f"cannot read the {what} {path}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"the {what} {path} is damaged: {error}") from error
