"""From labelled cases to a baseline's published bundle."""

from collections.abc import Sequence
from pathlib import Path

from tesc.baselines.huffman_rs import count_bytes
from tesc.baselines.rebuilding import commonest_answers, parts
from tesc.baselines.training import Trained
from tesc.evaluation.cases import Case
from tesc_shared.kb import Bundle, KnowledgeBase, Manifest

PUBLIC_SETS = {
    "sentiment": "SST-2: Stanford Sentiment Treebank (Socher et al. 2013), as packaged in GLUE (Wang et al. 2019)",
    "qa": "bAbI v1.2, 1k (Weston et al. 2015), CC BY 3.0",
}
_DESIGNS = {
    "transformer": "After DeepSC (Xie, Qin, Li and Juang 2021)",
    "bilstm": "After deep joint source-channel coding of text (Farsad, Rao and Goldsmith 2018)",
    "memory": "After end-to-end memory networks (Sukhbaatar, Szlam, Weston and Fergus 2015)",
}


def character_table(cases: Sequence[Case]) -> Trained:
    """What Huffman+RS's source code is built from."""
    counts = count_bytes(part for case in cases for part in parts(case.message))
    return Trained({"counts": counts}, {"examples": len(cases)}, {}, {})


def with_guesses(trained: Trained, cases: Sequence[Case]) -> Trained:
    """Add what a scheme that rebuilds text falls back on when the qa model declines."""
    return trained._replace(config=trained.config | {"guesses": commonest_answers(cases)})


def publish(folder: Path, scheme: str, task: str, trained: Trained, data: str) -> Bundle:
    """Make this the scheme's live bundle for the task. `data` credits what it was trained on."""
    design = _DESIGNS.get(trained.config.get("network", ""))
    credits = [data, design] if design else [data]
    manifest = Manifest(task, scheme, trained.config, trained.training, trained.scores, credits)
    return KnowledgeBase(folder / scheme).publish(manifest, trained.files)
