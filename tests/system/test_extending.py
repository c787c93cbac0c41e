"""The manual's steps for a new puzzle and a new option, done to a copy of the source."""

import os
import shutil

import pytest

from tests.harness import ROOT, http, puzzlebus

PARTS = ROOT / "tests/new_puzzle"


class Copy:
    def __init__(self, folder):
        self.folder = folder
        for package in (ROOT / "puzzlebus", *ROOT.glob("services/*/puzzlebus_*")):
            shutil.copytree(package, folder / package.name, ignore=shutil.ignore_patterns("__pyc*"))
        self.environment = {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}

    def add(self, source, path):
        shutil.copy(PARTS / source, self.folder / path)

    def insert(self, path, before, text):
        source = (self.folder / path).read_text()
        assert before in source
        (self.folder / path).write_text(source.replace(before, text + before, 1))

    def run(self, *arguments):
        return puzzlebus(*arguments, **self.environment)


@pytest.fixture
def copy(tmp_path, deployment):
    copy = Copy(tmp_path / "source")
    deployment.environment |= copy.environment
    return copy


def test_adding_a_puzzle(copy, deployment):
    copy.add("messages.py", "puzzlebus/messages/queens.py")
    exports = "from puzzlebus.messages.queens import QueensRequest, QueensResult\n"
    copy.insert("puzzlebus/messages/catalogue.py", "__all__", exports)
    copy.add("solving.py", "puzzlebus_tiling/queens.py")
    copy.insert("puzzlebus_tiling/service.py", '"puzzlebus_tiling.', '"puzzlebus_tiling.queens", ')
    copy.add("queens.toml", "puzzlebus/sentences/en/queens.toml")
    copy.add("command.py", "puzzlebus/cli/queens.py")
    copy.insert("puzzlebus/cli/__init__.py", '"prepare":', '"queens": "queens.queens", ')

    assert copy.run("queens").stdout == "92\n"
    assert "The board's side. From 1 to 20. Default: 8." in copy.run("queens", "--help").stdout
    deployment.everything(["tiling"])
    assert copy.run("queens", "--side", 10, "--server", deployment.url).stdout == "724\n"
    cut_short = copy.run(
        "queens", "--side", 20, "--seconds", 1, "--json", "--server", deployment.url
    )
    assert '"complete": false' in cut_short.stdout
    assert deployment.api("POST", "jobs", {"kind": "queens", "side": 3}).status == 422
    documents = http("GET", f"{deployment.url}/openapi.json").json
    assert "QueensResult" in documents["components"]["schemas"]


def test_an_option_that_is_added_to_a_model_reaches_the_flags_the_api_and_the_pages(
    copy, deployment
):
    option = '    gloss: float = Field(0.5, ge=0, le=2)\n    """How shiny."""\n'
    copy.insert("puzzlebus/messages/mosaic_options.py", "    sharpen: float", option)

    assert "How shiny. From 0 to 2. Default: 0.5." in copy.run("mosaic", "--help").stdout
    refusal = copy.run("mosaic", os.devnull, "--gloss", 3)
    assert (refusal.returncode, refusal.stderr) == (2, "puzzlebus: gloss: give 2 or less\n")
    deployment.everything([])
    schemas = http("GET", f"{deployment.url}/openapi.json").json["components"]["schemas"]
    assert schemas["PreviewCall"]["properties"]["gloss"]["description"] == "How shiny."
    facts = http("GET", f"{deployment.url}/facts.js").body.decode()
    assert '"gloss": {"usual": 0.5, "choices": [], "limits": {"min": 0, "max": 2}}' in facts
