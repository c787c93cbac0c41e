import pytest

from puzzlebus.messages._mosaic import PreviewCall
from puzzlebus_image import quantizing, source
from tests.walls import encoded


@pytest.fixture(scope="session")
def preview():
    def quantize(picture, **options):
        call = PreviewCall.parse(options)
        content = picture if isinstance(picture, bytes) else encoded(picture)
        return quantizing.quantize(source.read(content, call.background, call.palette), call)[1]

    return quantize
