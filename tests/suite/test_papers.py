import subprocess
import sys
from collections import Counter

import pytest

from verify.errors import InputError
from verify.suite.loading import claim_files, headings
from verify.suite.papers import INDEX, Paper, installed

CLAIM = 'a = Claim("{}", "A square", ForAll([t], then=t**2 + t > -1))'


def ids(paper):
    return [item.id for items in paper.contents().values() for item in items]


@pytest.fixture
def paper(claim_file, tmp_path):
    claim_file(CLAIM.format("p.first"), "paper/first.py")
    paper = Paper("A paper", tmp_path / "paper", (tmp_path / "paper",))
    (paper.folder / INDEX).write_bytes(paper.index())
    return paper


@pytest.mark.parametrize("name", ["alt2eg", "hidden", "extensions"])
def test_a_bundled_index_is_current_and_lists_what_the_files_hold(name):
    paper = Paper.of(installed()[name])
    assert (paper.folder / INDEX).read_bytes() == paper.index(), f"run: verify index {name}"
    imported = Counter(item for file in claim_files(paper.folder) for item in headings(file))
    assert Counter(item for items in paper.contents().values() for item in items) == imported


def test_only_the_files_of_the_claims_checked_are_imported():
    script = """
import sys
from verify.suite.collection import collect
for entry in collect(["alt2eg.lemma-B.3"]).entries.values():
    entry.statement
print(*sys.modules)
"""
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "proofs_checks.alt2eg.lemma_b_3" in modules
    assert "proofs_checks.alt2eg.thm_5_3" not in modules


def test_an_index_is_ignored_once_a_file_is_added(paper, claim_file):
    claim_file(CLAIM.format("p.second"), "paper/second.py")
    assert ids(paper) == ["p.first", "p.second"]


def test_an_index_is_ignored_once_a_data_file_changes(paper):
    (paper.folder / "ids.txt").write_text("1")
    (paper.folder / INDEX).write_bytes(paper.index().replace(b"p.first", b"p.listed"))
    assert ids(paper) == ["p.listed"]
    (paper.folder / "ids.txt").write_text("2")
    assert ids(paper) == ["p.first"]


def test_a_claim_that_a_module_beside_the_package_adds_is_checked(command, claim_file, tmp_path):
    files = {
        "mine-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: mine\nVersion: 1\n",
        "mine-1.dist-info/entry_points.txt": "[verify.claims]\nmine = my_paper.claims\n",
        "my_paper/__init__.py": "",
        "my_paper/claims/__init__.py": "",
        "my_paper/slopes.py": "SLOPES = [1]",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    body = """
    from my_paper.slopes import SLOPES
    claims = [Claim(f"mine.c{k}", "", ForAll([t], then=t**2 + k * t + 1 > 0)) for k in SLOPES]
    """
    claim_file(body, "my_paper/claims/bounds.py")
    assert command("index", "mine").returncode == 0
    (tmp_path / "my_paper/slopes.py").write_text("SLOPES = [1, 5]")
    assert "mine.c5 is refuted" in command("run", "mine").stdout


def test_a_damaged_index_is_named(paper):
    (paper.folder / INDEX).write_text("<<<<<<< HEAD")
    with pytest.raises(InputError, match=r"index\.json is damaged"):
        paper.contents()


def test_only_an_installed_paper_can_be_indexed(command):
    run = command("index", "mine")
    assert run.returncode == 2
    assert "alt2eg" in run.stderr


def test_a_file_may_import_an_indexed_claim(command, claim_file):
    assert command("list", claim_file("from proofs_checks.alt2eg.thm_5_3_proof import *")).returncode == 0
