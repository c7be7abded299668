"""Packing 64 true-or-false masks into one word. The auto-vectoriser's code for this is slow."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from solvers.model import Counts
from solvers.native.vectors import operation

BITS = 64


def _in_numpy(masks: Counts, offset: int) -> np.uint64:
    return np.uint64(sum(1 << n for n in range(BITS) if masks[offset + n]))


@operation(_in_numpy)
def bits_of(typing: Any, masks: Any, offset: Any) -> Any:
    """Return a word whose bit n is set if `masks[offset + n]` is.

    Each mask is a 32-bit integer of all ones or all zeros, so its sign bit decides.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), BITS)
        first = builder.gep(context.make_array(masks)(context, builder, args[0]).data, [args[1]])
        loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=4)
        are_set = builder.icmp_signed("<", loaded, ir.Constant(vector, None))
        return builder.bitcast(are_set, ir.IntType(BITS))

    return types.uint64(masks, types.intp), emit
