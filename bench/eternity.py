"""Eternity II's score after a long search, on every core."""

from bench.edges import STARTER
from bench.measuring import corpus, report
from puzzlebus import solve
from puzzlebus.messages import EdgesRequest


def main() -> None:
    text = (corpus() / "edges/e2-pieces.txt").read_text()
    score = solve(EdgesRequest(input=text, clue=[STARTER], seconds=600)).score
    report("Eternity II in ten minutes", str(score), "466", score >= 466)
