"""The installed command on Windows. `make windows` runs these under Wine."""

import ctypes
import json
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = str(Path(sys.executable).with_name("puzzlebus.exe"))
DEEP = "D2 F' U2 B2 L2 F D2 R2 F' L2 R' D B' U2 R F' L' U' R2 D' F"


@pytest.fixture(autouse=True)
def in_a_teacher_s_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "Frau Müller's class").mkdir()
    monkeypatch.chdir(folder)


def run(*arguments, status=0, piped=""):
    done = subprocess.run(
        [COMMAND, *map(str, arguments)], input=piped, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def wait_until(condition, seconds=180):
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.2)
    return value


class InAConsole:
    """The command in a console window of its own, in which Ctrl-C can be pressed."""

    def __init__(self, *arguments):
        self._log = Path(f"{time.monotonic_ns()}.log")
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [COMMAND, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                creationflags=subprocess.CREATE_NO_WINDOW,
            )

    def said(self):
        return self._log.read_text("utf-8")

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def press_ctrl_c(self):
        subprocess.run(
            [sys.executable, __file__, str(self.process.pid)],
            capture_output=True,
            check=True,
            creationflags=subprocess.DETACHED_PROCESS,
        )
        return self.process.wait(60)


@pytest.fixture
def serve():
    started = []

    def serve():
        flags = "--port", 0, "--nats-port", 0, "--data", "data", "--fetch-broker"
        started.append(server := InAConsole("serve", *flags))
        wait_until(lambda: "is at" in server.said() or server.process.poll() is not None)
        address = re.search(r"is at (\S+)", server.said())
        assert address, server.said()
        return server, address[1]

    yield serve
    for server in started:
        server.process.kill()


def test_a_photograph_becomes_a_guide_twice():
    shutil.copy(EXAMPLES / "snapshot.jpg", "Łucja.jpg")
    assert "Cut out on" in run("mosaic", "Łucja.jpg", "--cubes", 225)
    assert "Łucja-mosaic" in run("mosaic", "Łucja-mosaic", "--out", "Łucja-mosaic", "--builders", 4)
    for guide in ("guide.pdf", "earlier/1/guide.pdf"):
        assert Path("Łucja-mosaic", guide).read_bytes().startswith(b"%PDF")


def test_a_wall_of_words_is_checked_against_its_own_picture():
    run("mosaic", "--text", "Zoë 2027", "--cubes", "12x9", "--out", "Zoë")
    assert "108 right, 0 wrong" in run("check", "Zoë/front.png", "Zoë/mosaic.json")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["pattern", "WYOBRGYWO"], "7 moves"),
        (["cube", "--scramble", "R U R' U' F2 D L"], "7 face turns, proven shortest"),
        (["cube", "--fast", "--scramble", DEEP], "face turns"),
        (["slide", EXAMPLES / "fifteen.txt"], "proven shortest"),
        (["edges", "solve", EXAMPLES / "edges.txt"], "60 of 60"),
        (["pack", "generate", EXAMPLES / "ubongo.txt", "--out", "cards"], "cards"),
    ],
    ids=["pattern", "cube", "fast", "slide", "edges", "pack"],
)
def test_the_other_puzzles_are_solved(arguments, said):
    assert said in run(*arguments)


def test_text_comes_from_powershell_s_files_and_from_pipes():
    cube = (EXAMPLES / "cube.txt").read_text()
    Path("cube.txt").write_text(cube, "utf-16")
    assert run("cube", "cube.txt") == run("cube", piped=cube)
    assert "already" in run("cube", "--goal", "cube.txt", piped=cube)


def test_kociemba_says_how_to_install_it():
    assert "puzzlebus[kociemba]" in run("pattern", "WYOBRGYWO", "--solver", "kociemba", status=2)


def test_ctrl_c_keeps_a_search_s_best_answer():
    run("cube", "--fast", "--scramble", DEEP)
    search = InAConsole("cube", "--fast", "--seconds", 600, "--scramble", DEEP)
    time.sleep(20)
    search.press_ctrl_c()
    assert "not proven shortest" in search.said()


def test_a_served_mosaic_is_the_same_and_ctrl_c_ends_every_process(serve):
    server, url = serve()
    with urlopen(f"{url}/static/studio/studio.js") as script:
        assert script.headers.get_content_type().endswith("/javascript")
    flags = EXAMPLES / "cat.jpg", "--cubes", "6x4", "--json"
    served = run("mosaic", *flags, "--server", url, "--keep", "--out", "cat")
    assert json.loads(served)["cubes"] == json.loads(run("mosaic", *flags))["cubes"]
    assert Path("cat/guide.pdf").read_bytes().startswith(b"%PDF")
    assert "another server" in run("serve", "--port", 0, "--data", "data", status=3)
    assert "already in use" in run("serve", "--port", url.rpartition(":")[2], status=3)
    started = server.descendants()
    assert server.press_ctrl_c() == 0
    assert "Traceback" not in server.said() and "restarting" not in server.said()
    wait_until(lambda: not any(process.is_running() for process in started), 10)


def test_children_end_with_a_server_that_is_killed_and_its_jobs_are_kept(serve):
    server, url = serve()
    with urlopen(f"{url}/api/v1/jobs", b'{"kind": "slide-shuffle"}') as accepted:
        job = json.load(accepted)["url"]
    started = server.descendants()
    # The command is only a launcher. The server itself is the process with the most children.
    max(started, key=lambda process: len(process.children())).kill()
    wait_until(lambda: not any(process.is_running() for process in started), 10)
    _, url = serve()
    wait_until(lambda: json.load(urlopen(url + job))["state"] == "done")


if __name__ == "__main__":  # It joins that process's console, and presses Ctrl-C there.
    kernel32 = ctypes.windll.kernel32
    kernel32.FreeConsole()
    assert kernel32.AttachConsole(int(sys.argv[1]))
    kernel32.SetConsoleCtrlHandler(None, True)
    assert kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
