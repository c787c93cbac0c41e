"""The unfinished branches of a depth-first search, which can be divided among workers."""

from typing import Self

from puzzlebus.runtime.work import Model


class Frontier(Model):
    path: list[int]
    """The choices made."""
    branches: list[tuple[int, int, float]]
    """A stack of those still to try: the depth, the choice, and its share of the whole search."""

    @classmethod
    def from_choices(cls, placements: list[int]) -> Self:
        return cls(path=[], branches=[(0, p, 1 / len(placements)) for p in placements[::-1]])

    @classmethod
    def by_depth(cls, path: list[int], depths: list[int], choices: list[int]) -> Self:
        """For a search that does not track each branch's size: a shallower branch counts as larger."""
        branches = [
            (depth, choice, 0.5**depth) for depth, choice in zip(depths, choices, strict=True)
        ]
        return cls(path=path[: depths[-1]], branches=branches)

    @property
    def share(self) -> float:
        return sum(share for _, _, share in self.branches)

    @classmethod
    def deal(cls, frontiers: list[Self], parts: int) -> list[Self]:
        """Splits the largest frontier in two, again and again, until there are so many `parts`."""
        while len(frontiers) < parts and (whole := [f for f in frontiers if len(f.branches) > 1]):
            largest = max(whole, key=lambda frontier: frontier.share)
            halves = largest.branches[::2], largest.branches[1::2]
            frontiers = [frontier for frontier in frontiers if frontier is not largest]
            frontiers += [cls(path=largest.path[: half[-1][0]], branches=half) for half in halves]
        return frontiers
