"""Each handler imports its own code, so that OpenCV is loaded only when a photograph comes."""

from puzzlebus.messages.camera import CheckCall, CheckResult, ScanCall, ScanResult
from puzzlebus.runtime.services import Offer
from puzzlebus.runtime.work import Context, Data


def scan(call: ScanCall, _: Context) -> ScanResult:
    from puzzlebus_image.camera import scanning

    return scanning.scan(call)


def check(call: CheckCall, _: Context) -> CheckResult:
    from puzzlebus_image.camera.wall import answering

    return answering.check(call)


def ring(call: CheckCall, result: Data, _name: str, _: Context) -> bytes:
    from puzzlebus_image.camera.wall import ringing

    return ringing.ringed(call.photo, CheckResult.model_validate(result))


offer = Offer(calls=[scan, check], files=[ring])
