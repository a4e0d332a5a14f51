"""The public archives, the files wanted from each, and what those files must contain."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple


class Archive(NamedTuple):
    """`members` matches the end of each wanted file's path; they go into `folder` of their set, by name."""

    url: str
    members: str
    folder: str
    file_count: int
    digest: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


class Dataset(NamedTuple):
    credit: str
    archives: tuple[Archive, ...]


DATASETS = {
    "sst2": Dataset(
        "Stanford Sentiment Treebank, Socher et al. 2013; packaged for GLUE by Wang et al. 2019",
        (
            Archive(
                "https://dl.fbaipublicfiles.com/glue/data/SST-2.zip",
                r"(SST-2|sst2)/(train|dev)\.tsv",
                ".",
                2,
                "d08be3f20c5f85198285977e22e112af50bfeadcf8040bfdfd7f6332a4c81c07",
            ),
            Archive(
                "https://nlp.stanford.edu/sentiment/trainDevTestTrees_PTB.zip",
                r"trees/(train|dev|test)\.txt",
                "trees",
                3,
                "3f9beeebda50eb8516b04226a65a972ca6b0bfab81af319decdd95fb81d89761",
            ),
        ),
    ),
    "babi": Dataset(
        "bAbI v1.2, Weston et al. 2015, CC BY 3.0",
        (
            Archive(
                "https://s3.amazonaws.com/text-datasets/babi_tasks_1-20_v1-2.tar.gz",
                r"en/qa\d+_[a-z-]+_(train|test)\.txt",
                "en",
                40,
                "98a95d3119059e8981fb0d6285a66d7977af80ccd82eab5f67eb1f8bd910618c",
            ),
        ),
    ),
}


def content_digest(files: Mapping[str, bytes]) -> str:
    """A SHA-256 of the files' names and words, so that it holds however they were packed or their lines end."""
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        lines = (b" ".join(line.split()) for line in data.splitlines() if line.strip())
        digest.update(b"\n".join([name.encode(), *lines, b""]))
    return digest.hexdigest()
