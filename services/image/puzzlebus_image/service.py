from puzzlebus.runtime.services import Service
from puzzlebus_image import files, handlers

service = Service(
    steps=[handlers.cut_into_cells, handlers.assemble],
    calls=[handlers.preview, handlers.inspect],
    checks=[handlers.check],
    files=[files.render],
)
