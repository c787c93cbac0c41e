"""Every language has every text, with the values that the code gives it."""

import re
from string import Formatter

import pytest

from puzzlebus import languages
from puzzlebus.colours import NAMES, spoken_letter, spoken_short_name
from puzzlebus.languages import ngettext
from puzzlebus.sentences import message
from tools import catalogues

every_translation = pytest.mark.parametrize("code", languages.CODES[1:])


@pytest.fixture(scope="module")
def needed():
    return [entry for entry in catalogues.template() if entry.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def values_in(text):
    """Their names, with those inside a choice."""
    fields = [(name, spec) for _, name, spec, _ in Formatter().parse(text) if name]
    return {name for name, _ in fields}.union(*(values_in(spec) for _, spec in fields))


@every_translation
def test_no_text_is_missing_or_left_over(code, needed):
    catalogue = languages.catalogue(code)
    found = {entry.id: catalogue.get(entry.id, entry.context) for entry in needed}
    assert not [text for text, entry in found.items() if not (entry and all(forms(entry.string)))]
    assert len(catalogue) == len(needed)
    assert not [entry.id for entry in catalogue if entry.id and entry.fuzzy]


@every_translation
def test_a_translation_has_the_values_of_its_original_and_every_plural_form(code):
    catalogue, faults = languages.catalogue(code), []
    for entry in filter(lambda entry: entry.id, catalogue):
        wanted = values_in(forms(entry.id)[-1])
        for text in forms(entry.string):
            choices = re.findall(r":#([^}]*)", text)
            if values_in(text) != wanted or any(
                c.count("|") + 1 != catalogue.num_plurals for c in choices
            ):
                faults.append(text)
    assert not faults


@every_translation
def test_colours_can_be_told_apart_by_their_letters(code):
    with languages.speaking(code):
        letters, short = set(map(spoken_letter, NAMES)), set(map(spoken_short_name, NAMES))
    assert len(letters) == len(short) == 6
    assert {len(letter) for letter in letters} == {1} and max(map(len, short)) <= 3
    assert not short & set("URFDLB")


def test_plurals_numbers_and_notes_follow_the_language():
    with languages.speaking("ru"):
        counted = [ngettext("{count:,} cube", "{count:,} cubes", n) for n in (1, 3, 11, 1021)]
    assert counted == ["1 кубик", "3 кубика", "11 кубиков", "1\xa0021 кубик"]
    note = message("blank-wall", colour="white").of_picture("back")
    assert "white" in str(note)
    assert not re.search("white|Back|sticker", note.in_language(languages.language("de")))


@pytest.mark.parametrize(
    ("tag", "code"),
    [("pt-BR", "pt"), (" DE ", "de"), ("ja_JP.UTF-8", "ja"), ("sw", None), ("", None)],
)
def test_a_tag_finds_its_language(tag, code):
    assert languages.nearest(tag) == code
