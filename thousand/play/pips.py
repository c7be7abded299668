"""How a die looks."""

# Each face has its pips in these cells of a 3 by 3 grid, which are numbered row by row from 0.
PIPS = {
    1: (4,),
    2: (2, 6),
    3: (2, 4, 6),
    4: (0, 2, 6, 8),
    5: (0, 2, 4, 6, 8),
    6: (0, 2, 3, 5, 6, 8),
}
