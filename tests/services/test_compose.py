"""The compose file and the Dockerfile. No container runs here: their commands and settings run as processes."""

import json
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import httpx
import pytest
import yaml

from tesc.services import free_ports
from tesc_transmitter.extraction.model import default_model_folder

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
IMAGE_ENV = dict(pair.split("=") for line in re.findall("^ENV (.*)", DOCKERFILE, re.M) for pair in line.split())
SERVICES = yaml.safe_load(re.sub(r"\$\{\w+:-\}", "", (ROOT / "docker-compose.yml").read_text()))["services"]
SERVING = ("transmitter", "channel", "receiver")


def test_compose_accepts_the_file_and_the_manuals_override(tmp_path):
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not installed")
    [override] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "deployment.md").read_text(), re.S)
    (tmp_path / "override.yml").write_text(override)
    command = [compose, "--profile", "load", "-f", ROOT / "docker-compose.yml"]
    for more, published in (([], 3), (["-f", tmp_path / "override.yml"], 2)):
        output = subprocess.run([*command, *more, "config", "--format", "json"], check=True, capture_output=True).stdout
        ports = [port for service in json.loads(output)["services"].values() for port in service.get("ports", ())]
        assert [port["host_ip"] for port in ports] == ["127.0.0.1"] * published


def test_the_image_is_not_root_owns_its_volumes_and_gets_every_package():
    assert re.findall("^USER (.*)", DOCKERFILE, re.M) == ["10001"]
    mounts = {volume.split(":")[1] for service in SERVICES.values() for volume in service.get("volumes", ())}
    assert mounts == set(re.search("install -d -o tesc -g tesc (.*)", DOCKERFILE)[1].split())
    assert all("kb:/kb:ro" in SERVICES[name]["volumes"] for name in ("transmitter", "receiver"))
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {f"!{path}" for path in packages["packages"]} <= set((ROOT / ".dockerignore").read_text().split())
    assert IMAGE_ENV["TESC_HOST"] == "0.0.0.0"


def test_the_files_own_commands_and_settings_make_a_working_link(spawn, tmp_path, eventually):
    first = free_ports("127.0.0.1", 6)

    def run(name, *command):
        """As in that container, but with folders for volumes, and free ports of loopback for the network."""
        service = SERVICES[name]
        volumes = {v.split(":")[1]: tmp_path / v.split(":")[0] for v in service.get("volumes", ())}
        env = {}
        for key, value in (IMAGE_ENV | service["environment"]).items():
            value = re.sub(r"\b800(\d)$", lambda port: str(first + int(port[1])), str(value or ""))
            value = re.sub(rf"^({'|'.join(SERVING)}):", "127.0.0.1:", value)
            env[key] = re.sub(r"^/\w+", lambda top: str(volumes.get(top[0], tmp_path / name / top[0][1:])), value)
        program, *args = command or service["command"]
        assert program == "tesc"
        return spawn(*args, env=env | {"TESC_HOST": "127.0.0.1"})

    def succeeds(process):
        assert process.wait(120) == 0, process.log.read_text()
        return process.log.read_text()

    model = default_model_folder()
    shutil.copytree(model, tmp_path / "cache" / "tesc" / model.name)  # in place of the download
    succeeds(run("kb"))
    processes = [run(name) for name in SERVING]
    eventually(lambda: all("ready" in p.log.read_text() or p.poll() is not None for p in processes), 120)
    for name in reversed(SERVING):
        kind, *check = SERVICES[name]["healthcheck"]["test"]
        assert kind == "CMD"
        eventually(lambda name=name, check=check: run(name, *check).wait(60) == 0, 20)

    def published(name, host):
        port = int(SERVICES[name]["ports"][0].split(":")[2])
        url = f"http://127.0.0.1:{first + port - 8000}"
        return httpx.Client(base_url=url, headers={"Host": f"{host}:{port}"}, trust_env=False)

    with published("transmitter", "localhost") as gateway, published("receiver", "receiver") as receiver:
        result = gateway.post("/v1/messages", json={"task": "sentiment", "text": "I loved every minute."}).json()
        assert receiver.get(f"/v1/results/{result['id']}").json()["answer"] == "positive"
    assert (tmp_path / "results" / "results.db").exists()
    assert "accuracy" in succeeds(run("load", *SERVICES["load"]["command"], "--messages", "10")).lower()
