import pytest

from puzzlebus.messages.mosaic import PreviewCall
from puzzlebus_image import quantizing, source, uploads
from tests.handlers import Bystander
from tests.walls import encoded


@pytest.fixture(scope="session")
def preview():
    def quantize(picture, **options):
        call = PreviewCall.parse(options)
        content = picture if isinstance(picture, bytes) else encoded(picture)
        read = source.read(content, uploads.background(call), call.palette, call.rotate)
        return quantizing.quantize(read, call, Bystander())[1]

    return quantize
