import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import hypothesis
import pytest
from pypdf import PageObject
from xdist.scheduler import LoadFileScheduling

from puzzlebus_image.subject import looking, models
from tests.handlers import Bystander
from tests.harness import ROOT, Deployment
from tests.startup.sitecustomize import share_looks

# The models are the user's own, so that they are fetched only once.
os.environ["PUZZLEBUS_MODELS"] = str(models.folder())
# Apart from the user's own, where a large table would change how deep the searches go.
os.environ["PUZZLEBUS_CACHE"] = str(ROOT / "build" / "test-tables")

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")

FIRST_FILES = (
    # These compile the kernels and build the tables, which tests with deadlines then find ready.
    "tests/system/test_preparing.py",
    "tests/cube/test_whole_cubes.py",
    "tests/tiling/test_edges.py",
    "tests/cube/test_searching_patterns.py",
    "tests/tiling/test_packing.py",
    "tests/tiling/test_sliding.py",
    "tests/image/test_two_pictures.py",
    # These take long, and would run on alone at the end.
    "tests/system/test_endings.py",
    "tests/runtime/test_protocol.py",
    "tests/system/test_taking_turns.py",
    "tests/browser/test_building_day.py",
    "tests/system/test_faults.py",
)


def pytest_configure(config):
    if "TEST_LOOKS" not in os.environ:  # Otherwise this is a worker of a run that has begun.
        os.environ["TEST_LOOKS"] = folder = tempfile.mkdtemp()
        config.add_cleanup(lambda: shutil.rmtree(folder))
        share_looks(looking)
    paths = str(ROOT / "tests/startup"), os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


class _ByFileOrFirefox(LoadFileScheduling):
    """Firefox takes longer to start than its tests take to run, so they all go to one worker."""

    def _split_scope(self, nodeid):
        return "firefox" if nodeid.endswith("[firefox]") else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return _ByFileOrFirefox(config, log) if config.getvalue("dist") == "loadfile" else None


def pytest_collection_modifyitems(items):
    """After the first files, those with the most tests go first. A file keeps its own order."""
    files = {item: item.nodeid.partition("::")[0] for item in items}
    by_size = [file for file, _ in Counter(files.values()).most_common()]
    order = [*FIRST_FILES, *by_size]
    items.sort(key=lambda item: order.index(files[item]))


@pytest.fixture(scope="session", autouse=True)
def _read_each_pdf_form_once():
    """A guide draws a few forms a thousand times, and pypdf would parse them anew each time."""
    usual = PageObject.extract_xform_text

    def remembered(page, form, orientations, space_width, *visitors, **options):
        if any(visitors) or not hasattr(form, "text_read"):
            form.text_read = usual(page, form, orientations, space_width, *visitors, **options)
        return form.text_read

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PageObject, "extract_xform_text", remembered)
        yield


@pytest.fixture(scope="session", autouse=True)
def _models():
    models.fetch(Bystander())


@pytest.fixture(scope="session")
def corpus():
    if "PUZZLEBUS_CORPUS" not in os.environ:
        pytest.skip("PUZZLEBUS_CORPUS does not name a folder of outside test data")
    return Path(os.environ["PUZZLEBUS_CORPUS"])


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A broker and all four services, for the tests that break nothing."""
    with Deployment(tmp_path_factory.mktemp("server")) as deployment:
        yield deployment.everything()


@pytest.fixture
def deployment(tmp_path):
    """Its services are forked. Those of `server`, and of `puzzlebus serve`, start from nothing."""
    with Deployment(tmp_path, forks=True, redelivery_seconds=2) as deployment:
        yield deployment
