from puzzlebus.runtime.services import Offer
from puzzlebus_image import files, handlers, pipeline
from puzzlebus_image.subject import models

offer = Offer(
    steps=[handlers.cut_into_cells, handlers.assemble],
    calls=[handlers.preview, handlers.inspect],
    checks=[pipeline.check, handlers.check_upload],
    files=[files.render],
    preparations={"Finding the subject of a photograph": models.fetch},
)
