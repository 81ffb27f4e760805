import shutil
from pathlib import Path

import pytest

from verify.errors import InputError
from verify.report.folder import publish

OLD = [("pages/a.html", "old"), ("pages/gone.html", "old"), ("index.html", "old")]
NEW = [("pages/a.html", "new"), ("pages/b.html", "new"), ("index.html", "new")]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text().splitlines()[-1] for path in files}


@pytest.fixture
def folder(tmp_path):
    publish(OLD, tmp_path)
    return tmp_path


def test_only_our_own_stale_pages_are_removed(folder):
    (folder / "notes.txt").write_text("mine")
    (folder / "pages/mine.html").write_text("mine")
    shutil.copy(folder / "pages/gone.html", folder / "pages/kept.html")
    publish(NEW, folder)
    assert contents(folder) == dict(NEW) | {"notes.txt": "mine", "pages/mine.html": "mine", "pages/kept.html": "old"}


def test_a_file_that_is_not_ours_is_never_overwritten(folder):
    (folder / "index.html").write_text("mine")
    with pytest.raises(InputError, match=r"index\.html is not part of a report"):
        publish(NEW, folder)
    assert contents(folder) == dict(OLD) | {"index.html": "mine"}


def test_an_interruption_while_writing_leaves_the_last_report(folder):
    def interrupted():
        yield NEW[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        publish(interrupted(), folder)
    assert contents(folder) == dict(OLD)


def test_an_interruption_while_switching_completes_the_new_report(folder, monkeypatch):
    def interrupt_once(draft, target):
        monkeypatch.undo()
        draft.replace(target)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        publish(NEW, folder)
    assert contents(folder) == dict(NEW)


def test_a_folder_that_is_a_file_is_bad_input(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="cannot write the report"):
        publish(NEW, tmp_path / "file")
