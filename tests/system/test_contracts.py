import json
import subprocess
import sys

import jsonschema
import openapi_spec_validator
import pytest
from prometheus_client.parser import text_string_to_metric_families
from pydantic import ValidationError
from pydantic_asyncapi.v3 import AsyncAPI

from puzzlebus import Client, solve
from puzzlebus.messages.catalogue import CALLS, REQUESTS
from tests.cubes import scramble
from tests.harness import EXAMPLES, http, wait_until
from tests.walls import keep_wall, random_wall


def example(name):
    return (EXAMPLES / name).read_text()


BODIES = {
    "mosaic": {"black-and-white": True},
    "pattern": {"pattern": "WYOBRGYWO"},
    "cube": {"scramble": scramble(12, 0), "max-depth": 12},
    "pack": {"input": example("ubongo.txt"), "pieces": "Y1 B4 R1 G2", "all": True},
    "pack-export": {"input": "3 3 3", "pieces": "soma"},
    "pack-generate": {"input": example("ubongo.txt"), "piece-count": 4},
    "edges": {"input": example("edges.txt"), "clue": ["1:A1"]},
    "edges-analyse": {"input": example("edges.txt")},
    "edges-generate": {"size": "5x4"},
    "slide": {"input": example("fifteen.txt"), "steps": True},
    "slide-shuffle": {"size": "3x3"},
}


@pytest.fixture(scope="module")
def documents(server):
    return {name: http("GET", f"{server.url}/{name}.json").json for name in ("openapi", "asyncapi")}


def conforms(document, name, instance):
    jsonschema.validate(instance, {**document, "$ref": f"#/components/schemas/{name}"})


def test_the_documents_are_valid(documents):
    openapi_spec_validator.validate(documents["openapi"])
    # This validator wrongly refuses an enum of numbers, so the schemas go to another.
    assert "end" in AsyncAPI.model_validate({**documents["asyncapi"], "components": {}}).channels
    for schema in documents["asyncapi"]["components"]["schemas"].values():
        jsonschema.Draft7Validator.check_schema(schema)


@pytest.mark.parametrize("kind", REQUESTS)
async def test_each_kind_is_served_as_documented_and_as_in_process(server, documents, kind):
    body, picture = {"kind": kind, **BODIES[kind]}, random_wall(2, 2) if kind == "mosaic" else None
    conforms(documents["openapi"], REQUESTS[kind].__name__, body)
    async with Client(server.url) as client:
        job = await client.submit(body, picture=picture)
        async for event in client.stream(job):
            conforms(documents["asyncapi"], "Event", event.model_dump())
            if event.type in ("accepted", "progress", "part"):
                (message,) = documents["asyncapi"]["channels"][event.type]["messages"].values()
                conforms(
                    documents["asyncapi"], message["payload"]["$ref"].split("/")[-1], event.data
                )
        for name in REQUESTS[kind].files:
            assert await client.file(job, name)
    conforms(documents["asyncapi"], "JobEnd", event.data)
    status = http("GET", server.url + event.data["url"]).json
    conforms(documents["openapi"], "JobStatus", status)
    assert status["result"] == json.loads(solve(body, picture=picture).model_dump_json())


def test_the_events_document_names_the_real_servers(server, documents):
    hosts = [f"//{each['host']}" for each in documents["asyncapi"]["servers"].values()]
    assert hosts == [url.partition(":")[2] for url in (server.url, server.nats_url)]


def test_a_kept_wall_is_served_as_documented(server, documents):
    keys = keep_wall(server, builders=2)
    conforms(documents["openapi"], "WallKeys", keys)
    placed = server.api("PUT", f"walls/{keys['builder']}/cubes/1/1", {"placed": True}).json
    conforms(documents["openapi"], "Placed", placed)
    conforms(documents["openapi"], "KeptWall", server.api("GET", f"walls/{keys['viewer']}").json)


def test_metrics_count_jobs_and_logs_name_them(server):
    def sample(name, **labels):
        text = http("GET", f"{server.url}/metrics").body.decode()
        samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
        return next((s.value for s in samples if (s.name, s.labels) == (name, labels)), None)

    before = sample("puzzlebus_jobs_ended_total", kind="pattern", state="done") or 0
    job = server.api("POST", "jobs", {"kind": "pattern", **BODIES["pattern"]}).json["id"]
    wait_until(
        lambda: sample("puzzlebus_jobs_ended_total", kind="pattern", state="done") == before + 1
    )
    assert sample("puzzlebus_jobs_accepted_total", kind="pattern") >= 1
    assert sample("puzzlebus_step_seconds_count", service="cube", step="PatternRequest") >= 1
    wait_until(lambda: sample("puzzlebus_backlog", service="image") == 0)
    assert sum(job in process.log.read_text() for process in server.processes) == 2


def test_the_websocket_example_follows_a_mosaic(server):
    command = [sys.executable, EXAMPLES / "follow_mosaic.py", EXAMPLES / "cat.jpg", server.url]
    *progress, end = subprocess.check_output(command, text=True, timeout=120).splitlines()
    assert len(progress) > 1 and http("GET", end.removeprefix("done: ")).body[:4] == b"%PDF"


@pytest.mark.parametrize("model", [*REQUESTS.values(), *CALLS.values()], ids=lambda m: m.kind)
def test_a_flood_of_bad_items_costs_only_a_few_errors(model):
    """An error takes two kilobytes, and an item a few bytes."""
    flood = {f"no-{number}": None for number in range(5000)}
    for data in (
        flood,
        *({name: v} for name in model.model_fields for v in (flood, [None] * 5000)),
    ):
        with pytest.raises(ValidationError) as refusal:
            model.model_validate(data)
        assert refusal.value.error_count() < 10, next(iter(data))
