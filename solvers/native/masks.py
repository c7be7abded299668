"""Sets of up to 64 things as the bits of a word, which the auto-vectoriser is slow to gather."""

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
    """A bit for each of the 64 masks from `offset` on. Each mask is 32 ones or 32 zeros."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), BITS)
        first = builder.gep(context.make_array(masks)(context, builder, args[0]).data, [args[1]])
        loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=4)
        are_set = builder.icmp_signed("<", loaded, ir.Constant(vector, None))
        return builder.bitcast(are_set, ir.IntType(BITS))

    return types.uint64(masks, types.intp), emit
