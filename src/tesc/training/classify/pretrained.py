"""The pretrained BERT that an encoder starts from."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from tesc_shared.errors import BadInput, Unavailable
from tesc_shared.networks.transformer import MAX_TOKENS
from tesc_shared.tasks.classify.vocabulary import Vocabulary

DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2"

_FILES = ["config.json", "model.safetensors", "vocab.txt"]
_WANTED_PIECE = re.compile(r"(?!\[unused)[ -~£€°…–—★☆♥]+")  # English needs no other scripts
_LAYER_PARTS = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


class Pretrained(NamedTuple):
    """`shape` holds the arguments of our Transformer, and `state` its weights."""

    name: str
    vocabulary: Vocabulary
    shape: dict[str, int]
    state: dict[str, Tensor]


def model_folder(name: str) -> Path:
    """A BERT-style model's files: `name` is a folder, or a name on the Hugging Face hub."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=[*_FILES, "tokenizer*.json"]))
    except Exception as error:  # the hub's client raises its own errors and those of its HTTP library
        raise Unavailable(
            f"Cannot fetch the model '{name}'. Check the name and the network, or name a folder."
        ) from error


def load_pretrained(name: str = DEFAULT_BASE, layers: int | None = None) -> Pretrained:
    """An uncased BERT in our layout, with its first `layers` layers and the word pieces of English."""
    folder = model_folder(name)
    try:
        config = json.loads((folder / "config.json").read_bytes())
        pieces = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        stored = safetensors.torch.load_file(folder / "model.safetensors")
        bert = {
            key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor.float()
            for key, tensor in stored.items()
        }
        wanted = [number for number, piece in enumerate(pieces) if _WANTED_PIECE.fullmatch(piece)]
        shape = {
            "width": config["hidden_size"],
            "heads": config["num_attention_heads"],
            "hidden": config["intermediate_size"],
            "layers": min(layers or config["num_hidden_layers"], config["num_hidden_layers"]),
        }
        state = _our_layout(bert, wanted, shape["layers"])
    except (OSError, KeyError, ValueError) as error:
        raise BadInput(f"'{name}' is not a BERT model with {', '.join(_FILES)}. Try {DEFAULT_BASE}.") from error
    shown = folder.resolve().name if Path(name).is_dir() else name  # a manifest is shared; local paths are not
    return Pretrained(shown, Vocabulary([pieces[number] for number in wanted]), shape, state)


def _our_layout(bert: dict[str, Tensor], pieces: list[int], layers: int) -> dict[str, Tensor]:
    state = {
        "token.weight": bert["embeddings.word_embeddings.weight"][pieces],
        "position.weight": bert["embeddings.position_embeddings.weight"][:MAX_TOKENS],
        "segment.weight": bert["embeddings.token_type_embeddings.weight"],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        for layer in range(layers):
            theirs = f"encoder.layer.{layer}"
            attention = [bert[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            state[f"layers.{layer}.qkv.{kind}"] = torch.cat(attention)
            state |= {
                f"layers.{layer}.{ours}.{kind}": bert[f"{theirs}.{part}.{kind}"] for ours, part in _LAYER_PARTS.items()
            }
    return state
