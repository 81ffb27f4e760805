"""Claims as pytest items. Nothing heavy is imported until a file that holds a claim is collected.

Every pytest in the environment loads this module, so it must do no harm to an old one.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from verify.errors import InputError

if TYPE_CHECKING:
    from verify.evidence import Source
    from verify.suite.on_demand import OnDemand
    from verify.suite.results import ClaimResult


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("verify_claims", "Files, folders or globs that hold minimax-verify claims.", type="args")
    group = parser.getgroup("minimax-verify")
    group.addoption("--verify-profile", choices=["quick", "full"], default="quick", help="How hard to look.")
    group.addoption("--verify-seed", type=int, default=0, help="Seed of every random draw.")
    group.addoption("--verify-timeout", type=float, default=300, help="Seconds for each claim.")


def pytest_configure(config: pytest.Config) -> None:
    listed = []
    for pattern in config.getini("verify_claims"):
        root = Path(Path(pattern).anchor or config.rootpath)
        matches = sorted(root.glob(pattern.removeprefix(Path(pattern).anchor)))
        if not matches:
            raise pytest.UsageError(f"verify_claims: {pattern} matches nothing")
        listed += matches
    if getattr(pytest, "version_tuple", (6,)) < (7,):
        if listed:
            raise pytest.UsageError("verify_claims needs pytest 7 or later")
        return
    config.pluginmanager.register(_Claims(config, listed))
    if not config.option.file_or_dir and config.getini("testpaths") and config.invocation_params.dir == config.rootpath:
        config.args += [str(path) for path in listed if str(path) not in config.args]


class _Claims:
    """Collects the claims of one pytest run, and checks them as their items ask."""

    def __init__(self, config: pytest.Config, listed: list[Path]) -> None:
        self._config, self._listed = config, listed
        self._collected: dict[Path, set[str]] = {}
        self._checker: OnDemand | None = None

    def _is_listed(self, path: Path) -> bool:
        return path.suffix == ".py" and any(path.is_relative_to(listed) for listed in self._listed)

    def _is_listed_paper(self, path: Path) -> bool:
        if not any(path.is_relative_to(listed) for listed in self._listed):
            return False
        from verify.suite.loading import is_marked_paper

        return path in self._listed or is_marked_paper(path)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        outcome = yield
        if file_path.suffix.lower() == ".tex" and not outcome.excinfo:
            if parent.session.isinitpath(file_path) or self._is_listed_paper(file_path):
                self._collected.setdefault(file_path, set())
                outcome.get_result().append(Paper.from_parent(parent, path=file_path, claims=self))
        elif self._is_listed(file_path) and not outcome.excinfo:
            collectors = outcome.get_result()
            if not any(isinstance(found, pytest.Module) for found in collectors):
                collectors.append(pytest.Module.from_parent(parent, path=file_path))

    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str, obj: object) -> list[ClaimItem] | None:
        if "verify.suite.claim" not in sys.modules or not isinstance(collector, pytest.Module):
            return None
        if not (collector.session.isinitpath(collector.path) or self._is_listed(collector.path)):
            return None
        from verify.suite.loading import BUILT, Claim, members

        # A claim that was built and that no name holds gets an item too, which fails.
        ids = [item.id for item in members(obj) if isinstance(item, Claim)]
        if not ids or (name.startswith("__") and name != BUILT):
            return None
        seen = self._collected.setdefault(collector.path, set())
        fresh = [key for key in dict.fromkeys(ids) if key not in seen]
        seen.update(fresh)
        return [ClaimItem.from_parent(collector, name=key, claims=self) for key in fresh]

    def result(self, claim_id: str) -> ClaimResult:
        from verify.effort import Effort
        from verify.suite.on_demand import OnDemand

        if self._checker is None:
            option = self._config.getoption
            files = [str(path) for path in (*self._collected, *self._listed)]  # a ``uses`` may point into any
            effort = Effort(option("verify_profile"), option("verify_seed"))
            self._checker = OnDemand(files, effort, option("verify_timeout"))
            self._config.add_cleanup(self._checker.close)
        return self._checker.result(claim_id)


class Paper(pytest.File):
    """A LaTeX file, with an item for each link."""

    def __init__(self, *, claims: _Claims, **others: Any) -> None:
        super().__init__(**others)
        self._claims = claims

    def collect(self) -> list[ClaimItem]:
        from verify.suite.claim import PaperClaim
        from verify.suite.loading import load

        try:
            links = [item for item in load(self.path) if isinstance(item, PaperClaim)]
        except InputError as error:
            raise self.CollectError(str(error)) from None
        return [ClaimItem.from_parent(self, name=link.id, claims=self._claims, source=link.source) for link in links]


class ClaimItem(pytest.Item):
    """Passes if its claim would pass in ``verify run``."""

    def __init__(self, *, claims: _Claims, source: Source | None = None, **others: Any) -> None:
        super().__init__(**others)
        self._claims, self._source = claims, source

    def runtest(self) -> None:
        from verify.suite.text import describe

        try:
            result = self._claims.result(self.name)
        except (InputError, OSError) as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self.user_properties += [("verdict", result.verdict.value), ("reason", result.reason)]
        if not result.passes:
            pytest.fail(describe(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        if self._source:
            return Path(self._source.file).resolve(), self._source.line - 1, self.name
        return self.path, 0, self.name
