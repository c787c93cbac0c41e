"""Send a picture to a gateway, and follow the mosaic over its websocket. Needs only aiohttp.

python follow_mosaic.py photo.jpg http://127.0.0.1:8080

If the gateway has a token, set PUZZLEBUS_TOKEN.
"""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp


async def main(picture: str, gateway: str) -> None:
    api, token = f"{gateway}/api/v1/", os.environ.get("PUZZLEBUS_TOKEN")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with aiohttp.ClientSession(api, headers=headers, raise_for_status=True) as http:
        upload = await (await http.post("pictures", data=Path(picture).read_bytes())).json()
        job = await (await http.post("jobs", json={"kind": "mosaic", **upload})).json()
        seq = cubes = 0
        for _ in range(60):  # After a lost connection, `after` resumes with nothing missed.
            with suppress(aiohttp.ClientError):
                async for message in await http.ws_connect(f"jobs/{job['id']}/events?after={seq}"):
                    frame = message.json()
                    seq = frame["seq"]
                    if frame["type"] == "part":
                        cubes += len(frame["data"]["cubes"])
                        print(f"{cubes} cubes solved")
                    elif frame["type"] in ("done", "failed", "cancelled"):
                        return print(f"{frame['type']}: {gateway}{job['url']}/files/guide.pdf")
            await asyncio.sleep(1)
        sys.exit("the gateway is gone")


asyncio.run(main(*sys.argv[1:]))
