"""Cards on which a head must meet a tail."""

import io
import random

import numpy as np
import pytest
from PIL import Image

from puzzlebus import solve
from puzzlebus.messages import EdgesAnalyseRequest, EdgesRequest, Problem
from puzzlebus.runtime import inprocess

WAYS = {
    "case": lambda side: "ABCDEFGH"[side - 1] if side > 0 else "abcdefgh"[-side - 1],
    "suffix": lambda side: f"{abs(side)}{'ab'[side < 0]}",
    "sign": "{:+}".format,
    "minus": str,
}


def cut(width, height, seed, pictures=4):
    """The cards of a solved board, shuffled and turned. A side meets its negative."""
    chance = random.Random(seed)
    sides = [side for side in range(-pictures, pictures + 1) if side]
    across, down = ([chance.choices(sides, k=width + 1) for _ in range(height + 1)] for _ in "ab")
    cards = [
        np.roll([-down[y][x], across[y][x + 1], down[y + 1][x], -across[y][x]], chance.randrange(4))
        for y, x in np.ndindex(height, width)
    ]
    chance.shuffle(cards)
    return [card.tolist() for card in cards]


def written(cards, way="case", size=""):
    return "\n".join([size, *(" ".join(map(WAYS[way], card)) for card in cards)])


def counted_plainly(cards, width, laid=()):
    x, total = len(laid) % width, 0 if cards else 1
    for number, card in enumerate(cards):
        for turned in (card[turn:] + card[:turn] for turn in range(4)):
            fits_above = len(laid) < width or laid[-width][2] == -turned[0]
            if fits_above and (not x or laid[-1][1] == -turned[3]):
                total += counted_plainly(
                    cards[:number] + cards[number + 1 :], width, (*laid, turned)
                )
    return total


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("width", "height", "order"), [(3, 3, "rows"), (3, 3, "spiral"), (4, 2, "checkpoints")]
)
def test_the_count_is_that_of_a_plain_search(way, width, height, order):
    cards = cut(width, height, seed=1)
    text = written(cards, way, "" if width == height else f"{width} {height}")
    answer = solve(EdgesRequest(input=text, count=True, order=order))
    assert answer.halves and answer.count == counted_plainly(cards, width) > 0


def test_a_solution_is_drawn_with_no_mismatch_marked():
    request = EdgesRequest(input=written(cut(3, 3, seed=2)))
    answer = solve(request)
    picture = Image.open(io.BytesIO(inprocess.render(request, answer.model_dump(), "board.png")))
    assert answer.solved and answer.link is None
    assert (255, 0, 0) not in {colour for _, colour in picture.getcolors(10**6)}
    assert solve(EdgesAnalyseRequest(input=request.input)).faults == []


def test_a_large_board_gets_a_best_score():
    answer = solve(EdgesRequest(input=written(cut(9, 9, seed=3, pictures=8)), seconds=1))
    assert answer.score > 0.75 * answer.edges


def test_a_file_that_could_have_a_rim_is_refused_until_the_option_settles_it():
    text = "x A a x\nx X A x\nx A X x\nx a A x"
    with pytest.raises(Problem, match=r"^match: the sides could be halves"):
        solve(EdgesRequest(input=text, count=True))
    results = (
        solve(EdgesRequest(input=text, count=True, match=m, sides="nesw"))
        for m in ("halves", "colours")
    )
    assert [answer.halves for answer in results] == [True, None]


def test_a_half_with_no_partner_gets_a_note():
    text = written(cut(3, 3, seed=2)).replace("A", "E", 1)
    assert "E" in solve(EdgesRequest(input=text, count=True)).coded_notes[0].values["halves"]
