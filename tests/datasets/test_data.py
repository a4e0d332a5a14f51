import io
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import PurePosixPath

import pytest

from tesc.cli import main
from tesc.datasets import find_dataset
from tesc.datasets.catalog import DATASETS, content_digest
from tesc.datasets.trees import Phrase, read_trees
from tesc_shared.errors import BadInput

TREES = b"(4 (2 -LRB-) (3 (3 Good\\/Great) (2 -RRB-)))\n(2 (2 So) (2 so))\n(0 Bad)\n"
CONTENTS = {
    "SST-2.zip": {f"SST-2/{split}.tsv": b"sentence\tlabel\ngood \t1\n" for split in ("train", "dev")},
    "trainDevTestTrees_PTB.zip": {f"trees/{split}.txt": TREES for split in ("train", "dev", "test")},
    "babi_tasks_1-20_v1-2.tar.gz": {"tasks_1-20_v1-2/en/qa1_one-fact_train.txt": b"1 Mary left.\n"},
}
UNWANTED = {"SST-2/test.tsv": b"no labels", "../escape.txt": b"x", "t/en-10k/qa1_one-fact_train.txt": b"x"}


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Small archives on a local server, which stands in for the public addresses."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    url = f"http://127.0.0.1:{server.server_port}"
    for name, dataset in DATASETS.items():
        archives = []
        for archive in dataset.archives:
            files = CONTENTS[archive.name]
            pack(folder / archive.name, files | UNWANTED)
            digest = content_digest({PurePosixPath(path).name: data for path, data in files.items()})
            archives.append(archive._replace(url=f"{url}/{archive.name}", file_count=len(files), digest=digest))
        monkeypatch.setitem(DATASETS, name, dataset._replace(archives=tuple(archives)))
    monkeypatch.setenv("TESC_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield folder, url
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("source", ["default", "url", "folder"])
def test_sets_arrive_in_the_usual_layout(mirror, tmp_path, source):
    with pytest.raises(BadInput, match="tesc data"):
        find_dataset("sst2")
    folder, url = mirror
    assert main(["data", *{"default": [], "url": ["--from", url], "folder": ["--from", str(folder)]}[source]]) == 0
    assert (find_dataset("sst2") / "test.tsv").read_text() == "sentence\tlabel\n( good/great ) \t1\nbad \t0\n"
    assert [path.read_text() for path in find_dataset("babi").iterdir()] == ["1 Mary left.\n"]
    assert find_dataset("babi", tmp_path / "data" / "babi") == tmp_path / "data" / "babi" / "en"
    assert not list(tmp_path.rglob("escape.txt"))


@pytest.mark.parametrize(("fault", "message"), [("gone", "404"), ("cut", "cut short"), ("altered", "checksum")])
def test_a_bad_download_leaves_nothing(mirror, tmp_path, capsys, fault, message):
    path = mirror[0] / "trainDevTestTrees_PTB.zip"
    if fault == "gone":
        path.unlink()
    elif fault == "cut":
        path.write_bytes(path.read_bytes()[:200])
    else:
        pack(path, CONTENTS[path.name] | {"trees/dev.txt": b"(0 Other)\n"})
    assert main(["data"]) == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["babi"]


def test_a_second_run_fetches_only_to_mend(mirror, capsys):
    main(["data", "sst2"])
    capsys.readouterr()
    main(["data", "sst2"])
    assert "GET" not in capsys.readouterr().err
    home = find_dataset("sst2")
    (home / "mine.csv").write_text("mine")
    (home / "dev.tsv").write_text("damaged")
    assert main(["data", "sst2"]) == 0
    assert (home / "dev.tsv").read_text().startswith("sentence")
    assert (home / "mine.csv").exists()


def test_trees_label_every_phrase(tmp_path):
    (tmp_path / "trees.txt").write_bytes(TREES + b"(1 (2 open)\n")
    trees = read_trees(tmp_path / "trees.txt")
    tree = next(trees)
    assert tree.phrases == [Phrase(0, 1, 2), Phrase(1, 2, 3), Phrase(2, 3, 2), Phrase(1, 3, 3), Phrase(0, 3, 4)]
    assert tree.text(tree.phrases[3]) == "Good/Great )"
    with pytest.raises(BadInput, match="Line 4"):
        list(trees)


def test_the_real_sets_pass_the_checks(data_dir, tmp_path):
    assert main(["data", "--from", str(data_dir), "--to", str(tmp_path)]) == 0
    for name in ("test.tsv", "train_sentences.tsv"):
        assert (tmp_path / "sst2" / name).read_bytes() == (data_dir / "sst2" / name).read_bytes()
