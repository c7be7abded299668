"""The SplitMix64 mixer, from which `Game` and the simulator draw the very same rolls."""

MASK = 2**64 - 1
STRIDE = 0x9E3779B97F4A7C15
MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
DRAW_BITS = 48  # times 6**6 it still fits in 64 bits; no roll is favoured by more than 2e-10


def mix(state: int) -> int:
    state &= MASK
    state = (state ^ state >> 30) * MIXERS[0] & MASK
    state = (state ^ state >> 27) * MIXERS[1] & MASK
    return state ^ state >> 31
