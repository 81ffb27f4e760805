"""A paper's dependency graph, laid out in layers. Clauses, steps and repairs fold into their result."""

import graphlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from fast_sugiyama import from_edges

from verify.report.findings import is_serious, rests_on
from verify.report.outline import Item, Outline

NODE_WIDTH, NODE_HEIGHT = 176, 40
# Past this many arrows a drawing is unreadable, and its layout takes more than linear time.
MAX_ARROWS = 400

# A page holds this many layers from left to right. A deeper graph runs downwards, if that makes it narrower.
_COLUMNS = 6
_AFTER, _BELOW, _BESIDE, _MARGIN = 48, 36, 10, 4  # gaps, in pixels
_SPACING = 50  # between neighbours, in the library's units

Point = tuple[float, float]
Edge = tuple[Item, Item]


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
    tainted: dict[Edge, bool] = defaultdict(bool)
    for result in results:
        for used in outline.uses(result):
            tainted[used.result, result] |= any(map(is_serious, [used, *rests_on(used, outline)]))
    implied = _implied(list(tainted))
    edges = {edge: taint for edge, taint in tainted.items() if taint or edge not in implied}
    if not edges or len(edges) > MAX_ARROWS:
        return Graph([], results, too_large=bool(edges))
    nodes = list(dict.fromkeys(node for edge in edges for node in edge))
    number = {node: index for index, node in enumerate(nodes)}  # the library orders its input by hash
    parts = from_edges([(number[a], number[b]) for a, b in edges], vertex_spacing=_SPACING, dummy_vertices=True)
    drawings = [_drawing(dict(positions), segments, nodes, edges) for positions, _, _, segments in parts]
    drawings.sort(key=lambda drawing: -len(drawing.nodes))
    return Graph(drawings, [result for result in results if result not in number])


def _implied(edges: list[Edge]) -> set[Edge]:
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
    positions: dict[int, Point], segments: list[tuple[int, int]], nodes: list[Item], edges: dict[Edge, bool]
) -> Drawing:
    """Draw one part of the library's layout, in which numbers past the nodes are the bends of long arrows."""
    depths = sorted({y for _, y in positions.values()}, reverse=True)
    layer = {y: index for index, y in enumerate(depths)}
    place = _closed_up({x for x, _ in positions.values()})
    downwards = len(depths) > max(_COLUMNS, max(place.values()) + 1)
    corners: dict[int, Point] = {}
    for key, (x, y) in positions.items():
        if downwards:
            left, top = round(place[x] * (NODE_WIDTH + _BESIDE)), layer[y] * (NODE_HEIGHT + _BELOW)
        else:
            left, top = layer[y] * (NODE_WIDTH + _AFTER), round(place[x] * (NODE_HEIGHT + _BESIDE))
        corners[key] = left + _MARGIN, top + _MARGIN
    right, bottom = map(max, zip(*corners.values(), strict=True))
    drawing = Drawing(right + NODE_WIDTH + _MARGIN, bottom + NODE_HEIGHT + _MARGIN)
    drawing.nodes = {nodes[key]: corners[key] for key in sorted(corners) if key < len(nodes)}
    following = dict(segments)
    for start, second in sorted(segments):
        if start < len(nodes):
            route = [start, second]
            while route[-1] >= len(nodes):
                route.append(following[route[-1]])
            edge = nodes[start], nodes[route[-1]]
            drawing.arrows.append(Arrow(*edge, edges[edge], _path([corners[key] for key in route], downwards)))
    return drawing


def _closed_up(offsets: set[float]) -> dict[float, float]:
    """Offsets within a layer, in boxes, with each band that is empty in every layer taken out."""
    ordered = sorted(offsets)
    moved = {ordered[0]: 0.0}
    for before, after in pairwise(ordered):
        moved[after] = moved[before] + min((after - before) / _SPACING, 1)
    return moved


def _path(corners: Sequence[Point], downwards: bool) -> str:
    """An SVG path that curves between layers and runs straight through them."""
    # Points are complex numbers, and `half` leads from a box's centre to the side that the arrow leaves by.
    centres = [complex(x + NODE_WIDTH / 2, y + NODE_HEIGHT / 2) for x, y in corners]
    half = NODE_HEIGHT / 2 * 1j if downwards else NODE_WIDTH / 2 + 0j
    if ((centres[-1] - centres[0]) / half).real < 0:  # an arrow that closes a cycle
        half = -half
    handle = half / abs(half) * (_BELOW if downwards else _AFTER) / 2
    curves = []
    for start, end in ((a + half, b - half) for a, b in pairwise(centres)):
        first, *rest = (f"{z.real:g} {z.imag:g}" for z in (start, start + handle, end - handle, end))
        curves.append(f"{first}C{' '.join(rest)}")
    return "M" + "L".join(curves)
