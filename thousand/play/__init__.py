"""Playing a game. The two screens, `terminal` and `notebook`, share the modules of this folder."""

# Each face of a die has its pips in these cells of a 3 by 3 grid, numbered row by row from 0.
PIPS = {
    1: (4,),
    2: (2, 6),
    3: (2, 4, 6),
    4: (0, 2, 6, 8),
    5: (0, 2, 4, 6, 8),
    6: (0, 2, 3, 5, 6, 8),
}
