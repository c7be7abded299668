from thousand.arena.lineups import MAX_TURNS as MAX_TURNS
