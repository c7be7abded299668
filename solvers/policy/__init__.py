"""Tables of moves, and the ways to fill one."""
