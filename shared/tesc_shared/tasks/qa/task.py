"""A question-answering bundle, ready to run."""

import json
from functools import cached_property
from typing import TypeVar

from tesc_shared.networks.quantize import unpack
from tesc_shared.tasks.base import Task
from tesc_shared.tasks.qa.decoder import QaDecoder, QaReader, Tuning
from tesc_shared.tasks.qa.encoder import QaEncoder
from tesc_shared.tasks.qa.filter import QaFilter
from tesc_shared.tasks.qa.network import DecoderNet, EncoderNet, Shape
from tesc_shared.tasks.qa.relevance import Relevance
from tesc_shared.tasks.qa.vocabulary import Vocabulary

VOCABULARY, FILTER = "vocabulary.json", "filter.json.gz"
ENCODER, DECODER = "encoder.safetensors", "decoder.safetensors"

Network = TypeVar("Network", EncoderNet, DecoderNet)


class QaTask(Task):
    needs_question = True

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(**json.loads(self.bundle.read(VOCABULARY)))

    @cached_property
    def filter(self) -> QaFilter:
        return QaFilter(self.vocabulary, Relevance.from_bytes(self.bundle.read(FILTER)))

    @cached_property
    def encoder(self) -> QaEncoder:
        return QaEncoder(self._load(EncoderNet, ENCODER), self.vocabulary)

    @cached_property
    def decoder(self) -> QaDecoder:
        return QaDecoder(self._load(DecoderNet, DECODER), self.vocabulary, Tuning(**self.bundle.config["tuning"]))

    @cached_property
    def reader(self) -> QaReader:
        return QaReader(self.filter, self.decoder)

    def networks(self) -> tuple[EncoderNet, DecoderNet]:
        return self._load(EncoderNet, ENCODER), self._load(DecoderNet, DECODER)

    def _load(self, kind: type[Network], file: str) -> Network:
        network = kind(Shape(**self.bundle.config["shape"]))
        network.load_state_dict(unpack(self.bundle.read(file)))
        return network.eval()
