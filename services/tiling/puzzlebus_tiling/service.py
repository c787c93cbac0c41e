from puzzlebus.runtime.services import Service

service = Service(steps=[])
