"""Running the solvers for a set of rules, and keeping what took long.

They are imported only when they are needed, as a stored answer needs no numba.
"""

import functools
import json
import time
from typing import NamedTuple

import numpy as np

from solvers.model import Floats
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.core.standings import has_folk_rules
from thousand.language.message import Message
from thousand.storage import cache
from thousand.system import memory
from thousand.system.progress import notice, progress

SOLVER_VERSION = 1  # raise it whenever an answer, or the order of standings, changes
LONG = 2.0  # seconds
_LARGE = 500  # standings; where scores can fall, so many take longer than that


class Chances(NamedTuple):
    win: Floats  # by the numbers of the mover's standing and the other's
    residual: float


def cache_key(rules: Rules) -> str:
    return f"{SOLVER_VERSION} {json.dumps(rules.to_dict())}"


def stored(rules: Rules) -> Chances | None:
    found = cache.load("solution", cache_key(rules))
    if found is None or found.keys() != set(Chances._fields):
        return None
    size, win = len(compile_rules(rules).standings), found["win"]
    if win.shape != (size, size) or win.dtype != np.float64 or not 0 <= win.min() <= win.max() <= 1:
        return None
    return Chances(win, float(found["residual"]))


def store(rules: Rules, chances: Chances) -> None:
    cache.store("solution", cache_key(rules), chances._asdict())


def solve_afresh(rules: Rules, workers: int) -> Chances:
    compiled = compile_rules(rules)
    size = len(compiled.standings)
    from solvers.game import equilibrium, iteration

    iterated = iteration.memory(size**2) if has_folk_rules(rules) else 0
    memory.require(iterated + 24 * size**2, Message("work.solution"))
    if size > _LARGE and not compiled.board.rising:
        notice(Message("work.solving_once"))
    begun = time.monotonic()
    with progress(Message("work.solving")) as report:
        win, residual, _ = equilibrium.solve(compiled.model, compiled.board, workers, report)
    if time.monotonic() - begun > LONG and size > 100:  # a small game was only being compiled
        store(rules, Chances(win, residual))
    return Chances(win, residual)


@functools.lru_cache(maxsize=8)
def turns_to_finish(rules: Rules) -> Floats:
    from solvers.game import solitaire

    compiled = compile_rules(rules)
    memory.require(solitaire.memory(compiled.board), Message("work.solution"))
    with progress(Message("work.turns")) as report:
        return solitaire.fewest_turns(compiled.model, compiled.board, report)


def best_turn_points(rules: Rules) -> float:
    from solvers.turn import open_turn

    with progress(Message("work.best_turn")) as report:
        return open_turn.best_turn(compile_rules(rules).model, report) * rules.step
