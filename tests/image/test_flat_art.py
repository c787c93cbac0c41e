"""The files in the folder art are each named for their trouble."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from puzzlebus.messages import Problem
from puzzlebus.sentences import message
from tests.harness import EXAMPLES
from tests.walls import encoded, note_codes, random_art

ART = Path(__file__).parent / "art"
SKIN_TONES = np.array([(240, 200, 160), (120, 70, 30), (20, 20, 20), (150, 190, 230)], np.uint8)
SVG = b"""<?xml version="1.0"?>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20">
  <rect width="30" height="20" fill="#0a0"/><circle cx="15" cy="10" r="7" fill="gold"/>
</svg>"""


def art(name):
    return (ART / name).read_bytes()


def sprite(width=12, height=9):
    labels = np.random.default_rng(0).integers(len(SKIN_TONES), size=(height, width))
    return Image.fromarray(SKIN_TONES[labels]), labels


def shows(wall, labels):
    """Whether each ink is one sticker colour, and no two inks are the same one."""
    stickers = np.array([list(row) for row in wall.stickers])
    pairs = set(zip(labels.ravel(), stickers.ravel(), strict=True))
    return len(pairs) == len(set(labels.ravel())) == len(set(stickers.ravel()))


def differing(first, second):
    return np.mean(
        [a != b for a, b in zip(*map("".join, (first.stickers, second.stickers)), strict=True)]
    )


@pytest.mark.parametrize(
    ("name", "inks"),
    [
        ("blue-on-purple.png", 3),
        ("orange-on-grey.png", 3),
        ("purple-on-black.png", 3),
        ("white-on-red.png", 2),
        ("white-logo-on-clear.png", 2),
    ],
)
def test_inks_that_touch_get_different_stickers(preview, name, inks):
    wall = preview(art(name))
    assert wall.subject == "art"
    assert len(set(wall.inks.values())) == len(set("".join(wall.stickers))) == inks


def test_a_note_says_when_there_are_too_few_colours_for_that(preview):
    picture, _ = sprite()
    assert not any("touch" in note for note in preview(picture).notes)
    assert "touch, but both became" in preview(picture, without="ROG").notes[-1]


def test_an_ink_is_chosen_by_hand_and_its_neighbour_makes_way(preview):
    wall = preview(art("white-on-red.png"), ink="#ffffff=red")
    assert wall.inks["#ffffff"] == "R"
    assert len(set(wall.inks.values())) == 2


@pytest.mark.parametrize(
    ("picture", "ink", "cause"),
    [
        (ART / "white-on-red.png", "#00ff00=R", "no colour like #00ff00; it has #"),
        (ART / "white-on-red.png", "#ffffff=pink", "'pink' is not a cube colour"),
        (ART / "white-on-red.png", "#ffffff", "as in #7a28a0=R"),
        (EXAMPLES / "cat.jpg", "#ffffff=R", "seems a photograph"),
    ],
)
def test_an_ink_that_cannot_be_used_is_named(preview, picture, ink, cause):
    with pytest.raises(Problem, match=cause):
        preview(picture.read_bytes(), ink=ink)


@given(st.one_of(st.integers(1, 40), st.floats(1.8, 40)))
def test_a_sprite_enlarged_by_any_factor_is_a_pixel_to_a_sticker(preview, factor):
    picture, labels = sprite()
    assert shows(
        preview(picture.resize((round(12 * factor), round(9 * factor)), Image.NEAREST)), labels
    )


@pytest.mark.parametrize(("size", "factor"), [((3, 3), 64), ((24, 3), 10)])
def test_so_is_a_sprite_with_few_rows(preview, size, factor):
    picture, labels = sprite(*size)
    assert shows(preview(ImageOps.scale(picture, factor, Image.NEAREST)), labels)


def test_a_small_logo_with_hard_edges_is_no_sprite(preview):
    disc = Image.new("RGB", (140, 140), "#f0e0c0")
    ImageDraw.Draw(disc).ellipse((5, 5, 134, 134), "#503070")
    assert preview(disc).columns == 24


@pytest.mark.parametrize("picture", [ART / "lettering.png", EXAMPLES / "portrait.jpg"])
@pytest.mark.parametrize("corner", [0, 0.5, 1])
def test_a_crop_of_next_to_nothing_still_gives_a_wall(preview, picture, corner):
    wall = preview(picture.read_bytes(), crop=[corner, corner, 1e-20, 1e-20], cubes="7x3")
    assert (len(wall.stickers[0]), len(wall.stickers)) == (21, 9)


def test_a_sprite_saved_at_64_pixels_has_its_own_size_again(preview):
    wall = preview(art("art-6x6-at-64px.png"))
    assert (wall.columns, wall.rows) == (2, 2)


@pytest.mark.parametrize(("owned", "factor"), [(12, 1), (47, 1), (50, 2), (108, 3)])
def test_the_cubes_owned_enlarge_a_sprite_only_by_a_whole_factor(preview, owned, factor):
    picture, labels = sprite()
    assert shows(preview(picture, cubes=owned), labels.repeat(factor, 0).repeat(factor, 1))


@pytest.mark.parametrize("size", [(30, 30), (180, 150)])
def test_paint_on_a_picture_of_stickers_becomes_the_nearest_sticker(preview, size):
    picture, rows = random_art(*size)
    for place, paint in enumerate(["#0000ff", "#ffff00", "#ed1c24", "#00ff00"]):
        picture.paste(paint, (3 * place, 0, 3 * place + 3, 1))
    wall = preview(picture)
    assert wall.stickers == ["BBBYYYRRRGGG" + rows[0][12:], *rows[1:]]
    assert not any("touch" in note for note in wall.notes)


@pytest.mark.parametrize(
    ("inks", "stickers"), [("#000000 #dd0000 #ffce00", "BRY"), ("#002395 #ffffff #ed2939", "BWR")]
)
def test_a_flag_keeps_its_hues_and_is_no_sprite(preview, inks, stickers):
    flag = Image.new("RGB", (900, 600))
    for place, ink in enumerate(inks.split()):
        flag.paste(ink, (300 * place, 0, 300 * place + 300, 600))
    assert set(preview(flag).stickers) == {"".join(30 * sticker for sticker in stickers)}


@pytest.mark.parametrize("factor", [8, 40])
def test_a_flag_s_cross_reaches_its_edges(preview, factor):
    flag = Image.new("RGB", (22, 16), "#ba0c2f")
    for ink, inset in (("white", 0), ("#00205b", 1)):
        flag.paste(ink, (6 + inset, 0, 10 - inset, 16))
        flag.paste(ink, (0, 6 + inset, 22, 10 - inset))
    wall = preview(ImageOps.scale(flag, factor, Image.Resampling.NEAREST))
    assert wall.columns > 20 and not wall.notes
    assert all(set(edge) == set("RWB") for edge in (wall.stickers[0], wall.stickers[-1]))


def test_a_striped_flag_is_whole_on_a_wall_of_another_shape(preview):
    flag = Image.new("RGB", (900, 600), "white")
    flag.paste("#002395", (0, 0, 300, 600))
    flag.paste("#ed2939", (600, 0, 900, 600))
    assert preview(flag, cubes="10x10").stickers[15] == 10 * "B" + 10 * "W" + 10 * "R"
    assert preview(flag, cubes="10x10", fit="crop").stickers[0].count("B") < 10


@pytest.mark.parametrize("cubes", ["50", "100", "400", "12x12"])
def test_a_flag_that_loses_no_stripe_gets_no_border(preview, cubes):
    flag = Image.new("RGB", (1000, 600), "#dd0000")
    flag.paste("black", (0, 0, 1000, 200))
    flag.paste("#ffce00", (0, 400, 1000, 600))
    assert set("".join(preview(flag, cubes=cubes).stickers)) == set("BRY")


def test_a_simple_sprite_is_no_flag(preview):
    letter = Image.new("RGB", (11, 11), "white")
    letter.paste("red", (1, 1, 10, 3))
    letter.paste("red", (4, 1, 7, 10))
    assert preview(ImageOps.scale(letter, 10, Image.Resampling.NEAREST)).columns == 4
    stripes = np.where(np.indices((90, 120, 1))[1] % 2, (255, 255, 255), (0, 70, 173))
    assert preview(Image.fromarray(stripes.astype(np.uint8))).columns == 40


def test_a_white_badge_in_a_sticker_s_shade_gets_a_dark_ground(preview):
    badge = Image.new("RGBA", (400, 400))
    ImageDraw.Draw(badge).ellipse((0, 0, 399, 399), "white")
    badge.paste("#b71234", (150, 150, 250, 250))
    assert preview(badge).stickers[0][0] == "B"


def test_a_sprite_on_a_roomy_canvas_is_a_pixel_to_a_sticker(preview):
    canvas = Image.new("RGB", (96, 96), "white")
    canvas.paste(sprite()[0], (40, 40))
    wall = preview(canvas)
    assert (wall.subject, wall.columns, wall.rows) == ("art", 32, 32)


def test_a_pale_logo_on_transparency_gets_a_dark_ground_unless_one_is_given(preview):
    logo = art("white-logo-on-clear.png")
    assert preview(logo).stickers[0][0] == "B"
    assert preview(logo, background="red").stickers[0][0] == "R"


def test_a_jpeg_logo_has_no_halo(preview):
    clean, compressed = preview(art("lettering.png")), preview(art("lettering-quality-70.jpg"))
    assert set("".join(compressed.stickers)) == set("".join(clean.stickers))
    assert differing(clean, compressed) < 0.02


@pytest.mark.parametrize("file", sorted(ART.iterdir()), ids=lambda file: file.name)
def test_a_touch_of_brightness_changes_next_to_nothing(preview, file):
    assert differing(preview(file.read_bytes()), preview(file.read_bytes(), brightness=1.01)) < 0.01


def test_a_thin_stroke_is_kept_unbroken_with_a_note(preview):
    drawing = Image.new("RGB", (1800, 1200), "white")
    ImageDraw.Draw(drawing).line((100, 300, 1700, 900), "black", 8)
    wall = preview(drawing.reduce(2))
    columns = list(zip(*wall.stickers, strict=True))
    assert all("B" in column for column in columns[6:-6])
    assert wall.notes == [str(message("strokes-too-thin"))]


def test_sharp_corners_are_not_thin_strokes(preview):
    chart = Image.new("RGB", (1200, 1200), "white")
    for start, end, ink in [
        (0, 100, "red"),
        (100, 160, "gold"),
        (160, 290, "green"),
        (290, 360, "blue"),
    ]:
        ImageDraw.Draw(chart).pieslice((100, 100, 1100, 1100), start, end, ink)
    assert preview(chart.reduce(2)).notes == []


def test_lettering_on_a_two_sided_wall_gets_a_warning(preview):
    assert "lettering-backwards" in note_codes(preview(art("lettering.png")))
    assert "lettering-backwards" not in note_codes(preview(art("lettering.png"), sides=1))
    assert "lettering-backwards" not in note_codes(preview(SVG))


def test_each_letter_may_have_its_own_colour(preview):
    word = Image.new("RGB", (800, 300), "white")
    for place, (letter, ink) in enumerate(
        zip("PLAY", ["red", "blue", "green", "orange"], strict=True)
    ):
        ImageDraw.Draw(word).text((40 + 170 * place, 0), letter, ink, font_size=250, stroke_width=6)
    assert "lettering-backwards" in note_codes(preview(word))


def test_a_logo_is_not_cut_to_fit_the_wall_unless_that_is_asked(preview):
    assert preview(art("lettering.png"), cubes="15x15").crop == (0, 0, 1, 1)
    assert preview(art("lettering.png"), cubes="15x15", fit="crop").crop[2] == pytest.approx(0.5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_svg_is_read(preview, encoding):
    wall = preview(SVG.decode().encode(encoding))
    assert (wall.columns, wall.rows) == (30, 20)
    assert (wall.stickers[0][0], wall.stickers[30][45]) == ("G", "Y")
    assert set("".join(wall.stickers)) == {"G", "Y"}


def test_an_svg_sized_in_millimetres_has_no_line_at_its_edge(preview):
    in_mm = SVG.replace(b"viewBox", b'width="100mm" height="66.67mm" viewBox')
    assert preview(in_mm) == preview(SVG)


@pytest.mark.parametrize("fit", [b"none", b"xMidYMid slice"])
def test_an_svg_has_the_shape_of_its_page(preview, fit):
    page = b'width="900px" height="300" preserveAspectRatio="%s" viewBox' % fit
    wall = preview(SVG.replace(b"viewBox", page))
    assert (wall.columns, wall.rows) == (42, 14)


def test_an_svg_cannot_show_a_file_from_the_server(preview, tmp_path):
    (tmp_path / "secret.png").write_bytes(encoded(sprite()[0]))
    link = f'<image href="{tmp_path}/secret.png" width="30" height="20"/></svg>'
    with pytest.raises(Problem, match="links to another picture"):
        preview(SVG.replace(b"</svg>", link.encode()))


@pytest.mark.parametrize(
    ("content", "cause"), [(SVG[:-9], "cannot be read as SVG"), (b"<html/>", "'html' markup")]
)
def test_other_markup_is_named(preview, content, cause):
    with pytest.raises(Problem, match=cause):
        preview(content)
