"""The text that users give, as their editors and shells save it."""

import json
import re

from puzzlebus.runtime.problems import Invalid

_DOCUMENTS = {
    "RTF": re.compile(r"\s*\{\\rtf"),
    # Only HTML's own tags count, since BurrTools writes XML, and cubers write <R,U>.
    "HTML": re.compile(
        r"""(\s+ | <\?xml[^>]*> | <!--.*?-->)*+
            <(!doctype\s+html|html|head|body|meta|style|table|div|span|pre|p)[\s>]""",
        re.IGNORECASE | re.DOTALL | re.VERBOSE,
    ),
}


def decoded(content: bytes, errors: str = "strict") -> str:
    """UTF-8 or UTF-16, with or without a mark at its start. PowerShell's `>` writes UTF-16."""
    return content.decode(json.detect_encoding(content), errors)


def checked(text: str) -> str:
    """Refuses a formatted document, whose markup a reader would take for part of the puzzle."""
    text = text.removeprefix("\ufeff")
    for form, start in _DOCUMENTS.items():
        if start.match(text):
            raise Invalid("not-plain-text", form=form)
    return re.sub(r"\r(?!\n)", "\n", text)  # Excel for Mac may end lines with a return alone.
