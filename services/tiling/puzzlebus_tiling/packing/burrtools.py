"""BurrTools' `.xmpuzzle` files, as XML.

A file has *voxels*, which are shapes, and *problems*: a voxel for the result, and others as pieces.
A voxel's text has a sign for each cell, with x running fastest and z slowest: `#` filled, `+` filled
or not, `_` empty. A number after a sign is its colour. Its y runs up the page, and our rows down.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import prod
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from puzzlebus import xmpuzzle
from puzzlebus.messages.packing import Cell, Shape
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.sentences import message
from puzzlebus_tiling.packing import piece_files
from puzzlebus_tiling.packing.shapes import (
    MAX_CELLS,
    MAX_PIECE,
    MAX_SHAPES,
    Board,
    Cells,
    Puzzle,
    cornered,
    extent,
    nth_colour,
)

GRIDS = {
    1: "triangular prisms",
    2: "spheres",
    3: "rhombic tetrahedra",
    4: "tetrahedra and octahedra",
}


def problem_names(text: str) -> list[str]:
    return _names(_problems(_parsed(text)))


def read(text: str, number: int | None) -> Puzzle:
    root = _parsed(text)
    problems, voxels = _problems(root), root.findall("shapes/voxel")
    listing = ", ".join(_names(problems)[:12]) + (", ..." if len(problems) > 12 else "")
    if (number or 1) > len(problems):
        raise BadInput("no-such-problem", "problem", number=number, listing=listing)
    problem = problems[(number or 1) - 1]
    board, shapes = _board(problem, voxels), _shapes(problem, voxels)
    _refuse_colours(problem, voxels)
    notes = [message("not-taken-apart")]
    if len(problems) > 1 and number is None:
        notes.insert(0, message("first-problem", "problem", listing=listing))
    # BurrTools heeds its limit on holes only where the pieces' number may vary.
    has_ranges = any(shape.least is not None for shape in shapes)
    most_gaps = _number(problem, "maxHoles", MAX_CELLS) if has_ranges else MAX_CELLS
    return Puzzle(board, shapes, most_gaps=most_gaps, notes=tuple(notes))


def _parsed(text: str) -> Element:
    text = xmpuzzle.essence(text)
    if "<!DOCTYPE" in text:
        raise BadInput("burrtools-doctype")
    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError) as error:
        raise BadInput("burrtools-damaged", error=error) from None
    if root.tag != "puzzle":
        raise BadInput("not-burrtools", tag=root.tag[:20])
    for grid in root.findall("gridType"):
        if kind := _number(grid, "type", 0):
            name = GRIDS.get(kind, f"the type {kind}")
            raise BadInput("burrtools-grid", grid=name)
    return root


def _problems(root: Element) -> list[Element]:
    if problems := root.findall("problems/problem"):
        return problems
    raise BadInput("burrtools-no-problem")


def _names(problems: Sequence[Element]) -> list[str]:
    titles = ("".join(filter(str.isprintable, each.get("name", "")))[:40] for each in problems)
    return [f"{n} ({title})" if title else str(n) for n, title in enumerate(titles, 1)]


def _number(element: Element, name: str, default: int | None = None) -> int:
    given = element.get(name, "").strip()
    if re.fullmatch("[0-9]{1,10}", given):
        return int(given)
    if given or default is None:
        raise BadInput("burrtools-number", tag=element.tag, name=name)
    return default


def _signs(voxel: Element, name: str) -> dict[Cell, str]:
    """The cells that are not empty."""
    width, depth, height = (_number(voxel, axis) for axis in "xyz")
    signs = re.sub(r"[\s0-9]", "", voxel.text or "")
    if len(signs) != width * depth * height or signs.strip("#+_"):
        raise BadInput("burrtools-shape", name=name, width=width, depth=depth, height=height)
    if not signs.strip("_"):
        raise BadInput("burrtools-empty-shape", name=name)
    places = product(range(height), reversed(range(depth)), range(width))
    found = {(x, y, z): sign for (z, y, x), sign in zip(places, signs, strict=True) if sign != "_"}
    if (volume := prod(extent(found))) > MAX_CELLS:
        raise TooLarge("burrtools-shape-too-large", name=name, volume=volume, most=MAX_CELLS)
    return dict(zip(cornered(found), found.values(), strict=True))


def _board(problem: Element, voxels: Sequence[Element]) -> Board:
    result = problem.find("result")
    if result is None or _number(result, "id") >= len(voxels):
        raise BadInput("burrtools-no-result")
    signs = _signs(voxels[_number(result, "id")], "the result")
    optional = tuple(cell for cell, sign in signs.items() if sign == "+")
    return Board(extent(signs), tuple(signs), optional)


def _shapes(problem: Element, voxels: Sequence[Element]) -> list[Shape]:
    least, most = Counter[int](), Counter[int]()
    for part in problem.findall("shapes/shape"):
        index, count = _number(part, "id"), _number(part, "count", 1)
        fewest, count = _number(part, "min", count), _number(part, "max", count)
        if index >= len(voxels) or fewest > count:
            raise BadInput("burrtools-piece", number=index + 1)
        least[index] += fewest
        most[index] = min(most[index] + count, max(least[index], MAX_CELLS))
    used = list(+most)
    if not 0 < len(used) <= MAX_SHAPES:
        fault = TooLarge if used else BadInput
        raise fault("burrtools-shape-count", count=len(used), most=MAX_SHAPES)
    return [
        Shape(
            name=name,
            colour=nth_colour(number),
            count=most[index],
            least=least[index] if least[index] < most[index] else None,
            cells=list(_piece(voxels[index], name)),
        )
        for number, (index, name) in enumerate(zip(used, _labels(used, voxels), strict=True))
    ]


def _labels(used: list[int], voxels: Sequence[Element]) -> list[str]:
    """The pieces' own names if all will do, or else those that BurrTools shows."""
    shown = [f"S{index + 1}" for index in used]
    own = [voxels[index].get("name", "").strip().replace(" ", "-") for index in used]
    names = [
        name if re.fullmatch(piece_files.NAME, name) else usual
        for name, usual in zip(own, shown, strict=True)
    ]
    return names if len(set(names)) == len(names) else shown


def _piece(voxel: Element, name: str) -> Cells:
    signs = _signs(voxel, name)
    if "+" in signs.values():
        raise BadInput("burrtools-variable-piece", name=name)
    if len(signs) > MAX_PIECE:
        raise TooLarge("piece-too-large", name=name, count=len(signs), most=MAX_PIECE)
    return tuple(signs)


def _refuse_colours(problem: Element, voxels: Sequence[Element]) -> None:
    """A colour on the pieces alone, or on the result alone, forbids nothing."""

    def is_coloured(path: str) -> bool:
        texts = (voxels[_number(use, "id")].text or "" for use in problem.findall(path)[:999])
        return any(re.search("[1-9]", text) for text in texts)

    if problem.findall("bitmap/pair") or (is_coloured("result") and is_coloured("shapes/shape")):
        raise BadInput("burrtools-colours")


def written(puzzle: Puzzle) -> str:
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type="0")
    SubElement(root, "colors")
    voxels = SubElement(root, "shapes")
    problem = SubElement(SubElement(root, "problems"), "problem", state="0")
    if puzzle.most_gaps < MAX_CELLS:
        problem.set("maxHoles", str(puzzle.most_gaps))
    parts = SubElement(problem, "shapes")
    for index, shape in enumerate(puzzle.shapes):
        cells = cornered(shape.cells)
        voxels.append(_voxel(shape.name, Board(extent(cells), cells)))
        counts = (
            {"count": shape.count}
            if shape.least is None
            else {"min": shape.least, "max": shape.count}
        )
        SubElement(parts, "shape", {key: str(n) for key, n in {"id": index, **counts}.items()})
    voxels.append(_voxel("Board", puzzle.board))
    SubElement(problem, "result", id=str(len(puzzle.shapes)))
    SubElement(problem, "bitmap")
    return f'<?xml version="1.0"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _voxel(name: str, board: Board) -> Element:
    width, depth, height = board.size
    signs = dict.fromkeys(board.cells, "#") | dict.fromkeys(board.optional, "+")
    voxel = Element("voxel", x=str(width), y=str(depth), z=str(height), name=name, type="0")
    places = product(range(height), reversed(range(depth)), range(width))
    voxel.text = "".join(signs.get((x, y, z), "_") for z, y, x in places)
    return voxel
