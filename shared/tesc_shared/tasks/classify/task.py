"""A classification bundle, ready to run."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from tesc_shared.errors import BadInput
from tesc_shared.messages import ChannelSettings
from tesc_shared.networks.channel import stack
from tesc_shared.networks.int8 import load_for_inference
from tesc_shared.networks.quantize import unpack
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Answer, Codeword, Content, Task
from tesc_shared.tasks.classify.filter import FilterSettings, WordFilter
from tesc_shared.tasks.classify.networks import DecoderNetwork, EncoderNetwork
from tesc_shared.tasks.classify.vocabulary import Vocabulary

VOCABULARY, PRIOR, ENCODER, DECODER = (
    "vocabulary.txt",
    "filter.safetensors",
    "encoder.safetensors",
    "decoder.safetensors",
)


class ClassifyEncoder:
    """Every message takes the same number of symbols, whatever its length."""

    def __init__(self, network: EncoderNetwork) -> None:
        self.network = network

    def rate(self, channel: ChannelSettings) -> int:
        return 0

    @torch.inference_mode()
    def encode(self, contents: Sequence[Content], rate: int) -> list[Codeword]:
        return [Codeword(symbols) for symbols in self.network([content.triplets for content in contents]).numpy()]


class ClassifyDecoder:
    """Asks for another round while the combined SNR is under `enough_snr_db`, where noise stops mattering."""

    def __init__(self, network: DecoderNetwork, labels: Sequence[str], symbols: int, enough_snr_db: float) -> None:
        self.network, self.labels, self.symbols = network, labels, symbols
        self._enough_snr = 10 ** (enough_snr_db / 10)

    @torch.inference_mode()
    def decode(self, observations: Sequence[Observation]) -> list[Answer]:
        if any(len(observation.symbols) != self.symbols for observation in observations):
            raise BadInput(f"Malformed frame: this task's frames have {self.symbols} data symbols.")
        symbols, snr = stack(observations)
        return self.answers(self.network(symbols, snr), (snr.mean(1) < self._enough_snr).tolist())

    def answers(self, logits: Tensor, more: Sequence[bool]) -> list[Answer]:
        confidences, classes = logits.softmax(1).max(1)
        rows = zip(classes.tolist(), confidences.tolist(), more, strict=True)
        return [Answer(self.labels[class_], confidence, None, again) for class_, confidence, again in rows]


class ClassifyReader:
    """Encoder and decoder with no channel between them."""

    def __init__(self, encoder: ClassifyEncoder, decoder: ClassifyDecoder) -> None:
        self._encoder, self._decoder = encoder, decoder

    @torch.inference_mode()
    def read(self, contents: Sequence[Content]) -> list[Answer]:
        symbols = self._encoder.network([content.triplets for content in contents])
        return self._decoder.answers(self._decoder.network.clean(symbols), [False] * len(contents))


class ClassifyTask(Task):
    reads_text = True

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.from_bytes(self.bundle.read(VOCABULARY))

    @cached_property
    def filter(self) -> WordFilter:
        weights = unpack(self.bundle.read(PRIOR))["weights"].tolist()
        return WordFilter(self.vocabulary, weights, FilterSettings(**self.bundle.config["filter"]))

    @cached_property
    def encoder(self) -> ClassifyEncoder:
        with torch.device("meta"):
            network = self._encoder_network()
        load_for_inference(network, self.bundle.read(ENCODER))
        return ClassifyEncoder(network)

    @cached_property
    def decoder(self) -> ClassifyDecoder:
        config = self.bundle.config
        return ClassifyDecoder(self._decoder_network(), config["labels"], config["symbols"], config["enough_snr_db"])

    @cached_property
    def reader(self) -> ClassifyReader:
        return ClassifyReader(self.encoder, self.decoder)

    def networks(self) -> tuple[EncoderNetwork, DecoderNetwork]:
        encoder = self._encoder_network()
        encoder.load_state_dict(unpack(self.bundle.read(ENCODER)))
        return encoder.eval(), self._decoder_network()

    def _encoder_network(self) -> EncoderNetwork:
        return EncoderNetwork(self.vocabulary, self.bundle.config["symbols"], self.bundle.config["transformer"])

    def _decoder_network(self) -> DecoderNetwork:
        network = DecoderNetwork(self.bundle.config["symbols"], len(self.bundle.config["labels"]))
        network.load_state_dict(unpack(self.bundle.read(DECODER)))
        return network.eval()
