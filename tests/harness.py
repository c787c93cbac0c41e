"""Real brokers and real service processes, on loopback, for tests and benchmarks."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import nats

from puzzlebus.supervisor.broker import nats_server
from puzzlebus.supervisor.serving import free_port

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
PUZZLEBUS = [sys.executable, "-m", "puzzlebus"]

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def puzzlebus(*arguments, stdin=None, cwd=None, **environment):
    return subprocess.run(
        [*PUZZLEBUS, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        timeout=900,
    )


def altered(source):
    """The command, with some Python run first, to make it fail at a chosen point."""
    return [sys.executable, "-c", f"{source}\nfrom puzzlebus.cli import main\nmain()"]


def wait_until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.03)
    return value


def processes():
    """Each one that is alive: its parent, and its command."""
    listed = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = (line.split(None, 3) for line in listed.splitlines())
    return {int(pid): (int(parent), args) for pid, parent, state, args in rows if state[0] != "Z"}


class Reply:
    def __init__(self, response):
        with response:
            self.status, self.headers, self.body = (
                response.status,
                response.headers,
                response.read(),
            )

    @property
    def json(self):
        return json.loads(self.body)


def http(method, url, body=None, headers=None):
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    try:
        return Reply(
            _direct.open(
                urllib.request.Request(url, data, headers or {}, method=method), timeout=120
            )
        )
    except urllib.error.HTTPError as refusal:
        return Reply(refusal)


def is_ready(url):
    try:
        return http("GET", f"{url}/readyz").status == 200
    except OSError:
        return False


class Process:
    def __init__(self, command, environment, log):
        self.command, self.environment, self.log = command, environment, log
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command, env=self.environment, stdout=log, stderr=log
            )

    def stop(self, how=signal.SIGKILL):
        self.popen.send_signal(how)
        return self.popen.wait(60)

    def crash_and_restart(self):
        self.stop()
        self.start()

    def wait_for(self, text):
        wait_until(lambda: text in self.log.read_text())
        return self

    @property
    def megabytes(self):
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.popen.pid)])) / 1024


def _run_forked(command, environment, log):
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = command[2:]
    exec(altered("")[2] if command[:3] == PUZZLEBUS else command[2], {"__name__": "__main__"})


class _Fork:
    """As much of `Popen` as the tests use."""

    def __init__(self, *arguments):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.system.preloaded"])
        self._process = context.Process(target=_run_forked, args=arguments)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def wait(self, seconds):
        self._process.join(seconds)
        assert self.poll() is not None, "waited in vain"
        return self.poll()


class ForkedProcess(Process):
    """The command in a process of its own, which is spared a second or two of imports."""

    def start(self):
        self.log.touch()
        self.popen = _Fork(self.command, self.environment, self.log)


class Deployment:
    """Starts only what it is asked to, and ends all of it on leaving.

    With `forks`, its workers and gateways start sooner, but their memory is not a real one's.
    """

    def __init__(self, folder, *, forks=False, **settings):
        self.forks = forks
        self.folder, self.processes, self.nats_port = Path(folder), [], free_port()
        self.nats_url = f"nats://127.0.0.1:{self.nats_port}"
        self.environment = os.environ | {"PUZZLEBUS_NATS_URL": self.nats_url}
        self.configure(**settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.stop()

    def configure(self, **settings):
        self.environment |= {f"PUZZLEBUS_{name.upper()}": str(v) for name, v in settings.items()}

    def start(self, *command, kind=Process):
        log = self.folder / f"{len(self.processes)}.log"
        self.processes.append(kind(list(map(str, command)), dict(self.environment), log))
        return self.processes[-1]

    def _service(self, program, *arguments):
        """A fork has imported this source already, so it cannot run another copy."""
        has_our_path = self.environment.get("PYTHONPATH") == os.environ.get("PYTHONPATH")
        can_fork = self.forks and has_our_path and "sys.path" not in program[-1]
        return self.start(*program, *arguments, kind=ForkedProcess if can_fork else Process)

    def broker(self, *flags, port=None):
        port = port or self.nats_port
        store = self.folder / f"store-{port}"
        return self.start(nats_server(), "-js", "-a", "127.0.0.1", "-p", port, "-sd", store, *flags)

    def guarded_broker(self):
        """On the shipped configuration. Returns the address of its monitoring."""
        self.configure(
            nats_user="puzzlebus", nats_password="services", listener_password="listener"
        )
        monitor, config = free_port(), self.folder / "nats.conf"
        shipped = (ROOT / "deploy/nats.conf").read_text()
        config.write_text(shipped.replace('store_dir: "/data"', ""))
        self.broker("-c", config, "-m", monitor)
        return f"http://127.0.0.1:{monitor}"

    def cluster(self):
        ports, routes = (
            [free_port() for _ in "abc"],
            [f"nats://127.0.0.1:{free_port()}" for _ in "abc"],
        )
        self.nats_url = ",".join(f"nats://127.0.0.1:{port}" for port in ports)
        self.configure(nats_url=self.nats_url, replicas=3)
        flags = "--cluster_name", "puzzlebus", "--routes", ",".join(routes)
        return [
            self.broker(*flags, "-n", n, "--cluster", routes[n], port=ports[n]) for n in range(3)
        ]

    def worker(self, service, wait=True, program=PUZZLEBUS):
        worker = self._service(program, "worker", service)
        return worker.wait_for("worker ready") if wait else worker

    def gateway(self, wait=True, program=PUZZLEBUS):
        port = free_port()
        gateway = self._service(program, "gateway", "--port", port)
        gateway.url = self.url = f"http://127.0.0.1:{port}"
        if wait:
            wait_until(lambda: is_ready(gateway.url))
        return gateway

    def everything(self, services=("image", "cube", "tiling")):
        self.broker()
        workers = [self.worker(service, wait=False) for service in services]
        self.gateway()
        for worker in workers:
            worker.wait_for("worker ready")
        return self

    def logs(self):
        return "".join(process.log.read_text() for process in self.processes)

    def metric(self, sample):
        lines = http("GET", f"{self.url}/metrics").body.decode().splitlines()
        return next((float(n.split()[-1]) for n in lines if n.startswith(f"{sample} ")), None)

    @asynccontextmanager
    async def jetstream(self):
        async with await nats.connect(self.nats_url.split(",")) as connection:
            yield connection.jetstream()

    async def delete_stream(self, name):
        """The services stand still meanwhile, since NATS 2.9.10 can crash if one is reading it."""
        _broker, *services = self.processes
        for service in services:
            service.popen.send_signal(signal.SIGSTOP)
        try:
            async with self.jetstream() as js:
                await js.delete_stream(name)
        finally:
            for service in services:
                service.popen.send_signal(signal.SIGCONT)

    def api(self, method, path, body=None, headers=None):
        return http(method, f"{self.url}/api/v1/{path}", body, headers)
