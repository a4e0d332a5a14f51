import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tesc.services import Services, free_ports
from tesc_shared.kb import KnowledgeBase, Manifest


@pytest.fixture(scope="session")
def toy_path(tmp_path_factory):
    """A folder that, on PYTHONPATH, installs the task kind of support/toy_task.py."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copy(Path(__file__).parent / "support" / "toy_task.py", folder)
    (info := folder / "toy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tesc.tasks]\ntoy = toy_task:Toy\n")
    return folder


@pytest.fixture(scope="session")
def publish_toy():
    def publish(folder, name="toy", answers=("no", "yes"), delay_s=0):
        return KnowledgeBase(folder).publish(Manifest(name, "toy", {"answers": answers, "delay_s": delay_s}), {})

    return publish


@pytest.fixture(scope="session")
def toy_kb(tmp_path_factory, publish_toy):
    """`toy` is instant, `toy-slow` takes a second for each message, and `toy-200` decodes 200 a second."""
    folder = tmp_path_factory.mktemp("toy-kb")
    for name, delay_s in {"toy": 0, "toy-slow": 1, "toy-200": 0.005}.items():
        publish_toy(folder, name, delay_s=delay_s)
    return folder


@pytest.fixture(autouse=True)
def _toy_installed(toy_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(toy_path), prepend=os.pathsep)


@pytest.fixture(scope="session")
def start_link(tmp_path_factory, toy_path):
    """Starts three services, and adds to them `log`, a path, and `http`, a client for each."""

    @contextmanager
    def start(kb, **settings):
        folder = tmp_path_factory.mktemp("link")
        with (folder / "log").open("ab") as log, pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(toy_path), prepend=os.pathsep)
            with Services(state=folder, kb=kb, settings=settings, log=log) as services:
                patch.undo()
                services.log, services.kb = folder / "log", kb
                services.http = {
                    name: httpx.Client(base_url=url, timeout=120, trust_env=False)
                    for name, url in services.urls.items()
                }
                yield services
                for http in services.http.values():
                    http.close()

    return start


@pytest.fixture(scope="session")
def running(tmp_path_factory, start_link, toy_kb):
    """The link that most tests share, with the shipped bundles and the toys."""
    folder = tmp_path_factory.mktemp("kb")
    shutil.copytree(toy_kb, folder, dirs_exist_ok=True)
    for task in (shipped := KnowledgeBase()).tasks():
        KnowledgeBase(folder).add(shipped.open(task))
    with start_link(folder) as services:
        yield services


@pytest.fixture
def client(running):
    with running.client() as client:
        yield client


@pytest.fixture
def gateway(running):
    return running.http["transmitter"]


@pytest.fixture
def results(running):
    return running.http["receiver"]


@pytest.fixture(scope="session")
def eventually():
    def wait(condition, timeout_s=60):
        deadline = time.monotonic() + timeout_s
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never came true"
            time.sleep(0.02)
        return value

    return wait


@pytest.fixture(scope="session")
def metric():
    def read(http, sample):
        values = dict(line.rsplit(" ", 1) for line in http.get("/metrics").text.splitlines())
        return float(values.get(sample, 0))

    return read


@pytest.fixture
def spawn(tmp_path):
    """Starts `tesc ARGS` with its output in the file `process.log`, and stops it after the test."""
    processes = []

    def start(*args, env=()):
        path = tmp_path / f"{len(processes)}.log"
        with path.open("wb") as log:
            command = [sys.executable, "-m", "tesc", *map(str, args)]
            process = subprocess.Popen(command, env={**os.environ, **dict(env)}, stdout=log, stderr=log)
        process.log = path
        processes.append(process)
        return process

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def dead_address():
    """A port of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


class Postgres:
    def __init__(self, programs, folder):
        self.programs, self.folder, self.port = programs, folder, free_ports("127.0.0.1", 1)
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)
        self.run("initdb", "--no-sync", "--username=tesc", "--auth=trust", "--encoding=UTF8", "--no-locale")

    def run(self, program, *args):
        command = [self.programs / program, "-D", self.folder / "data", *args]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.run("pg_ctl", "start", "-l", "log", "-o", f"-F -h 127.0.0.1 -p {self.port} -k {self.folder}")

    def stop(self):
        self.run("pg_ctl", "stop", "-m", "fast")

    def new_database(self):
        import psycopg

        name, server = f"db{time.monotonic_ns()}", f"postgresql://tesc@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server of our own, from PATH or from Debian's package."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(found).resolve().parent, Path(folder))
        server.start()
        yield server
        server.stop()
