"""Brings the translations' catalogues up to date with the source, and cuts their fonts.

python -m tools.catalogues [NEW CODE]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po
from fontTools import subset

from puzzlebus import colours, languages, sentences
from puzzlebus_gateway import pages, translating
from puzzlebus_image.files import typefaces

ROOT = Path(__file__).parent.parent
IMAGE, GATEWAY = ROOT / "services/image", ROOT / "services/gateway"
MARKERS = {"_": None, "N_": None, "ngettext": (1, 2)}

SYSTEM_FONTS = Path("/usr/share/fonts/truetype")
FONTS = "noto/NotoSans-{}.ttf", "bizud-gothic/BIZUDPGothic-{}.ttf"
"""From Debian's fonts-noto-core and fonts-morisawa-bizud-gothic. A language gets the first that will do."""
BESIDES_THE_WORDS = "".join(map(chr, range(0x20, 0x7F))) + "\xa0\xd7"


def _marked() -> Iterator[str | tuple[str, ...]]:
    for file in sorted(IMAGE.rglob("*.py")):
        yield from (text for _, text, _, _ in extract_from_file("python", file, MARKERS))
    # Babel's reader of scripts misses texts inside nested template strings.
    for file in sorted(GATEWAY.rglob("*.js")):
        script = file.read_text("utf-8")
        yield from re.findall(r'\b(?:_|pieces)\("([^"]+)"', script)
        yield from re.findall(r'\bngettext\("([^"]+)", "([^"]+)"', script)


def _codes() -> Iterator[str]:
    """Of a wall's notes, of a cube's slips, and of the problems that a building page can meet."""
    yield from ("of-one-picture", "scheme-in-words", *sentences.templates("slips"))
    yield from sentences.templates("camera")
    source = "".join(file.read_text("utf-8") for file in IMAGE.rglob("*.py"))
    yield from (code for code in sentences.templates("notes") if f'"{code}"' in source)
    for folder, makers in (
        (IMAGE, "message"),
        (GATEWAY / "puzzlebus_gateway/kept", "Conflict|Busy|_Rate"),
    ):
        for file in sorted(folder.rglob("*.py")):
            yield from re.findall(rf'\b(?:{makers})\(\s*"([\w-]+)"', file.read_text("utf-8"))


def template() -> Catalog:
    """Every text that a language needs."""
    catalogue = Catalog()
    for letter, name in colours.NAMES.items():
        catalogue.add(name, context="word")
        catalogue.add(colours.SHORT_NAMES[letter], context="short name of a colour")
        catalogue.add(letter, context="letter of a colour")
    for side in ("front", "back"):
        catalogue.add(side, context="word")
    for text in _marked():
        catalogue.add(text)
    for page in pages.PAGES.values():
        for text in (
            translating.TEXT_IN_HTML.findall(pages.framed(page)) if page.is_translated else ()
        ):
            catalogue.add(text.strip())
    for code in _codes():
        catalogue.add(sentences.templates()[code], context=code)
    return catalogue


def characters(catalogue: Catalog) -> set[str]:
    texts = (entry.string for entry in catalogue if entry.id)
    return set("".join("".join(text or "") for text in texts)) - set(
        "←→✓\n"
    )  # Those are for screens.


def _cut_fonts(code: str, needed: set[str]) -> None:
    if all(character.encode("cp1252", "ignore") for character in needed):
        return
    options = subset.Options(layout_features=[], hinting=False, name_IDs=["*"])
    for pattern in FONTS:
        fonts = [
            subset.load_font(SYSTEM_FONTS / pattern.format(weight), options)
            for weight in ("Regular", "Bold")
        ]
        if all(ord(character) in fonts[0].getBestCmap() for character in needed):
            break
    else:
        sys.exit(f"{code}: no font in FONTS has all of its characters")
    for font, name in zip(fonts, (code, f"{code}-bold"), strict=True):
        cutter = subset.Subsetter(options)
        cutter.populate(text="".join(needed) + BESIDES_THE_WORDS)
        cutter.subset(font)
        subset.save_font(font, typefaces.FOLDER / f"{name}.ttf", options)


def main(*new_codes: str) -> None:
    for code in (*languages.CODES[1:], *new_codes):
        old = (
            Catalog(code, header_comment="# Who translated this?")
            if code in new_codes
            else languages.catalogue(code)
        )
        new = Catalog(code, project="Puzzlebus", header_comment=old.header_comment, fuzzy=False)
        for entry in template():
            if entry.id:
                known = old.get(entry.id, entry.context)
                new.add(
                    entry.id, known.string if known else None, context=entry.context
                ).flags.clear()
        with (languages.FOLDER / f"{code}.po").open("wb") as file:
            file.write(_header(new, code))
            write_po(file, new, width=110, omit_header=True)
        _cut_fonts(code, characters(new))
        missing = sum(
            not all(entry.string if entry.pluralizable else [entry.string]) for entry in new
        )
        print(f"{code}: {missing} of {len(new)} texts to translate")


def _header(catalogue: Catalog, code: str) -> bytes:
    """Without Babel's dates, so that only a changed text changes the file."""
    lines = [
        f"Language: {code}",
        f"Plural-Forms: {catalogue.plural_forms}",
        "Content-Type: text/plain; charset=utf-8",
    ]
    quoted = "".join(f'"{line}\\n"\n' for line in lines)
    return f'{catalogue.header_comment}\nmsgid ""\nmsgstr ""\n{quoted}\n'.encode()


if __name__ == "__main__":
    main(*sys.argv[1:])
