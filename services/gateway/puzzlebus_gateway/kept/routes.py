"""The routes under /api/v1/walls."""

import asyncio
import io
import json
import re
from functools import partial

from aiohttp import web

from puzzlebus import shares
from puzzlebus.kept import keys as wall_keys
from puzzlebus.kept.reports import Reports
from puzzlebus.kept.store import Design, WallStore
from puzzlebus.messages import MendCall, MosaicRequest
from puzzlebus.messages.walls import Keeping, Placed, Placing, Twin, Twins, WallKeys
from puzzlebus.runtime import services
from puzzlebus.runtime.events import JobStatus
from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.job_api import LARGE_RESULT, JobApi
from puzzlebus.runtime.jetstream.keys import digest
from puzzlebus.runtime.jetstream.sharing import Shared
from puzzlebus.runtime.problems import BadInput, Conflict, NotFound
from puzzlebus.runtime.work import Data
from puzzlebus.sentences import Message
from puzzlebus_gateway import downloads, sites, translating
from puzzlebus_gateway.api import CALL_SECONDS, ROOT
from puzzlebus_gateway.bodies import json_of, to_its_end
from puzzlebus_gateway.kept.builders import Builders
from puzzlebus_gateway.kept.camera import Camera
from puzzlebus_gateway.kept.finding import Finder, Holder
from puzzlebus_gateway.kept.live import LiveWall
from puzzlebus_gateway.photos import Photos
from puzzlebus_gateway.streaming import Streams, seq_after

BY_KEY = f"{ROOT}/walls/"
"""Routes under this path take a wall's key in place of the token."""
PRINTING = [
    name for name in MosaicRequest.file_options if name not in ("title", "builders", "link")
]


class Walls:
    def __init__(self, job_api: JobApi, streams: Streams, photos: Photos) -> None:
        self._job_api, self._store, self._streams = job_api, job_api.store, streams
        self._wall_store, self._reports = WallStore(job_api.store.bus), Reports(job_api.store.bus)
        self._finder, self._files = Finder(job_api.store.bus, self._wall_store), Shared[bytes]()
        self._camera = Camera(self._finder, photos)

    def routes(self) -> list[web.RouteDef]:
        wall = BY_KEY + "{key}"
        return [
            web.post(f"{ROOT}/walls", self.keep),
            web.get(ROOT + "/jobs/{id}/walls", self.twins),
            web.get(wall, self.status),
            web.delete(wall, self.delete),
            web.put(wall + r"/cubes/{row:\d{1,9}}/{column:\d{1,9}}", self.place),
            *Builders(self._finder, self._reports).routes(wall),
            *self._camera.routes(wall),
            web.post(wall + "/mend", self.mend),
            web.get(wall + "/events", self.events),
            web.get(wall + "/files/{name}", self.file),
            web.get(wall + "/qr.svg", self.qr_code),
        ]

    async def keep(self, request: web.Request) -> web.Response:
        wish = Keeping.parse(await json_of(request))
        job, result = await self._finished_mosaic(wish.job)
        if wish.builders:
            result = await asyncio.to_thread(shares.shared_out, result, wish.builders)
        if unknown := sorted(wish.printing.keys() - set(PRINTING)):
            raise BadInput("unknown-file-option", "printing", text=unknown[0][:60], known=PRINTING)
        given = {name: job.request[name] for name in job.given if name not in ("builders", "link")}
        given |= MosaicRequest.parse(wish.printing).model_dump(exclude_unset=True)
        repeat = request.headers.get("Idempotency-Key")
        claim = digest({"key": ascii(repeat), **wish.model_dump()}) if repeat else ""
        keys = await to_its_end(self._wall_store.add(Design(given, result), claim))
        return web.json_response(keys, status=201, headers={"Location": BY_KEY + keys["organiser"]})

    async def twins(self, request: web.Request) -> web.Response:
        """Strangers could make the same wall from a sample picture, so they are given no keys."""
        _, result = await self._finished_mosaic(request.match_info["id"])
        is_trusted = sites.admits_no_stranger(request, self._store.settings)
        twins = [
            Twin(
                keys=WallKeys(**wall_keys.from_organiser(label.organiser)),
                builders=design.result.get("builders", 1),
                kept=label.kept,
            )
            for label, design in (await self._wall_store.twins(result) if is_trusted else [])
        ]
        return web.json_response(Twins(walls=twins).model_dump())

    async def _finished_mosaic(self, job_id: str) -> tuple[JobStatus, Data]:
        job = await self._job_api.status(job_id)
        if job.kind != MosaicRequest.kind:
            raise BadInput("only-mosaics-are-kept", "job", kind=job.kind)
        if job.state != "done" or job.result is None:
            raise Conflict("no-wall-to-keep", state=job.state)
        return job, job.result

    async def status(self, request: web.Request) -> web.Response:
        holder, wall = await self._finder.open(request.match_info["key"])
        facts = {
            "role": holder.role,
            "keys": holder.keys,
            "address": sites.public_address(request, self._store.settings),
            "placed": list(wall.progress.placed),
            "joined": wall.progress.builders_in("phone"),
            "on_paper": wall.progress.builders_in("paper"),
            "printing": {name: wall.request[name] for name in PRINTING if name in wall.request},
            "seq": len(wall.frames),
        }
        return web.json_response(text=f'{json.dumps(facts)[:-1]}, "wall": {wall.wall_json}}}')

    async def delete(self, request: web.Request) -> web.Response:
        holder = await self._finder.holder(request.match_info["key"])
        holder.require("organiser")
        await to_its_end(self._wall_store.remove(holder.keys["viewer"]))
        await to_its_end(self._reports.erase(holder.keys["viewer"]))
        self._finder.forget(holder.keys["viewer"])
        return web.json_response({"deleted": True})

    async def place(self, request: web.Request) -> web.Response:
        holder, wall = await self._finder.open(request.match_info["key"], "builder")
        placed = Placing.parse(await json_of(request)).placed
        row, column = (int(request.match_info[name]) for name in ("row", "column"))
        await wall.change(
            lambda progress: progress.placing(row, column, placed), holder.is_organiser
        )
        return web.json_response(
            Placed(row=row, column=column, placed=placed, seq=len(wall.frames)).model_dump()
        )

    async def mend(self, request: web.Request) -> web.Response:
        await self._finder.open(request.match_info["key"], "builder")
        call = MendCall.parse(await json_of(request))
        mending = await calls.ask(self._store, "call", call, CALL_SECONDS)
        if slip := mending.get("coded_slip"):
            mending["slip"] = Message(**slip).in_language(translating.asked_for(request))
        return web.json_response(mending)

    async def events(self, request: web.Request) -> web.WebSocketResponse:
        after = seq_after(request)
        _, wall = await self._finder.open(request.match_info["key"])
        return await self._streams.serve(request, wall.follow(after))

    async def file(self, request: web.Request) -> web.Response:
        """Made anew each time, so it has the builders as they are now, and takes no room."""
        holder, wall = await self._finder.open(request.match_info["key"])
        name, given = request.match_info["name"], dict(wall.request)
        if "builders" not in request.query and (link := self._link(request, holder)):
            given["link"] = link
        asked = downloads.as_printed(MosaicRequest, given, request)
        if asked.shows_an_upload(name):  # A wall's key does not open its photograph.
            asked = asked.model_copy(update={"picture": None})
        services.require_file(asked, name)
        if asked.copied_upload(name):
            raise NotFound("kept-wall-has-no-picture")
        same = wall.viewer, len(wall.frames), name, asked.model_dump_json()
        content = await self._files.result(same, partial(self._render, wall, asked, name))
        return downloads.response(name, content)

    async def _render(self, wall: LiveWall, asked: MosaicRequest, name: str) -> bytes:
        is_large = len(wall.wall_json) > LARGE_RESULT
        result = wall.progress.wall | {"placed": list(wall.progress.placed)}
        return await self._job_api.loose_file(asked, result, name, is_large)

    async def qr_code(self, request: web.Request) -> web.Response:
        import segno

        holder, _ = await self._finder.open(request.match_info["key"], "builder")
        if (link := self._link(request, holder)) is None:
            raise Conflict("no-public-address")
        if moving := re.fullmatch("[0-9]{1,3}", request.query.get("builder", "")):
            link += f"&builder={moving[0]}&start"
        picture = io.BytesIO()
        segno.make_qr(link).save(picture, "svg", light="white", omitsize=True)
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    def _link(self, request: web.Request, holder: Holder) -> str | None:
        """The builders' page, if the holder may know it and a phone could open it."""
        address, key = (
            sites.public_address(request, self._store.settings),
            holder.keys.get("builder"),
        )
        return f"{address}/build?wall={key}" if address and key else None
