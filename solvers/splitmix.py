"""The SplitMix64 mixer, from which `Game` and the simulator draw the very same rolls."""

MASK = 2**64 - 1
STRIDE = 0x9E3779B97F4A7C15  # The state grows by this much for each draw.
MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
# A draw of this many bits, times 6**6, fits in 64 bits, and favours no roll by more than 2e-10.
DRAW_BITS = 48


def mix(state: int) -> int:
    """Scramble a state into 64 random bits. The shifts and multipliers are SplitMix64's own."""
    state &= MASK
    state = (state ^ state >> 30) * MIXERS[0] & MASK
    state = (state ^ state >> 27) * MIXERS[1] & MASK
    return state ^ state >> 31
