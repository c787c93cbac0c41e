import gzip
import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlebus import solve, xmpuzzle
from puzzlebus.messages import PackExportRequest, PackRequest, Problem, Shape
from puzzlebus_tiling.packing import burrtools
from puzzlebus_tiling.packing.shapes import (
    Board,
    Puzzle,
    cornered,
    extent,
    is_connected,
    nth_colour,
)
from tests.harness import EXAMPLES, puzzlebus
from tests.packings import INPUTS, polycubes

TWO_ELLS = gzip.decompress((INPUTS / "two-ells.xmpuzzle").read_bytes()).decode()
SECOND = '<problem name="One"><shapes><shape id="0"/></shapes><result id="0"/></problem>'
TWO_PROBLEMS = TWO_ELLS.replace("</problems>", SECOND + "</problems>")


def counted(xml, **options):
    return solve(PackRequest(input=xml, count=True, **options))


def test_the_command_reads_a_file_that_is_gzipped_or_plain_and_full_of_solutions(tmp_path):
    saved = f"<solutions>{'<solution><assembly>0 0</assembly></solution>' * 9000}</solutions>"
    large = TWO_ELLS.replace("<bitmap/>", saved).replace("<colors/>", "<comment>R\xf6ver</comment>")
    (tmp_path / "plain.xmpuzzle").write_bytes(large.encode("latin-1"))
    for file in (INPUTS / "two-ells.xmpuzzle", tmp_path / "plain.xmpuzzle"):
        run = puzzlebus("pack", "solve", file, "--count")
        assert run.stdout == "2 solutions\n" and "comes apart" in run.stderr


def test_a_file_that_unpacks_too_far_or_not_at_all_is_refused(tmp_path):
    huge = gzip.compress(TWO_ELLS.encode() + b" " * xmpuzzle.MAX_UNPACKED)
    for content, reason in ((huge, "limit of 20 MB"), (huge[:200], "cannot unpack")):
        (tmp_path / "bad.xmpuzzle").write_bytes(content)
        run = puzzlebus("pack", "solve", tmp_path / "bad.xmpuzzle")
        assert run.returncode == 2 and reason in run.stderr


def test_a_file_may_have_several_problems():
    first, second = counted(TWO_PROBLEMS), counted(TWO_PROBLEMS, problem=2)
    assert (first.count, second.count) == (2, 1)
    assert "problems: 1, 2 (One)" in first.notes[0] and len(second.notes) == 1


@pytest.mark.parametrize(
    ("changes", "options", "reason"),
    [
        ({'gridType type="0"': 'gridType type="2"'}, {}, "grid is of spheres"),
        ({"###_": "#1##_", "######": "#2#####"}, {}, "colour constraints"),
        ({"<bitmap/>": '<bitmap><pair piece="0" result="0"/></bitmap>'}, {}, "colour constraints"),
        ({"###_": "##+_"}, {}, "S1 has variable cubes"),
        ({"###_": "###"}, {}, "S1 is not 2x2x1"),
        ({'result id="1"': 'result id="4294967295"'}, {}, "has no result"),
        ({'count="2"': 'count="3"'}, {}, "9 cubes, but the board has 6"),
        ({"</puzzle>": ""}, {}, "damaged"),
        ({"<puzzle ": '<!DOCTYPE p [<!ENTITY a "b">]><puzzle '}, {}, "DOCTYPE"),
        ({"<puzzle ": "<!DOC<comment></comment>TYPE p []><puzzle "}, {}, "DOCTYPE"),
        ({}, {"problem": 2}, "no problem 2"),
        ({}, {"pieces": "soma"}, "has its own"),
    ],
)
def test_what_cannot_be_solved_is_refused_by_name(changes, options, reason):
    xml = TWO_ELLS
    for old, new in changes.items():
        xml = xml.replace(old, new)
    with pytest.raises(Problem, match=reason) as refusal:
        counted(xml, **options)
    assert refusal.value.exit_status == 2


def test_a_colour_that_forbids_nothing_is_ignored():
    assert counted(TWO_ELLS.replace("###_", "#1#12#_")).count == 2


def test_no_shape_has_more_spare_copies_than_a_board_has_cells():
    many = TWO_ELLS.replace('count="2"', 'min="0" max="4000"/><shape id="0" min="2" max="4000"')
    (shape,) = burrtools.read(many, 1).shapes
    assert (shape.least, shape.count) == (2, 4096)


def test_a_spare_copy_has_its_own_number_beside_another_piece_of_its_shape():
    cube = {"colour": nth_colour(0), "cells": [(0, 0, 0)]}
    shapes = [Shape(name="A", count=2, least=1, **cube), Shape(name="B", count=1, **cube)]
    row = Board((3, 1, 1), ((0, 0, 0), (1, 0, 0), (2, 0, 0)))
    found = solve(PackRequest(input=burrtools.written(Puzzle(row, shapes))))
    [[[names]]], [[[copies]]] = found.solutions, found.copies
    assert sorted(zip(names, copies, strict=True)) == [("A", 0), ("A", 1), ("B", 0)]


def test_a_piece_keeps_its_handedness():
    """BurrTools' y runs up the page, so its first row is our last."""
    (shape,) = burrtools.read(TWO_ELLS, 1).shapes
    assert set(shape.cells) == {(0, 1, 0), (1, 1, 0), (0, 0, 0)}


@st.composite
def puzzles(draw):
    size = draw(st.sampled_from([(3, 2, 1), (3, 3, 1), (2, 2, 2), (5, 2, 1), (3, 2, 2)]))
    cells = tuple(product(*map(range, size)))
    optional = draw(st.just(cells) | st.lists(st.sampled_from(cells), unique=True))
    shapes = []
    for number, piece in enumerate(draw(st.lists(polycubes(3), min_size=1, max_size=3))):
        count = draw(st.integers(1, 3))
        least = draw(st.none() | st.integers(0, count - 1))
        named = {"name": f"P{number}", "colour": nth_colour(number)}
        shapes.append(Shape(**named, count=count, least=least, cells=sorted(cornered(piece))))
    puzzle = Puzzle(Board(size, cells, tuple(optional)), shapes)
    has_ranges = any(shape.least is not None for shape in shapes)
    return puzzle._replace(most_gaps=draw(st.integers(0, 12))) if has_ranges else puzzle


@given(puzzles())
def test_a_written_puzzle_reads_back_the_same(puzzle):
    def facts(each):
        pieces = [shape.model_copy(update={"cells": set(shape.cells)}) for shape in each.shapes]
        return set(each.board.cells), set(each.board.optional), pieces, each.most_gaps

    assert facts(burrtools.read(burrtools.written(puzzle), None)) == facts(puzzle)


def by_brute_force(puzzle):
    """The pieces here have up to three cubes, so their size and their sides tell their shape."""

    def form(cells):
        return len(cells), *sorted(extent(cells))

    def ways(empty, laid, gaps):
        if not empty:
            return all(least <= laid.count(kind) <= most for kind, (least, most) in stock.items())
        first, *rest = empty
        total = first in puzzle.board.optional and gaps and ways(rest, laid, gaps - 1)
        for piece in {frozenset((first, *more)) for more in product(empty, repeat=2)}:
            if (
                is_connected(tuple(piece))
                and laid.count(form(piece)) < stock.get(form(piece), (0, 0))[1]
            ):
                total += ways([c for c in rest if c not in piece], [*laid, form(piece)], gaps)
        return total

    stock = {}
    for shape in puzzle.shapes:
        least, most = stock.get(form(shape.cells), (0, 0))
        stock[form(shape.cells)] = least + shape.needed, most + shape.count
    return ways(list(puzzle.board.cells), [], puzzle.most_gaps)


@settings(max_examples=120)
@given(puzzles())
def test_ranges_and_optional_cells_are_counted_as_brute_force_counts_them(puzzle):
    xml, expected = burrtools.written(puzzle), by_brute_force(puzzle)
    try:
        counts = [counted(xml, engine=engine).count for engine in ("auto", "dlx", "bitboard")]
    except Problem as refusal:
        assert expected == 0 and ("cubes, but" in str(refusal) or "fits nowhere" in str(refusal))
        return
    assert counts == [expected] * 3
    if 0 < expected < 2000:
        assert len(solve(PackRequest(input=xml, all=True)).solutions) == expected
        classes = solve(PackRequest(input=xml, all=True, distinct=True))
        assert len(classes.solutions) == counted(xml, distinct=True, engine="dlx").count


@settings(max_examples=150)
@given(st.integers(0, len(TWO_ELLS)), st.integers(0, 9), st.text('019#+_"<>/ -x', max_size=3))
def test_a_damaged_file_is_solved_or_is_refused_with_a_reason(place, cut, text):
    try:
        assert counted(TWO_ELLS[:place] + text + TWO_ELLS[place + cut :]).complete
    except Problem as refusal:
        assert refusal.exit_status == 2 and len(str(refusal)) > 15


def test_an_exported_puzzle_has_the_same_solutions(tmp_path):
    board, pieces = EXAMPLES / "ubongo.txt", "Y1 B4 R1 G2"
    puzzlebus("pack", "export", board, "--pieces", pieces, "--out", tmp_path)
    run = puzzlebus("pack", "solve", tmp_path / "puzzle.xmpuzzle", "--all", "--json")
    usual = solve(PackRequest(input=board.read_text(), pieces=pieces, all=True))
    assert json.loads(run.stdout)["solutions"] == usual.solutions
    with_gaps = solve(PackExportRequest(input="3 1", pieces="A\n..", gaps=True))
    assert counted(with_gaps.xml).count == 2
