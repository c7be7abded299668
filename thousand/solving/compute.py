"""Running the solvers for a set of rules, and storing on disk the solutions that took long.

The solvers are imported only when they are needed, because a stored answer needs no numba.
"""

import functools
import json
import time
from typing import NamedTuple

import numpy as np

from solvers.model import Floats, iteration_bytes
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.core.scoreboard import all_standings
from thousand.core.standings import has_folk_rules
from thousand.language.message import Message
from thousand.storage import cache
from thousand.system import memory
from thousand.system.progress import notice, progress

SOLVER_VERSION = 1  # Raise this whenever an answer, or the order of standings, changes.
STORE_AFTER_SECONDS = 2.0  # A result is stored on disk if it took longer than this to find.
# A game with no more standings than this is never stored, as it is slow only while numba compiles.
_SMALL = 100
LARGE = 500  # Rules with more standings than this are large, and slow to solve if scores can fall.
_POSITION_BYTES = 24  # A solution holds up to three floats for each position while it is made.


class Chances(NamedTuple):
    """The result of a solve, as it is stored."""

    win: Floats  # the mover's chance, by the indices of the mover's standing and the other's
    residual: float  # the most by which one more pass would change any chance


def cache_key(rules: Rules) -> str:
    return f"{SOLVER_VERSION} {json.dumps(rules.to_dict())}"


def stored(rules: Rules) -> Chances | None:
    """Return the cached solution of these rules, or None if it is missing or malformed."""
    found = cache.load("solution", cache_key(rules))
    if found is None or found.keys() != set(Chances._fields):
        return None
    size, win = len(compile_rules(rules).standings), found["win"]
    fits = win.shape == (size, size) and win.dtype == np.float64
    if fits and win.min() >= 0 and win.max() <= 1:
        return Chances(win, float(found["residual"]))
    return None


def store(rules: Rules, chances: Chances) -> None:
    cache.store("solution", cache_key(rules), chances._asdict())


def solve_afresh(rules: Rules, workers: int) -> Chances:
    """Solve the game without reading the cache, and store the answer if that took long."""
    # Memory is checked before the rules are compiled, since compiling large ones takes seconds.
    size = len(all_standings(rules))
    needed_bytes = _POSITION_BYTES * size**2
    if has_folk_rules(rules):  # Scores can fall, so the solver may use policy iteration.
        needed_bytes = max(needed_bytes, iteration_bytes(size, seats=1, with_store=True))
    memory.require(needed_bytes, Message("work.solution"))
    from solvers.game import equilibrium

    compiled = compile_rules(rules)
    if size > LARGE and not compiled.board.rising:
        notice(Message("work.solving_once"))
    started = time.monotonic()
    with progress(Message("work.solving")) as report:
        win, residual, _ = equilibrium.solve(compiled.model, compiled.board, workers, report)
    if time.monotonic() - started > STORE_AFTER_SECONDS and size > _SMALL:
        store(rules, Chances(win, residual))
    return Chances(win, residual)


@functools.lru_cache(maxsize=8)
def turns_to_finish(rules: Rules) -> Floats:
    """Return the fewest mean turns in which a lone player finishes from each standing."""
    from solvers.game import solitaire

    compiled = compile_rules(rules)
    memory.require(solitaire.memory(compiled.board), Message("work.solution"))
    with progress(Message("work.turns")) as report:
        return solitaire.fewest_turns(compiled.model, compiled.board, report)


def best_turn_points(rules: Rules) -> float:
    """Return the highest mean points of a turn that has no goal and no least bank."""
    from solvers.turn import open_turn

    with progress(Message("work.best_turn")) as report:
        return open_turn.best_mean_points(compile_rules(rules).model, report) * rules.step
