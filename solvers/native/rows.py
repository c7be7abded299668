"""One row of the tuned sweep, as straight-line machine code made from the model's tables.

A loop over the tables spends most of its time on indices and branches. With the offsets and
chances as constants, what is left is the arithmetic. The code is made once in a process for each
table of keeps.

Classes also share work. The lesser keeps of `1 1 5` include those of `1 5`, so the keeps of all
classes form a tree, in which each maximum is that of its parent and one more cell.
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
from solvers.native.vectors import LANES, VECTOR

# A class of rolls: its chance, and the cell of each keep, the best keep first.
Class = tuple[float, tuple[int, ...]]

_ROW = ir.FunctionType(ir.VoidType(), [ir.DoubleType().as_pointer()])
_RUNNING_SUMS = 2  # With this many, no addition waits for the one before it.
# LLVM's time grows faster than a function's length, and Ctrl-C waits for it. So a function holds
# only about this many keeps.
_KEEPS_PER_FUNCTION = 500
_serial = itertools.count()
_libraries: list[Any] = []  # These own the code, which a kernel may be running at any time.


class Code(NamedTuple):
    """The functions to call in turn, and the vector operations that they hold."""

    addresses: Ints
    maxima: int
    additions: int


class _Term(NamedTuple):
    """Classes with the same chance and the same lesser keeps, which need one multiplication."""

    mean: int  # the cell that they are added to
    lesser: tuple[int, ...]
    bests: tuple[int, ...]  # the best keep of each class
    chance: float


@functools.cache
def compile_row(groups: tuple[tuple[Class, ...], ...]) -> Code:
    """Compile code that sets a row's cell g to the sum over `groups[g]` of chance times best cell.

    Compiling relies on numba's internals, and may fail. The `Code` then has no addresses.
    """
    if not numba.config.DISABLE_JIT:
        try:
            return _generate(groups)
        except Exception as error:
            message = f"the solver's fastest code cannot be made here ({error!r}), so it is slower"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
    return Code(np.zeros(0, np.int64), 0, 0)


def _generate(groups: tuple[tuple[Class, ...], ...]) -> Code:
    # The nearest cells come last, as they have only just been written.
    unsorted = (term for mean, classes in enumerate(groups) for term in _terms(mean, classes))
    terms = sorted(
        unsorted, key=lambda term: (term.mean, (*term.lesser, min(term.bests))), reverse=True
    )
    pieces = (
        np.cumsum([len(term.lesser) + len(term.bests) for term in terms]) // _KEEPS_PER_FUNCTION
    )
    addresses, maxima, started_cells = [], 0, set[int]()
    for _, piece in itertools.groupby(zip(pieces, terms, strict=True), lambda pair: pair[0]):
        writer = _Writer(f"thousand_row_{next(_serial)}")
        for mean, part in itertools.groupby((term for _, term in piece), lambda term: term.mean):
            writer.add_up(mean, list(part), mean in started_cells)
            started_cells.add(mean)
        addresses.append(writer.finish())
        maxima += writer.maxima
    return Code(np.array(addresses, np.int64), maxima, sum(map(len, groups)))


def _terms(mean: int, classes: tuple[Class, ...]) -> Iterator[_Term]:
    """Gather classes into terms. The commonest lesser keeps come first, so that most are shared."""
    uses = Counter(cell for _, (_, *lesser) in classes for cell in lesser)
    alike: dict[tuple[tuple[int, ...], float], list[int]] = {}
    for chance, (best, *lesser) in classes:
        path = tuple(sorted({*lesser}, key=lambda cell: (-uses[cell], cell)))
        alike.setdefault((path, chance), []).append(best)
    for (path, chance), bests in alike.items():
        yield _Term(mean, path, tuple(sorted(bests, reverse=True)), chance)


class _Writer:
    """Writes one LLVM function that takes a pointer to a row."""

    def __init__(self, name: str) -> None:
        with global_compiler_lock:  # numba's compiler knows which processor to compile for.
            self.library = cpu_target.target_context.codegen().create_library(name)
        self.function = ir.Function(self.library.create_ir_module(name), _ROW, name)
        self.builder = ir.IRBuilder(self.function.append_basic_block())
        self.maxima = 0

    def address(self, cell: int) -> Any:
        return vectors.address(self.builder, self.function.args[0], ir.IntType(64)(cell * LANES))

    def load(self, cell: int) -> Any:
        return self.builder.load(self.address(cell), align=8)

    def add_up(self, mean: int, terms: list[_Term], add_to_cell: bool) -> None:
        """Write the sum of these terms. Their order keeps few maxima in registers at a time."""
        tree: dict[tuple[int, ...], Any] = {}

        def best_of(path: tuple[int, ...]) -> Any:
            if path not in tree:
                tree[path] = self.load(path[-1])
                if len(path) > 1:
                    tree[path] = vectors.emit_maximum(self.builder, best_of(path[:-1]), tree[path])
                    self.maxima += 1
            return tree[path]

        sums = [VECTOR(None)] * min(_RUNNING_SUMS, len(terms))
        for number, (_, lesser, bests, chance) in enumerate(terms):
            gains = functools.reduce(
                self.builder.fadd, (best_of((*lesser, best)) for best in bests)
            )
            weight, place = VECTOR([chance] * LANES), number % _RUNNING_SUMS
            sums[place] = vectors.emit_multiply_add(self.builder, weight, gains, sums[place])
        sums += [self.load(mean)] if add_to_cell else []
        self.builder.store(functools.reduce(self.builder.fadd, sums), self.address(mean), align=8)
        # Without this fence, LLVM keeps cells for the next sum, and runs out of registers.
        self.builder.fence("seq_cst", "singlethread")

    def finish(self) -> int:
        """Compile the function, and return its address."""
        self.builder.ret_void()
        with global_compiler_lock:
            self.library.add_ir_module(self.function.module)
            _libraries.append(self.library)
            return int(self.library.get_pointer_to_function(self.function.name))


@vectors.operation(lambda code, row: None)
def run_row(typing: Any, code: Any, row: Any) -> Any:
    """Call the function at an address on a row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(row)(context, builder, args[1]).data
        builder.call(builder.inttoptr(args[0], _ROW.as_pointer()), [data])

    return types.void(types.intp, row), emit
