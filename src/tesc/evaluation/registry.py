"""Schemes by name: ours, and any `module:Class`."""

import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from tesc.baselines.store import find_baseline
from tesc.evaluation.scheme import Contender
from tesc_shared.errors import BadInput

SCHEMES = {
    "tesc": "tesc.evaluation.triplet_scheme:Tesc",
    "error_free": "tesc.baselines.error_free:ErrorFree",
    "deepjscc": "tesc.baselines.deepjscc:DeepJscc",
    "deepsc": "tesc.baselines.deepsc:DeepSc",
    "huffman_rs": "tesc.baselines.huffman_rs:HuffmanRs",
    "ldpc": "tesc.baselines.ldpc:Ldpc",
    "answer_only": "tesc.baselines.answer_only:AnswerOnly",
}
LEARNED = ("deepjscc", "deepsc")
TITLES = {
    "tesc": "TESC",
    "error_free": "Error_free",
    "deepjscc": "DeepJSCC",
    "deepsc": "DeepSC",
    "huffman_rs": "Huffman+RS",
    "ldpc": "Text + LDPC",
    "answer_only": "Answer only",
    "coded": "TESC, coded mode",
}


def scheme_classes(names: Sequence[str], task: str) -> dict[str, type[Contender]]:
    """The classes behind these names. `all` stands for those of ours that are ready for the task."""
    ready = [name for name in SCHEMES if name not in LEARNED or find_baseline(name, task)]
    spelled = [name if ":" in name else name.lower() for name in names]
    return {one: scheme_class(one) for name in spelled for one in (ready if name == "all" else [name])}


def scheme_class(name: str) -> type[Contender]:
    """The class behind a scheme's name. A module of your own may be installed or in the current folder."""
    module, _, attribute = SCHEMES.get(name, name).partition(":")
    if not all(part.isidentifier() for part in (*module.split("."), attribute)):
        raise BadInput(f"Unknown scheme '{name}'. Choose from {', '.join(SCHEMES)}, or give your own as module:Class.")
    if name not in SCHEMES and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(import_module(module), attribute, None)
    except ModuleNotFoundError as error:
        raise BadInput(f"Cannot load the scheme '{name}': {error}. Install it, or run from its folder.") from None
    if not (isinstance(found, type) and issubclass(found, Contender)):
        raise BadInput(f"'{name}' does not name a subclass of tesc.evaluation.Scheme.")
    if missing := sorted(found.__abstractmethods__):
        raise BadInput(f"The scheme '{name}' lacks {' and '.join(missing)}. Implement it.")
    return found
