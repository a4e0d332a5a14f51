"""Text to triplets: one general extractor, built on a dependency parse."""

from tesc_transmitter.extraction.extractor import Extractor

__all__ = ["Extractor"]
