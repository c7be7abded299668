"""Compiled games, roll by roll, with the dice of `thousand.dice`.

It reads policies and never the exact solver's tables of where turns end, so it can check them.

One game is a chain of dependent look-ups and unpredictable branches. So `_FLIGHT` games are in
flight at once, and each step is three loops over them with no branch: roll, look the move up,
apply it. The first and the last are vectorised, and the look-ups of different games overlap.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from solvers.model import ANY_MOVE, NO_MOVE, Bytes, Counts, Ints, Model, Progress, silent
from solvers.native.jit import helper, kernel_with
from solvers.policy.table import encode
from solvers.turn.backward import banks, wins
from thousand.core import dice
from thousand.core.rules import Rules
from thousand.core.scoring import FACES
from thousand.core.tables import tables_for
from thousand.strategies.move_table import MoveTable

Words = NDArray[np.uint64]

# How a game can end. Player 0 begins the even games.
WON_BY_0, WON_BY_1, DRAW, UNFINISHED = range(4)
# The columns of a row for one game.
OUTCOME, TURNS, SCORE_0, SCORE_1, BUSTS_0, BUSTS_1 = range(6)

_FLIGHT = 64
_STEPS = 50_000  # for one kernel call

# The state of the games in flight: each field is a run of _FLIGHT words in one array, at a constant
# offset, from which the compiler can tell that no two overlap.
(
    _STREAM,
    _SEAT,
    _ME,
    _OTHER,
    _TURN,
    _ROLLS,
    _WAYS,
    _TURNS,
    _BUSTS,
    _GAME,
    _LIVE,
    _ROLL,
    _PLACE,
    _EFFECT,
) = range(0, 14 * _FLIGHT, _FLIGHT)
_FIELDS = _EFFECT + _FLIGHT

# The bits of a move's effect: its points; where the next roll's classes start, and how many
# ordered rolls it has; whether the turn ends; whether it is lost.
_ROLLS_AT, _WAYS_AT, _ENDS_AT, _LOST_AT = 20, 40, 60, 61
_MASK = (1 << 20) - 1
_MOVES = ANY_MOVE + 1


class Course(NamedTuple):
    """Two policies and their rolls, in flat arrays that serve both seats."""

    model: Model
    class_of: NDArray[np.uint16]  # by seat, number of dice and ordered roll
    row_at: Counts  # where a row starts in `moves`, less its seat's first class
    moves: Bytes
    effects: Words  # by class and move
    layout: Words  # (2, 5) by seat: where `row_at` starts, its strides, first class, full roll


@functools.lru_cache(maxsize=8)
def _sorted_rolls(size: int) -> list[tuple[int, ...]]:
    return [tuple(sorted(dice.nth_roll(n, size))) for n in range(len(FACES) ** size)]


def lay_out(rules: Rules, tables: tuple[MoveTable, MoveTable]) -> Course:
    ways = len(FACES) ** np.arange(rules.dice + 1)
    starts = np.cumsum([0, *ways[1:], *ways[1:]])[:-1].reshape(2, -1)

    def next_roll(seat: int, size: int) -> int:
        return int(starts[seat, size - 1]) << _ROLLS_AT | int(ways[size]) << _WAYS_AT

    class_of, effects, layout = [], [], []
    row_at = np.empty(sum(table.policy.row_of.size for table in tables), np.uint32)
    first_class = first_place = first_move = 0
    for seat, table in enumerate(tables):
        policy, classes = table.policy, table.classes
        model, bust = policy.model, len(classes.rolls)
        for size in range(1, rules.dice + 1):
            class_of += [first_class + classes.number.get(r, bust) for r in _sorted_rolls(size)]
        passes = next_roll(1 - seat, rules.dice) | 1 << _ENDS_AT
        effect = np.full((bust + 1, _MOVES), passes | 1 << _LOST_AT, np.uint64)
        for kind in range(bust):
            for place, keep in enumerate(range(model.first_keep[kind], model.first_keep[kind + 1])):
                points = int(model.points[keep])
                effect[kind, 1 + 2 * place] = points | next_roll(seat, model.dice_left[keep])
                effect[kind, 2 + 2 * place] = points | passes
        effects.append(effect.ravel())

        places = row_at[first_place : first_place + policy.row_of.size]
        np.multiply(policy.row_of.ravel(), policy.rows.shape[1], out=places)
        places += first_move - first_class
        size, opponents, _ = policy.row_of.shape
        strides = opponents * size, size * (opponents > 1)
        layout.append([first_place, *strides, first_class, starts[seat, -1]])
        first_class += bust + 1
        first_place += policy.row_of.size
        first_move += policy.rows.size
    return Course(
        tables_for(rules).model,
        np.array(class_of, np.uint16),
        row_at,
        np.concatenate([table.policy.rows.ravel() for table in tables]),
        np.concatenate(effects),
        np.array(layout, np.uint64),
    )


def play(
    course: Course, seed: int, games: range, max_turns: int, rows: Ints, progress: Progress = silent
) -> Ints:
    """Count the outcomes of these games by who began, (2, 4). Fill `rows` if it is not empty."""
    tally, state = np.zeros((2, 4), np.int64), np.zeros(_FIELDS, np.uint64)
    queue, key = np.array([games.start, games.start, games.stop]), u64(dice.mix(seed + dice.STRIDE))
    while _fly(course, key, max_turns, queue, state, tally, rows):
        progress(int(tally.sum()) / len(games))
    return tally


@helper
def _mix(state: u64) -> u64:
    state = (state ^ state >> u64(30)) * u64(dice.MIXERS[0])
    state = (state ^ state >> u64(27)) * u64(dice.MIXERS[1])
    return state ^ state >> u64(31)


@helper
def _any_move(model: Model, kind: int, score: int, held: int, draw: u64) -> int:
    """A legal move by lot: the n-th found replaces the choice one time in n."""
    move, found = NO_MOVE, 0
    for keep in range(model.first_keep[kind], model.first_keep[kind + 1]):
        total = held + model.points[keep]
        below = total < model.target
        for bank in (False, True):
            may_bank = banks(model, keep, score, total) if below else wins(model, keep, total)
            if may_bank if bank else below:
                found += 1
                draw = _mix(draw + u64(1))
                chosen = (draw >> u64(32)) * u64(found) >> u64(32) == 0
                move = encode(model, kind, keep, bank) if chosen else move
    return move


@helper
def _roll(course: Course, state: Words) -> None:
    start_0, mine_0, other_0 = course.layout[0, 0], course.layout[0, 1], course.layout[0, 2]
    start_1, mine_1, other_1 = course.layout[1, 0], course.layout[1, 1], course.layout[1, 2]
    for n in range(_FLIGHT):
        state[_STREAM + n] += u64(dice.STRIDE)
        draw = _mix(state[_STREAM + n]) >> u64(64 - dice.DRAW_BITS)
        state[_ROLL + n] = state[_ROLLS + n] + (draw * state[_WAYS + n] >> u64(dice.DRAW_BITS))
        second = state[_SEAT + n] != 0
        state[_PLACE + n] = (
            (start_1 if second else start_0)
            + (mine_1 if second else mine_0) * state[_ME + n]
            + (other_1 if second else other_0) * state[_OTHER + n]
            + state[_TURN + n]
        )


@helper
def _look_up(course: Course, state: Words) -> None:
    for n in range(_FLIGHT):
        kind = u64(course.class_of[state[_ROLL + n]])
        move = u64(course.moves[course.row_at[state[_PLACE + n]] + kind])
        state[_EFFECT + n] = course.effects[kind * u64(_MOVES) + move]


@helper
def _draw_lots(course: Course, state: Words) -> None:
    for n in range(_FLIGHT):
        kind = u64(course.class_of[state[_ROLL + n]])
        if course.moves[course.row_at[state[_PLACE + n]] + kind] == ANY_MOVE:
            own = int(np.int64(kind - course.layout[state[_SEAT + n], 3]))
            score, turn = int(np.int64(state[_ME + n])), int(np.int64(state[_TURN + n]))
            move = _any_move(course.model, own, score, score + turn, ~state[_STREAM + n])
            state[_EFFECT + n] = course.effects[kind * u64(_MOVES) + u64(move)]


@helper
def _apply(state: Words, target: u64, max_turns: u64) -> bool:
    """Make the moves, and say whether any game is won or has run out of turns."""
    alert = u64(0)
    for n in range(_FLIGHT):
        effect, seat = state[_EFFECT + n], state[_SEAT + n]
        ends, lost = effect >> u64(_ENDS_AT) & u64(1), effect >> u64(_LOST_AT)
        turn = u64(0) if lost else state[_TURN + n] + (effect & u64(_MASK))
        me, other = state[_ME + n], state[_OTHER + n]
        state[_ME + n] = other if ends else me
        state[_OTHER + n] = other = me + turn if ends else other
        state[_TURN + n] = u64(0) if ends else turn
        state[_BUSTS + n] += lost << seat * u64(32)
        state[_SEAT + n] = seat ^ ends
        state[_TURNS + n] = turns = state[_TURNS + n] + ends
        state[_ROLLS + n] = effect >> u64(_ROLLS_AT) & u64(_MASK)
        state[_WAYS + n] = effect >> u64(_WAYS_AT) & u64(_MASK)
        alert |= u64(other >= target) | u64(turns >= max_turns)
    return bool(alert)


@helper
def _record(state: Words, n: int, outcome: int, first: int, tally: Ints, rows: Ints) -> None:
    game, seat = np.int64(state[_GAME + n]), np.int64(state[_SEAT + n])
    tally[game & 1, outcome] += 1
    if len(rows):
        row = rows[game - first]
        row[OUTCOME], row[TURNS] = outcome, state[_TURNS + n]
        row[SCORE_0 + seat], row[SCORE_1 - seat] = state[_ME + n], state[_OTHER + n]
        row[BUSTS_0], row[BUSTS_1] = (
            state[_BUSTS + n] & u64(2**32 - 1),
            state[_BUSTS + n] >> u64(32),
        )


@helper
def _deal(course: Course, key: u64, queue: Ints, state: Words, n: int) -> None:
    """Start the next game in this place. With none left, one is played that does not count."""
    game = queue[1]
    state[_LIVE + n] = game < queue[2]
    queue[1] += game < queue[2]
    state[_GAME + n], state[_SEAT + n] = game, game & 1
    state[_STREAM + n] = _mix(key + u64(game) * u64(dice.STRIDE))
    state[_ME + n] = state[_OTHER + n] = state[_TURN + n] = state[_TURNS + n] = 0
    state[_BUSTS + n] = 0
    state[_ROLLS + n] = course.layout[game & 1, 4]
    state[_WAYS + n] = course.effects[0] >> u64(_WAYS_AT) & u64(_MASK)


@kernel_with(dice)
def _fly(
    course: Course, key: u64, max_turns: int, queue: Ints, state: Words, tally: Ints, rows: Ints
) -> bool:
    """Play on for a while, and say whether games remain. `queue` is (first, next, end)."""
    alive, target = course.model.can_finish, u64(course.model.target)
    dead_ends = lots = False
    for can_finish in alive:
        dead_ends |= not can_finish
    for seat in range(2):
        lots |= (
            course.moves[course.row_at[course.layout[seat, 0]] + course.layout[seat, 3]] == ANY_MOVE
        )
    if queue[1] == queue[0]:
        for n in range(_FLIGHT):
            _deal(course, key, queue, state, n)
    left = queue[2] - queue[0]
    for count in tally.flat:
        left -= count

    for _ in range(_STEPS):
        _roll(course, state)
        _look_up(course, state)
        if lots:
            _draw_lots(course, state)
        if not (_apply(state, target, u64(max_turns)) or dead_ends):
            continue
        for n in range(_FLIGHT):
            if state[_OTHER + n] >= target:
                outcome = WON_BY_0 if state[_SEAT + n] else WON_BY_1
            elif dead_ends and not (alive[state[_ME + n]] or alive[state[_OTHER + n]]):
                outcome = DRAW
            elif state[_TURNS + n] >= u64(max_turns):
                outcome = UNFINISHED
            else:
                continue
            if state[_LIVE + n]:
                _record(state, n, outcome, queue[0], tally, rows)
                left -= 1
            _deal(course, key, queue, state, n)
        if left == 0:
            return False
    return True
