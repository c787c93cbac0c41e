"""Idempotency keys: each belongs to the first request that claims it, and names that one's job."""

import hashlib
from contextlib import suppress

from puzzlebus.runtime.jetstream.envelopes import pack
from puzzlebus.runtime.jetstream.record import Record
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.problems import BadInput, Conflict
from puzzlebus.runtime.work import Data, Model, Request


class _Claim(Model):
    id: str
    request: str


def digest(data: Data) -> str:
    return hashlib.sha256(pack(data)).hexdigest()


async def claim(store: Store, key: str, request: Request, job_id: str) -> str:
    """The id of the key's job: this one, unless the same request came before."""
    subject = f"puzzlebus.state.keys.{digest({'key': key})}"
    mine = _Claim(id=job_id, request=digest(await _meaning(store, request)))
    standing, _ = await store.decide(subject, mine)
    is_same = mine.request == standing.request
    if not is_same and not await _was_asked(store, standing.id, request):
        raise Conflict("key-reused")
    return standing.id


async def _meaning(store: Store, request: Request) -> Data:
    """A digest of the request. Uploads count by content, because a retry uploads them again."""
    options = request.model_dump()
    for field, upload_id in request.uploads.items():
        if info := await store.objects.info(f"pictures/{upload_id}"):
            options[field] = info.digest
    return {request.kind: options}


async def _was_asked(store: Store, job_id: str, request: Request) -> bool:
    """An earlier release had fewer options, so it gave the same request another digest."""
    if submission := await Record(store, job_id).find_submission(expected=False):
        with suppress(BadInput):
            then = submission.model.parse(submission.request)
            return await _meaning(store, then) == await _meaning(store, request)
    return False
