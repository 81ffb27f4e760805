"""Import claim files, and find the claims in them."""

import contextlib
import hashlib
import importlib
import inspect
import io
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from verify.errors import InputError
from verify.statements.statement import Statement
from verify.suite.claim import BUILT, Claim, NotChecked, PaperClaim
from verify.suite.workers import Failure, Limits, Pool

MAX_NESTING = 4
PAPER = ".tex"
_SKIPPED_FILES = ("conftest.py", "setup.py", "__main__.py")


def is_marked_paper(path: Path) -> bool:
    """Whether it is the main file of a paper, and holds one of our comments."""
    text = path.read_bytes() if path.suffix.lower() == PAPER else b""
    return rb"\documentclass" in text and bool(re.search(rb"(?i)%\s*verify\s*:", text))


def claim_files(folder: Path) -> Iterator[Path]:
    """The Python files and marked papers below a folder, leaving out hidden folders and virtual environments."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in _SKIPPED_FILES:
            continue
        if path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from claim_files(path)
        elif path.is_file() and (path.suffix == ".py" or is_marked_paper(path)):
            yield path


def _import(path: Path) -> ModuleType:
    """Import a file as Python would: within its package if it has one, and with its neighbours importable."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    if str(root) not in sys.path:
        sys.path.append(str(root))
    if root != path.parent:
        name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        module = importlib.import_module(name)
        if Path(module.__file__ or "").resolve() != path:
            raise InputError(f"its module name, {name}, already belongs to {module.__file__}")
        return module
    name = "claims_" + hashlib.sha256(bytes(path)).hexdigest()[:16]
    if name not in sys.modules:
        module = ModuleType(name)
        module.__file__ = str(path)
        sys.modules[name] = module
        try:
            # From the source, not from cached bytecode, which misses a quick edit that keeps the file's size.
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def members(value: Any, depth: int = MAX_NESTING) -> Iterator[Claim | NotChecked]:
    """The claims that one name holds: itself, or those in its lists, tuples and dicts."""
    if isinstance(value, Claim | NotChecked):
        yield value
    elif depth and type(value) in (list, tuple, dict):
        for item in value.values() if type(value) is dict else value:
            yield from members(item, depth - 1)


def _refuse_lost_claims(module: ModuleType, found: Iterable[Claim | NotChecked]) -> None:
    """A claim that no name holds would go unchecked, and the run would pass."""
    held = set(map(id, found))
    for claim in vars(module).get(BUILT, ()):
        if id(claim) not in held:
            raise InputError(f"{claim.origin}: no module-level name holds {claim.id}; assign it to a name of its own")
    for name, value in vars(module).items():
        if inspect.isgenerator(value) and value.gi_frame and "Claim" in value.gi_code.co_names:
            raise InputError(f"{module.__file__}: the generator {name} has not built its claims; make it a list")


def _read_paper(path: Path) -> Iterator[Claim | NotChecked]:
    from verify.paper.links import links_of  # it loads every kind of statement

    for link in links_of(path):
        if link.stated is None:
            yield NotChecked(link.id, link.title, link.why, link.source)
        else:
            statement, note, doubt = link.stated
            yield PaperClaim(
                link.id,
                link.title,
                statement,
                note=note,
                source=link.source,
                written=link.written,
                doubt=doubt,
                declare=link.declare,
            )


def load(path: Path) -> list[Claim | NotChecked]:
    """A paper's links, or what a module's names hold, directly or in lists, tuples and dicts; in the order written."""
    path = path.resolve()
    if path.suffix.lower() == PAPER:
        return list(_read_paper(path))
    try:
        with contextlib.redirect_stdout(sys.stderr), contextlib.chdir(Path.cwd()):
            module = _import(path)
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = error.lineno if isinstance(error, SyntaxError) and not lines else lines[-1] if lines else None
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}{f':{line}' if line else ''}: {cause}") from error
    values = [value for name, value in vars(module).items() if not name.startswith("__")]
    found = list({id(item): item for value in values for item in members(value)}.values())
    _refuse_lost_claims(module, found)
    return found


def _try_loading(path: Path) -> None:
    """What the file prints or raises is met again when it is imported in earnest."""
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            load(path)
    except InputError as error:
        if isinstance(error.__cause__, MemoryError):
            raise MemoryError from None


def rehearse(files: Sequence[Path], limits: Limits) -> None:
    """Import the files in a worker first. One that ends its process, or never returns, would take this one with it."""
    importlib.import_module("verify.statements.forall")  # with SymPy, FLINT and z3: the worker need not load them too
    with contextlib.closing(Pool(replace(limits, jobs=1))) as pool:
        for file in files:
            if isinstance(outcome := pool.submit(_try_loading, file)(), Failure):
                raise (TimeoutError if outcome.timed_out else InputError)(f"importing {file} failed: {outcome.why}")


@cache
def _claims(file: Path) -> dict[str, Claim]:
    return {item.id: item for item in load(file) if isinstance(item, Claim)}


def claim_in(file: Path, claim_id: str) -> Claim:
    return _claims(file)[claim_id]


def statement_of(file: Path, claim_id: str) -> Statement:
    return claim_in(file, claim_id).statement
