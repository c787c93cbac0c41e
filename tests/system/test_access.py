import asyncio
import sys

import aiohttp
import nats
import pytest
import trustme

from puzzlebus import Client
from puzzlebus.messages import Problem
from puzzlebus.runtime.jetstream.layout import EVENTS, STATE, TASKS, WATCHDOG
from puzzlebus.runtime.settings import Settings
from puzzlebus_gateway.sites import Sites
from tests.harness import EXAMPLES, PUZZLEBUS, http, wait_until

PATTERN = {"kind": "pattern", "pattern": "WYOBRGYWO"}


async def test_a_token_guards_the_api_and_the_websockets(deployment):
    deployment.configure(token="s3cret")
    deployment.everything(["image", "cube"])
    example = EXAMPLES / "follow_mosaic.py", EXAMPLES / "cat.jpg", deployment.url
    deployment.start(sys.executable, *example).wait_for("done: ")
    assert deployment.api("POST", "jobs", PATTERN, {"Authorization": "Bearer no"}).status == 401
    assert http("GET", deployment.url).status == 200
    async with Client(deployment.url, token="s3cret") as client:
        job = await client.submit(PATTERN)
        assert [event async for event in client.stream(job)][-1].type == "done"
    async with Client(deployment.url) as stranger:
        with pytest.raises(Problem, match="needs its token"):
            await anext(stranger.stream(job))


async def test_only_its_own_and_trusted_pages_may_call(deployment):
    deployment.configure(origins="https://club.example")
    deployment.everything([])
    for origin, status in ((deployment.url, 202), ("https://club.example", 202), ("null", 403)):
        assert deployment.api("POST", "jobs", PATTERN, {"Origin": origin}).status == status
    job = deployment.api("POST", "jobs", PATTERN).json["url"]
    async with aiohttp.ClientSession() as session:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await session.ws_connect(
                f"{deployment.url}{job}/events", origin="https://other.example"
            )
    assert "default-src 'self'" in http("GET", deployment.url).headers["Content-Security-Policy"]


@pytest.mark.parametrize("address", ["127.0.0.1", "0.0.0.0"])
def test_a_page_under_a_foreign_name_is_refused_whatever_the_address(address):
    sites = Sites(Settings(host=address))
    for host in ("localhost:8080", "127.0.0.1:8080", "[::1]:8080", "192.168.1.7:8080"):
        sites.check(host, f"http://{host}")
    sites.check("gateway:8080", None)  # A program in the same network.
    for host in ("rebound.example:8080", "localhost.example", "[bad"):
        with pytest.raises(Problem, match="PUZZLEBUS_ALLOWED_HOSTS"):
            sites.check(host, f"http://{host}")


@pytest.mark.parametrize("setting", [{"allowed_hosts": "Walls.example, b.example"}, {"token": "t"}])
def test_a_proxy_may_pass_on_its_host(deployment, setting):
    deployment.configure(**setting)
    deployment.everything([])
    headers = {
        "Host": "walls.example",
        "Origin": "https://walls.example",
        "Authorization": "Bearer t",
    }
    assert deployment.api("POST", "jobs", PATTERN, headers).status == 202
    refused = deployment.api("POST", "jobs", PATTERN, {"Host": "other.example"})
    assert refused.status == (401 if "token" in setting else 403)


def test_a_trusted_page_can_read_when_to_try_again(deployment):
    deployment.configure(origins="https://club.example")
    deployment.gateway(wait=False).wait_for("listening")
    reply = deployment.api("POST", "jobs", PATTERN, {"Origin": "https://club.example"})
    assert (reply.status, reply.headers["Retry-After"]) == (503, "5")
    assert "Retry-After" in reply.headers["Access-Control-Expose-Headers"]


async def test_a_listener_reads_events_catches_up_and_publishes_no_task(deployment):
    deployment.guarded_broker()
    deployment.worker("cube")
    deployment.gateway()
    url = deployment.nats_url.replace("//", "//listener:listener@")
    subscriber = deployment.start(sys.executable, EXAMPLES / "subscribe.py", url)
    async with Client(deployment.url) as client:
        await client.solve({**PATTERN, "label": "while here"})
        subscriber.wait_for("pattern done 'while here'")
        await asyncio.sleep(0.3)
        subscriber.stop()
        await client.solve({**PATTERN, "label": "while away"})
    subscriber.start()
    assert subscriber.wait_for("while away").log.read_text().count("while here") == 1

    refusals = []

    async def refused(error):
        refusals.append(str(error))

    listener = await nats.connect(url, error_cb=refused)
    forbidden = [
        "puzzlebus.tasks.cube.first",
        "puzzlebus.jobs.a.b.end",
        "puzzlebus.calls.cube.call",
    ]
    forbidden += [
        f"$JS.API.CONSUMER.MSG.NEXT.{TASKS}.cube-first",
        f"$JS.API.STREAM.MSG.GET.{STATE}",
        f"$JS.API.CONSUMER.MSG.NEXT.{EVENTS}.{WATCHDOG}",
        f"$JS.API.CONSUMER.DURABLE.CREATE.{EVENTS}.{WATCHDOG}",
        f"$JS.ACK.{EVENTS}.{WATCHDOG}.1.1.1.1.0",
    ]
    for subject in forbidden:
        await listener.publish(subject, b"{}")
    for subject in ("puzzlebus.tasks.>", "_INBOX.>"):
        await listener.subscribe(subject)
    await asyncio.to_thread(wait_until, lambda: len(refusals) == len(forbidden) + 2)
    await listener.close()
    assert all("permissions violation" in refusal for refusal in refusals)


async def test_the_services_use_tls_with_a_client_certificate(deployment, tmp_path):
    authority, ca, key = trustme.CA(), tmp_path / "ca.pem", tmp_path / "key.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(key)
    deployment.broker("--tlsverify", "--tlscert", key, "--tlskey", key, "--tlscacert", ca)
    deployment.worker("cube", wait=False).wait_for("waiting for NATS")
    deployment.configure(nats_ca=ca, nats_certificate=key, nats_key=key)
    deployment.worker("cube")
    watcher = deployment.start(*PUZZLEBUS, "watch").wait_for("Watching")
    async with Client(deployment.gateway().url) as client:
        assert (await client.solve({**PATTERN, "label": "a\nb"})).moves
    watcher.wait_for(r'pattern done label="a\nb"')


def test_a_problem_is_a_page_only_for_a_browser_that_opens_a_link(server):
    path = "jobs/%22%3E%3Cscript%3E/files/guide.pdf"
    for_a_program = server.api("GET", path, headers={"Accept": "text/html, */*"})
    assert '"><script>' in for_a_program.json["detail"]
    visit = server.api("GET", path, headers={"Upgrade-Insecure-Requests": "1"})
    assert (visit.status, visit.headers.get_content_type()) == (404, "text/html")
    assert b"&quot;&gt;&lt;script&gt;" in visit.body and b"<script>" not in visit.body
