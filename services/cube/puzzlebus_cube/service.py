from puzzlebus.runtime.services import Service

service = Service("puzzlebus_cube.whole.offer", "puzzlebus_cube.mosaic_offer")
