import random
import re
from typing import Annotated

import typer

from puzzlebus.cli import flags, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.cli.text_files import read_text, typed_or_read
from puzzlebus.messages.sliding import GOALS, Rows, SlideRequest, SlideShuffleRequest
from puzzlebus.runtime.work import Data


def _board(argument: str) -> str:
    """It may stand on the command line in place of its file."""
    is_a_name = len(re.findall("[0-9]", argument)) < 3 or re.fullmatch(r"[A-Za-z]{2}\S*", argument)
    are_letters = len(re.findall(r"(?<!\w)[A-Za-z](?!\w)", argument)) > 2
    return read_text(argument) if is_a_name and not are_letters else typed_or_read(argument)


def _goal(given: Data) -> Data:
    goal = given.get("goal", GOALS[0])
    return {} if goal.lower() in GOALS else {"goal": typed_or_read(goal)}


@flags.for_request(SlideRequest)
def slide(
    order: Order[SlideRequest],
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Rows of numbers or letters, with 0, _, . or x for the blank."
        ),
    ],
) -> None:
    """Solve a sliding-tile puzzle, from 2x2 to 16x16."""
    answer = order.run(order.request(input=_board(file), **_goal(order.given)))
    if "boards" in answer:
        return terminal.tell_list(answer["boards"], None if order.as_json else _in_a_line)
    if order.as_json:
        return
    letters = answer.get("letters")
    if answer["steps"]:
        for tile, step in zip([None, *answer["tiles"]], answer["steps"], strict=True):
            move = f"Slide {_name(tile, letters)}" if tile else "Start"
            print("{move}: g = {g}, h = {h}, f = {f}".format(move=move, **step))
            print(_drawn(step["board"], tile, letters), end="\n\n")
    if not answer["tiles"]:
        return print("The board is already solved.")
    print("Slide", *(_name(tile, letters) for tile in answer["tiles"]))
    print(f"{terminal.counted(answer['length'], 'move')}, {terminal.proof(answer)}.")
    if effort := {"astar": "A* expanded", "ida": "IDA* generated"}.get(answer["algorithm"]):
        print(f"{effort} {terminal.counted(answer['nodes'], 'node')}.")


@flags.for_request(SlideShuffleRequest)
def shuffle(
    order: Order[SlideShuffleRequest],
    size: Annotated[str, typer.Argument(metavar="WIDTHxHEIGHT")],
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="The same seed gives the same board. Default: a new one."),
    ] = None,
) -> None:
    """Print a solvable sliding-tile board, for `slide`."""
    seed = random.getrandbits(60) if seed is None else seed
    answer = order.run(order.request(size=size, seed=seed, **_goal(order.given)))
    if not order.as_json:
        print(_drawn(answer["board"]))


def _name(tile: int, letters: list[str] | None) -> str:
    return "_" if not tile else letters[tile - 1] if letters else str(tile)


def _in_a_line(answer: Data) -> str:
    tiles = " ".join(_name(tile, answer.get("letters")) for tile in answer["tiles"])
    return f"{tiles}  ({terminal.counted(answer['length'], 'move')}, {terminal.proof(answer)})".lstrip()


def _drawn(rows: Rows, moved: int | None = None, letters: list[str] | None = None) -> str:
    width = len(_name(max(map(max, rows)), letters))

    def square(tile: int) -> str:
        text = _name(tile, letters).rjust(width)
        return terminal.painted(text, "#ffd500") if tile == moved else text

    return "\n".join(" ".join(map(square, row)) for row in rows)
