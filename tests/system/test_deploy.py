"""The container files, checked against their schemas and run as plain processes."""

import asyncio
import re
import subprocess
import sys

import kubernetes_validate
import nats
import pytest
import yaml

from puzzlebus import Client
from puzzlebus.runtime.jetstream.layout import EVENTS, LANES, WATCHDOG
from puzzlebus.runtime.settings import Settings
from puzzlebus.supervisor.serving import free_port
from tests.harness import PUZZLEBUS, ROOT, http, wait_until
from tests.walls import random_wall

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
KUSTOMIZATION = yaml.safe_load((ROOT / "deploy/kustomization.yaml").read_text())
MANIFESTS = [
    manifest
    for name in KUSTOMIZATION["resources"]
    for manifest in yaml.safe_load_all((ROOT / "deploy" / name).read_text())
]


def of_kind(kind):
    return {m["metadata"]["name"]: m["spec"] for m in MANIFESTS if m["kind"] == kind}


def test_the_files_meet_their_schemas():
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    subprocess.run([*check, ROOT / "docker-compose.yml"], check=True)
    for manifest in MANIFESTS:
        if manifest["kind"] != "ScaledObject":  # KEDA's schema comes with KEDA.
            kubernetes_validate.validate(manifest, "1.33", strict=True)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate({**MANIFESTS[0], "spec": {"replica": 1}}, "1.33", strict=True)


def test_kubernetes_runs_the_same_commands_as_compose():
    containers = {
        n: s["template"]["spec"]["containers"][0] for n, s in of_kind("Deployment").items()
    }
    assert {name: container["args"] for name, container in containers.items()} == {
        name: service["command"] for name, service in COMPOSE["services"].items() if name != "nats"
    }


def test_every_pod_keeps_the_prepared_tables_and_can_use_an_image_that_was_never_pushed():
    assert KUSTOMIZATION["images"][0]["newTag"] != "latest"
    assert (
        "USER 10001\n" in (ROOT / "deploy/Dockerfile").read_text().split("RUN puzzlebus prepare")[0]
    )
    for deployment in of_kind("Deployment").values():
        (container,) = deployment["template"]["spec"]["containers"]
        assert "volumeMounts" not in container


async def test_the_commands_run_pass_their_probes_and_show_keda_its_queues(deployment):
    monitor = deployment.guarded_broker()
    for name in ("image", "cube", "cube", "tiling", "gateway"):
        service, port = COMPOSE["services"][name], str(free_port())
        for key, value in service["environment"].items():
            if key != "PUZZLEBUS_NATS_URL":
                deployment.environment[key] = re.sub(r"\$\{\w+:-(.*)\}", r"\1", value)
        deployment.start(*PUZZLEBUS, *(word.replace("8080", port) for word in service["command"]))
        probe = [sys.executable, "-c", service["healthcheck"]["test"][-1].replace("8080", port)]
        wait_until(lambda probe=probe: subprocess.run(probe, capture_output=True).returncode == 0)
        assert http("GET", f"http://127.0.0.1:{port}/healthz").status == 200
    async with Client(f"127.0.0.1:{port}") as client:
        assert len((await client.solve({"kind": "mosaic"}, picture=random_wall(2, 2))).cubes) == 4
    assert http("GET", f"{monitor}/healthz").status == 200
    queues = {
        (account["name"], stream["name"], consumer["name"])
        for account in http("GET", f"{monitor}/jsz?consumers=true").json["account_details"]
        for stream in account["stream_detail"]
        for consumer in stream.get("consumer_detail", [])
    }
    for scaled in of_kind("ScaledObject").values():
        assert len(scaled["triggers"]) == len(LANES)
        assert scaled["scaleTargetRef"]["name"] in of_kind("Deployment")
        for facts in (trigger["metadata"] for trigger in scaled["triggers"]):
            assert (facts["account"], facts["stream"], facts["consumer"]) in queues


def test_compose_passes_on_every_setting_that_is_not_its_own_to_fix():
    fixed = {"host", "port", "replicas"} | {
        n for n in Settings.model_fields if n.startswith("nats")
    }
    environment = COMPOSE["services"]["gateway"]["environment"]
    for name in (f"PUZZLEBUS_{name.upper()}" for name in Settings.model_fields.keys() - fixed):
        assert environment[name] == f"${{{name}:-}}"


async def test_a_listener_may_acknowledge_in_the_long_form_too_but_not_for_the_watchdog(deployment):
    deployment.guarded_broker()
    refusals = asyncio.Queue()

    async def note(error):
        if "permissions" in str(error):
            refusals.put_nowait(str(error))

    url = deployment.nats_url.replace("//", "//listener:listener@")
    async with await nats.connect(url, error_cb=note, reconnect_time_wait=0.1) as listener:
        for consumer in ("theirs", WATCHDOG):
            await listener.publish(f"$JS.ACK._.account.{EVENTS}.{consumer}.1.1.1.1.0")
        assert WATCHDOG in await asyncio.wait_for(refusals.get(), 30)  # They come in order.
