"""Every note and problem is a code with values, from which its sentence is made."""

import ast
import json
import re

import pytest

from puzzlebus import solve
from puzzlebus.messages import CubeRequest, MosaicRequest, Problem
from puzzlebus.runtime import problems
from puzzlebus.sentences import Message, from_sentence, message, templates
from tests.harness import ROOT
from tests.walls import encoded, random_art

KINDS = {kind.__name__ for kind in Problem.__subclasses__()}
MAKERS = KINDS | {"Problem", "Missing", "Invalid", "message", "quoted_in"}
SOURCE = {
    path.relative_to(ROOT): ast.parse(path.read_text())
    for folder in ("puzzlebus", "services")
    for path in (ROOT / folder).rglob("*.py")
}


def calls():
    for path, tree in SOURCE.items():
        for node in ast.walk(tree):
            name = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
            if name in MAKERS and node.args:
                yield f"{path}:{node.lineno}", name, node


def test_every_code_has_a_sentence_and_is_given_its_values():
    faults, checked = [], 0
    for place, name, call in calls():
        code, given = call.args[0], {keyword.arg for keyword in call.keywords}
        if isinstance(code, ast.JoinedStr) and " " in ast.unparse(code):
            faults.append(f"{place}: a sentence, not a code")
        elif isinstance(code, ast.Constant):
            checked += 1
            needed = set(re.findall(r"\{(\w+)", templates().get(code.value, "{its_sentence}")))
            missing = needed - given - ({"problem"} if name == "quoted_in" else set())
            if missing and None not in given:
                faults.append(f"{place}: {code.value} lacks {missing}")
    assert not faults and checked > 300


def test_every_sentence_is_used():
    nodes = (node for tree in SOURCE.values() for node in ast.walk(tree))
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    written |= {name.replace("_", "-") for name in problems._LIMITS}
    written |= {f"give-{kind}" for kind in problems._KINDS_OF_VALUE}
    assert not templates().keys() - written


def test_a_result_has_each_note_as_a_sentence_and_as_data():
    answer = solve(CubeRequest(scramble="r u'"))
    assert answer.notes and list(map(str, answer.coded_notes)) == answer.notes


def test_a_wall_s_notes_name_their_option_and_values():
    wall = solve(MosaicRequest(), picture=encoded(random_art(7, 6)[0])).model_dump(mode="json")
    values = {"colour": "white", "width": 9, "height": 6}
    padded = {"code": "padded", "option": "background", "values": values}
    assert wall["coded_notes"][1] == padded
    assert [str(Message(**note)) for note in wall["coded_notes"]] == wall["notes"]


def test_notes_that_were_saved_as_text_alone_or_edited_still_load():
    wall = solve(MosaicRequest(), picture=encoded(random_art(7, 6)[0])).model_dump(mode="json")
    edited = wall | {"notes": [*wall["notes"], "Glue the {top} row."]}
    for saved in (edited, {key: edited[key] for key in edited.keys() - {"coded_notes"}}):
        again = solve(MosaicRequest(), picture=json.dumps(saved).encode())
        assert again.notes == edited["notes"]
        assert [note.code for note in again.coded_notes] == ["pixel-art-kept", "padded", "text"]


def test_a_note_of_one_picture_keeps_its_code():
    note = message("face-cut", "fit").of_picture("back")
    assert str(note).startswith("Back: The wall's shape")
    assert from_sentence(str(note)).model_dump() == note.model_dump() | {"option": None}


def test_a_problem_has_a_code_an_option_and_values_and_survives_the_wire():
    with pytest.raises(Problem) as raised:
        solve(MosaicRequest(edits=["99,1,R"]), picture=encoded(random_art(6, 3)[0]))
    details = json.loads(json.dumps(raised.value.details()))
    assert (details["code"], details["option"]) == ("edit-outside", "edits")
    assert details["values"] == {"x": 99, "y": 1, "width": 6, "height": 3}
    assert details["detail"] == "edits: 99,1 is outside the wall's 6x3 stickers"
    assert type(Problem.from_details(details)) is problems.BadInput


def test_an_internal_error_arrives_as_no_special_kind():
    assert type(Problem.from_details(Problem("internal", what="x").details())) is Problem
