"""Operations, time, parameters and size of each scheme (the paper's Table V), and 8 bits against 32."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import safetensors.torch
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from tesc.baselines.store import find_baseline
from tesc.evaluation.cases import sample
from tesc.evaluation.registry import LEARNED, scheme_class
from tesc.evaluation.scheme import Message
from tesc.evaluation.setup import Setup
from tesc.link import Link
from tesc.reproduce.study import Study
from tesc_shared.kb import Bundle
from tesc_shared.messages import ChannelSettings
from tesc_shared.networks.quantize import SCALE
from tesc_transmitter.extraction import Extractor

_SCHEMES = ("tesc", "deepjscc", "deepsc", "huffman_rs")
# High enough for every scheme to deliver, so that none is charged for garbled text.
_CHANNEL = ChannelSettings("awgn", 15.0)


def costs(study: Study, task: str) -> dict[str, Any]:
    """Per message, from text to answer, on a link that remembers nothing and on one thread."""
    messages = [case.message for case in sample(study.cases(task), study.sizes.timed)]
    extractor = Extractor()
    link = Link(extractor=extractor)

    def sender(name: str) -> Callable[[list[Message]], object]:
        scheme = scheme_class(name)(Setup(link, link.task(task)))
        return lambda batch: scheme.send(batch, _CHANNEL, range(len(batch)))

    schemes = {}
    for name in _SCHEMES:
        sender(name)(messages[:8])  # loads and compiles
        flops = count_operations(partial(sender(name), messages))
        cpu_ms = _cpu_ms(sender(name), messages)
        schemes[name] = {"mflop": flops / 1e6 / len(messages), "cpu_ms": cpu_ms}
    bundles = {"tesc": link.task(task).bundle} | {name: b for name in LEARNED if (b := find_baseline(name, task))}
    return {
        "messages": len(messages),
        "schemes": schemes,
        "parser": _parser(extractor, messages),
        "bundles": {name: _contents(bundle) for name, bundle in bundles.items()},
    }


def count_operations(work: Callable[[], object]) -> int:
    """The operations in torch's matrix products, two for each multiply-add, whether in floats or integers."""
    uncounted = {
        torch.ops.aten._int_mm: lambda a, b, out_shape: 2 * math.prod(a) * b[1],
        torch.ops.aten.mkldnn_rnn_layer: lambda x, w, u, *_, out_shape: 2 * x[0] * x[1] * (math.prod(w) + math.prod(u)),
    }
    fused = torch.backends.mha.get_fastpath_enabled()
    torch.backends.mha.set_fastpath_enabled(False)  # the counter cannot see into fused attention
    try:
        with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False, custom_mapping=uncounted) as counter:
            work()
    finally:
        torch.backends.mha.set_fastpath_enabled(fused)
    return counter.get_total_flops()


def _cpu_ms(work: Callable[[list[Message]], object], messages: list[Message]) -> float:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    started = time.process_time()
    try:
        work(messages)
    finally:
        torch.set_num_threads(threads)
    return 1e3 * (time.process_time() - started) / len(messages)


def _parser(extractor: Extractor, messages: list[Message]) -> dict[str, float]:
    """spaCy runs outside torch. Its operations are taken as two per token for each weight outside its embeddings."""
    nlp: Any = extractor.parser.nlp
    nodes = {node.id: node for _, pipe in nlp.pipeline for node in pipe.model.walk()}.values()
    sizes = [(name, node.get_param(name).size) for node in nodes for name in node.param_names if node.has_param(name)]
    tokens = sum(len(parse.tokens) for text in extractor.parse([m.text for m in messages]) for parse in text)
    parameters = sum(size for _, size in sizes)
    return {
        "mflop": 2 * sum(size for name, size in sizes if name != "E") * tokens / len(messages) / 1e6,
        "cpu_ms": _cpu_ms(lambda batch: extractor.extract([message.text for message in batch]), messages),
        "parameters": parameters,
        "bytes": 4 * parameters,
    }


def _contents(bundle: Bundle) -> dict[str, Any]:
    files = bundle.read_all()
    return {
        "bytes": {name: len(data) for name, data in files.items()},
        "parameters": {name: _parameters(data) for name, data in files.items() if name.endswith(".safetensors")},
        "scores": {name: _validation(bundle.manifest.scores.get(name)) for name in ("accuracy_32bit", "accuracy_8bit")},
    }


def _validation(score: float | dict[str, float] | None) -> float | None:
    """A qa bundle has a score for each split."""
    return score["validation"] if isinstance(score, dict) else score


def _parameters(data: bytes) -> int:
    return sum(tensor.numel() for name, tensor in safetensors.torch.load(data).items() if not name.endswith(SCALE))
