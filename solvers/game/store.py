"""The store of policy iteration (see `improvement`), and the full pass that keeps it up to date.

The store is one array of turns' outcomes, of a fixed size. A stored turn is known by its *offset*,
the index at which its outcomes begin. Many positions share one stored turn. A position's
*correction* is how much less that turn is worth there than the best turn.

A *mover* is the standing of the player to move. Movers with the same score and the same least bank
can share turns, so each such group has its own *section* of the store. A *band* is a few sections
with neighbouring scores, which one thread sweeps together.
"""

import functools
from typing import NamedTuple

import numpy as np

from solvers.game.roots import size_of
from solvers.model import Floats, Ints, Model, Outcomes, Progress, Scoreboard, silent, store_size
from solvers.native import threads
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES
from solvers.policy.table import plan_start
from solvers.turn.ends import Side, mean_worth, side_of
from solvers.turn.forward import slices
from solvers.turn.lanes import (
    Lanes,
    Layout,
    follow,
    lanes_for,
    layout_for,
    set_turn,
    sweep,
    turn_gain,
)

_MOST_TURNS_IN_SECTION = 4096
_SECTIONS_IN_BAND = 8
_RECENT_TURNS = 16  # This many recently used turns are tried before a new one is stored.
_KEEPS_PER_ENTRY = 50  # `slices` counts work in array entries. This many keeps cost about one.
_SLACK_STEEPNESS = 8  # the power by which the slack grows as a section runs out of room


class _Band(NamedTuple):
    """A few sections with neighbouring scores. Their movers read nearly the same worths."""

    movers: Ints
    section: Ints  # for each of the movers, its section's index within the band
    free: Ints  # by section, the offsets that no position uses, and then padding
    free_count: Ints  # by section
    recent: Ints  # by section, the offsets that positions used last, the latest first


class Store:
    """The stored turns, and each position's offset and correction.

    The store is `turns.chances`, and a position's offset is `turns.plan_at[mover, other]`.

    `chances[seat, mover, other]` is another array: the chance to win of the player whose turns are
    stored, who is to move in seat 0 and waits in seat 1. If both play alike, it lacks seat 0.
    """

    def __init__(self, model: Model, board: Scoreboard, chances: Floats, workers: int) -> None:
        self.model, self.board, self.chances, self.workers = model, board, chances, workers
        self.layout = layout_for(model, board)
        size = len(board.score)
        # Movers share a section if they have the same key, which encodes the score and least bank.
        section_key = (board.score * (board.longest + 1) + board.least)[board.order]
        self.section_movers = [board.order[section_key == key] for key in np.unique(section_key)]
        turn_lengths = [int(board.need[movers[0]]) + 1 for movers in self.section_movers]
        # Every section has room for equally many turns. Its n-th begins at `offsets[section, n]`.
        turns_that_fit = store_size(size) // sum(turn_lengths)
        turns_per_section = max(min(_MOST_TURNS_IN_SECTION, turns_that_fit), 2)
        section_starts = np.cumsum([0, *turn_lengths]) * turns_per_section
        within_section = np.outer(turn_lengths, np.arange(turns_per_section))
        self.offsets = section_starts[:-1, None] + within_section
        # Every position begins with its section's first turn. That holds zeros, so it never banks.
        self.turns = Outcomes(np.empty((size, size), np.uint32), np.zeros(section_starts[-1]))
        for movers, offsets in zip(self.section_movers, self.offsets, strict=True):
            self.turns.plan_at[movers] = offsets[0]
        self.corrections = np.zeros((size, size))

    def improve(
        self, slack: float, others: Ints, lowest_score: int = 0, progress: Progress = silent
    ) -> float:
        """Sweep the movers on every score from `lowest_score` up, against the standings `others`.

        Update the corrections, and return the largest Bellman error. A position gets a better turn
        if its correction exceeds `slack`, and has changed by more than that. A steady correction
        needs no new turn, since the cheap passes add it back.
        """
        board = self.board
        errors = [0.0]
        shared = self.model, board, self.layout, self.chances, self.turns, self.corrections

        def improve_band(lanes: Lanes, reach: Floats, sections: list[int], opponents: Ints) -> None:
            band = self._band_of(sections)
            errors.append(_improve_turns(*shared, lanes, reach, band, opponents, slack))

        def make_worker() -> threads.Call:
            reach = np.zeros((board.longest, self.model.dice + 1))
            return functools.partial(improve_band, lanes_for(self.layout), reach)

        # A band's calls form a chain, and so run one at a time, since they write the same sections.
        scores = [board.score[movers[0]] for movers in self.section_movers]
        chosen = [section for section, score in enumerate(scores) if score >= lowest_score]
        chains = []
        for start in range(0, len(chosen), _SECTIONS_IN_BAND):
            sections = chosen[start : start + _SECTIONS_IN_BAND]
            steps = sum(int(board.need[self.section_movers[section]].sum()) for section in sections)
            cost_per_opponent = steps * len(self.model.points) // _KEEPS_PER_ENTRY + 1
            parts = slices(len(others), cost_per_opponent)
            chains.append([(sections, others[first:end]) for first, end in parts])
        threads.run(threads.Schedule.chains(chains), make_worker, self.workers, progress)
        return max(errors)

    def _band_of(self, sections: list[int]) -> _Band:
        """Gather the movers of these sections, and find the offsets that are free in each."""
        groups = [self.section_movers[section] for section in sections]
        offsets = self.offsets[sections]
        free = np.zeros_like(offsets)
        free_count = np.zeros(len(sections), np.int64)
        for index, movers in enumerate(groups):
            is_free = np.ones(offsets.shape[1], np.bool_)
            # Offsets are evenly spaced, so this finds the number of each one that is in use.
            first = offsets[index, 0]
            spacing = offsets[index, 1] - offsets[index, 0]
            is_free[(self.turns.plan_at[movers] - first) // spacing] = False
            is_free[0] = False  # `recent` begins with this turn, so it must not be overwritten.
            free_count[index] = is_free.sum()
            # Offsets are taken from the end of this list, so the lowest come last.
            free[index, : free_count[index]] = offsets[index, is_free][::-1]
        section = np.repeat(np.arange(len(groups)), [len(movers) for movers in groups])
        recent = np.repeat(offsets[:, :1], _RECENT_TURNS, axis=1)
        return _Band(np.concatenate(groups), section, free, free_count, recent)


@kernel
def _improve_turns(
    model: Model,
    board: Scoreboard,
    layout: Layout,
    chances: Floats,
    stored: Outcomes,
    corrections: Floats,
    lanes: Lanes,
    reach: Floats,
    band: _Band,
    opponents: Ints,
    slack: float,
) -> float:
    """Sweep a band's movers against `opponents`, and return the largest Bellman error.

    All the movers meet one opponent before the next, so that its worths stay in the cache. `lanes`
    and `reach` are scratch space. A turn's *gain* is its value less the worth of a lost turn.
    """
    # `after[other, mover]` is the mover's chance once their turn has ended on those standings.
    after = chances[len(chances) - 1]
    error = 0.0
    movers = band.movers
    positions = len(opponents) * len(movers)
    for first in range(0, positions, LANES):
        used_lanes = min(LANES, positions - first)
        for lane in range(used_lanes):
            opponent_index, mover_index = divmod(first + lane, len(movers))
            set_turn(lanes, lane, board, after, movers[mover_index], opponents[opponent_index])
        sweep(layout, lanes, 0, used_lanes)
        for lane in range(used_lanes):
            opponent_index, mover_index = divmod(first + lane, len(movers))
            mover = movers[mover_index]
            other = opponents[opponent_index]
            section = band.section[mover_index]
            mover_side = side_of(board, mover)
            other_side = side_of(board, other)
            best_gain = turn_gain(layout, lanes, lane)
            recent = band.recent[section]
            # If both play alike, only `after` is kept, and the mover's chance is 1 minus its entry.
            has_both_seats = len(chances) == 2
            old_chance = chances[0, mover, other] if has_both_seats else 1.0 - after[mover, other]
            error = max(error, size_of(lanes.lost[lane] + best_gain - old_chance))

            # Once a section is three quarters full, the slack grows steeply, so that the last free
            # offsets go to the turns that gain most. `crowding` passes 1 at that point.
            room = band.free_count[section]
            crowding = band.free.shape[1] / (4 * room + 1)
            allowed = slack * max(1.0, crowding) ** _SLACK_STEEPNESS
            # If the position's turn is no longer good enough, try the previous mover's turn and
            # then the recent ones. If none of them will do, store the best turn if there is room.
            offset = plan_start(stored, mover, other)
            gain = _stored_gain(stored, offset, after, mover_side, other_side)
            shortfall = best_gain - gain
            if shortfall > allowed and abs(shortfall - corrections[mover, other]) > allowed:
                # Only a turn of the same section fits, so otherwise the mover retries its own turn.
                # For the band's first mover, the index -1 harmlessly wraps round to the last.
                shares_section = band.section[mover_index - 1] == section
                previous = movers[mover_index - 1 if shares_section else mover_index]
                for tried in range(-1, len(recent)):  # -1 stands for the previous mover's turn.
                    candidate = plan_start(stored, previous, other) if tried < 0 else recent[tried]
                    candidate_gain = _stored_gain(stored, candidate, after, mover_side, other_side)
                    if candidate_gain > gain:
                        offset, gain = candidate, candidate_gain
                    if best_gain - gain <= allowed:
                        break
                if best_gain - gain > allowed and room:
                    offset = band.free[section, room - 1]
                    band.free_count[section] = room - 1
                    new_outcomes = stored.chances[offset : offset + mover_side.need + 1]
                    follow(model, layout, lanes, lane, reach, new_outcomes)
                    gain = _stored_gain(stored, offset, after, mover_side, other_side)
            _move_to_front(recent, offset)
            stored.plan_at[mover, other] = offset
            corrections[mover, other] = best_gain - gain
    return error


@helper
def _stored_gain(stored: Outcomes, offset: int, after: Floats, mover: Side, other: Side) -> float:
    """Return what the stored turn that begins at `offset` gains over a lost turn."""
    lost = after[other.standing, mover.lost]
    # `mean_worth` sums over the banks only, and `stored.chances[offset]` is their total chance.
    return float(
        mean_worth(stored.chances, offset, after, mover, other) - stored.chances[offset] * lost
    )


@helper
def _move_to_front(recent: Ints, offset: int) -> None:
    """Put `offset` first in `recent`. If it was not there, the last entry drops out."""
    carried = offset
    for place in range(len(recent)):
        carried, recent[place] = recent[place], carried
        if carried == offset:
            break
