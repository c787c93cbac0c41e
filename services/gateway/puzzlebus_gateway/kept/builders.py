"""The routes by which phones take shares and hold cubes, and by which the organiser moves them."""

import time

from aiohttp import web

from puzzlebus.kept.reports import Heard, Reports
from puzzlebus.messages.walls import (
    Handover,
    Holding,
    Joined,
    Joining,
    Marked,
    Marking,
    Report,
    Standing,
    Standings,
)
from puzzlebus_gateway.bodies import json_of, to_its_end
from puzzlebus_gateway.kept import dealing, pace
from puzzlebus_gateway.kept.finding import Finder
from puzzlebus_gateway.kept.live import LiveWall


class Builders:
    def __init__(self, finder: Finder, reports: Reports) -> None:
        self._finder, self._reports = finder, reports

    def routes(self, wall: str) -> list[web.RouteDef]:
        return [
            web.get(wall + "/builders", self.standings),
            web.post(wall + "/builders", self.join),
            web.put(wall + r"/builders/{builder:\d{1,9}}", self.mark),
            web.post(wall + "/reports", self.report),
            web.post(wall + "/handovers", self.hand_over),
        ]

    async def join(self, request: web.Request) -> web.Response:
        holder, wall = await self._finder.open(request.match_info["key"], "builder")
        wish = Joining.parse(await json_of(request))
        reports = {} if wish.builder else await self._current(wall)
        stepped_at = {builder: report.stepped_at for builder, report in reports.items()}
        while not (builder := wall.progress.builder_with(wish.phone)) or dealing.joining(
            wall.progress, wish, time.time(), stepped_at
        ):
            await wall.change(
                lambda progress: dealing.joining(progress, wish, time.time(), stepped_at),
                holder.is_organiser,
            )
        return web.json_response(Joined(builder=builder).model_dump())

    async def report(self, request: web.Request) -> web.Response:
        _, wall = await self._finder.open(request.match_info["key"], "builder")
        report = Report.parse(await json_of(request))
        if report.release:
            await wall.hold(
                lambda progress: dealing.releasing(progress, report.phone, report.release)
            )
        await wall.hold(lambda progress: dealing.holding(progress, report.phone, report.showing))
        seq = len(wall.frames)
        if (builder := wall.progress.builder_with(report.phone)) is None:
            return web.json_response(Holding(builder=None, seq=seq).model_dump())
        share = wall.progress.shares[builder]
        held, heard = sorted(share.held), await self._reports.last(wall.viewer, builder)
        if not heard or heard.owner != share.owner:
            heard = Heard(builder=builder, owner=share.owner)
        heard = _updated(heard, report)
        await to_its_end(self._reports.replace(wall.viewer, heard))
        begun = [cube for cube in heard.begun if (cube.row, cube.column) in held]
        holding = Holding(builder=builder, held=held, showing=heard.showing, begun=begun, seq=seq)
        return web.json_response(holding.model_dump())

    async def hand_over(self, request: web.Request) -> web.Response:
        _, wall = await self._finder.open(request.match_info["key"], "organiser")
        wish = Handover.parse(await json_of(request))
        await wall.change(lambda progress: dealing.handing_over(progress, wish), by_organiser=True)
        return web.json_response(wish.model_dump(exclude={"insist"}))

    async def mark(self, request: web.Request) -> web.Response:
        holder, wall = await self._finder.open(request.match_info["key"], "builder")
        builder, wish = int(request.match_info["builder"]), Marking.parse(await json_of(request))
        if wish.state != "paper":
            holder.require("organiser")
        await wall.change(
            lambda progress: dealing.marking(progress, builder, wish.state, holder.is_organiser),
            holder.is_organiser,
        )
        return web.json_response(
            Marked(
                builder=builder, state=wish.state, left_out=wall.progress.left_out(builder)
            ).model_dump()
        )

    async def standings(self, request: web.Request) -> web.Response:
        _, wall = await self._finder.open(request.match_info["key"], "organiser")
        reports, progress = await self._current(wall), wall.progress
        standings = []
        for builder in range(1, progress.builders + 1):
            share, heard = progress.shares[builder], reports.get(builder)
            heard_at = max(share.joined_at, share.placed_at, heard.heard_at if heard else 0)
            standings.append(
                Standing(
                    builder=builder,
                    state=share.state,
                    held=sorted(share.held),
                    silent_seconds=round(time.time() - heard_at) if share.phone else None,
                )
            )
        answer = Standings(builders=standings, seconds_a_turn=pace.seconds_a_turn(progress))
        return web.json_response(answer.model_dump())

    async def _current(self, wall: LiveWall) -> dict[int, Heard]:
        """Without those of people who have left their shares."""
        reports, shares = await self._reports.of_wall(wall.viewer), wall.progress.shares
        return {each.builder: each for each in reports if each.owner == shares[each.builder].owner}


def _updated(heard: Heard, report: Report) -> Heard:
    news: dict[str, object] = {"heard_at": time.time()}
    if report.begun is not None:
        news |= {"showing": report.showing, "begun": report.begun}
    if report.begun and report.begun != heard.begun:
        news["stepped_at"] = time.time()
    return heard.model_copy(update=news)
