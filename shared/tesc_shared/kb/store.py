"""Finding and publishing bundles.

A task's folder holds one folder per version, named by its digest, and a file `current` that names one of
them. Publishing writes a whole new version and only then replaces `current`. Earlier versions stay, so a
receiver can still decode the frames that were made just before.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tesc_shared.errors import BadInput, BundleError
from tesc_shared.kb.bundle import Bundle, Manifest, check_task_name, is_task_name
from tesc_shared.paths import state_dir

SHIPPED = Path(__file__).parent.parent / "bundles"

_CURRENT = "current"
_DIGEST = re.compile(r"[0-9a-f]{16}")


class KnowledgeBase:
    """The bundles in `folder` or `TESC_KB`. With neither: the user's own, then those that ship with TESC."""

    def __init__(self, folder: str | Path | None = None) -> None:
        folder = folder or os.environ.get("TESC_KB")
        self.folder = Path(folder) if folder else state_dir() / "kb"
        self._roots = [self.folder] if folder else [self.folder, SHIPPED]

    def tasks(self) -> list[str]:
        """The names of the tasks on offer."""
        found = {path.parent.name for root in self._roots for path in root.glob(f"*/{_CURRENT}")}
        return sorted(filter(is_task_name, found))

    def require_tasks(self) -> list[str]:
        """The names of the tasks on offer; an empty knowledge base is an error."""
        if tasks := self.tasks():
            return tasks
        raise BundleError(f"The knowledge base {self.folder} is empty. Fill it with `tesc kb add --shipped`.")

    def current(self, task: str) -> str:
        """The digest of the task's live bundle."""
        for root in self._roots if is_task_name(task) else ():
            try:
                return (root / task / _CURRENT).read_text(encoding="ascii", errors="replace").strip()
            except (FileNotFoundError, NotADirectoryError):
                continue
        raise BadInput(f"Unknown task. Choose one of: {', '.join(self.require_tasks())}.")

    def open(self, task: str, digest: str | None = None) -> Bundle:
        """The task's live bundle, or the version with this digest."""
        live = self.current(task)
        wanted = live if digest is None else digest
        for root in self._roots if _DIGEST.fullmatch(wanted) else ():
            if (folder := root / task / wanted).is_dir():
                bundle = Bundle(folder)
                if bundle.digest != wanted:
                    raise BundleError(f"The bundle in {folder} is damaged: its manifest was changed. Add it again.")
                return bundle
        if wanted == live:
            raise BundleError(f"The bundle '{task}' is damaged: its current version is missing. Add it again.")
        raise BundleError(
            f"The frame was made with another bundle for '{task}' than this knowledge base has ({live}). "
            "Give both ends the same knowledge base."
        )

    def publish(self, manifest: Manifest, files: Mapping[str, bytes]) -> Bundle:
        """Make a bundle and make it its task's live one, atomically."""
        check_task_name(manifest.task)
        home = self.folder / manifest.task
        try:
            home.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=home, prefix=".staging-") as staging:
                staged = Bundle.write(Path(staging, "bundle"), manifest, files)
                pointer = Path(staging, _CURRENT)
                pointer.write_text(staged.digest + "\n", encoding="ascii")
                for path in (pointer, *staged.folder.iterdir()):
                    with path.open("rb+") as file:
                        os.fsync(file.fileno())
                version = home / staged.digest
                if version.is_dir():  # the same version again: file by file, which also mends damage
                    for path in list(staged.folder.iterdir()):
                        path.replace(version / path.name)
                else:
                    staged.folder.rename(version)
                pointer.replace(home / _CURRENT)
        except OSError as error:
            raise BundleError(
                f"Cannot publish to {self.folder}: {error.strerror}. Set TESC_KB to a writable folder with room."
            ) from error
        return Bundle(version)

    def add(self, bundle: Bundle) -> Bundle:
        """Check a bundle from elsewhere and publish a copy of it."""
        return self.publish(bundle.manifest, bundle.read_all())

    def remove(self, task: str) -> None:
        """Delete every version of a task from this knowledge base's own folder."""
        self.current(task)
        pointer = self.folder / task / _CURRENT
        if not pointer.exists():
            raise BadInput(f"'{task}' ships with TESC and cannot be removed. To serve fewer tasks, set TESC_KB.")
        pointer.unlink()  # first, so that nobody starts on a half-deleted bundle
        shutil.rmtree(pointer.parent)
