"""`tesc kb`: look after the knowledge base."""

import argparse
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tesc_shared.errors import BadInput, BundleError
from tesc_shared.kb import Bundle, KnowledgeBase
from tesc_shared.kb.bundle import MANIFEST
from tesc_shared.kb.store import SHIPPED

# In a task's folder: the digests that `add --shipped` has put there, and so may replace.
_FROM_SHIPPED = "shipped"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        sub = actions.add_parser(name, help=summary, description=summary.capitalize() + ".")
        sub.add_argument("--kb", metavar="DIR", help="default: TESC_KB, or your own bundles and the shipped ones")
        return sub

    action("list", "list the tasks on offer").add_argument("--json", action="store_true", help="print JSON Lines")
    action("show", "print a bundle's manifest as JSON").add_argument("task", type=str.lower)
    verify = action("verify", "check every file against its hash")
    verify.add_argument("tasks", nargs="*", type=str.lower, metavar="task", help="default: all")
    add = action("add", "check bundles and publish copies of them")
    add.add_argument("sources", nargs="*", metavar="folder", help="a bundle's folder, or a task's in a knowledge base")
    add.add_argument(
        "--shipped", action="store_true", help="add the shipped bundles; one of your own is replaced only if named"
    )
    action("remove", "delete every version of a task").add_argument("task", type=str.lower)


def run(args: argparse.Namespace) -> int:
    kb = KnowledgeBase(args.kb)
    if args.action == "list":
        return _list(kb, args.json)
    if args.action == "verify":
        return _verify(kb, args.tasks or kb.require_tasks())
    if args.action == "show":
        bundle = kb.open(args.task)
        print(json.dumps(_summary(bundle) | asdict(bundle.manifest), indent=2, ensure_ascii=False))
    elif args.action == "remove":
        kb.remove(args.task)
        print(f"Removed {args.task}." + " The shipped bundle serves again." * (args.task in kb.tasks()))
    elif args.shipped:
        if not (args.kb or os.environ.get("TESC_KB")):  # copies among the user's own would hide later releases
            raise BadInput("The shipped bundles are already on offer. To copy them to a folder, set TESC_KB or --kb.")
        _add_shipped(kb, args.sources)
    elif args.sources:
        for bundle in [_bundle_in(Path(source)) for source in args.sources]:
            _add(kb, bundle)
    else:
        raise BadInput("Give a bundle's folder, or --shipped.")
    return 0


def _list(kb: KnowledgeBase, as_json: bool) -> int:
    status = 0
    tasks = kb.require_tasks()
    line = f"{{task:{max(4, *map(len, tasks))}}}  {{kind:9}} {{digest:17}} {{megabytes:>6}}  {{origin}}"
    if not as_json:
        print(line.format(task="task", kind="kind", digest="digest", megabytes="MB", origin="origin"))
    for task in tasks:
        try:
            summary = _summary(kb.open(task))
            print(json.dumps(summary) if as_json else line.format(**summary))
        except BundleError as error:
            status = _refuse(task, error)
    return status


def _verify(kb: KnowledgeBase, tasks: list[str]) -> int:
    status = 0
    for task in tasks:
        try:
            print(f"{task}: ok, {len(kb.open(task).read_all())} files")
        except BundleError as error:
            status = _refuse(task, error)
    return status


def _refuse(task: str, error: BundleError) -> int:
    print(f"{task}: {error}", file=sys.stderr)
    return 1


def _summary(bundle: Bundle) -> dict[str, Any]:
    size = sum(path.stat().st_size for path in bundle.folder.iterdir())
    return {
        "task": bundle.manifest.task,
        "kind": bundle.manifest.kind,
        "digest": bundle.digest,
        "megabytes": round(size / 1e6, 2),
        "origin": "shipped" if bundle.folder.is_relative_to(SHIPPED) else "added",
        "folder": str(bundle.folder),
    }


def _bundle_in(folder: Path) -> Bundle:
    folder = folder.resolve()
    if folder.is_dir() and folder.parent.name in (home := KnowledgeBase(folder.parent.parent)).tasks():
        return home.open(folder.parent.name, folder.name)  # which also checks the manifest against the digest
    if (folder / MANIFEST).exists():
        return Bundle(folder)
    if folder.name in (other := KnowledgeBase(folder.parent)).tasks():
        return other.open(folder.name)
    raise BadInput(f"{folder} is not a bundle: it has no {MANIFEST}. `tesc kb show TASK` gives a bundle's folder.")


def _add(kb: KnowledgeBase, bundle: Bundle) -> None:
    kb.add(bundle)
    print(f"Added {bundle.manifest.task} ({bundle.digest}) to {kb.folder}.")


def _add_shipped(kb: KnowledgeBase, named: list[str]) -> None:
    """Safe at every start: it brings earlier shipped bundles up to date, and leaves the user's own alone."""
    shipped = KnowledgeBase(SHIPPED)
    present = KnowledgeBase(kb.folder)
    for task in named or shipped.require_tasks():
        bundle = shipped.open(task)
        record = kb.folder / task / _FROM_SHIPPED
        earlier = record.read_text(encoding="ascii", errors="replace").split() if record.exists() else []
        if not named and task in present.tasks() and present.current(task) not in (*earlier, bundle.digest):
            print(f"Kept your own {task}. To replace it: tesc kb add --shipped {task}")
            continue
        _add(kb, bundle)
        if bundle.digest not in earlier:
            with record.open("a", encoding="ascii") as file:
                print(bundle.digest, file=file)
