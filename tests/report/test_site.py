import re
import subprocess
import sys
from dataclasses import replace

import pytest
from markupsafe import Markup

from verify.evidence import Evidence, Formula, Layer, Math, Series, Table, Verdict, Witness
from verify.report.site import write
from verify.suite.results import Change, MutantResult, Unchecked
from verify.suite.storage import encode

TAG = "<x-tag a='1' b=\"2\">{{ 7 * 7 }}"


def pages(folder):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.html")}


@pytest.fixture(scope="module")
def site(paper, tmp_path_factory):
    return pages(write(paper, tmp_path_factory.mktemp("report")).parent)


def test_the_front_page_counts_verdicts_and_puts_the_worst_first(site):
    index = site["index.html"]
    counts = dict(re.findall(r'data-show="([\w-]+)"><b>(\d+)', index))
    assert counts == {
        **{"proved": "7", "certified": "1", "tested": "0", "observed": "1", "cited": "1"},
        **{"refuted": "6", "undecided": "1", "not-checked": "2"},
    }
    assert re.findall(r'<section id="_(\w+)', index)[:6] == ["main", "unsettled", "errata", "resting", "gaps", "slips"]
    assert "q.old" in index  # it vanished from the baseline


def test_mistakes_are_counted_by_kind_and_stay_text(judged, tmp_path):
    site = pages(write(judged, tmp_path).parent)
    assert "2 mistakes, shown by 3 refuted claims: 1 error, 1 slip" in site["index.html"]
    assert "model-labelled" in site["index.html"]
    assert [site[name].count("A sign &lt;b&gt;") for name in ("index.html", "pages/p.eq-2.html")] == [1, 1]


def test_a_tested_claim_is_shown_with_its_enough_and_fails_without(judged, tmp_path):
    site = pages(write(judged, tmp_path).parent)
    index = site["index.html"]
    assert re.findall(r'data-status="tested".*\n.*class="bar.*?>(.*?)<', index) == [
        "enough: tested",
        "fails: needs certified",
    ]
    assert re.findall(r'href="pages/(.*?).html"', index.split('id="_short"')[1].split("</section>")[0]) == ["p.thm-3"]
    assert (index.count('class="node tested"'), index.count('<option value="tested">')) == (2, 1)
    assert "Rests on, without proofTheorem 2" in Markup(site["pages/p.thm-4.html"]).striptags()


def test_every_claim_has_a_row_an_anchor_and_its_command(paper, site):
    targets = re.findall(r'<tr data-status.*\n<td><a href="([^"#]+)#?([^"]*)', site["index.html"])
    assert len(targets) == len(paper.claims) + len(paper.not_checked)
    assert all(f'id="{anchor}"' in site[page] for page, anchor in targets if anchor)
    assert all(any(claim.command in page for page in site.values()) for claim in paper.claims)


def test_a_results_page_shows_all_of_its_evidence(site):
    page = site["pages/p.thm-2.html"]
    text = Markup(page).striptags()
    shown = ["limit polynomial", "0.4999", "B = 0 41", "d₁ = 2", "print(1 < 7)", "it is not needed", "sympy\xa01.14.0"]
    assert [part for part in shown if part.replace("\xa0", " ") not in text.replace("\xa0", " ")] == []
    assert (page.count("<img"), page.count('<mtd class="entry"'), "the text form" in page) == (1, 2, False)


def test_users_text_stays_text(claim, results, plot, tmp_path):
    witness = Witness({TAG: TAG, "A": [[TAG]]}, TAG, TAG, TAG, TAG, TAG)
    lines, tables = (Formula(TAG, TAG),), (Table(TAG, (TAG,), ((TAG,),)),)
    plots = (replace(plot, title=TAG),)
    layer = Evidence(Layer.EXACT, Verdict.REFUTED, TAG, False, witness, (TAG,), {TAG: 1}, lines, tables, plots)
    texts = dict.fromkeys(("title", "reason", "note", "command"), TAG)
    run = results(
        claim(f"{TAG}.{TAG}", "refuted", printed=lines, statement=lines, witness=witness, evidence=(layer,), **texts),
        claim("p.repair", repairs=f"{TAG}.{TAG}", **texts),
        claim("p.user", "undecided", uses=(f"{TAG}.{TAG}",), **texts),
        profile=TAG,
        not_checked=(Unchecked(TAG + "2", TAG, TAG),),
        papers={TAG: TAG},
        versions={TAG: TAG},
        changes=(Change(TAG, Verdict.PROVED, None, True),),
        mutants=(MutantResult(f"{TAG}.{TAG}", TAG, Verdict.PROVED, "subject", TAG),),
    )
    for page in pages(write(run, tmp_path).parent).values():
        assert "&lt;x-tag" in page
        assert not any(raw in page for raw in ("<x-tag", 'b="2"', "&gt;49"))


def test_an_id_cannot_place_a_file_outside_the_folder(claim, results, tmp_path):
    ids = ["../../up", str(tmp_path / "absolute"), "..\\up", "index", "x" * 5000, "nul\x00"]
    write(results(*map(claim, ids)), tmp_path / "deep" / "html")
    names = pages(tmp_path).keys() - {"deep/html/index.html"}
    assert len(names) == len(ids)
    assert all(re.fullmatch(r"deep/html/pages/[^/]+", name) for name in names)


def test_a_plot_that_cannot_be_drawn_costs_only_itself(claim, results, plot, tmp_path):
    broken = replace(plot, series=(Series("s", (1.0,), ()),))
    run = results(claim("a", evidence=(Evidence(Layer.NUMERIC, Verdict.OBSERVED, "s", plots=(broken, plot)),)))
    page = pages(write(run, tmp_path).parent)["pages/a.html"]
    assert (page.count("<img"), page.count("cannot be drawn")) == (1, 1)


def test_empty_results_and_statements_give_a_report(claim, results, tmp_path):
    assert list(pages(write(results(), tmp_path).parent)) == ["index.html"]
    bare = {"statement": (), "evidence": (), "witness": None}
    run = results(claim("a", "refuted", **bare), claim("b", repairs="a", **bare))
    assert "reason for b" in pages(write(run, tmp_path).parent)["pages/a.html"]


def verify_report(*arguments, cwd):
    command = [sys.executable, "-X", "importtime", "-m", "verify", "report", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def test_the_command_rebuilds_the_same_pages_without_sympy(paper, site, tmp_path):
    (tmp_path / "results.json").write_bytes(encode(paper))
    done = verify_report("results.json", "--latex", "errata.tex", cwd=tmp_path)
    assert done.returncode == 0
    assert pages(tmp_path / "reports" / "html") == site
    assert "Lemma C.1" in (tmp_path / "errata.tex").read_text()
    assert "sympy" not in done.stderr


@pytest.mark.parametrize("content", ['{"format": 1}', '{"format": 99}', "not json"])
def test_the_command_refuses_other_files(tmp_path, content):
    (tmp_path / "results.json").write_text(content)
    assert verify_report("results.json", cwd=tmp_path).returncode == 2
    assert not (tmp_path / "reports").exists()


def page_of(run, folder):
    return pages(write(run, folder).parent)["pages/a.html"]


def test_the_papers_formulas_stand_above_our_encoding(claim, results, tmp_path):
    printed = (Formula("then", Math("", r"\text{as the paper has it}")),)
    site = pages(write(results(claim("p.thm-1", printed=printed), claim("p.thm-2")), tmp_path).parent)
    assert re.search("As printed.*the.paper.has.it.*Our encoding of", site["pages/p.thm-1.html"], re.DOTALL)
    assert "As printed" not in site["pages/p.thm-2.html"]


def test_our_tolerances_stand_apart_from_the_statement(claim, results, tmp_path):
    lines = (Formula("up to", "a tolerance", setup=True), Formula("then", "a limit"))
    page = page_of(results(claim("a", statement=lines)), tmp_path)
    assert page.index("a limit") < page.index('class="setup"') < page.index("a tolerance")


def test_a_counterexample_has_its_story_and_picture_once(claim, results, plot, tmp_path):
    witness = Witness({"x": "raw_value"}, "this", "that", "SymPy", story=(Formula("from", "a safe start"),))
    layer = Evidence(Layer.EXACT, Verdict.REFUTED, "a safe start fails", witness=witness, plots=(plot,))
    page = page_of(results(claim("a", "refuted", witness=witness, evidence=(layer, layer))), tmp_path)
    assert [page.count(part) for part in ("<img", 'class="layer"', "raw_value", "<dt>safe start")] == [1, 1, 0, 1]
    assert page.index("<img") < page.index('class="evidence"')


def test_a_table_of_long_formulas_is_set_a_row_at_a_time(claim, results, tmp_path):
    long = Math("long", rf"\frac{{{'x+' * 40}x}}{{2}}")
    tables = tuple(Table("Sum", ("weight", "term"), ((cell, "a"), (cell, "b"))) for cell in (long, "short"))
    page = page_of(results(claim("a", evidence=(Evidence(Layer.EXACT, Verdict.TESTED, "", tables=tables),))), tmp_path)
    assert (page.count('class="formulas row"'), page.count('<table class="data"')) == (2, 1)
