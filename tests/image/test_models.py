"""The networks, their fetching from a mock hub on loopback, and the probes fitted on top."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from puzzlebus_image.subject import dino, fitting, models, probes, sam
from tests.effort import IS_THOROUGH
from tests.harness import EXAMPLES, puzzlebus

PORTRAIT = Image.open(EXAMPLES / "portrait.jpg")
REFERENCE = json.loads(Path(__file__).with_name("networks.json").read_text())


def test_dino_gives_the_features_of_its_publisher_s_own_code():
    with models.opened(models.DINO) as network:
        features = dino.describe(network, PORTRAIT.resize((140, 182)))
    assert features[::6, ::4, :6] == pytest.approx(np.array(REFERENCE["dino"]), abs=0.03)


def test_sam_gives_the_outlines_of_its_publisher_s_own_code():
    with models.opened(models.SAM) as network:
        encoding = sam.encode(network, PORTRAIT.resize((sam.SIDE, sam.SIDE)))
        logits, trust = sam.outlines(network, encoding, [(0.5, 0.4, sam.Mark.INSIDE)])
    # Pillow's bicubic curve, which stretches its grid of positions, is not quite PyTorch's.
    assert trust[1:] == pytest.approx(REFERENCE["sam_trust"], abs=0.05)
    assert logits[1:, 10::30, 10::30] == pytest.approx(np.array(REFERENCE["sam_logits"]), abs=0.5)


@pytest.mark.slow
def test_the_shipped_probes_read_a_new_picture_as_freshly_fitted_ones_do(corpus, tmp_path):
    """With every snapshot they are the same but for rounding. With a sample, they are alike."""
    folder = corpus / "pictures/snapshots"
    facts = json.loads((folder / "snapshots.json").read_text())
    names = list(facts) if IS_THOROUGH else ["person-05", "pet-01"]
    (tmp_path / "snapshots.json").write_text(json.dumps({name: facts[name] for name in names}))
    for file in folder.glob("*.*g"):
        (tmp_path / file.name).symlink_to(file)
    fitting.main([str(tmp_path), str(tmp_path / "probes.npz")])
    with models.opened(models.DINO) as network:
        features = dino.describe(network, PORTRAIT.resize((280, 350)))
    fresh, shipped = (
        probes.read(features, each)
        for each in (probes.load(tmp_path / "probes.npz"), probes.shipped())
    )
    least = 0.999 if IS_THOROUGH else 0.7
    for plane in ("subject", "person", "person_face"):
        pair = getattr(fresh, plane).ravel(), getattr(shipped, plane).ravel()
        assert np.corrcoef(*pair)[0, 1] > least, plane


class Hub(ThreadingHTTPServer):
    """Serves the real files, with whatever `fault` it has."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), HubRequest)
        self.fault, self.asked, self.closing = None, [], threading.Event()


class HubRequest(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        if self.server.fault == "silent":
            self.server.closing.wait(120)
            return None
        (model,) = (m for m in (models.DINO, models.SAM) if m.repository in self.path)
        self.send_response(200)
        self.send_header("X-Repo-Commit", model.revision)
        self.send_header("ETag", f'"{model.sha256}"')
        self.send_header("Content-Length", str(model.path.stat().st_size))
        self.end_headers()
        return model

    def do_GET(self):
        content = self.do_HEAD().path.read_bytes()
        if self.server.fault == "cut off once":
            content, self.server.fault = content[:1000], None
        self.wfile.write(content[::-1] if self.server.fault == "tampered" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield hub
        hub.closing.set()
        hub.shutdown()


@pytest.fixture
def run(hub, tmp_path):
    """The command on a machine that has no models yet."""

    def run(*arguments, folder=""):
        address = f"http://127.0.0.1:{hub.server_port}"
        settings = {"PUZZLEBUS_CACHE": str(tmp_path), "PUZZLEBUS_MODELS": str(folder)}
        return puzzlebus(*arguments, HF_ENDPOINT=address, NO_PROXY="127.0.0.1", **settings)

    return run


def wall(run, *flags, **where):
    made = run("mosaic", EXAMPLES / "portrait.jpg", "--cubes", 225, "--json", *flags, **where)
    assert made.returncode == 0, made.stderr
    return json.loads(made.stdout)


@pytest.mark.slow
def test_a_first_wall_fetches_them_though_the_line_breaks_and_a_damaged_one_is_fetched_again(
    hub, run, tmp_path
):
    hub.fault = "cut off once"
    assert "ground" in wall(run)
    file = tmp_path / "models" / models.SAM.path.relative_to(models.folder())
    file.write_bytes(file.read_bytes()[:1000])
    hub.asked.clear()
    assert run("prepare", "image").returncode == 0
    assert file.stat().st_size == models.SAM.path.stat().st_size
    assert all(models.SAM.repository in path for path in hub.asked)


@pytest.mark.parametrize(
    ("fault", "why"), [("silent", "cannot be reached"), ("tampered", "not the published file")]
)
def test_without_them_there_is_still_a_wall_and_a_note_says_why(hub, run, tmp_path, fault, why):
    hub.fault = fault
    made = wall(run)
    (note,) = made["notes"]
    assert why in note and models.DINO.repository in note and "ground" not in made
    assert not list(tmp_path.rglob("*.safetensors"))


def test_with_a_folder_named_a_wall_never_asks_the_hub(hub, run, tmp_path):
    for style in ([], ["--style", "tones", "--simplify", 0.5]):
        (note,) = wall(run, *style, folder=tmp_path / "empty")["notes"]
        assert "PUZZLEBUS_MODELS" in note and not hub.asked
