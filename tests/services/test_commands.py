"""`tesc up`, `serve` and `demo`, and their settings."""

import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import httpx
import psutil
import pytest

from tesc import BadInput, Client
from tesc.cli import main
from tesc.services import free_ports
from tesc_shared.wire import ports
from tesc_shared.wire.settings import Settings, variable


@pytest.fixture
def up(spawn, toy_kb, tmp_path, eventually):
    port = free_ports("127.0.0.1", 5)
    process = spawn("up", "--port", port, "--state", tmp_path / "state", env={"TESC_KB": str(toy_kb)})
    eventually(lambda: "TESC is up" in process.log.read_text() or process.poll() is not None)
    children = {child.cmdline()[-2]: child for child in psutil.Process(process.pid).children()}
    assert len(children) == 3, process.log.read_text()
    [children["worker"]] = children["transmitter"].children()
    return process, port, children


def gone(children):
    def alive(child):
        try:
            return child.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, children.values()))


def test_up_serves_on_its_five_ports_and_stops_cleanly(up, tmp_path):
    process, port, children = up
    assert httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success
    with Client(f"127.0.0.1:{port + 2}") as client:
        result = client.send("good", task="toy")
    assert httpx.get(f"http://127.0.0.1:{port + 1}/v1/results/{result.id}", trust_env=False).json()["answer"] == "yes"
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0 and gone(children)
    assert (tmp_path / "state" / "results.db").exists() and "Traceback" not in process.log.read_text()


@pytest.mark.parametrize(
    ("victim", "said"),
    [
        ("channel", r"The channel \(pid \d+\) was killed by SIGKILL"),
        ("worker", "(?s)worker process died.*The transmitter .* exited"),
    ],
)
def test_up_says_which_child_died_and_stops_the_others(victim, said, up):
    process, _, children = up
    children[victim].kill()
    assert process.wait(60) == 1 and gone(children)
    assert re.search(said, process.log.read_text())


def test_up_leaves_no_orphans_when_it_is_killed(up, eventually):
    process, _, children = up
    process.kill()
    eventually(lambda: gone(children))


def test_a_port_in_use_is_named_before_anything_loads(spawn):
    port = free_ports("127.0.0.1", 5)
    with ports.listen("127.0.0.1", port + 3):
        for args in (["up"], ["serve", "receiver", "--grpc-port", port + 3]):
            process = spawn(*args, "--port", port)
            assert process.wait(60) == 1
            assert f"Cannot listen on 127.0.0.1:{port + 3}" in process.log.read_text()


def test_an_empty_knowledge_base_stops_the_start(spawn, tmp_path):
    process = spawn("up", "--port", free_ports("127.0.0.1", 5), "--kb", tmp_path / "empty")
    assert process.wait(60) == 1
    assert "tesc kb add --shipped" in process.log.read_text() and "Traceback" not in process.log.read_text()


def test_the_demo_shows_each_stage(spawn):
    process = spawn("demo")
    assert process.wait(300) == 0, process.log.read_text()
    output = process.log.read_text()
    for expected in ("kept ", "dropped ", "Received", r"15 dB .* positive", r"15 dB .* negative", r"15 dB .* garden"):
        assert re.search(expected, output), output


def test_a_flag_beats_its_variable_and_an_empty_one_is_unset(monkeypatch):
    for name, value in {"TESC_QUEUE": "7", "TESC_THREADS": "2", "TESC_TOKEN": ""}.items():
        monkeypatch.setenv(name, value)
    assert Settings.read({"threads": "3", "queue": None}) == Settings(queue=7, threads=3)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("port", "0"),
        ("queue", "many"),
        ("retention_days", "0"),
        ("timeout_s", "nan"),
        ("token", "a b"),
        ("tls_key", "k"),
    ],
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(BadInput, match=variable(name)):
        Settings.read({name: value})


def test_check_fails_for_a_service_that_is_down(dead_address, capsys):
    assert main(["serve", "receiver", "--check", "--port", dead_address.partition(":")[2]]) == 1
    assert "does not answer" in capsys.readouterr().err


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text()
    assert [setting.name for setting in fields(Settings) if f"`{variable(setting.name)}`" not in manual] == []


def test_the_examples_of_the_api_page_run(running):
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    places = (running.urls["transmitter"], running.urls["receiver"], running.addresses["transmitter"])
    page = re.sub(r"localhost:800([012])", lambda port: places[int(port[1])], page)
    [python] = re.findall(r"```python\n(.*?)```", page, re.S)
    subprocess.run([sys.executable, "-c", python], check=True)
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    commands = re.findall(r"^curl .*", page.replace("\\\n", ""), re.M)
    assert len(commands) == 6
    for command in commands:
        assert json.loads(subprocess.check_output([*shlex.split(command), "--fail", "--noproxy", "*"]))
