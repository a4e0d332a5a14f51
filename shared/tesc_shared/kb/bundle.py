"""A bundle: everything one task needs, as a manifest and the files whose hashes it lists."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from tesc_shared.errors import BadInput, BundleError

FORMAT = 1
MANIFEST = "manifest.json"

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_FILE = re.compile(r"\w[\w.-]{0,99}", re.ASCII)


def is_task_name(name: object) -> bool:
    """Task names are folder names too, so they keep to characters that are safe everywhere."""
    return isinstance(name, str) and _NAME.fullmatch(name) is not None


def check_task_name(name: str) -> None:
    """Refuse a name that a bundle cannot have."""
    if not is_task_name(name):
        raise BadInput("A task's name is up to 64 lower-case letters, digits, '-' and '_', such as 'tickets'.")


@dataclass(frozen=True)
class Manifest:
    """`task` is the name on the wire, and `kind` the code that runs it. `training` has data and seed."""

    task: str
    kind: str
    config: dict[str, Any]
    training: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    credits: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    @property
    def digest(self) -> str:
        """A hash of all that decides the bundle's behaviour. Every frame carries it."""
        identity = json.dumps([self.format, self.task, self.kind, self.config, self.files], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()[:16]


class Bundle:
    """A bundle in a folder. Files are read when asked for, and checked against their hashes each time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            if fields["format"] > FORMAT:
                raise BundleError(
                    f"The bundle in {folder} has format {fields['format']}, and this TESC reads up to "
                    f"{FORMAT}. Upgrade TESC."
                )
            self.manifest = Manifest(**fields)
            names_valid = is_task_name(fields["task"]) and all(map(_FILE.fullmatch, fields["files"].keys()))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise self._damaged(f"{MANIFEST} is missing or unreadable") from error
        if not names_valid:
            raise self._damaged(f"{MANIFEST} has an invalid task or file name")
        self.config = self.manifest.config
        self.digest = self.manifest.digest

    @classmethod
    def write(cls, folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> Self:
        """Make a bundle in `folder`. To make it live, pass it to `KnowledgeBase.add`."""
        check_task_name(manifest.task)
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
        hashes = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
        text = json.dumps(asdict(replace(manifest, files=hashes)), indent=1, ensure_ascii=False)
        (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")
        return cls(folder)

    def read(self, name: str) -> bytes:
        """The bytes of one of the bundle's files."""
        try:
            data = (self.folder / name).read_bytes()
        except OSError as error:
            raise self._damaged(f"{name} is missing or unreadable") from error
        if hashlib.sha256(data).hexdigest() != self.manifest.files.get(name):
            raise self._damaged(f"{name} does not match its hash")
        return data

    def read_all(self) -> dict[str, bytes]:
        """Every file, and so a check of the whole bundle."""
        return {name: self.read(name) for name in self.manifest.files}

    def _damaged(self, cause: str) -> BundleError:
        return BundleError(
            f"The bundle in {self.folder} is damaged: {cause}. Add a good copy with `tesc kb add`, or retrain it."
        )
