from itertools import combinations

from verify.report.graph import MAX_ARROWS, NODE_HEIGHT, NODE_WIDTH, lay_out
from verify.report.outline import Outline


def graph(run, paper="p"):
    outline = Outline(run)
    return lay_out(outline.papers[paper], outline)


def arrows(laid_out):
    return {(a.source.id, a.target.id): a.tainted for drawing in laid_out.drawings for a in drawing.arrows}


def test_steps_fold_implied_arrows_go_and_faults_travel(paper):
    laid_out = graph(paper)
    assert arrows(laid_out) == {
        ("p.lemma-A.1", "p.thm-2"): False,
        ("p.thm-2", "p.thm-3"): False,
        ("p.lemma-C.1", "p.thm-10"): True,
        ("p.lemma-C.1", "p.prop-8"): True,
    }
    assert [item.id for item in laid_out.loose] == ["p.prop-7"]


def test_a_result_of_another_paper_is_drawn_where_it_is_used(paper):
    assert arrows(graph(paper, "q")) == {("p.thm-3", "q.slow"): False}


def test_a_cycle_that_folding_closes_is_drawn(claim, results):
    run = results(claim("p.a"), claim("p.b", uses=("p.a",)), claim("p.a.clause", uses=("p.b",)))
    assert set(arrows(graph(run))) == {("p.a", "p.b"), ("p.b", "p.a")}


def test_150_boxes_lie_apart_inside_the_drawing(claim, results):
    run = results(*(claim(f"p.r{i}", uses=(f"p.r{i // 2}", f"p.r{i // 7}") * bool(i)) for i in range(150)))
    (drawing,) = graph(run).drawings
    corners = drawing.nodes
    assert len(corners) == 150
    assert all(x + NODE_WIDTH <= drawing.width and y + NODE_HEIGHT <= drawing.height for x, y in corners.values())
    pairs = combinations(corners.values(), 2)
    assert all(abs(a[0] - b[0]) > NODE_WIDTH or abs(a[1] - b[1]) > NODE_HEIGHT for a, b in pairs)
    assert all(corners[arrow.source][0] < corners[arrow.target][0] for arrow in drawing.arrows)


def test_a_long_chain_runs_downwards(claim, results):
    (drawing,) = graph(results(*(claim(f"p.r{i}", uses=(f"p.r{i - 1}",)) for i in range(12)))).drawings
    assert drawing.width < 2 * NODE_WIDTH
    for arrow in drawing.arrows:
        (x, top), (_, bottom) = drawing.nodes[arrow.source], drawing.nodes[arrow.target]
        assert top < bottom
        assert arrow.path.startswith(f"M{x + NODE_WIDTH // 2} {top + NODE_HEIGHT}C")
        assert arrow.path.endswith(f" {x + NODE_WIDTH // 2} {bottom}")


def test_too_many_arrows_leave_every_result_linked(claim, results):
    run = results(claim("p.root"), *(claim(f"p.r{i}", uses=("p.root",)) for i in range(MAX_ARROWS + 1)))
    laid_out = graph(run)
    assert (laid_out.too_large, len(laid_out.loose)) == (True, MAX_ARROWS + 2)
