from puzzlebus.runtime.services import Offer, Service
from puzzlebus_image import files, handlers

offer = Offer(
    steps=[handlers.cut_into_cells, handlers.assemble],
    calls=[handlers.preview, handlers.inspect],
    checks=[handlers.check],
    files=[files.render],
)
service = Service(offer)
