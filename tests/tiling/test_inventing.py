import json
from io import BytesIO

import pypdf
import pytest

from puzzlebus import solve
from puzzlebus.messages import PackGenerateRequest, PackRequest, Problem
from puzzlebus.runtime import inprocess, work
from puzzlebus_tiling.packing import bitboard, cards, census, making
from tests import published
from tests.harness import EXAMPLES, puzzlebus

BOARD = (EXAMPLES / "ubongo.txt").read_text()


def invent(board=BOARD, **options):
    return solve(PackGenerateRequest(input=board, **options))


def counted(board, puzzle):
    return solve(PackRequest(input=board, pieces=" ".join(puzzle.pieces), count=True)).count


@pytest.fixture(
    scope="module", params=published.table("ubongo-census"), ids="{0[height]}-{0[stock]}".format
)
def censused(request):
    """A known census in figures, and the packings of each set as we count them."""
    known = request.param
    board = BOARD.replace("4 3 2", f"4 3 {known['height']}")
    answer = invent(board, all=True, repeats=known["stock"] == "box")
    return known, {" ".join(puzzle.pieces): puzzle.count for puzzle in answer.puzzles}


def test_the_census_has_the_known_totals(censused):
    known, found = censused
    counts = list(found.values())
    assert [len(counts), sum(counts), counts.count(1), max(counts)] == [
        int(known[column]) for column in ("sets", "packings", "unique", "most")
    ]


def test_the_census_has_the_known_count_for_every_set(corpus, censused):
    known, found = censused
    lists = json.loads((corpus / "packing/ubongo3d-example-board-counts.json").read_text())
    assert found == lists[f"height-{known['height']}-{known['stock']}"]


def test_a_sample_is_seeded_varied_and_solvable():
    first, again, other = invent(), invent(), invent(seed=1)
    assert first == again != other and first.available == 231
    assert len({name for puzzle in first.puzzles for name in puzzle.pieces}) >= 13
    assert [puzzle.count for puzzle in first.puzzles] == [counted(BOARD, p) for p in first.puzzles]


def test_wishes_narrow_the_choice():
    assert {p.count for p in invent(unique=True, all=True).puzzles} == {1}
    assert {len(p.pieces) for p in invent(piece_count=5, repeats=True).puzzles} == {5}
    assert {p.count for p in invent(no_count=True).puzzles} == {None}
    easy, hard = (invent(difficulty=level, all=True).puzzles for level in ("easy", "hard"))
    assert max(p.difficulty for p in easy) < min(p.difficulty for p in hard)


@pytest.mark.parametrize("wishes", [{}, {"unique": True}, {"piece_count": 5, "repeats": True}])
def test_a_board_too_large_for_a_census_is_sampled(monkeypatch, wishes):
    monkeypatch.setattr(census, "MAX_CELLS", 10)
    monkeypatch.setattr(work, "SLICE_SECONDS", 0)
    monkeypatch.setattr(bitboard, "POLL_NODES", 500)
    monkeypatch.setattr(making, "COUNT_SLICES", 1000)
    answer = invent(**wishes)
    assert answer.available is None and len({tuple(p.pieces) for p in answer.puzzles}) == 5
    assert [p.count for p in answer.puzzles] == [counted(BOARD, p) for p in answer.puzzles]
    with pytest.raises(Problem, match="too many partial fillings"):
        invent(all=True)


def test_a_count_too_large_to_hold_is_unknown_and_not_wrong():
    pieces = "M x60\n1 1 1\nD x30\n2 1 1\nL x20\n..\n.#\n"
    counts = [p.count for p in invent("15 2 2", pieces=pieces, repeats=True, all=True).puzzles]
    assert None in counts and max(filter(None, counts)) < census.COUNTLESS


def test_a_piece_that_fits_nowhere_is_skipped():
    names = {n for p in invent("5 4", pieces="ubongo3d", all=True).puzzles for n in p.pieces}
    assert names and names <= {"Y4", "B3", "B4", "R4", "G3", "G4"}


@pytest.mark.parametrize(
    ("board", "wishes", "status", "reason"),
    [
        ("7 1", {}, 1, "no set of these pieces"),
        (BOARD, {"piece_count": 9}, 1, "none of the 231 sets that fill this board has 9 pieces"),
        ("8 8 8", {}, 2, "73 cubes in all without repeats, but the board has 512"),
    ],
)
def test_no_puzzle_is_said_plainly(board, wishes, status, reason):
    with pytest.raises(Problem, match=reason) as refusal:
        invent(board, **wishes)
    assert refusal.value.exit_status == status


def test_cards_are_at_real_size_with_the_solutions_apart(tmp_path):
    run = puzzlebus("pack", "generate", "-", "--cube-mm", 20, "--out", tmp_path, stdin=BOARD)
    assert "5 of 231" in run.stdout
    pages = pypdf.PdfReader(tmp_path / "cards.pdf").pages
    texts = [page.extract_text() for page in pages]
    assert "Puzzle 5" in texts[-2] and "Solution" not in "".join(texts[:-1])
    assert "Solution 5" in texts[-1] and "Puzzle" not in texts[-1]
    sides = [float(v[2]) for v, op in pages[0].get_contents().operations if op == b"re"]
    assert len(sides) % 9 == 0 and sides[0] == pytest.approx(20 / 25.4 * 72, abs=0.01)


@pytest.mark.parametrize(
    ("board", "pieces", "is_layered"),
    [("2 2 2\n..\n..\n..\n##", "Ell x2\n..\n.#\n", True), ("3 1 2", "Ell x2\n..\n.#\n", False)],
)
def test_a_card_shows_the_shape_to_build_where_its_layers_differ(board, pieces, is_layered):
    request = PackGenerateRequest(input=board, pieces=pieces, repeats=True)
    file = inprocess.render(request, solve(request).model_dump(), "cards.pdf")
    card, solution = (page.extract_text() for page in pypdf.PdfReader(BytesIO(file)).pages)
    for caption in ("The shape to build", "On the table", "Layer 2"):
        assert (caption in card) == is_layered
    assert "1" not in card.splitlines()
    assert solution.count("Ell 1") == solution.count("Ell 2") == 3


def test_all_puzzles_get_cards_up_to_the_limit():
    request = PackGenerateRequest(input=BOARD, all=True, repeats=True)
    file = inprocess.render(request, solve(request).model_dump(), "cards.pdf")
    assert "Solution 200" in pypdf.PdfReader(BytesIO(file)).pages[-1].extract_text()


def test_a_footprint_too_large_for_the_paper_is_refused():
    request = PackGenerateRequest(input=BOARD, cube_mm=60)
    with pytest.raises(Problem, match="240 x 180 mm"):
        inprocess.render(request, solve(request).model_dump(), "cards.pdf")
    smaller = request.model_copy(update={"cube_mm": 40, "paper": "letter"})
    file = inprocess.render(smaller, solve(request).model_dump(), "cards.pdf")
    assert pypdf.PdfReader(BytesIO(file)).pages[0].mediabox.width == 612


def test_pictures_are_not_mirrored():
    """On the page, a row runs to the right, and the next row lies nearer: lower down."""
    (right, _), (_, nearer), (_, above) = (
        cards.project(*a) for a in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    )
    assert right > 0 > nearer and above > 0


def test_with_no_flip_every_card_can_be_solved_face_up():
    board, options = "5 3 1", {"pieces": "pentominoes", "no_flip": True}
    request = PackGenerateRequest(input=board, all=True, **options)
    invented = solve(request)
    assert 0 < invented.available < invent(board, pieces="pentominoes").available
    for puzzle in invented.puzzles:
        asked = PackRequest(input=board, pieces=" ".join(puzzle.pieces), no_flip=True, count=True)
        assert solve(asked).count == puzzle.count
    cards_pdf = pypdf.PdfReader(
        BytesIO(inprocess.render(request, invented.model_dump(), "cards.pdf"))
    )
    assert "pieces face up" in cards_pdf.pages[0].extract_text()
    with pytest.raises(Problem, match="one layer"):
        invent(no_flip=True)
