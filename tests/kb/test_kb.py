import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import tesc
from tesc.cli import main
from tesc_shared.errors import BundleError
from tesc_shared.kb import KnowledgeBase, Manifest
from tesc_transmitter.exchange import Exchange

FORMAT_1 = Path(__file__).parent / "format1"

# Dies as a power cut would, with no clean-up, at the nth step that makes a change lasting or visible.
DIE_WHILE_PUBLISHING = """
import itertools, os, sys
from tesc_shared.kb import KnowledgeBase, Manifest
steps = itertools.count()
def dying(call):
    return lambda *args: os._exit(9) if next(steps) == int(sys.argv[1]) else call(*args)
os.fsync, os.rename, os.replace = map(dying, (os.fsync, os.rename, os.replace))
KnowledgeBase().publish(Manifest("demo", "fixture", {}), {"weights": b"new"})
"""


def publish(kb, data, task="demo"):
    return kb.publish(Manifest(task, "fixture", {}), {"weights": data})


@pytest.fixture
def kb(tmp_path, monkeypatch):
    monkeypatch.setenv("TESC_KB", str(tmp_path / "kb"))
    return KnowledgeBase()


def test_format_1_always_opens():
    bundle = KnowledgeBase(FORMAT_1).open("echo", "a6e02daff0cdbb85")
    assert bundle.config == {"labels": ["no", "yes"]}
    assert bundle.read_all() == {"weights.bin": bytes(range(8))}


def test_add_list_show_remove(kb, capsys):
    assert main(["kb", "list"]) == 1
    assert main(["kb", "add", str(FORMAT_1 / "echo")]) == 0
    capsys.readouterr()
    main(["kb", "list", "--json"])
    assert json.loads(capsys.readouterr().out)["task"] == "echo"
    main(["kb", "show", "echo"])
    shown = json.loads(capsys.readouterr().out)
    assert shown["scores"] == {"accuracy": 0.5}
    assert main(["kb", "add", shown["folder"]]) == main(["kb", "verify"]) == 0
    assert main(["kb", "remove", ".."]) == main(["kb", "add", str(kb.folder)]) == 1
    assert main(["kb", "remove", "echo"]) == 0
    assert list(kb.folder.iterdir()) == []


def test_a_publish_killed_at_any_step_leaves_the_old_bundle_whole(kb):
    publish(kb, b"old")
    for step in range(20):
        status = subprocess.run([sys.executable, "-c", DIE_WHILE_PUBLISHING, str(step)]).returncode
        assert kb.open("demo").read_all() == {"weights": b"old" if status else b"new"}
        if status != 9:
            break
    assert status == 0
    assert step > 3


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("weights", lambda data: data[:-1], "does not match"),
        ("manifest.json", lambda data: data[:20], "unreadable"),
        ("manifest.json", lambda data: data.replace(b"fixture", b"another"), "was changed"),
        ("manifest.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), "Upgrade"),
    ],
)
def test_a_damaged_or_newer_bundle_is_refused_by_name(kb, tmp_path, capsys, file, change, cause):
    publish(kb, b"fine", "other")
    path = publish(kb, b"weights").folder / file
    path.write_bytes(change(path.read_bytes()))
    assert main(["kb", "verify"]) == 1
    out, err = capsys.readouterr()
    assert out.startswith("other: ok")
    assert err.startswith("demo:")
    assert cause in err
    for source in (kb.folder / "demo", path.parent):
        assert main(["kb", "add", str(source), "--kb", str(tmp_path / "second")]) == 1
    assert KnowledgeBase(tmp_path / "second").tasks() == []
    publish(kb, b"weights")
    assert main(["kb", "verify"]) == 0


def test_add_shipped_updates_its_own_and_spares_the_users(kb, tmp_path, monkeypatch):
    shipped = KnowledgeBase(tmp_path / "shipped")
    monkeypatch.setattr("tesc.cli.kb.SHIPPED", shipped.folder)

    def after_start(*named):
        assert main(["kb", "add", "--shipped", *named]) == 0
        return kb.open("demo").read("weights")

    publish(shipped, b"release 1")
    assert after_start() == b"release 1"
    publish(shipped, b"release 2")
    assert after_start() == b"release 2"
    publish(kb, b"mine")
    publish(shipped, b"release 3")
    assert after_start() == b"mine"
    assert after_start("demo") == b"release 3"


def test_a_running_link_picks_up_a_new_bundle(link, kb, monkeypatch):
    monkeypatch.setattr("tesc_shared.tasks._RECHECK_S", 0)
    old = kb.add(link.task("sentiment").bundle)
    running = tesc.Link(extractor=link.transmitter.extractor)
    in_flight = Exchange(running.transmitter.prepare([tesc.Request("sentiment", "I loved it.")]))
    new = kb.publish(replace(old.manifest, config=old.config | {"note": "retrained"}), old.read_all())
    assert running.task("sentiment").bundle.digest == new.digest != old.digest
    assert running.complete(in_flight)[0].answer
    assert running.send("I loved it.").answer

    shutil.rmtree(old.folder)
    with pytest.raises(BundleError, match="another bundle"):
        kb.open("sentiment", old.digest)
