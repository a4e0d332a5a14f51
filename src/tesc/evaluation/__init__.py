"""Measuring schemes on labelled text: accuracy and symbols against SNR.

To put your own scheme on the same axes, subclass `Scheme` and run `tesc eval --scheme module:Class`.
"""

from tesc.evaluation.scheme import Message, Scheme
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Answer, Codeword

__all__ = ["Answer", "Codeword", "Message", "Observation", "Scheme"]
