"""The source coder's prior, and its file in a bundle. `tesc.training.source_prior` fits one."""

import io
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding.range_coder import Weights
from tesc_shared.errors import BundleError
from tesc_shared.kb import Bundle

FILE = "source_prior.npz"

PLAIN, ASKS, CASED, MORE = range(4)  # rows of `flags`
MORE_ROWS = 8  # "another triplet follows" has a row for each count so far, up to this


class Prior(NamedTuple):
    """Arrays only, so that loading runs no code."""

    subwords: NDArray[np.uint8]  # the tokenizer's JSON
    text_trigrams: NDArray[np.uint16]  # (4, trigrams)
    triplet_trigrams: NDArray[np.uint16]
    mixture: Weights  # (*predictor.SITUATIONS, EXPERTS)
    flags: Weights  # (MORE + MORE_ROWS, 2): no, yes
    habits: NDArray[np.uint8]  # (tokens,)
    cases: Weights  # (*capitals.SITUATIONS, 4)
    cuts: NDArray[np.float16]  # (2, cuts.table_size): factors

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        """The prior of a bundle."""
        if FILE not in bundle.manifest.files:
            raise BundleError(f"The bundle '{bundle.manifest.task}' has no prior for coded mode. Retrain it.")
        with np.load(io.BytesIO(bundle.read(FILE)), allow_pickle=False) as arrays:
            return cls(*(arrays[name] for name in cls._fields))

    def files(self) -> dict[str, bytes]:
        """The files to add to a bundle."""
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **self._asdict())
        return {FILE: buffer.getvalue()}
