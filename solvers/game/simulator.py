"""The compiled simulator, which plays games of any number of seats with the dice of `Game`.

It reads policies and never their outcomes, so it is an independent check of the exact results.

`batch` makes a move in many games at once. This module starts the games and records their results.
A game occupies one *slot* of the batch, and when it ends the next game takes that slot. The *trail*
is an optional log of the scores at each turn.

The games lie in two flat arrays, `words` (64 bits) and `state` (32 bits), whose fields `batch`
lists. For example, `state[SEAT + slot]` is the seat to move in one game. Standings are held in the
order of play: `standing_at(later, slot)` indexes that of the player `later` seats after the mover.
A winner has no standing, and holds `first_win` (the number of standings) plus the final score.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint32 as u32
from numpy import uint64 as u64

from solvers.game import batch
from solvers.game.batch import BATCH, GAME, LIVE, SEAT, pop_slot, signed, standing_at
from solvers.game.estimator import Estimator, estimator_for
from solvers.game.matchup import Matchup, Words
from solvers.model import Counts, Ints, Progress, Scoreboard, silent
from solvers.native.jit import helper, kernel
from solvers.native.vectors import bits_of
from solvers.scoreboard import is_stalemate
from solvers.splitmix import STRIDE, mix
from solvers.turn.backward import Valuation

# A game's outcome is the winner's seat, or one of these.
DRAW, UNFINISHED = -2, -1
# A game's row has these columns. From `SCORES` on come all seats' scores, then their lost turns.
OUTCOME, TURNS, SCORES = range(3)

# A job counts the games that have been started, and the rows of its trail that are filled.
_STARTED, _TRAIL_ROWS = 0, 1

# These two keep a kernel call under about 0.1 s, so that Ctrl-C is heard.
_MOVES_PER_CALL = 50_000  # in each slot
_SWEPT_STEPS_PER_CALL = 100_000  # in each slot, where an estimator sweeps every turn

_TRAIL_LENGTH = 1 << 16  # The trail has room for this many turns, and is emptied after each call.


class _Job(NamedTuple):
    """The games to play, and the arrays that receive their results."""

    key: u64  # the mixed seed, from which each game's random stream is derived
    first: int  # the first game's number
    spacing: int  # the gap from one game's number to the next
    games: int
    max_turns: int
    moves_per_call: int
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
    the game's number and the seats' scores.

    Where a policy holds `ANY_MOVE`, the move is random, except that the seats in `estimating`
    choose it by the estimate for more than two players. Those seats must share one valuation.
    """
    seats = len(start)
    estimator = estimator_for(estimating, seats, BATCH) if estimating else None
    # Each move may begin a turn, which takes a sweep of up to `longest` steps, and a trail row.
    moves_to_sweep = _SWEPT_STEPS_PER_CALL // matchup.board.longest + 1
    moves_to_fill_trail = _TRAIL_LENGTH // BATCH
    job = _Job(
        key=u64(mix(seed + STRIDE)),
        first=games.start,
        spacing=games.step,
        games=len(games),
        max_turns=max_turns,
        moves_per_call=min(
            moves_to_sweep if estimator else _MOVES_PER_CALL,
            moves_to_fill_trail if follow else _MOVES_PER_CALL,
        ),
        start=np.array(start),
        counts=np.zeros(2, np.int64),
        # The two extra columns are for `DRAW` and `UNFINISHED`.
        tally=np.zeros((seats, seats + 2), np.int64),
        rows=rows,
        trail=np.zeros((_TRAIL_LENGTH if follow else 0, 1 + seats), np.int64),
    )
    words = np.zeros(batch.WORDS, u64)
    state = np.zeros(batch.MOVER + seats * BATCH, u32)
    games_remain = True
    while games_remain:
        with np.errstate(over="ignore"):  # The mixer is meant to wrap, also without numba.
            games_remain = _play_on(matchup, job, words, state, estimator)
        if follow:
            follow(job.trail[: job.counts[_TRAIL_ROWS]].copy())
            job.counts[_TRAIL_ROWS] = 0
        progress(int(job.tally.sum()) / len(games))
    return job.tally


@kernel
def _play_on(
    matchup: Matchup, job: _Job, words: Words, state: Counts, estimator: Estimator | None
) -> bool:
    """Make up to `job.moves_per_call` moves in every slot, and say whether games remain."""
    board = matchup.board
    seats = len(job.start)
    first_win = u32(len(board.score))
    has_dead_ends = len(board.stalemate) > 0
    if job.counts[_STARTED] == 0:
        for slot in range(BATCH):
            _start_game(matchup, job, words, state, slot)
    remaining = job.games
    for count in job.tally.flat:
        remaining -= int(count)

    for _ in range(job.moves_per_call):
        if len(job.trail):
            _note_turns(board, job, words, state)
        batch.make_moves(matchup, words, state, seats, estimator)
        if len(job.rows):
            _note_lost_turns(job, words, state)
        # This has a bit for each game that is over. With dead ends, check every game for a draw.
        over = batch.pass_dice(state, seats, first_win, u32(job.max_turns))
        to_check = ~u64(0) if has_dead_ends else over
        while to_check:
            slot, to_check = pop_slot(to_check)
            # The dice have been passed on, so the player who has just moved is now the last.
            if state[standing_at(seats - 1, slot)] >= first_win:
                outcome = (signed(state[SEAT + slot]) + seats - 1) % seats
            elif has_dead_ends and _is_draw(board, state, slot, seats):
                outcome = DRAW
            elif state[batch.TURNS + slot] >= job.max_turns:
                outcome = UNFINISHED
            else:
                continue
            if state[LIVE + slot]:  # Any other game only fills its slot; see `_start_game`.
                _record(board, job, words, state, slot, outcome)
                remaining -= 1
            _start_game(matchup, job, words, state, slot)
        if remaining == 0:
            return False
    return True


@helper
def _is_draw(board: Scoreboard, state: Counts, slot: int, seats: int) -> bool:
    """Say whether nobody can ever finish. With over two seats, this assumes scores cannot fall."""
    for later in range(2, seats):  # `is_stalemate` judges the mover and the next player.
        can_finish = board.dead_end[state[standing_at(later, slot)]] < 0
        if can_finish:
            return False
    return is_stalemate(board, state[standing_at(0, slot)], state[standing_at(1, slot)])


@helper
def _write_scores(board: Scoreboard, state: Counts, slot: int, scores: Ints) -> None:
    """Write a game's scores into `scores`, by seat."""
    first_win = len(board.score)
    for later in range(len(scores)):
        standing = signed(state[standing_at(later, slot)])
        seat = signed(state[SEAT + slot]) + later
        if not board.rising:  # Where scores only rise, a standing already is its score.
            standing = board.score[standing] if standing < first_win else standing - first_win
        scores[seat % len(scores)] = standing


@helper
def _note_turns(board: Scoreboard, job: _Job, words: Words, state: Counts) -> None:
    """Add a row to the trail for each game in which a turn is beginning."""
    for slot in range(BATCH):
        if state[LIVE + slot] and not state[batch.IN_HAND + slot]:
            job.trail[job.counts[_TRAIL_ROWS], 0] = words[GAME + slot]
            _write_scores(board, state, slot, job.trail[job.counts[_TRAIL_ROWS], 1:])
            job.counts[_TRAIL_ROWS] += 1


@helper
def _row_number(job: _Job, words: Words, slot: int) -> int:
    return (signed(words[GAME + slot]) - job.first) // job.spacing


@helper
def _note_lost_turns(job: _Job, words: Words, state: Counts) -> None:
    """Count each turn that has just been lost, in its game's row."""
    lost = bits_of(state, batch.LOST)
    while lost:
        slot, lost = pop_slot(lost)
        if state[LIVE + slot]:
            column = SCORES + len(job.start) + signed(state[SEAT + slot])
            job.rows[_row_number(job, words, slot), column] += 1


@helper
def _record(
    board: Scoreboard, job: _Job, words: Words, state: Counts, slot: int, outcome: int
) -> None:
    """Add a finished game to the tally, and fill in its row if rows are kept."""
    seats = len(job.start)
    job.tally[signed(words[GAME + slot]) % seats, outcome] += 1
    if len(job.rows):
        row = job.rows[_row_number(job, words, slot)]
        row[OUTCOME] = outcome
        row[TURNS] = state[batch.TURNS + slot]
        _write_scores(board, state, slot, row[SCORES : SCORES + seats])


@helper
def _start_game(matchup: Matchup, job: _Job, words: Words, state: Counts, slot: int) -> None:
    """Start the next game in a slot. If none remains, start one that does not count.

    Every slot must hold a game, because `batch` moves in all of them without a check.
    """
    game = job.first + job.spacing * job.counts[_STARTED]
    seats = len(job.start)
    live = job.counts[_STARTED] < job.games
    state[LIVE + slot] = live
    job.counts[_STARTED] += live
    seat = game % seats
    state[SEAT + slot] = seat
    words[GAME + slot] = game
    words[batch.EFFECT + slot] = matchup.first_roll[seat]  # This says which dice to roll next.
    words[batch.STREAM + slot] = batch.mix(job.key + u64(game) * u64(STRIDE))
    state[batch.IN_HAND + slot] = state[batch.TURNS + slot] = 0
    for later in range(seats):
        state[standing_at(later, slot)] = job.start[(seat + later) % seats]
