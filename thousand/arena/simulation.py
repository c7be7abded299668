from thousand.arena.lineups import turn_limit as turn_limit
from thousand.arena.matches import simulate as simulate
