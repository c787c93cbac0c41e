from puzzlebus.runtime.services import Service

service = Service("puzzlebus_image.camera.offer", "puzzlebus_image.offer")
