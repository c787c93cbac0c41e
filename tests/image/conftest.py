import hashlib

import pytest

from puzzlebus.messages.mosaic import PreviewCall
from puzzlebus_image import pipeline
from tests.handlers import Bystander
from tests.walls import encoded


@pytest.fixture(scope="session")
def preview():
    def design(picture, **options):
        content = picture if isinstance(picture, bytes) else encoded(picture)
        name = hashlib.sha256(content).hexdigest()
        call = PreviewCall.parse(options | {"picture": name})
        return pipeline.design(call, Bystander({name: content})).preview

    return design
