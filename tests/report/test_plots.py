from dataclasses import replace
from xml.etree import ElementTree

import pytest

from verify.errors import InputError
from verify.evidence import Series
from verify.report.plots import render, save


def texts(plot):
    return [node.text for node in ElementTree.fromstring(render([plot], "svg")).iterfind(".//{*}text")]


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_suffix_chooses_the_format(plot, tmp_path, name, start):
    save([plot, plot, plot], tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_another_suffix_or_no_plot_is_refused(plot, tmp_path):
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        save([plot], tmp_path / "a.jpg")
    with pytest.raises(InputError, match="nothing to plot"):
        save([], tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_labels_stay_text(plot):
    series = (Series("_hidden <b>", (1.0,), (1.0,), "points"),)
    assert {r"$\frac$ 中", "_hidden <b>"} <= set(texts(replace(plot, title="$\\frac$\x00中", series=series)))


def test_a_logarithmic_axis_shows_powers_of_ten_and_skips_zero(plot):
    series = (Series("e", (1e-300, 1e-100, 1.0), (1e-20, 0.0, 1.0)),)
    assert {"10⁻³⁰⁰", "10⁻²⁰", "10⁰"} <= set(texts(replace(plot, series=series)))


def test_series_with_one_label_share_a_legend_entry(plot):
    assert texts(replace(plot, series=plot.series * 3)).count("σ") == 1


def test_the_same_plot_gives_the_same_bytes(plot):
    assert render([plot], "svg") == render([plot], "svg")


def test_a_plot_leaves_no_trace_in_the_next(plot):
    region = Series("r", (-50.0, 70.0, 0.0), (0.0, 0.0, 9.0), "region")
    plots = [
        plot,
        replace(plot, series=(region,), xscale="linear", yscale="linear", equal_axes=True, title="long " * 30),
        replace(plot, series=(), xscale="linear"),
    ]
    forward = [render([each], "svg") for each in plots]
    assert [render([each], "svg") for each in plots[::-1]][::-1] == forward
