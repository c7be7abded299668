"""A vector of `LANES` floats as one value inside kernels, which numba does not offer.

Left to itself, the auto-vectoriser keeps running maxima in memory. As an LLVM vector they stay in
registers, and LLVM splits the vector to fit whatever the processor has.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from solvers.model import Floats

LANES = 8
_ALIGNMENT = 64
VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name=f"float64x{LANES}")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


register_model(_VectorType)(_VectorModel)
_vector = _VectorType()

Operation = Callable[..., Any]


def operation(in_numpy: Operation) -> Callable[[Operation], Operation]:
    """An intrinsic, with what stands for it under `NUMBA_DISABLE_JIT=1`."""
    return lambda typing: in_numpy if numba.config.DISABLE_JIT else intrinsic(typing)


def _view(array: Floats, offset: int) -> Floats:
    return array.reshape(-1)[offset : offset + LANES]


def aligned(*shape: int) -> Floats:
    """Zeros of shape (*shape, LANES), placed so that no load straddles a cache line."""
    size = int(np.prod(shape)) * LANES
    room = np.zeros(size + _ALIGNMENT // 8)
    start = -room.ctypes.data % _ALIGNMENT // 8
    return room[start : start + size].reshape(*shape, LANES)


def address(builder: Any, floats: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(floats, [offset]), VECTOR.as_pointer())


def emit_maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def emit_multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    signature, name = ir.FunctionType(VECTOR, [VECTOR] * 3), f"llvm.fmuladd.v{LANES}f64"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [a, b, c])


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    return address(builder, context.make_array(array_type)(context, builder, array).data, offset)


@operation(lambda array, offset: _view(array, offset).copy())
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The vector that begins `offset` floats into a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=8)

    return _vector(array, types.intp), emit


@operation(lambda array, offset, value: np.copyto(_view(array, offset), value))
def store(typing: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=8)

    return types.void(array, types.intp, _vector), emit


@operation(lambda number: np.full(LANES, number))
def splat(typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        blank, index = ir.Constant(VECTOR, ir.Undefined), ir.IntType(32)
        first = builder.insert_element(blank, args[0], index(0))
        return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(index, LANES), None))

    return _vector(types.float64), emit


@operation(np.maximum)
def maximum(typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit_maximum(builder, *args)

    return _vector(_vector, _vector), emit


@operation(lambda a, b, c: a * b + c)
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, fused where the processor can."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit_multiply_add(builder, *args)

    return _vector(_vector, _vector, _vector), emit


@operation(np.divide)
def divide(typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fdiv(*args)

    return _vector(_vector, _vector), emit


@operation(lambda a, b, then, otherwise: np.where(a > b, then, otherwise))
def if_greater(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if a > b, or else `otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return _vector(_vector, _vector, _vector, _vector), emit


@operation(lambda bits: (int(bits) & -int(bits)).bit_length() - 1)
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.uint64), emit
