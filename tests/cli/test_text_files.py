"""Text as editors and shells save it."""

import json

import pytest

from puzzlebus import solve
from puzzlebus.cli import text_files
from puzzlebus.kept import backup
from puzzlebus.messages import MosaicRequest, PackRequest, Problem
from puzzlebus.runtime.inprocess import render
from tests.harness import EXAMPLES, puzzlebus
from tests.walls import encoded, random_art

ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be"]
DOCUMENTS = {
    "TextEdit": ("RTF", "{\\rtf1\\ansi\\ansicpg1252\n\\f0\\fs24 \\cf0 0 0 1 7}"),
    "a browser": ("HTML", "\n\n<!DOCTYPE html>\n<html><body><pre>0 0 1 7</pre></body></html>"),
    "Word": ("HTML", '\ufeff<html xmlns:o="urn:schemas-microsoft-com:office:office">0 0 1 7'),
    "XHTML": ("HTML", '<?xml version="1.0"?>\n<!-- saved -->\n<html><p>0 0 1 7</p></html>'),
    "a fragment": ("HTML", "<table><tr><td>0</td></tr></table>"),
}
TEXT_INPUTS = [
    ("cube", "input", {}),
    ("cube", "input", {"each": True}),
    ("cube", "scramble", {}),
    ("cube", "goal", {}),
    ("pattern", "start", {"pattern": "WYOBRGYWO"}),
    ("slide", "input", {}),
    ("slide", "goal", {"input": "1 2 / 3 _"}),
    ("pack", "input", {}),
    ("pack", "pieces", {"input": "2 2 1"}),
    ("edges", "input", {}),
    ("mosaic", "palette", {}),
]


def marked(text, encoding):
    return ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding)


@pytest.mark.parametrize("source", DOCUMENTS)
def test_every_text_input_says_to_save_a_document_as_plain_text(source):
    form, document = DOCUMENTS[source]
    for kind, option, others in TEXT_INPUTS:
        with pytest.raises(Problem, match=rf"^{option}: .*\({form}\); save it as plain text"):
            solve({"kind": kind, option: document, **others})


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_with_a_mark_at_its_start_is_read(encoding, tmp_path):
    file = tmp_path / "saved.txt"
    file.write_bytes(marked("# Zoë\n3 3 2\n", encoding))
    for read in (text_files.read_text, text_files.read_board):
        assert read(str(file)) == "# Zoë\r\n3 3 2\r\n"
    xml = solve({"kind": "pack-export", "input": "2 1 1", "pieces": "Bar\n..\n"}).xml
    file.write_bytes(marked(xml, encoding))
    assert solve(PackRequest(input=text_files.read_board(str(file)))).count == 1


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_saved_wall_and_a_backup_with_a_mark_are_read(encoding):
    request = MosaicRequest(title="Zoë")
    wall = solve(request, picture=encoded(random_art(6, 3)[0]))
    saved = render(request, wall.model_dump(), "mosaic.json").decode()
    again = solve(MosaicRequest(), picture=marked(saved, encoding))
    assert (again.title, again.cubes) == ("Zoë", wall.cubes)
    empty = json.dumps({"format": "puzzlebus-walls", "version": 1, "walls": []}, indent=1)
    assert backup.read(marked(empty, encoding)).walls == []


def test_bytes_that_are_no_text_are_refused(tmp_path):
    (tmp_path / "photo.txt").write_bytes(photo := (EXAMPLES / "cat.jpg").read_bytes()[:1000])
    with pytest.raises(Problem, match="save it as plain text"):
        text_files.read_text(str(tmp_path / "photo.txt"))
    with pytest.raises(Problem, match="not a whole backup"):
        backup.read(photo)


def test_a_command_reads_a_palette_that_powershell_wrote(tmp_path):
    (tmp_path / "mine.txt").write_bytes(marked("red=#aa1122\n", "utf-16-le"))
    (tmp_path / "art.png").write_bytes(encoded(random_art(3, 3)[0]))
    run = puzzlebus("mosaic", "art.png", "--palette", "mine.txt", "--json", cwd=tmp_path)
    assert json.loads(run.stdout)["palette"]["R"] == "#aa1122"
