"""The compiled simulator, which plays games of any number of seats with the dice of `Game`.

It reads policies and never their outcomes, so it is an independent check of the exact results.

One game is a chain of dependent look-ups and unpredictable branches, which is slow. So `_BATCH`
games are played at once, and each step is a few loops over them with no branch: roll, look the move
up, apply it. Most of these loops are vectorised, and the look-ups of different games overlap.

Throughout, `slot` is a game's index in the batch, and `later` counts seats on from the mover.
`_play_on` is the main loop, and `matchup.py` describes the look-ups and a move's *effect*. Numbers
are cast to the unsigned `u32` and `u64` to keep vectors narrow, and indices free of sign checks.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint32 as u32
from numpy import uint64 as u64

from solvers.game import estimator as by_estimate
from solvers.game.estimator import Estimator
from solvers.game.matchup import (
    ENDS_AT,
    FIELD,
    LOST_AT,
    ROLLS_AT,
    WAYS_AT,
    Matchup,
    Words,
)
from solvers.legality import may_bank, may_roll
from solvers.model import (
    ANY_MOVE,
    NO_MOVE,
    Bytes,
    Counts,
    Ints,
    Model,
    Progress,
    Scoreboard,
    StepLimits,
    silent,
)
from solvers.native.jit import helper, kernel
from solvers.native.vectors import BITS, LANES, bits_of, lowest_bit, prefetch
from solvers.policy.table import move_of
from solvers.scoreboard import after_bank, is_stalemate, limits_at
from solvers.splitmix import DRAW_BITS, MIXERS, STRIDE, mix
from solvers.turn.backward import Valuation

# A game's outcome is the winner's seat, or one of these.
DRAW, UNFINISHED = -2, -1
# A game's row has these columns. The scores of all seats are followed by their lost turns.
OUTCOME, TURNS, SCORES = range(3)

# A job counts the games that have been started, and the rows of its trail that are filled.
_STARTED, _TRAIL_ROWS = 0, 1

_BATCH = BITS  # Each game has one bit in a word.
_STEPS = 50_000  # One kernel call makes this many steps, which take under 0.1 s.
_SWEPT_ROWS = 100_000  # With an estimator, a call makes this / `board.longest` steps instead.
_TRAIL = 1 << 16  # The trail is a log of turns for `follow`, and holds at most this many.

# The games' state lies in two arrays, of 64 and 32 bits. Each field is a run of `_BATCH` numbers at
# a constant offset, from which the compiler can tell that no two overlap.
#
# The fields of `words`, whose length is `_WORDS`:
#   _STREAM  the state of the game's random generator, SplitMix64
#   _EFFECT  the effect of the latest move
#   _GAME    the game's number
_STREAM, _EFFECT, _GAME, _WORDS = range(0, 4 * _BATCH, _BATCH)
# The fields of `state`:
#   _LIVE    1 if the game counts, or 0 if it only fills its slot
#   _SEAT    the seat that is to move
#   _TURNS   the number of turns played
#   _IN_HAND the steps in hand
#   _ROLL    the roll, as an index into `Matchup.class_of`
#   _PLACE   the index that the chain of look-ups has reached
#   _ENDS, _LOST, _OVER   masks, all ones if the turn ends, the turn is lost, or the game is over
#   _BANKED  the steps that an ending turn banks
#   _MOVED   the mover's standing after the turn
#   _LEADER  the standing of the opponent with the highest score
#   _MOVER   the mover's standing, which is followed by the others' in the order of play
# A winner's standing is stored as the number of standings plus the final score.
_LIVE, _SEAT, _TURNS, _IN_HAND, _ROLL, _PLACE = range(0, 6 * _BATCH, _BATCH)
_ENDS, _LOST, _OVER, _BANKED, _MOVED, _LEADER, _MOVER = range(6 * _BATCH, 13 * _BATCH, _BATCH)


class _Job(NamedTuple):
    """The games to play, and the arrays that receive their results."""

    key: u64  # the mixed seed, from which each game's random stream is derived
    first: int  # the first game's number
    stride: int  # between the games' numbers
    games: int
    max_turns: int
    steps: int  # for one kernel call
    start: Ints  # the standings, by seat
    counts: Ints  # indexed by `_STARTED` and `_TRAIL_ROWS`
    tally: Ints  # by the seat that began and the outcome; the negative outcomes index from the end
    rows: Ints  # a row for each game, or empty
    trail: Ints  # a row for each turn, with the game's number and the scores; or empty


def play(
    matchup: Matchup,
    seed: int,
    games: range,
    max_turns: int,
    start: Sequence[int],
    rows: Ints,
    progress: Progress = silent,
    follow: Callable[[Ints], None] | None = None,
    estimating: Mapping[int, Valuation] | None = None,
) -> Ints:
    """Play these games from the standings `start`. Game g is begun by seat g modulo the seats.

    Return a count of the games by the seat that began and by outcome. If `rows` is not empty, it
    must hold zeros, and gets a row for each game. `follow` is called with batches of turns, each as
    the game's number and the seats' scores. The seats in `estimating`, which must all have the same
    valuation, choose their open moves by the estimate.
    """
    seats = len(start)
    estimator = by_estimate.estimator_for(estimating, seats, _BATCH) if estimating else None
    steps = _SWEPT_ROWS // matchup.board.longest + 1 if estimator else _STEPS
    job = _Job(
        key=u64(mix(seed + STRIDE)),
        first=games.start,
        stride=games.step,
        games=len(games),
        max_turns=max_turns,
        steps=min(steps, _TRAIL // _BATCH if follow else _STEPS),
        start=np.array(start),
        counts=np.zeros(2, np.int64),
        # The two extra columns are for `DRAW` and `UNFINISHED`.
        tally=np.zeros((seats, seats + 2), np.int64),
        rows=rows,
        trail=np.zeros((_TRAIL if follow else 0, 1 + seats), np.int64),
    )
    words = np.zeros(_WORDS, u64)
    state = np.zeros(_MOVER + seats * _BATCH, u32)
    unfinished = True
    while unfinished:
        with np.errstate(over="ignore"):  # The mixer is meant to wrap, also without numba.
            unfinished = _play_on(matchup, job, words, state, estimator)
        if follow:
            follow(job.trail[: job.counts[_TRAIL_ROWS]].copy())
            job.counts[_TRAIL_ROWS] = 0
        progress(int(job.tally.sum()) / len(games))
    return job.tally


@helper
def _mix(state: u64) -> u64:
    """Return SplitMix64's output for a state, as `splitmix.mix` does in plain Python."""
    state = (state ^ state >> u64(30)) * u64(MIXERS[0])
    state = (state ^ state >> u64(27)) * u64(MIXERS[1])
    return state ^ state >> u64(31)


@helper
def _signed(word: u64) -> int:
    return int(np.int64(word))


@helper
def _standing_at(later: int, slot: int) -> u64:
    """Return the index in `state` of a game's standing for the seat `later` after the mover."""
    return u64(_MOVER + later * _BATCH + slot)  # An unsigned index needs no check for negatives.


@helper
def _mask(condition: bool | np.bool_) -> u32:
    """Return all ones if true, or else all zeros. Masks keep branches out of vectorised loops."""
    return u32(u32(0) - u32(condition))


@helper
def _pop_slot(games: u64) -> tuple[int, u64]:
    """Given a bit for each of some games, return the first one's slot and the others' bits."""
    return lowest_bit(games), games & (games - u64(1))


@helper
def _roll(words: Words, state: Counts) -> None:
    """Roll the dice in every game, by drawing one of the ordered rolls of the dice in hand."""
    for slot in range(_BATCH):
        words[_STREAM + slot] += u64(STRIDE)
        draw = _mix(words[_STREAM + slot]) >> u64(64 - DRAW_BITS)
        last_effect = words[_EFFECT + slot]
        first_roll = last_effect >> u64(ROLLS_AT) & u64(FIELD)
        ways = last_effect >> u64(WAYS_AT) & u64(FIELD)
        # Multiplying and shifting scales the draw to a number below `ways`, with no division.
        state[_ROLL + slot] = first_roll + (draw * ways >> u64(DRAW_BITS))


@helper
def _find_leaders(board: Scoreboard, state: Counts, seats: int) -> None:
    """Set `_LEADER` in every game. Of equal scores, the one who moves soonest leads."""
    for slot in range(_BATCH):
        state[_LEADER + slot] = state[_MOVER + _BATCH + slot]  # the next seat
    for later in range(2, seats):
        for slot in range(_BATCH):
            other = state[_standing_at(later, slot)]
            leader = state[_LEADER + slot]
            state[_LEADER + slot] = other if board.score[other] > board.score[leader] else leader


@helper
def _move_at(matchup: Matchup, state: Counts, slot: int, roll: u64) -> u64:
    """Return the move for a class of rolls, once `_PLACE` holds the start of the game's row."""
    return u64(matchup.moves[state[_PLACE + slot] + roll])


@helper
def _fetch(array: Counts | Bytes, place: u32) -> None:
    """Start to load one entry of an array, which the next loop will read."""
    prefetch(array, _signed(u64(place)), _signed(u64(place)) + 1)


@helper
def _look_up(matchup: Matchup, words: Words, state: Counts) -> None:
    """Find each move's effect. Reads that miss the cache overlap best in loops of their own."""
    if len(matchup.plan_at):
        for slot in range(_BATCH):
            seat = state[_SEAT + slot]
            mover = state[_MOVER + slot]
            leader = state[_LEADER + slot]
            state[_PLACE + slot] = matchup.mover_at[seat, mover] + matchup.leader_at[seat, leader]
            _fetch(matchup.plan_at, state[_PLACE + slot])
        for slot in range(_BATCH):
            state[_PLACE + slot] = matchup.plan_at[state[_PLACE + slot]] + state[_IN_HAND + slot]
            _fetch(matchup.row_at, state[_PLACE + slot])
        for slot in range(_BATCH):
            state[_PLACE + slot] = matchup.row_at[state[_PLACE + slot]]
            _fetch(matchup.moves, u32(state[_PLACE + slot] + matchup.class_of[state[_ROLL + slot]]))
    else:  # Every standing has a plan of its own, and all plans have one length.
        size = u32(len(matchup.board.score))
        longest = u32(matchup.board.longest)
        for slot in range(_BATCH):
            plan = state[_SEAT + slot] * size + state[_MOVER + slot]
            state[_PLACE + slot] = plan * longest + state[_IN_HAND + slot]
        for slot in range(_BATCH):
            state[_PLACE + slot] = matchup.row_at[state[_PLACE + slot]]
    for slot in range(_BATCH):
        roll = u64(matchup.class_of[state[_ROLL + slot]])
        words[_EFFECT + slot] = matchup.effects[_move_at(matchup, state, slot, roll), roll]


@helper
def _any_move(model: Model, limits: StepLimits, roll: int, in_hand: int, draw: u64) -> int:
    """Return a legal move at random, by reservoir sampling.

    The k-th legal move that is found replaces the choice with a chance of 1 in k.
    """
    move, found = NO_MOVE, 0
    for keep in range(model.first_keep[roll], model.first_keep[roll + 1]):
        points = in_hand + model.points[keep]
        for bank in (False, True):
            if may_bank(model, limits, keep, points) if bank else may_roll(limits, points):
                found += 1
                draw = _mix(draw + u64(1))
                # Scale the top 32 bits to a number below `found`, and see whether it is 0.
                chosen = (draw >> u64(32)) * u64(found) >> u64(32) == 0
                move = move_of(model, roll, keep, bank) if chosen else move
    return move


@helper
def _choose_open_moves(
    matchup: Matchup, words: Words, state: Counts, estimator: Estimator | None
) -> None:
    """Where a policy says `ANY_MOVE`, choose by the estimate or else at random."""
    for slot in range(_BATCH):
        roll = u64(matchup.class_of[state[_ROLL + slot]])
        if _move_at(matchup, state, slot, roll) == ANY_MOVE:
            seat = state[_SEAT + slot]
            in_hand = _signed(state[_IN_HAND + slot])
            own_class = _signed(roll - matchup.first_class[seat])
            limits = limits_at(matchup.board, _signed(state[_MOVER + slot]))
            if estimator is not None and estimator.seats[seat]:
                move = by_estimate.best_move(estimator, slot, limits, own_class, in_hand)
            else:
                # The state is inverted so that this draw is unrelated to the dice.
                move = _any_move(matchup.model, limits, own_class, in_hand, ~words[_STREAM + slot])
            words[_EFFECT + slot] = matchup.effects[u64(move), roll]


@helper
def _value_new_turns(estimator: Estimator, state: Counts) -> None:
    """Value the turns that the estimating seats are just beginning, `LANES` turns at a time."""
    lane = 0
    for slot in range(_BATCH):
        if state[_IN_HAND + slot] == 0 and estimator.seats[state[_SEAT + slot]]:
            for later in range(1, len(estimator.seats)):
                estimator.others[later - 1] = state[_standing_at(later, slot)]
            by_estimate.set_turn(estimator, lane, slot, _signed(state[_MOVER + slot]))
            lane += 1
        if lane == LANES or (lane and slot == _BATCH - 1):
            by_estimate.sweep_turns(estimator, lane)
            lane = 0


@helper
def _apply(words: Words, state: Counts) -> None:
    """Make the moves. Where scores only rise, `_MOVED` is then right for the turns that end."""
    for slot in range(_BATCH):
        effect = words[_EFFECT + slot]
        ends = _mask(effect >> u64(ENDS_AT) != 0)
        lost = _mask(effect >> u64(LOST_AT) != 0)
        in_hand = u32(state[_IN_HAND + slot] + (effect & u64(FIELD))) & ~lost
        state[_ENDS + slot] = ends
        state[_LOST + slot] = lost
        state[_BANKED + slot] = in_hand
        state[_MOVED + slot] = state[_MOVER + slot] + in_hand
        state[_IN_HAND + slot] = in_hand & ~ends


@helper
def _apply_scoreboard(board: Scoreboard, state: Counts, seats: int) -> None:
    """Where scores can fall, set everybody's standing after the turns that end."""
    lost = bits_of(state, _LOST)
    banked = bits_of(state, _ENDS) & ~lost
    while lost:
        slot, lost = _pop_slot(lost)
        state[u64(_MOVED + slot)] = board.lost[state[_standing_at(0, slot)]]
    while banked:
        slot, banked = _pop_slot(banked)
        mover = state[_standing_at(0, slot)]
        steps = _signed(state[u64(_BANKED + slot)])
        # The mover's new standing does not depend on the opponent, so the mover stands in for one.
        old_score = board.score[mover]
        moved, _ = after_bank(board, mover, mover, steps)
        # A win is stored as the number of standings plus the final score.
        has_won = moved == len(board.score)
        state[u64(_MOVED + slot)] = moved + old_score + steps if has_won else moved
        for later in range(1, seats):
            other = state[_standing_at(later, slot)]
            # A bank affects only the scores from the old one to the new one. One unsigned
            # comparison tests both ends, and the processor predicts it well.
            if u64(board.score[other] - old_score) <= u64(steps):
                _, knocked_to = after_bank(board, mover, other, steps)
                state[_standing_at(later, slot)] = knocked_to


@helper
def _copy_if_turn_ends(state: Counts, source: u64, destination: u64) -> None:
    """Copy one field of standings to another, in the games whose turn ends."""
    for slot in range(_BATCH):
        current = state[destination + u64(slot)]
        incoming = state[source + u64(slot)]
        # With no branch, this picks `incoming` where the mask is all ones, or else `current`.
        state[destination + u64(slot)] = current ^ (current ^ incoming) & state[_ENDS + slot]


@helper
def _pass_dice(state: Counts, seats: int, first_win: u32, max_turns: u32) -> u64:
    """Move the ended turns on to the next seat. Return a bit for each game that is over."""
    for later in range(seats - 1):
        _copy_if_turn_ends(state, _standing_at(later + 1, 0), _standing_at(later, 0))
    _copy_if_turn_ends(state, u64(_MOVED), _standing_at(seats - 1, 0))
    for slot in range(_BATCH):
        ends = state[_ENDS + slot]
        seat = u32(state[_SEAT + slot] + (ends & 1))
        turns = u32(state[_TURNS + slot] + (ends & 1))
        state[_SEAT + slot] = seat & _mask(seat != u32(seats))  # After the last seat comes seat 0.
        state[_TURNS + slot] = turns
        has_won = _mask(state[_MOVED + slot] >= first_win)
        state[_OVER + slot] = ends & (has_won | _mask(turns >= max_turns))
    return u64(bits_of(state, _OVER))


@helper
def _is_draw(board: Scoreboard, state: Counts, slot: int, seats: int) -> bool:
    """Say whether nobody can ever finish. With over two seats, this assumes scores cannot fall."""
    for later in range(2, seats):
        if board.dead_end[state[_standing_at(later, slot)]] < 0:
            return False
    return is_stalemate(board, state[_standing_at(0, slot)], state[_standing_at(1, slot)])


@helper
def _write_scores(board: Scoreboard, state: Counts, slot: int, scores: Ints) -> None:
    """Write a game's scores into `scores`, by seat."""
    size = len(board.score)
    for later in range(len(scores)):
        standing = _signed(state[_standing_at(later, slot)])
        seat = _signed(state[_SEAT + slot]) + later
        if not board.rising:  # Where scores only rise, a standing already is its score.
            standing = board.score[standing] if standing < size else standing - size
        scores[seat % len(scores)] = standing


@helper
def _note_turns(board: Scoreboard, job: _Job, words: Words, state: Counts) -> None:
    """Add a row to the trail for each game in which a turn is beginning."""
    for slot in range(_BATCH):
        if state[_LIVE + slot] and not state[_IN_HAND + slot]:
            job.trail[job.counts[_TRAIL_ROWS], 0] = words[_GAME + slot]
            _write_scores(board, state, slot, job.trail[job.counts[_TRAIL_ROWS], 1:])
            job.counts[_TRAIL_ROWS] += 1


@helper
def _row_number(job: _Job, words: Words, slot: int) -> int:
    return (_signed(words[_GAME + slot]) - job.first) // job.stride


@helper
def _note_lost_turns(job: _Job, words: Words, state: Counts) -> None:
    """Count each turn that has just been lost, in its game's row."""
    lost = bits_of(state, _LOST)
    while lost:
        slot, lost = _pop_slot(lost)
        if state[_LIVE + slot]:
            column = SCORES + len(job.start) + _signed(state[_SEAT + slot])
            job.rows[_row_number(job, words, slot), column] += 1


@helper
def _record(
    board: Scoreboard, job: _Job, words: Words, state: Counts, slot: int, outcome: int
) -> None:
    """Add a finished game to the tally, and fill in its row if rows are kept."""
    seats = len(job.start)
    job.tally[_signed(words[_GAME + slot]) % seats, outcome] += 1
    if len(job.rows):
        row = job.rows[_row_number(job, words, slot)]
        row[OUTCOME] = outcome
        row[TURNS] = state[_TURNS + slot]
        _write_scores(board, state, slot, row[SCORES : SCORES + seats])


@helper
def _start_game(matchup: Matchup, job: _Job, words: Words, state: Counts, slot: int) -> None:
    """Start the next game in a slot. If none remains, start one that does not count."""
    game = job.first + job.stride * job.counts[_STARTED]
    seats = len(job.start)
    live = job.counts[_STARTED] < job.games
    state[_LIVE + slot] = live
    job.counts[_STARTED] += live
    seat = game % seats
    state[_SEAT + slot] = seat
    words[_GAME + slot] = game
    words[_EFFECT + slot] = matchup.first_roll[seat]
    words[_STREAM + slot] = _mix(job.key + u64(game) * u64(STRIDE))
    state[_IN_HAND + slot] = state[_TURNS + slot] = 0
    for later in range(seats):
        state[_standing_at(later, slot)] = job.start[(seat + later) % seats]


@kernel
def _play_on(
    matchup: Matchup, job: _Job, words: Words, state: Counts, estimator: Estimator | None
) -> bool:
    """Make up to `job.steps` moves in every slot, and say whether games remain."""
    board = matchup.board
    seats = len(job.start)
    remaining = job.games
    first_win = u32(len(board.score))  # A standing from here up is a winner's.
    has_dead_ends = len(board.stalemate) > 0
    if job.counts[_STARTED] == 0:
        for slot in range(_BATCH):
            _start_game(matchup, job, words, state, slot)
    for count in job.tally.flat:
        remaining -= int(count)

    for _ in range(job.steps):
        if len(job.trail):
            _note_turns(board, job, words, state)
        _roll(words, state)
        if matchup.reads_leader:
            _find_leaders(board, state, seats)
        _look_up(matchup, words, state)
        if estimator is not None:
            _value_new_turns(estimator, state)
        if matchup.has_open_moves:
            _choose_open_moves(matchup, words, state, estimator)
        _apply(words, state)
        if len(job.rows):
            _note_lost_turns(job, words, state)
        if not board.rising:
            _apply_scoreboard(board, state, seats)
        over = _pass_dice(state, seats, first_win, u32(job.max_turns))
        over = ~u64(0) if has_dead_ends else over  # Any game may then have become a draw.
        while over:
            slot, over = _pop_slot(over)
            # The dice have been passed on, so the player who has just moved is now the last.
            if state[_standing_at(seats - 1, slot)] >= first_win:
                outcome = (_signed(state[_SEAT + slot]) + seats - 1) % seats
            elif has_dead_ends and _is_draw(board, state, slot, seats):
                outcome = DRAW
            elif state[_TURNS + slot] >= job.max_turns:
                outcome = UNFINISHED
            else:
                continue
            if state[_LIVE + slot]:
                _record(board, job, words, state, slot, outcome)
                remaining -= 1
            _start_game(matchup, job, words, state, slot)
        if remaining == 0:
            return False
    return True
