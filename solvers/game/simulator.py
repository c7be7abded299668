"""Compiled games, roll by roll, with the dice that `Game` draws.

It reads policies and never their outcomes, so it can check the exact results.

One game is a chain of dependent look-ups and unpredictable branches. So `_BATCH` games are played
at once, and each step is three loops over them with no branch: roll, look the move up, apply it.
The first and the last are vectorised, and the look-ups of different games overlap.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint64 as u64

from solvers.game.matchup import (
    ENDS_AT,
    FIELD,
    FIRST_CLASS,
    FULL_ROLL,
    LOST_AT,
    MOVES,
    ROLLS_AT,
    WAYS_AT,
    Matchup,
    Words,
)
from solvers.legality import may_bank, may_roll
from solvers.model import ANY_MOVE, NO_MOVE, Ints, Model, Progress, Scoreboard, StepLimits, silent
from solvers.native.jit import helper, kernel
from solvers.native.vectors import lowest_bit
from solvers.policy.table import move_of
from solvers.scoreboard import after_bank, is_stalemate, limits_at
from solvers.splitmix import DRAW_BITS, MIXERS, STRIDE, mix

# How a game can end. Player 0 begins the even games.
WON_BY_0, WON_BY_1, DRAW, UNFINISHED = 0, 1, -2, -1
# The columns of a row for one game.
OUTCOME, TURNS, SCORE_0, SCORE_1, BUSTS_0, BUSTS_1 = range(6)
SCORES = SCORE_0

_BATCH = 64  # one for each bit of a word
_STEPS = 50_000  # for one kernel call

# The state of the games: each field is a run of _BATCH words in one array, at a constant offset,
# from which the compiler can tell that no two overlap.
_STREAM, _SEAT, _ME, _OTHER, _TURN, _ROLLS, _WAYS = range(0, 7 * _BATCH, _BATCH)
_TURNS, _BUSTS, _GAME, _LIVE, _ROLL, _PLACE, _EFFECT, _ENDED, _FIELDS = range(
    7 * _BATCH, 16 * _BATCH, _BATCH
)


class _Job(NamedTuple):
    key: u64
    first: int  # game
    stride: int  # between the games' numbers
    games: int
    max_turns: int
    start: Ints  # (2,) the standings, by seat
    counts: Ints  # (2,) the games that are dealt, and the rows of `trail` that are filled
    tally: Ints
    rows: Ints
    trail: Ints


def play(
    matchup: Matchup,
    seed: int,
    games: range,
    max_turns: int,
    start: Sequence[int],
    rows: Ints,
    progress: Progress = silent,
    follow: Callable[[Ints], None] | None = None,
) -> Ints:
    """Count the outcomes of these games by who began, (2, 4). Fill `rows` if it is not empty.

    `follow` is given the turns, some at a time: the game, and the seats' scores as it began.
    """
    job = _Job(
        u64(mix(seed + STRIDE)),
        games.start,
        games.step,
        len(games),
        max_turns,
        np.array(start),
        np.zeros(2, np.int64),
        np.zeros((2, 4), np.int64),
        rows,
        np.zeros((1 << 16 if follow else 0, 3), np.int64),
    )
    state, unfinished = np.zeros(_FIELDS, np.uint64), True
    while unfinished:
        with np.errstate(over="ignore"):  # for NUMBA_DISABLE_JIT: the mixer is meant to wrap
            unfinished = _play_on(matchup, job, state)
        if follow:
            follow(job.trail[: job.counts[1]].copy())
            job.counts[1] = 0
        progress(int(job.tally.sum()) / len(games))
    return job.tally


@helper
def _mix(state: u64) -> u64:
    state = (state ^ state >> u64(30)) * u64(MIXERS[0])
    state = (state ^ state >> u64(27)) * u64(MIXERS[1])
    return state ^ state >> u64(31)


@helper
def _signed(word: u64) -> int:
    return int(np.int64(word))


@helper
def _any_move(model: Model, limits: StepLimits, roll: int, turn: int, draw: u64) -> int:
    """A legal move by lot: the n-th found replaces the choice one time in n."""
    move, found = NO_MOVE, 0
    for keep in range(model.first_keep[roll], model.first_keep[roll + 1]):
        points = turn + model.points[keep]
        for bank in (False, True):
            if may_bank(model, limits, keep, points) if bank else may_roll(limits, points):
                found += 1
                draw = _mix(draw + u64(1))
                chosen = (draw >> u64(32)) * u64(found) >> u64(32) == 0
                move = move_of(model, roll, keep, bank) if chosen else move
    return move


@helper
def _roll(matchup: Matchup, state: Words) -> None:
    start_0, mine_0, other_0 = matchup.seats[0, 0], matchup.seats[0, 1], matchup.seats[0, 2]
    start_1, mine_1, other_1 = matchup.seats[1, 0], matchup.seats[1, 1], matchup.seats[1, 2]
    for n in range(_BATCH):
        state[_STREAM + n] += u64(STRIDE)
        draw = _mix(state[_STREAM + n]) >> u64(64 - DRAW_BITS)
        state[_ROLL + n] = state[_ROLLS + n] + (draw * state[_WAYS + n] >> u64(DRAW_BITS))
        second = state[_SEAT + n] != 0
        state[_PLACE + n] = (
            (start_1 if second else start_0)
            + (mine_1 if second else mine_0) * state[_ME + n]
            + (other_1 if second else other_0) * state[_OTHER + n]
            + state[_TURN + n]
        )


@helper
def _move_at(matchup: Matchup, state: Words, n: int, roll: u64) -> u64:
    return u64(matchup.moves[matchup.row_at[state[_PLACE + n]] + roll])


@helper
def _look_up(matchup: Matchup, state: Words) -> None:
    for n in range(_BATCH if len(matchup.plan_at) else 0):
        state[_PLACE + n] = matchup.plan_at[state[_PLACE + n] - state[_TURN + n]] + state[_TURN + n]
    for n in range(_BATCH):
        roll = u64(matchup.class_of[state[_ROLL + n]])
        state[_EFFECT + n] = matchup.effects[roll * u64(MOVES) + _move_at(matchup, state, n, roll)]


@helper
def _draw_lots(matchup: Matchup, state: Words) -> None:
    for n in range(_BATCH):
        roll = u64(matchup.class_of[state[_ROLL + n]])
        if _move_at(matchup, state, n, roll) == ANY_MOVE:
            own = _signed(roll - matchup.seats[state[_SEAT + n], FIRST_CLASS])
            limits, turn = limits_at(matchup.board, _signed(state[_ME + n])), state[_TURN + n]
            move = _any_move(matchup.model, limits, own, _signed(turn), ~state[_STREAM + n])
            state[_EFFECT + n] = matchup.effects[roll * u64(MOVES) + u64(move)]


@helper
def _note_turns(board: Scoreboard, job: _Job, state: Words) -> None:
    for n in range(_BATCH):
        if state[_LIVE + n] and not state[_TURN + n]:
            row, seat = job.trail[job.counts[1]], _signed(state[_SEAT + n])
            row[0], row[1 + seat] = state[_GAME + n], board.score[state[_ME + n]]
            row[2 - seat] = board.score[state[_OTHER + n]]
            job.counts[1] += 1


@helper
def _end_turns(board: Scoreboard, state: Words) -> None:
    """Where scores can fall: set the standings of the turns that end, for `_apply` to swap.

    It will add the turn's points to the mover's, so they are taken off here. A winner's becomes
    S plus the score.
    """
    count = 0
    for n in range(_BATCH):
        state[_ENDED + count] = n
        count += _signed(state[_EFFECT + n] >> u64(ENDS_AT) & u64(1))
    for ended in range(count):
        n = _signed(state[_ENDED + ended]) & _BATCH - 1
        effect, me, other = state[_EFFECT + n], state[_ME + n], state[_OTHER + n]
        turn, lost = state[_TURN + n] + (effect & u64(FIELD)), effect >> u64(LOST_AT)
        steps = board.longest if lost else _signed(turn)  # any bank will do; it spares a branch
        mine, theirs = after_bank(board, _signed(me), _signed(other), steps)
        banked = u64(mine + board.score[me]) if mine == len(board.score) else u64(mine) - turn
        state[_ME + n] = u64(board.lost[me]) if lost else banked
        state[_OTHER + n] = other if lost else u64(theirs)


@helper
def _apply(state: Words, won: u64, max_turns: u64) -> u64:
    """Make the moves. Return a bit for each game that is won or has run out of turns."""
    alert = u64(0)
    for n in range(_BATCH):
        effect, seat = state[_EFFECT + n], state[_SEAT + n]
        ends, lost = effect >> u64(ENDS_AT) & u64(1), effect >> u64(LOST_AT)
        turn = u64(0) if lost else state[_TURN + n] + (effect & u64(FIELD))
        me, other = state[_ME + n], state[_OTHER + n]
        state[_ME + n] = other if ends else me
        state[_OTHER + n] = other = me + turn if ends else other
        state[_TURN + n] = u64(0) if ends else turn
        state[_BUSTS + n] += lost << seat * u64(32)
        state[_SEAT + n] = seat ^ ends
        state[_TURNS + n] = turns = state[_TURNS + n] + ends
        state[_ROLLS + n] = effect >> u64(ROLLS_AT) & u64(FIELD)
        state[_WAYS + n] = effect >> u64(WAYS_AT) & u64(FIELD)
        alert |= (u64(other >= won) | u64(turns >= max_turns)) << u64(n)
    return alert


@helper
def _score(board: Scoreboard, standing: int) -> int:
    if board.rising:
        return standing
    return board.score[standing] if standing < len(board.score) else standing - len(board.score)


@helper
def _record(board: Scoreboard, job: _Job, state: Words, n: int, outcome: int) -> None:
    game, seat = _signed(state[_GAME + n]), _signed(state[_SEAT + n])
    job.tally[game & 1, outcome] += 1
    if len(job.rows):
        row, busts = job.rows[(game - job.first) // job.stride], state[_BUSTS + n]
        row[OUTCOME], row[TURNS] = outcome, state[_TURNS + n]
        row[SCORE_0 + seat] = _score(board, _signed(state[_ME + n]))
        row[SCORE_1 - seat] = _score(board, _signed(state[_OTHER + n]))
        row[BUSTS_0], row[BUSTS_1] = busts & u64(2**32 - 1), busts >> u64(32)


@helper
def _deal(matchup: Matchup, job: _Job, state: Words, n: int) -> None:
    """Start the next game in this place. With none left, one is played that does not count."""
    game = job.first + job.stride * job.counts[0]
    state[_LIVE + n] = live = job.counts[0] < job.games
    job.counts[0] += live
    state[_GAME + n], state[_SEAT + n] = game, game & 1
    state[_STREAM + n] = _mix(job.key + u64(game) * u64(STRIDE))
    state[_ME + n], state[_OTHER + n] = job.start[game & 1], job.start[~game & 1]
    state[_TURN + n] = state[_TURNS + n] = state[_BUSTS + n] = 0
    state[_ROLLS + n] = matchup.seats[game & 1, FULL_ROLL]
    state[_WAYS + n] = matchup.effects[0] >> u64(WAYS_AT) & u64(FIELD)


@kernel
def _play_on(matchup: Matchup, job: _Job, state: Words) -> bool:
    """Play on for a while, and say whether games remain."""
    board, won = matchup.board, u64(len(matchup.board.score))
    dead_ends, left = len(board.stalemate) > 0, job.games
    if job.counts[0] == 0:
        for n in range(_BATCH):
            _deal(matchup, job, state, n)
    for count in job.tally.flat:
        left -= int(count)

    for _ in range(min(_STEPS, len(job.trail) // _BATCH) or _STEPS):
        if len(job.trail):
            _note_turns(board, job, state)
        _roll(matchup, state)
        _look_up(matchup, state)
        if matchup.at_random:
            _draw_lots(matchup, state)
        if not board.rising:
            _end_turns(board, state)
        alert = _apply(state, won, u64(job.max_turns)) | (~u64(0) if dead_ends else u64(0))
        while alert:
            n, alert = lowest_bit(alert), alert & alert - u64(1)
            me, other = _signed(state[_ME + n]), _signed(state[_OTHER + n])
            if state[_OTHER + n] >= won:
                outcome = WON_BY_0 if state[_SEAT + n] else WON_BY_1
            elif dead_ends and is_stalemate(board, me, other):
                outcome = DRAW
            elif state[_TURNS + n] >= u64(job.max_turns):
                outcome = UNFINISHED
            else:
                continue
            if state[_LIVE + n]:
                _record(board, job, state, n, outcome)
                left -= 1
            _deal(matchup, job, state, n)
        if left == 0:
            return False
    return True
