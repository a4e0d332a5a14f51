"""The CRC that guards every code block: CRC24C of 3GPP TS 38.212, section 5.1."""

import numpy as np
from numpy.typing import NDArray

from tesc_shared.coding.jit import compiled

Bits = NDArray[np.uint8]

CRC_BITS = 24
_POLYNOMIAL = 0x1B2B117


def attach(bits: Bits) -> Bits:
    """The bits, then their CRC."""
    check = remainder(bits) >> np.arange(CRC_BITS - 1, -1, -1) & 1
    return np.concatenate([bits, check.astype(np.uint8)])


@compiled
def remainder(bits: Bits) -> int:
    """Zero for an intact block. The register starts at all ones, so that a block of zeros is not one."""
    register = (1 << CRC_BITS) - 1
    for bit in bits:
        register = (register << 1) ^ (_POLYNOMIAL if (register >> (CRC_BITS - 1)) ^ bit else 0)
        register &= (1 << CRC_BITS) - 1
    return register
