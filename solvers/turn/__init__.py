"""One turn: backwards, plainly and in lanes, and forwards."""
