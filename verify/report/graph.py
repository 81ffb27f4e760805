"""A paper's dependency graph, laid out from left to right. Clauses, steps and repairs fold into their result."""

import graphlib
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from fast_sugiyama import from_edges

from verify.report.findings import is_serious, rests_on
from verify.report.outline import Item, Outline

NODE_WIDTH, NODE_HEIGHT = 176, 40
# Past this many arrows a drawing is unreadable, and its layout takes more than linear time.
MAX_ARROWS = 400

_COLUMN, _ROW, _MARGIN = NODE_WIDTH + 48, NODE_HEIGHT + 10, 4

Point = tuple[float, float]


@dataclass(frozen=True)
class Arrow:
    """From a result to one that uses it. It is ``tainted`` if what is used is at fault, or rests on what is."""

    source: Item
    target: Item
    tainted: bool
    path: str


@dataclass
class Drawing:
    """One connected part. ``nodes`` gives each box's top left corner."""

    width: float
    height: float
    nodes: dict[Item, Point] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)


@dataclass(frozen=True)
class Graph:
    """``loose`` holds the results that no drawing shows; with ``too_large``, that is all of them."""

    drawings: list[Drawing]
    loose: list[Item]
    too_large: bool = False


def lay_out(results: list[Item], outline: Outline) -> Graph:
    tainted: dict[tuple[Item, Item], bool] = defaultdict(bool)
    for result in results:
        for used in outline.uses(result):
            tainted[used.result, result] |= any(map(is_serious, [used, *rests_on(used, outline)]))
    implied = _implied(list(tainted))
    edges = {edge: taint for edge, taint in tainted.items() if taint or edge not in implied}
    if not edges or len(edges) > MAX_ARROWS:
        return Graph([], results, too_large=bool(edges))
    nodes = list(dict.fromkeys(node for edge in edges for node in edge))
    number = {node: index for index, node in enumerate(nodes)}  # the library orders its input by hash
    parts = from_edges([(number[a], number[b]) for a, b in edges], vertex_spacing=_ROW, dummy_vertices=True)
    drawings = [_drawing(dict(positions), segments, nodes, edges) for positions, _, _, segments in parts]
    drawings.sort(key=lambda drawing: -len(drawing.nodes))
    return Graph(drawings, [result for result in results if result not in number])


def _implied(edges: list[tuple[Item, Item]]) -> set[tuple[Item, Item]]:
    """The edges that a longer path implies."""
    sources = defaultdict(list)
    for source, target in edges:
        sources[target].append(source)
    try:
        order = list(graphlib.TopologicalSorter(sources).static_order())
    except graphlib.CycleError:  # folding can close a cycle that the claims themselves do not have
        return set()
    bit = {node: 1 << index for index, node in enumerate(order)}
    ancestors: dict[Item, int] = {}
    implied = set()
    for node in order:
        indirect = 0
        for source in sources[node]:
            indirect |= ancestors[source]
        implied |= {(source, node) for source in sources[node] if indirect & bit[source]}
        ancestors[node] = indirect | sum(bit[source] for source in sources[node])
    return implied


def _drawing(
    positions: dict[int, Point],
    segments: list[tuple[int, int]],
    nodes: list[Item],
    edges: dict[tuple[Item, Item], bool],
) -> Drawing:
    """Turn the library's top-down layout on its side. Numbers past the nodes are the bends of long arrows."""
    levels = sorted({y for _, y in positions.values()}, reverse=True)
    column = {y: index for index, y in enumerate(levels)}
    top = _close_up({key: x for key, (x, _) in positions.items()})
    corners = {key: (_MARGIN + column[y] * _COLUMN, top[key]) for key, (_, y) in positions.items()}
    drawing = Drawing(2 * _MARGIN + (len(levels) - 1) * _COLUMN + NODE_WIDTH, max(top.values()) + NODE_HEIGHT + _MARGIN)
    drawing.nodes = {nodes[key]: corners[key] for key in sorted(corners, key=corners.__getitem__) if key < len(nodes)}
    following = dict(segments)
    for start, second in sorted(segments):
        if start < len(nodes):
            route = [start, second]
            while route[-1] >= len(nodes):
                route.append(following[route[-1]])
            edge = nodes[start], nodes[route[-1]]
            drawing.arrows.append(Arrow(*edge, edges[edge], _path([corners[key] for key in route])))
    return drawing


def _close_up(offsets: dict[int, float]) -> dict[int, float]:
    """Shrink each band that is empty in every column to the usual gap."""
    levels = sorted(set(offsets.values()))
    moved = {levels[0]: float(_MARGIN)}
    for above, below in pairwise(levels):
        moved[below] = moved[above] + min(below - above, _ROW)
    return {key: round(moved[offset], 1) for key, offset in offsets.items()}


def _path(corners: list[Point]) -> str:
    """An SVG path that curves between columns and runs straight through them."""
    leave, enter = (NODE_WIDTH, 0) if corners[0][0] < corners[-1][0] else (0, NODE_WIDTH)
    commands = []
    for (x0, y0), (x1, y1) in pairwise(corners):
        x0, x1, y0, y1 = x0 + leave, x1 + enter, y0 + NODE_HEIGHT / 2, y1 + NODE_HEIGHT / 2
        middle = (x0 + x1) / 2
        commands.append(f"{x0:g} {y0:g}C{middle:g} {y0:g} {middle:g} {y1:g} {x1:g} {y1:g}")
    return "M" + "L".join(commands)
