"""The plain sweep of `backward`, compiled for Python to call."""

from solvers.native.jit import kernel
from solvers.turn import backward

fill_gains = kernel(backward.fill_gains)
value_turn = kernel(backward.value_turn)
