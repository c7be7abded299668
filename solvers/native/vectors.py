"""A vector of `LANES` floats as one value inside kernels, which numba does not offer.

Left to itself, the auto-vectoriser keeps running maxima in memory. As an LLVM vector they stay in
registers, and LLVM splits the vector to fit whatever the processor has.

Each `operation` below is a numba intrinsic. Take `load` as an example:

- A kernel calls `load(array, offset)`. numba supplies the first parameter, `typing`.
- The function in the decorator does the same work in numpy. Read that to see what `load` means.
- The body runs at compile time, when `array` and `offset` are types. It returns the signature and
  `emit`, which numba calls to write the LLVM code. There, `args` holds the arguments' LLVM values.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from solvers.model import Counts, Floats

LANES = 8
BITS = 64  # in a word that `bits_of` returns
FLOAT_BYTES = 8
_CACHE_LINE = 64  # bytes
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
    """Make an intrinsic, or use the function `in_numpy` instead under `NUMBA_DISABLE_JIT=1`."""
    return lambda definition: in_numpy if numba.config.DISABLE_JIT else intrinsic(definition)


def _vector_at(array: Floats, offset: int) -> Floats:
    return array.reshape(-1)[offset : offset + LANES]


def aligned(*shape: int) -> Floats:
    """Return zeros of shape (*shape, LANES), placed so that no load straddles a cache line."""
    size = int(np.prod(shape)) * LANES
    # Allocate a spare cache line, and skip to the first line boundary.
    room = np.zeros(size + _CACHE_LINE // FLOAT_BYTES)
    start = -room.ctypes.data % _CACHE_LINE // FLOAT_BYTES
    return room[start : start + size].reshape(*shape, LANES)


def address(builder: Any, floats: Any, offset: Any) -> Any:
    """Emit a pointer to the vector that begins `offset` floats after the pointer `floats`."""
    return builder.bitcast(builder.gep(floats, [offset]), VECTOR.as_pointer())


def emit_maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def emit_multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, f"llvm.fmuladd.v{LANES}f64", VECTOR, a, b, c)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Emit a call to one of LLVM's own functions, which returns the type `result`."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _emit_splat(builder: Any, number: Any) -> Any:
    int32 = ir.IntType(32)
    blank = ir.Constant(ir.VectorType(number.type, LANES), ir.Undefined)
    in_lane_zero = builder.insert_element(blank, number, int32(0))
    all_from_lane_zero = ir.Constant(ir.VectorType(int32, LANES), None)
    return builder.shuffle_vector(in_lane_zero, blank, all_from_lane_zero)


def _address_in_array(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    return address(builder, context.make_array(array_type)(context, builder, array).data, offset)


@operation(lambda array, offset: _vector_at(array, offset).copy())
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The vector that begins `offset` floats into a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address_in_array(context, builder, array, *args), align=FLOAT_BYTES)

    return _vector(array, types.intp), emit


@operation(lambda array, offset, value: np.copyto(_vector_at(array, offset), value))
def store(typing: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _address_in_array(context, builder, array, *args[:2])
        builder.store(args[2], pointer, align=FLOAT_BYTES)

    return types.void(array, types.intp, _vector), emit


@operation(lambda number: np.full(LANES, number))
def splat(typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _emit_splat(builder, args[0])

    return _vector(types.float64), emit


@operation(lambda a, b, c: a * b + c)
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, fused where the processor can."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit_multiply_add(builder, *args)

    return _vector(_vector, _vector, _vector), emit


def _lane_by_lane(in_numpy: Operation, emit_instruction: Operation) -> Operation:
    """Make an operation on two vectors, whose code `emit_instruction(builder, a, b)` writes."""

    def typed(typing: Any, a: Any, b: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit_instruction(builder, *args)

        return _vector(_vector, _vector), emit

    return operation(in_numpy)(typed)


add = _lane_by_lane(np.add, ir.IRBuilder.fadd)
subtract = _lane_by_lane(np.subtract, ir.IRBuilder.fsub)
multiply = _lane_by_lane(np.multiply, ir.IRBuilder.fmul)
divide = _lane_by_lane(np.divide, ir.IRBuilder.fdiv)
maximum = _lane_by_lane(np.maximum, emit_maximum)


@operation(np.sum)
def total(typing: Any, a: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (sums,) = args
        int32 = ir.IntType(32)
        # Add the upper half of the lanes to the lower half, until one lane is left.
        while (half := sums.type.count // 2) > 0:
            lane_numbers = ir.VectorType(int32, half)
            lower = builder.shuffle_vector(sums, sums, lane_numbers(list(range(half))))
            upper = builder.shuffle_vector(sums, sums, lane_numbers(list(range(half, 2 * half))))
            sums = builder.fadd(lower, upper)
        return builder.extract_element(sums, int32(0))

    return types.float64(_vector), emit


@operation(lambda a, b, then, otherwise: np.where(a > b, then, otherwise))
def if_greater(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if a > b, or else `otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return _vector(_vector, _vector, _vector, _vector), emit


@operation(lambda array, first, end: None)
def prefetch(typing: Any, array: Any, first: Any, end: Any) -> Any:
    """Ask the processor to bring a range of a contiguous array into its cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        first, end = args[1:]
        items_per_line = _CACHE_LINE * 8 // array.dtype.bitwidth
        for_reading, into_every_level, as_data = 0, 3, 1  # LLVM's codes
        options = [ir.IntType(32)(code) for code in (for_reading, into_every_level, as_data)]
        # Fetch item `end - 1`, and go down a cache line at a time, but never below `first`. The
        # countdown subtracts its step before each fetch, so both bounds are raised to offset that.
        shift = end.type(items_per_line - 1)
        end, first = builder.add(end, shift), builder.add(first, shift)
        with _countdown(builder, end, first, items_per_line) as place:
            pointer = builder.bitcast(builder.gep(data, [place]), ir.IntType(8).as_pointer())
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, *options)

    return types.void(array, types.intp, types.intp), emit


def _bits_in_numpy(masks: Counts, offset: int) -> np.uint64:
    return np.uint64(sum(1 << n for n in range(BITS) if masks[offset + n]))


@operation(_bits_in_numpy)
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


@operation(lambda bits: (int(bits) & -int(bits)).bit_length() - 1)
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_never_zero = ir.IntType(1)(1)
        return builder.cttz(args[0], is_never_zero)  # This counts the trailing zeros.

    return types.int64(types.uint64), emit


# The operations below loop over runs of floats of any length. LLVM would unroll an ordinary loop,
# and add a scalar loop for the remainder. That takes over twice as long, since most runs are short.
# A run is split into whole vectors and a *tail* of fewer than `LANES` floats.


def _add_products_in_numpy(
    sums: Floats, left: Floats, left_at: int, right: Floats, right_at: int, first: int, end: int
) -> Floats:
    places = np.arange(first, end)
    added: Floats = sums.copy()
    added[0] += left.flat[left_at + places] @ right.flat[right_at + places]
    return added


@operation(_add_products_in_numpy)
def add_products(
    typing: Any, sums: Any, left: Any, left_at: Any, right: Any, right_at: Any, first: Any, end: Any
) -> Any:
    """Add `left[left_at + n] * right[right_at + n]`, for n in `range(first, end)`, to `sums`.

    A product may go into any lane, so only the `total` of the result has a meaning.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        run = _Run(context, builder, signature, args)
        running_sums = cgutils.alloca_once_value(builder, args[0])

        def accumulate(a: Any, b: Any) -> None:
            added = emit_multiply_add(builder, a, b, builder.load(running_sums))
            builder.store(added, running_sums)

        # Add the tail first, and then the whole vectors, from the last to the first.
        left_tail, right_tail = run.addresses(run.tail_start)
        accumulate(run.load_tail(left_tail), run.load_tail(right_tail))
        with run.whole_vectors() as addresses:
            accumulate(*(builder.load(address, align=FLOAT_BYTES) for address in addresses))
        return builder.load(running_sums)

    return _vector(_vector, left, types.intp, right, types.intp, types.intp, types.intp), emit


def _add_multiple_in_numpy(
    weight: float, terms: Floats, terms_at: int, sums: Floats, sums_at: int, first: int, end: int
) -> None:
    sums[sums_at + first : sums_at + end] += weight * terms[terms_at + first : terms_at + end]


@operation(_add_multiple_in_numpy)
def add_multiple(
    typing: Any,
    weight: Any,
    terms: Any,
    terms_at: Any,
    sums: Any,
    sums_at: Any,
    first: Any,
    end: Any,
) -> Any:
    """Add `weight * terms[terms_at + n]` to `sums[sums_at + n]`, for n in `range(first, end)`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        run = _Run(context, builder, signature, args)
        weights = _emit_splat(builder, args[0])
        # A store of part of a vector is slow on some processors, so the tail goes one by one.
        with _countdown(builder, run.count, run.tail_start, step=1) as place:
            source, target = (builder.gep(start, [place]) for start in run.starts)
            added = builder.fmul(args[0], builder.load(source))
            builder.store(builder.fadd(added, builder.load(target)), target)
        with run.whole_vectors() as (source, target):
            a = builder.load(source, align=FLOAT_BYTES)
            b = builder.load(target, align=FLOAT_BYTES)
            builder.store(emit_multiply_add(builder, weights, a, b), target, align=FLOAT_BYTES)

    return types.void(types.float64, terms, types.intp, sums, *[types.intp] * 3), emit


class _Run:
    """Writes the code that goes along two arrays, in whole vectors and a tail.

    It serves `add_products` and `add_multiple`, whose arguments come in the same order. `starts`
    points to the run's first float in each array, and a `place` counts floats from there.
    """

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        _, left, left_at, right, right_at, first, end = args
        _, left_type, _, right_type, *_ = signature.args

        def start_of(array_type: Any, array: Any, offset: Any) -> Any:
            data = context.make_array(array_type)(context, builder, array).data
            return builder.gep(data, [builder.add(offset, first)])

        self.builder = builder
        self.starts = [start_of(left_type, left, left_at), start_of(right_type, right, right_at)]
        self.count = builder.sub(end, first)
        # Round the count down to a multiple of `LANES`, which is a power of two.
        self.tail_start = builder.and_(self.count, first.type(-LANES))

    def addresses(self, place: Any) -> list[Any]:
        return [address(self.builder, start, place) for start in self.starts]

    def load_tail(self, pointer: Any) -> Any:
        """Load the tail as a vector, padded with zeros. No memory past the run is read."""
        builder = self.builder
        tail_length = builder.sub(self.count, self.tail_start)
        lanes = ir.VectorType(tail_length.type, LANES)(list(range(LANES)))
        mask = builder.icmp_signed("<", lanes, _emit_splat(builder, tail_length))
        name = f"llvm.masked.load.v{LANES}f64.p0"
        alignment = ir.IntType(32)(FLOAT_BYTES)
        return _call(builder, name, VECTOR, pointer, alignment, mask, VECTOR(None))

    @contextlib.contextmanager
    def whole_vectors(self) -> Iterator[list[Any]]:
        """Emit a loop over the whole vectors. Its body is given an address in each array."""
        with _countdown(self.builder, self.tail_start, self.count.type(0), step=LANES) as place:
            yield self.addresses(place)


@contextlib.contextmanager
def _countdown(builder: Any, end: Any, first: Any, step: int) -> Iterator[Any]:
    """Emit a loop from `end - step` down to `first`, which LLVM must not unroll or vectorise.

    The `with` block emits the loop's body, and is given the counter. If the step does not divide
    the range, the last counter lies below `first`.
    """
    module, before = builder.module, builder.block
    body = builder.append_basic_block()
    after = builder.append_basic_block()
    builder.cbranch(builder.icmp_signed(">", end, first), body, after)
    builder.position_at_end(body)
    remaining = builder.phi(end.type)  # This is `end` at first, and then the previous `place`.
    place = builder.sub(remaining, end.type(step))
    yield place
    remaining.add_incoming(end, before)
    remaining.add_incoming(place, builder.block)
    hints = [["llvm.loop.unroll.disable"], ["llvm.loop.isvectorized", ir.IntType(32)(1)]]
    nodes = [module.add_metadata(hint) for hint in hints]
    loop = ir.MDValue(module, nodes, name=str(len(module.metadata)))
    loop.operands = (loop, *loop.operands)  # LLVM knows a loop's hints by this self-reference.
    branch_back = builder.cbranch(builder.icmp_signed(">", place, first), body, after)
    branch_back.set_metadata("llvm.loop", loop)
    builder.position_at_end(after)
