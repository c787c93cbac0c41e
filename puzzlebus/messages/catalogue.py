"""Every kind of job and of call, by its name."""

from collections.abc import Mapping

from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Call, Request

REQUESTS, CALLS = Request.kinds(), Call.kinds()


def parse_request(body: object) -> Request:
    if isinstance(body, Request):
        return body
    if not isinstance(body, Mapping):
        raise BadInput(
            'a request is an object, such as {"kind": "pattern", "pattern": "WYOBRGYWO"}'
        )
    kind = body.get("kind")
    if not isinstance(kind, str) or kind not in REQUESTS:
        fault = "it is missing" if kind is None else f"{str(kind)[:40]!r} is unknown"
        raise BadInput(f"kind: {fault}; the kinds are {', '.join(REQUESTS)}")
    return REQUESTS[kind].parse({name: value for name, value in body.items() if name != "kind"})
