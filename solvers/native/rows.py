"""Generating the inner step of the sweep in `turn.lanes`, as straight-line machine code.

The sweep fills one *row* of gains for each number of steps in hand. A row is made of *cells*, and a
cell is a vector with a gain for each of eight turns. Cell d - 1 is the gain of rolling d dice. The
sweep itself fills a row's other cells, which hold the better of rolling and banking.

Rows lie end to end, and cells are numbered from the start of the current row, on into later rows.
The gain of a keep of p steps is in a cell p rows ahead, so that cell's number, `keep` below, is the
same whichever row is being filled. For each number of dice d, the generated code computes

    cells[d - 1] = sum(chance * max(cells[keep] for keep in keeps) for chance, keeps in classes)

over the classes of d dice. A loop would spend most of its time on indices and branches. With cell
numbers and chances as constants, only the arithmetic is left. The code is made once in a process
for each way of scoring.

Classes also share work. A class's *lesser* keeps are all but its full keep. The lesser keeps of
`1 1 5` include those of `1 5`, so a maximum is often an earlier maximum and one more cell.
"""

import functools
import itertools
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from solvers.model import Ints
from solvers.native import vectors
from solvers.native.vectors import FLOAT_BYTES, LANES, VECTOR

# A class of rolls is its chance, and the cell of each keep, the full keep first.
Class = tuple[float, tuple[int, ...]]
ClassesByDice = tuple[tuple[Class, ...], ...]  # Entry d - 1 has the classes of rolls of d dice.

_ROW_FUNCTION = ir.FunctionType(ir.VoidType(), [ir.DoubleType().as_pointer()])
_RUNNING_SUMS = 2  # Terms go to these sums in turn, so no addition waits for the one before it.
# LLVM's time grows faster than a function's length, and Ctrl-C waits for it. So a function holds
# only about this many keeps.
_KEEPS_PER_FUNCTION = 500
_serial = itertools.count()
_libraries: list[Any] = []  # These own the code. They are kept, since a kernel may still run it.


class Code(NamedTuple):
    """The functions that fill a row, in order. The two counts are only for the benchmarks."""

    addresses: Ints
    maxima: int
    additions: int


class _Term(NamedTuple):
    """Classes with the same chance and the same lesser keeps, which need one multiplication.

    A term adds `chance * sum(max(*lesser, full) for full in full_keeps)` to the cell `sum_cell`.
    Each keep is given as the number of its cell.
    """

    sum_cell: int
    lesser: tuple[int, ...]
    full_keeps: tuple[int, ...]
    chance: float


@functools.cache
def compile_row(classes_by_dice: ClassesByDice) -> Code:
    """Compile code that sets a row's cell d - 1 to the gain of rolling d dice, for every d.

    Compiling relies on numba's internals, and may fail. The `Code` then has no addresses.
    """
    if not numba.config.DISABLE_JIT:
        try:
            return _generate(classes_by_dice)
        except Exception as error:
            message = f"the solver's fastest code cannot be made here ({error!r}), so it is slower"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
    return Code(addresses=np.zeros(0, np.int64), maxima=0, additions=0)


def _generate(classes_by_dice: ClassesByDice) -> Code:
    terms: list[_Term] = []
    for sum_cell, classes in enumerate(classes_by_dice):
        terms.extend(_terms(sum_cell, classes))
    # Sorting puts together the terms of one sum, and within it those that share a maximum, so that
    # no maximum holds a register for long. The order is reversed so that low cells are read last:
    # they lie in the nearest rows, which the processor may still be writing.
    terms.sort(key=lambda term: (term.sum_cell, (*term.lesser, min(term.full_keeps))), reverse=True)

    # Cut the terms into runs of about `_KEEPS_PER_FUNCTION` keeps, one for each function.
    terms_by_function: dict[int, list[_Term]] = {}
    keeps_so_far = 0
    for term in terms:
        keeps_so_far += len(term.lesser) + len(term.full_keeps)
        terms_by_function.setdefault(keeps_so_far // _KEEPS_PER_FUNCTION, []).append(term)

    addresses = []
    maxima = 0
    started_cells: set[int] = set()  # One sum may be split between functions.
    for own_terms in terms_by_function.values():
        writer = _Writer(f"thousand_row_{next(_serial)}")
        for sum_cell, part in itertools.groupby(own_terms, lambda term: term.sum_cell):
            writer.add_up(sum_cell, list(part), add_to_cell=sum_cell in started_cells)
            started_cells.add(sum_cell)
        addresses.append(writer.finish())
        maxima += writer.maxima
    return Code(np.array(addresses, np.int64), maxima, additions=sum(map(len, classes_by_dice)))


def _terms(sum_cell: int, classes: tuple[Class, ...]) -> Iterator[_Term]:
    """Gather classes into terms.

    The most used lesser cells come first, since `add_up` reuses the maximum of a common prefix.
    """
    uses = Counter(cell for _, cells in classes for cell in cells[1:])
    full_keeps_by_term: dict[tuple[tuple[int, ...], float], list[int]] = {}
    for chance, (full, *lesser) in classes:
        ordered_lesser = tuple(sorted({*lesser}, key=lambda cell: (-uses[cell], cell)))
        full_keeps_by_term.setdefault((ordered_lesser, chance), []).append(full)
    for (ordered_lesser, chance), full_keeps in full_keeps_by_term.items():
        yield _Term(sum_cell, ordered_lesser, tuple(sorted(full_keeps, reverse=True)), chance)


class _Writer:
    """Writes one LLVM function that takes a pointer to a row."""

    def __init__(self, name: str) -> None:
        with global_compiler_lock:  # numba's compiler knows which processor to compile for.
            self.library = cpu_target.target_context.codegen().create_library(name)
        self.function = ir.Function(self.library.create_ir_module(name), _ROW_FUNCTION, name)
        self.builder = ir.IRBuilder(self.function.append_basic_block())
        self.maxima = 0

    def address(self, cell: int) -> Any:
        return vectors.address(self.builder, self.function.args[0], ir.IntType(64)(cell * LANES))

    def load(self, cell: int) -> Any:
        return self.builder.load(self.address(cell), align=FLOAT_BYTES)

    def add_up(self, sum_cell: int, terms: list[_Term], add_to_cell: bool) -> None:
        """Emit code that stores the sum of these terms in the cell `sum_cell`, or adds it there."""
        maximum_of: dict[tuple[int, ...], Any] = {}

        def emit_maximum_of(cells: tuple[int, ...]) -> Any:
            """Return the maximum of these cells, and remember that of each prefix for reuse."""
            if cells not in maximum_of:
                value = self.load(cells[-1])
                if len(cells) > 1:
                    value = vectors.emit_maximum(self.builder, emit_maximum_of(cells[:-1]), value)
                    self.maxima += 1
                maximum_of[cells] = value
            return maximum_of[cells]

        zeros = VECTOR([0.0] * LANES)
        sums = [zeros] * min(_RUNNING_SUMS, len(terms))
        for number, (_, lesser, full_keeps, chance) in enumerate(terms):
            maxima = (emit_maximum_of((*lesser, full)) for full in full_keeps)
            gains = functools.reduce(self.builder.fadd, maxima)
            weight = VECTOR([chance] * LANES)
            place = number % _RUNNING_SUMS
            sums[place] = vectors.emit_multiply_add(self.builder, weight, gains, sums[place])
        if add_to_cell:
            sums.append(self.load(sum_cell))
        self.builder.store(
            functools.reduce(self.builder.fadd, sums), self.address(sum_cell), align=FLOAT_BYTES
        )
        # The fence makes the next sum load its cells afresh, or LLVM would run out of registers.
        self.builder.fence("seq_cst", "singlethread")

    def finish(self) -> int:
        """Compile the function, and return its address."""
        self.builder.ret_void()
        with global_compiler_lock:
            self.library.add_ir_module(self.function.module)
            _libraries.append(self.library)
            return int(self.library.get_pointer_to_function(self.function.name))


@vectors.operation(in_numpy=lambda address, row: None)  # Without the JIT there are no addresses.
def run_row(typing: Any, address: Any, row: Any) -> Any:
    """In a kernel, `run_row(address, row)` calls one function of a `Code` on a row.

    As a numba intrinsic, this receives the arguments' types, and returns a signature and `emit`.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(row)(context, builder, args[1]).data
        builder.call(builder.inttoptr(args[0], _ROW_FUNCTION.as_pointer()), [data])

    return types.void(types.intp, row), emit
