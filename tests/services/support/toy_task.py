"""A task with no model, for tests that need one to be slow, to crash or to ask for more rounds.

It sends one bit, whether the text holds "good". The word "explode" is a bug in the encoder and "implode"
one in the decoder. The bundle's config sets the `answers` and the decoder's `delay_s` for each message.
"""

import time
from functools import cached_property

import numpy as np

from tesc_shared.tasks.base import Answer, Codeword, Selection, Task
from tesc_shared.triplets import Decision


class Toy(Task):
    modes = ("neural",)

    @cached_property
    def filter(self):
        return self

    reader = None
    encoder = decoder = property(lambda self: self)

    def select(self, passages):
        return [Selection([Decision(t, True, "all are kept") for t in p.triplets]) for p in passages]

    def rate(self, channel):
        return 1

    def encode(self, contents, rate):
        texts = [" ".join(triplet.text for triplet in content.triplets) for content in contents]
        for text in texts:
            if "explode" in text:
                raise KeyError(text)
        return [Codeword(np.full(4, 1 if "good" in t else -1, np.complex64), (int("implode" in t),)) for t in texts]

    def decode(self, observations):
        time.sleep(self.bundle.config.get("delay_s", 0) * len(observations))
        answers = []
        for symbols, snr, code_size in observations:
            if code_size == (1,):
                raise ZeroDivisionError
            llr = 4 * float(symbols.real @ snr)
            confidence = 1 / (1 + np.exp(-abs(llr)))
            answers.append(Answer(self.bundle.config["answers"][llr > 0], confidence, None, confidence < 0.99))
        return answers
