"""One move in each of the simulator's `BATCH` games at once.

One game is a chain of dependent look-ups and unpredictable branches, which is slow. So a move is
made by a few loops over all the games, with no branch: roll, look the move up, apply it. Most of
these loops are vectorised, and the look-ups of different games overlap.

Throughout, `slot` is a game's index in the batch, and `later` counts seats on from the mover, who
is 0. A move's *effect* is one word that packs its points, the next roll and whether the turn ends.
The module `matchup` describes that word and the look-ups. Numbers are cast to the unsigned `u32`
and `u64` to keep vectors narrow, and indices free of sign checks.
"""

import numpy as np
from numpy import uint32 as u32
from numpy import uint64 as u64

from solvers.game import estimator as by_estimate
from solvers.game.estimator import Estimator
from solvers.game.matchup import ENDS_AT, FIELD, LOST_AT, ROLLS_AT, WAYS_AT, Matchup, Words
from solvers.legality import may_bank, may_roll
from solvers.model import (
    ANY_MOVE,
    NO_MOVE,
    Bytes,
    Counts,
    Model,
    Scoreboard,
    StepLimits,
)
from solvers.native.jit import helper
from solvers.native.vectors import BITS, LANES, bits_of, lowest_bit, prefetch
from solvers.policy.table import move_of
from solvers.scoreboard import after_bank, limits_at
from solvers.splitmix import DRAW_BITS, MIXERS, STRIDE

BATCH = BITS  # This is 64, so a set of games fits in one word, with a bit for each.

# The games' state lies in two flat arrays: `words` of 64-bit numbers, and `state` of 32-bit ones.
# A field is a run of `BATCH` numbers, so `state[SEAT + slot]` is one game's seat. The offsets are
# constants, so the compiler can tell that no two fields overlap, which it needs to vectorise.
#
# The fields of `words`, whose length is `WORDS`:
#   STREAM  the state of the game's random generator, SplitMix64
#   EFFECT  the effect of the latest move
#   GAME    the game's number
STREAM, EFFECT, GAME, WORDS = range(0, 4 * BATCH, BATCH)
# The fields of `state`:
#   LIVE    1 if the game counts, or 0 if it only fills its slot
#   SEAT    the seat that is to move
#   TURNS   the number of turns played
#   IN_HAND the steps in hand
#   ROLL    the roll, as an index into `Matchup.class_of`
#   PLACE   the index for the next step of `_look_up`, which leaves it at the game's row of moves
#   ENDS, LOST, OVER   masks, all ones if the turn ends, the turn is lost, or the game is over
#   BANKED  the steps that an ending turn banks
#   MOVED   the mover's standing after the turn
#   LEADER  the standing of the opponent with the highest score
#   MOVER   the mover's standing, which is followed by the others' in the order of play
# A winner's standing is stored as the number of standings plus the final score.
LIVE, SEAT, TURNS, IN_HAND, ROLL, PLACE = range(0, 6 * BATCH, BATCH)
ENDS, LOST, OVER, BANKED, MOVED, LEADER, MOVER = range(6 * BATCH, 13 * BATCH, BATCH)


@helper
def make_moves(
    matchup: Matchup, words: Words, state: Counts, seats: int, estimator: Estimator | None
) -> None:
    """Roll the dice in every game, and make the move. `pass_dice` must follow.

    `estimator` chooses for the seats that estimate their chances, at a table of more than two.
    """
    _roll(words, state)
    if matchup.reads_leader:
        _find_leaders(matchup.board, state, seats)
    _look_up(matchup, words, state)
    if estimator is not None:
        _value_new_turns(estimator, state)
    if matchup.has_open_moves:
        _choose_open_moves(matchup, words, state, estimator)
    _apply(words, state)
    if not matchup.board.rising:
        _apply_scoreboard(matchup.board, state, seats)


@helper
def pass_dice(state: Counts, seats: int, first_win: u32, max_turns: u32) -> u64:
    """Where a turn has ended, go on to the next seat. Return a bit for each game that is over.

    A standing of `first_win` or more is a winner's.
    """
    # Rotate the standings: everybody moves up one place, and the old mover comes last.
    for later in range(seats - 1):
        _copy_if_turn_ends(state, standing_at(later + 1, 0), standing_at(later, 0))
    _copy_if_turn_ends(state, u64(MOVED), standing_at(seats - 1, 0))
    for slot in range(BATCH):
        ends = state[ENDS + slot]
        seat = u32(state[SEAT + slot] + (ends & 1))
        turns = u32(state[TURNS + slot] + (ends & 1))
        state[SEAT + slot] = seat & _mask(seat != u32(seats))  # After the last seat comes seat 0.
        state[TURNS + slot] = turns
        has_won = _mask(state[MOVED + slot] >= first_win)
        state[OVER + slot] = ends & (has_won | _mask(turns >= max_turns))
    return u64(bits_of(state, OVER))


@helper
def mix(state: u64) -> u64:
    """Return SplitMix64's output for a state, as `splitmix.mix` does in plain Python."""
    state = (state ^ state >> u64(30)) * u64(MIXERS[0])
    state = (state ^ state >> u64(27)) * u64(MIXERS[1])
    return state ^ state >> u64(31)


@helper
def signed(word: u64) -> int:
    return int(np.int64(word))


@helper
def standing_at(later: int, slot: int) -> u64:
    """Return the index in `state` of a game's standing for the seat `later` after the mover."""
    return u64(MOVER + later * BATCH + slot)  # An unsigned index needs no check for negatives.


@helper
def _mask(condition: bool | np.bool_) -> u32:
    """Return all ones if true, or else all zeros. Masks keep branches out of vectorised loops."""
    return u32(u32(0) - u32(condition))


@helper
def pop_slot(games: u64) -> tuple[int, u64]:
    """Given a bit for each of some games, return the first one's slot and the others' bits."""
    return lowest_bit(games), games & (games - u64(1))


@helper
def _roll(words: Words, state: Counts) -> None:
    """Set `ROLL` in every game, by drawing one of the `ways` in which its dice can fall.

    The last move's effect says how many ways there are, and where they start in `class_of`.
    """
    for slot in range(BATCH):
        words[STREAM + slot] += u64(STRIDE)
        draw = mix(words[STREAM + slot]) >> u64(64 - DRAW_BITS)
        last_effect = words[EFFECT + slot]
        rolls_start = (last_effect >> u64(ROLLS_AT)) & u64(FIELD)
        ways = (last_effect >> u64(WAYS_AT)) & u64(FIELD)
        # Multiplying and shifting scales the draw to a number below `ways`, with no division.
        state[ROLL + slot] = rolls_start + ((draw * ways) >> u64(DRAW_BITS))


@helper
def _find_leaders(board: Scoreboard, state: Counts, seats: int) -> None:
    """Set `LEADER` in every game. Of equal scores, the one who moves soonest leads."""
    for slot in range(BATCH):
        state[LEADER + slot] = state[MOVER + BATCH + slot]  # the next seat
    for later in range(2, seats):
        for slot in range(BATCH):
            other = state[standing_at(later, slot)]
            leader = state[LEADER + slot]
            state[LEADER + slot] = other if board.score[other] > board.score[leader] else leader


@helper
def _move_at(matchup: Matchup, state: Counts, slot: int, roll_class: u64) -> u64:
    """Return the move for a class of rolls, once `PLACE` holds the start of the game's row."""
    return u64(matchup.moves[state[PLACE + slot] + roll_class])


@helper
def _fetch(array: Counts | Bytes, place: u32) -> None:
    """Start to load one entry of an array, which the next loop will read."""
    prefetch(array, signed(u64(place)), signed(u64(place)) + 1)


@helper
def _look_up(matchup: Matchup, words: Words, state: Counts) -> None:
    """Set `EFFECT` in every game, by looking up its plan, then its row, and then its move.

    The standings give a plan, which has a row for each number of steps in hand. A row has a move
    for each class of rolls. `PLACE` indexes `plan_at`, then `row_at`, and then `moves`.
    Each look-up has a loop of its own, so that the games wait for memory at the same time.
    """
    if len(matchup.plan_at):  # Standings share plans, so the plan must be looked up.
        for slot in range(BATCH):
            seat = state[SEAT + slot]
            mover = state[MOVER + slot]
            leader = state[LEADER + slot]
            state[PLACE + slot] = matchup.mover_at[seat, mover] + matchup.leader_at[seat, leader]
            _fetch(matchup.plan_at, state[PLACE + slot])
        for slot in range(BATCH):
            state[PLACE + slot] = matchup.plan_at[state[PLACE + slot]] + state[IN_HAND + slot]
            _fetch(matchup.row_at, state[PLACE + slot])
        for slot in range(BATCH):
            state[PLACE + slot] = matchup.row_at[state[PLACE + slot]]
            _fetch(matchup.moves, u32(state[PLACE + slot] + matchup.class_of[state[ROLL + slot]]))
    else:  # Every standing has a plan of its own, and all plans have one length.
        plans_per_seat = u32(len(matchup.board.score))
        plan_length = u32(matchup.board.longest)
        for slot in range(BATCH):
            plan = state[SEAT + slot] * plans_per_seat + state[MOVER + slot]
            state[PLACE + slot] = plan * plan_length + state[IN_HAND + slot]
        for slot in range(BATCH):
            state[PLACE + slot] = matchup.row_at[state[PLACE + slot]]
    for slot in range(BATCH):
        roll_class = u64(matchup.class_of[state[ROLL + slot]])
        move = _move_at(matchup, state, slot, roll_class)
        words[EFFECT + slot] = matchup.effects[move, roll_class]


@helper
def _any_move(model: Model, limits: StepLimits, roll_class: int, in_hand: int, draw: u64) -> int:
    """Return a legal move at random, by reservoir sampling.

    The k-th legal move that is found replaces the choice with a chance of 1 in k.
    """
    move, found = NO_MOVE, 0
    for keep in range(model.first_keep[roll_class], model.first_keep[roll_class + 1]):
        points = in_hand + model.points[keep]
        for bank in (False, True):
            if may_bank(model, limits, keep, points) if bank else may_roll(limits, points):
                found += 1
                draw = mix(draw + u64(1))
                # Scale the top 32 bits to a number below `found`, and see whether it is 0.
                chosen = (((draw >> u64(32)) * u64(found)) >> u64(32)) == 0
                move = move_of(model, roll_class, keep, bank) if chosen else move
    return move


@helper
def _choose_open_moves(
    matchup: Matchup, words: Words, state: Counts, estimator: Estimator | None
) -> None:
    """Where a policy leaves the move open (`ANY_MOVE`), choose by the estimate or at random."""
    for slot in range(BATCH):
        roll_class = u64(matchup.class_of[state[ROLL + slot]])
        if _move_at(matchup, state, slot, roll_class) == ANY_MOVE:
            seat = state[SEAT + slot]
            in_hand = signed(state[IN_HAND + slot])
            # The matchup numbers all the seats' classes together, but a model numbers its own.
            own_class = signed(roll_class - matchup.first_class[seat])
            limits = limits_at(matchup.board, signed(state[MOVER + slot]))
            if estimator is not None and estimator.seats[seat]:
                move = by_estimate.best_move(estimator, slot, limits, own_class, in_hand)
            else:
                # The state is inverted so that this draw is unrelated to the dice.
                move = _any_move(matchup.model, limits, own_class, in_hand, ~words[STREAM + slot])
            words[EFFECT + slot] = matchup.effects[u64(move), roll_class]


@helper
def _value_new_turns(estimator: Estimator, state: Counts) -> None:
    """Value the turns that the estimating seats are just beginning, `LANES` turns at a time."""
    lane = 0
    for slot in range(BATCH):
        if state[IN_HAND + slot] == 0 and estimator.seats[state[SEAT + slot]]:
            for later in range(1, len(estimator.seats)):
                estimator.others[later - 1] = state[standing_at(later, slot)]
            by_estimate.set_turn(estimator, lane, slot, signed(state[MOVER + slot]))
            lane += 1
        # Sweep when the lanes are full, and at the end if any is in use.
        if lane == LANES or (lane and slot == BATCH - 1):
            by_estimate.sweep_turns(estimator, lane)
            lane = 0


@helper
def _apply(words: Words, state: Counts) -> None:
    """Apply each game's `EFFECT` to its turn.

    `MOVED` becomes the mover's standing plus the steps banked. That is right where scores only
    rise, since a standing is then a score. Elsewhere `_apply_scoreboard` must correct it.
    """
    for slot in range(BATCH):
        effect = words[EFFECT + slot]
        ends = _mask((effect >> u64(ENDS_AT)) != 0)  # This also sees the bit at `LOST_AT`.
        lost = _mask((effect >> u64(LOST_AT)) != 0)
        in_hand = u32(state[IN_HAND + slot] + (effect & u64(FIELD))) & ~lost
        state[ENDS + slot] = ends
        state[LOST + slot] = lost
        state[BANKED + slot] = in_hand
        state[MOVED + slot] = state[MOVER + slot] + in_hand
        state[IN_HAND + slot] = in_hand & ~ends


@helper
def _apply_scoreboard(board: Scoreboard, state: Counts, seats: int) -> None:
    """Where scores can fall, set everybody's standing after the turns that end."""
    lost = bits_of(state, LOST)
    banked = bits_of(state, ENDS) & ~lost
    while lost:
        slot, lost = pop_slot(lost)
        state[u64(MOVED + slot)] = board.lost[state[standing_at(0, slot)]]
    while banked:
        slot, banked = pop_slot(banked)
        mover = state[standing_at(0, slot)]
        steps = signed(state[u64(BANKED + slot)])
        old_score = board.score[mover]
        # Only the mover's new standing is wanted here, so any standing will do as the opponent's.
        moved, _ = after_bank(board, mover, mover, steps)
        # For a win, `after_bank` gives the number of standings, and the final score is added to it.
        has_won = moved == len(board.score)
        state[u64(MOVED + slot)] = moved + old_score + steps if has_won else moved
        for later in range(1, seats):
            other = state[standing_at(later, slot)]
            # A bank affects only the scores from the old one to the new one. A negative difference
            # is huge when unsigned, so one comparison tests both ends.
            if u64(board.score[other] - old_score) <= u64(steps):
                _, knocked_to = after_bank(board, mover, other, steps)
                state[standing_at(later, slot)] = knocked_to


@helper
def _copy_if_turn_ends(state: Counts, source: u64, destination: u64) -> None:
    """Copy one field of standings to another, in the games whose turn ends."""
    for slot in range(BATCH):
        current = state[destination + u64(slot)]
        incoming = state[source + u64(slot)]
        # With no branch, this picks `incoming` where the mask is all ones, or else `current`.
        state[destination + u64(slot)] = current ^ ((current ^ incoming) & state[ENDS + slot])
