"""Every kind of job and of call, by its name."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Call, Question, Request

Q = TypeVar("Q", bound=Question)


def _kinds(base: type[Q]) -> Iterator[tuple[str, type[Q]]]:
    for model in base.__subclasses__():
        if "kind" in vars(model):
            yield model.kind, model
        yield from _kinds(model)


REQUESTS, CALLS = dict(_kinds(Request)), dict(_kinds(Call))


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
