"""The headings of `mosaic --help`."""

from typing import Any

from typer.core import TyperCommand

from puzzlebus.messages.mosaic_options import OF_A_PICTURE

HEADINGS = {
    "Start here": "cubes sides builders title out",
    "Words, codes and shapes": "text qr caption caption_at shape",
    "What to show": "focus ignore framing crop rotate fit backdrop background",
    "Colours and style": "simplify max_turns style subject without inks edits ramp thresholds strength",
    "Adjusting the picture": "brightness contrast saturation hue sharpen",
    "Your cubes": "palette save_palette scheme cube_mm solver",
    "The guide, and other files": (
        "language paper young black_and_white symbols cards undo block link variants"
    ),
    "Starting from another wall": "after original original_back",
    "Servers and scripts": "server keep label as_json help",
    "A second picture, for the back": " ".join(
        ["back", "drop_back", *(f"back_{n}" for n in OF_A_PICTURE)]
    ),
}


class GroupedHelp(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        left = {parameter.name: parameter for parameter in self.get_params(ctx)}
        sections = {
            heading: [left.pop(name) for name in names.split()]
            for heading, names in {"Argument": "picture", **HEADINGS}.items()
        }
        for heading, parameters in (sections | {"Options": list(left.values())}).items():
            if rows := [row for each in parameters if (row := each.get_help_record(ctx))]:
                with formatter.section(heading):
                    formatter.write_dl(rows)
