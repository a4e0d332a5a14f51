"""The measured parts, read from their JSON files, and the look-ups that several sections need."""

import json
from pathlib import Path
from typing import Any

from tesc.evaluation.sweep import Point
from tesc_shared.errors import BadInput

CURVES_FILE = "curves.json"
TASK_TITLES = {"sentiment": "Sentiment (SST-2)", "qa": "QA (bAbI)"}
PAPER_RIVALS = ("deepjscc", "deepsc", "huffman_rs")
CURVES = ("tesc", *PAPER_RIVALS, "error_free", "coded", "ldpc", "answer_only")


class NotMeasured(Exception):
    """A part that was skipped or has not run yet. What needs it is left out of the page."""


class Results(dict[str, Any]):
    """Each part by name."""

    def __init__(self, folder: Path) -> None:
        for path in sorted(folder.glob("*.json")):
            try:
                part = json.loads(path.read_bytes())
            except ValueError:
                raise BadInput(f"{path} is not valid JSON. Run `tesc reproduce` to measure it again.") from None
            if isinstance(part, dict) and "inputs" in part:
                self[path.stem] = part
        if not self:
            raise BadInput(f"{folder} holds no results. Run `tesc reproduce` first, with the same --out.")

    def __missing__(self, name: str) -> Any:
        raise NotMeasured(name)

    def curve(self, task: str, scheme: str, channel: str) -> list[Point]:
        return [point for point in self[f"{task}-{scheme}"]["points"] if point["channel"] == channel]

    def point(self, task: str, scheme: str, channel: str, snr_db: float) -> Point:
        for point in self.curve(task, scheme, channel):
            if point["snr_db"] == snr_db:
                return point
        raise NotMeasured(f"{task}-{scheme}")

    def schemes(self, task: str) -> list[str]:
        """Those with curves for this task."""
        if found := [scheme for scheme in CURVES if f"{task}-{scheme}" in self]:
            return found
        raise NotMeasured(f"{task}-tesc")

    def bundle_bytes(self, task: str, scheme: str, *prefixes: str) -> int:
        """The size of a bundle's files, or of those whose names begin with one of `prefixes`."""
        files = self[f"{task}-costs"]["bundles"][scheme]["bytes"]
        return sum(size for name, size in files.items() if name.startswith(prefixes or ""))
