import json

import pytest

from puzzlebus.messages import MosaicRequest, Problem

MINE = {"R": "#c81e3a", "B": "#0051ba"}


def colours(palette):
    return MosaicRequest.parse({"palette": palette}).palette


@pytest.mark.parametrize(
    "palette",
    [
        "red=#c81e3a,blue=#0051ba",
        "red=#c81e3a\nblue=#0051ba\n",
        "My cubes, 2026\r\n\r\nRed;200;30;58\r\nBLUE;#0051BA\r\n",
        "name=Club set #2\nR: c81e3a\nB: rgb(0, 81, 186)",
        "colour,R,G,B\nred,200,30,58\nblue,0,81,186",
        "colour,hex,red,green,blue\nred,#c81e3a,200,30,58\nblue,#0051ba,0,81,186",
        "GIMP Palette\nName: Club\n#\n200  30  58\tRed\n  0  81 186\tBlue\n",
        "# Bought 12 03 24, a facade\nred=#c81e3a\nblue=#0051ba",
        "My stickers\n===========\nversion=1\nred #c81e3a\nblue #0051ba",
        "red=#c81e3a # my red\nblue=#0051ba   # darker than 00 70 173",
        "Red and blue set\nred=#c81e3a\nblue=#0051ba",
        "# Set #123\nred=#c81e3a\nblue=#0051ba",
        "red=#c81e3a\n// blue next\nblue=#0051ba",
        json.dumps({"name": "facade", **MINE}, indent=2),
        {"Red": "#c81e3a", "b": "0,81,186"},
    ],
)
def test_a_palette_is_read_as_people_write_it(palette):
    assert colours(palette) == colours("classic") | MINE


@pytest.mark.parametrize(
    ("palette", "cause"),
    [
        ("yelow=#eeee00", "'yelow' is not one of white, yellow"),
        ("red=#c81e3a,yelow=#eeee00", "'yelow'"),
        ("black=#000000 red=#c81e3a", "'black'"),
        ("red=#c81e3a\nblack=#000", "'black'"),
        ("red #c81e3a\nblack #000", "'black'"),
        ("red #c81e3a\r\nblack 000000\r\n", "'black'"),
        ("gren 009900\nred c81e3a", "'gren'"),
        ("black #000\nred #c81e3a", "'black'"),
        ("Set #123\nred=#c81e3a", "if that line is a title"),
        ("red #c81e3a\nyelow eeeeee", "'yelow'"),
        ("red:#c81e3a\nyelow:yellow", "'yelow'"),
        ("red=#c81e3a\nyelow=green", "'yelow'"),
        ("red=#c81e3a,grey=black", "'grey'"),
        ("red=#c81e3a,yelow #ee0", "'yelow'"),
        ("red=#c81e3a,yelow eeee00", "'yelow'"),
        ("red=#c81e3a,yelow=", "'yelow'"),
        ("Red;200;30;58\nGrün;0;155;72", "'Grün'"),
        ('{"red": "#c81e3a", "pink": "#ffc0cb"}', "'pink'"),
        ({"red": "#c81e3a", "black": "#000000"}, "'black'"),
        ({"rg": "#c81e3a"}, "'rg'"),
        ("#c81e3a\n#0051ba", "name before its shade"),
        ("red=#c81e3", "'#c81e3' is not a colour"),
        ("red=#c81e3a,R=#ff0000", "at most once"),
    ],
)
def test_an_entry_that_cannot_be_used_is_refused_by_name(palette, cause):
    with pytest.raises(Problem, match=cause):
        colours(palette)
