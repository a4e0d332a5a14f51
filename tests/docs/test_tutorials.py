"""Run the code of each tutorial, as written, in an empty folder."""

import os
import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest

TUTORIALS = sorted((Path(__file__).parents[2] / "docs" / "tutorials").glob("*.md"))


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_tutorial(page, tmp_path):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "TESC_STATE": str(tmp_path / "state"),
        "PYTHONPATH": str(tmp_path / "site"),
    }
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    assert blocks
    for language, run in groupby(blocks, lambda block: block[0]):
        program = ["bash", "-euc"] if language == "sh" else [sys.executable, "-c"]
        code = "\n".join(code for _, code in run).replace("pip install", "pip install --target site")
        done = subprocess.run([*program, code], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-2000:]
