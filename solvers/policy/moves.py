"""How a move is stored in one byte. These functions work on single numbers and on arrays."""

from typing import Any

from solvers.native.plain import compilable


@compilable
def encode(place: Any, bank: Any) -> Any:
    """The move that takes the keep at this place in its class."""
    return 1 + 2 * place + bank


@compilable
def decode(move: Any) -> tuple[Any, Any]:
    """The place of a move's keep in its class, and whether the move banks."""
    return (move - 1) >> 1, (move & 1) == 0
