"""Frames a photograph: around its subject if it has one, and otherwise as a whole view."""

from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.sentences import message
from puzzlebus_image import boxes
from puzzlebus_image.framing import cropping, placing, plain
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Frame
from puzzlebus_image.sources.source import Source
from puzzlebus_image.subject.analysing import Analysis
from puzzlebus_image.subject.faces import Face
from puzzlebus_image.subject.found import Subject

READS_IN_ITS_SCENE = 650
"""A thing that may be just part of a view stays in that view, if it covers this many stickers."""
FILLS_THE_PICTURE = 0.45


def frame(analysis: Analysis, options: PictureOptions, kept: Frame | None) -> Framed:
    source, subject = analysis.side.source, analysis.subject
    if subject and not _stands_out(subject, source, options):
        subject = None
    chosen = kept or _choose(source, subject, analysis.faces or analysis.points, options)
    faces, notes = analysis.faces if subject else analysis.points, []
    if cropping.cuts_a_face(chosen, faces, boxes.chosen(options)):
        notes.append(message("face-cut", "fit"))
    if too_small := placing.too_small(faces, chosen):
        width, cubes = too_small
        notes.append(message("small-faces", "cubes", width=width, cubes=cubes, faces=len(faces)))
    return Framed(analysis, options, chosen, notes, faces, subject)


def _stands_out(subject: Subject, source: Source, options: PictureOptions) -> bool:
    """Whether the wall is to be of the subject, and not of the view that it is in."""
    if options.backdrop == "plain" or subject.is_certain:
        return True
    cubes = plain.layout_for(options.cubes, source.size[0] / source.size[1]).cubes
    share = subject.mask.mean()
    return bool(share > FILLS_THE_PICTURE or 9 * cubes * share < READS_IN_ITS_SCENE)


def _choose(
    source: Source, subject: Subject | None, faces: list[Face], options: PictureOptions
) -> Frame:
    """`faces` are the subject's, or else ovals around any points of focus."""
    is_free = options.framing == "subject" and not options.crop and options.fit != "border"
    whole = plain.frame(source.size, options)
    whole = cropping.around_subject(whole, source.image, faces, boxes.chosen(options))
    if subject and is_free and options.subject != "scene":
        return placing.frame(subject, source.size, options.cubes, whole, not options.gives("fit"))
    if not options.gives("fit") and cropping.cuts_a_face(whole, faces, boxes.chosen(options)):
        bordered = plain.frame(source.size, options.model_copy(update={"fit": "border"}))
        return bordered._replace(on_floor=True)
    return whole
