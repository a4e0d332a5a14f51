"""The manual's links lead somewhere, and its commands and settings exist."""

import argparse
import re
import shlex
from pathlib import Path

import pytest

from tesc import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@each_page
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@each_page
def test_commands_parse(page):
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL))
    for line in re.findall(r"(?:^|[ /])tesc ([a-z-].*)", blocks.replace("\\\n", " "), re.MULTILINE):
        words = shlex.split(re.split(r" (?:[|&<>]|2>)", line)[0], comments=True)
        assert isinstance(cli.parse(words), argparse.Namespace)


@pytest.mark.parametrize("name", ["README.md", "docs/cli.md", "docs/coded-mode.md", "docs/extraction.md"])
def test_python_examples_run(name, capsys):
    exec("".join(re.findall(r"^```python\n(.*?)^```$", (ROOT / name).read_text(), re.MULTILINE | re.DOTALL)), {})
    assert capsys.readouterr().out


def test_every_setting_is_documented():
    def settings(paths):
        return {name for path in paths for name in re.findall(r"\bTESC_[A-Z_]*[A-Z]\b", path.read_text())}

    sources = [
        path
        for top in ("src", "shared", "transmitter", "channel_sim", "receiver")
        for path in (ROOT / top).rglob("*.py")
    ]
    assert settings(sources) - settings(PAGES) == set()
