"""Known counts and lengths, to test the solvers against. The README has their sources."""

from pathlib import Path

from tests.tables import rows

FOLDER = Path(__file__).parent


def table(name):
    return rows(FOLDER / f"{name}.tsv")
