"""The routes by which a builder has a face read, and the organiser has the wall checked."""

from aiohttp import web

from puzzlebus.messages.camera import CheckCall, OnePhoto, ScanCall, WallPhoto
from puzzlebus.sentences import Message
from puzzlebus_gateway import translating
from puzzlebus_gateway.kept.finding import Finder
from puzzlebus_gateway.photos import Photos


class Camera:
    def __init__(self, finder: Finder, photos: Photos) -> None:
        self._finder, self._photos = finder, photos

    def routes(self, wall: str) -> list[web.RouteDef]:
        return [web.post(wall + "/scan", self.scan), web.post(wall + "/check", self.check)]

    async def scan(self, request: web.Request) -> web.Response:
        _, wall = await self._finder.open(request.match_info["key"], "builder")
        wall.limits.take_turn("photos")

        def parse(body: object) -> ScanCall:
            return ScanCall(photos=[OnePhoto.parse(body).photo])

        return web.json_response(await self._photos.answer_small(request, parse))

    async def check(self, request: web.Request) -> web.Response:
        _, wall = await self._finder.open(request.match_info["key"], "organiser")
        plan = wall.wall_json
        result = await self._photos.answer(
            request, lambda body: CheckCall(**dict(WallPhoto.parse(body)), wall=plan)
        )
        language = translating.asked_for(request)
        result["notes"] = [Message(**note).in_language(language) for note in result["coded_notes"]]
        for cube in result["wrong"]:
            cube["note"] = Message(**cube["coded_note"]).in_language(language)
        return web.json_response(result)
