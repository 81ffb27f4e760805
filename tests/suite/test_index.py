"""The index of a bundled paper, on a small paper that is installed under our own name."""

import os
import subprocess
import sys

import pytest

CLAIM = """from verify import Claim, Cited
print("imported", __name__)
claim = Claim("mine.{name}", "", Cited("a book"), {links})
"""
COLLECT = """import sys
from verify.suite.collection import collect
print(*(f"{key}:{','.join(entry.uses)}" for key, entry in collect(sys.argv[1:]).entries.items()))
"""


@pytest.fixture
def paper(tmp_path):
    files = {
        "minimax_verify-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: minimax-verify\nVersion: 1\n",
        "minimax_verify-1.dist-info/entry_points.txt": "[verify.claims]\nmine = papers.mine\n",
        "papers/__init__.py": "",
        "papers/mine/__init__.py": "",
        "papers/mine/a.py": CLAIM.format(name="step", links="step_of='mine.thm'"),
        "papers/mine/b.py": CLAIM.format(name="thm", links=""),
        "papers/mine/c.py": "from papers.links import links\n" + CLAIM.format(name="other", links="**links"),
        "papers/links.py": "links = {}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def collected(paper, target="mine.thm"):
    """The claims with what they use, and the files that were imported."""
    path = os.pathsep.join([str(paper), os.environ.get("PYTHONPATH", "")])
    settings = os.environ | {"PYTHONPATH": path, "XDG_CACHE_HOME": str(paper / "cache")}
    line = [sys.executable, "-c", COLLECT, target]
    done = subprocess.run(line, cwd=paper, env=settings, capture_output=True, text=True, check=True)
    return done.stdout.split(), "".join(sorted(row[-1] for row in done.stderr.splitlines()))


def test_an_index_spares_imports_until_it_is_damaged_or_a_source_changes(paper):
    claims = ["mine.step:", "mine.thm:mine.step"]
    assert collected(paper) == (claims, "abc")
    assert collected(paper) == (claims, "ab")

    (index,) = (paper / "cache" / "minimax-verify").iterdir()
    index.write_bytes(index.read_bytes().replace(b'"step_of":"mine.thm"', b'"step_of":null'))
    assert collected(paper) == (claims, "abc")

    (paper / "papers" / "links.py").write_text("links = {'step_of': 'mine.thm'}")
    assert collected(paper) == (["mine.step:", "mine.thm:mine.step,mine.other", "mine.other:"], "abc")


def test_a_cache_folder_that_cannot_be_made_is_no_error(paper):
    (paper / "cache").write_text("a file in the way")
    assert collected(paper) == (["mine.step:", "mine.thm:mine.step"], "abc")
