"""The store of policy iteration (see `improvement`), and the full pass that keeps it up to date.

The store is one array of turns' outcomes, of a fixed size. It has a *section* for each group of
movers whose turns have the same limits, since only they can share a turn. A stored turn, or `plan`,
is identified by its *place*, which is the index at which its outcomes begin.
"""

import functools
from typing import NamedTuple

import numpy as np

from solvers.game.roots import size_of
from solvers.model import Floats, Ints, Model, Progress, Scoreboard, silent, store_size
from solvers.native import threads
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES
from solvers.turn.ends import Side, expected, side_of
from solvers.turn.forward import Outcomes, plan_start, slices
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
_RECENT_TURNS = 16  # So many stored turns are tried before a new one is made.
_KEEPS_PER_ENTRY = 50  # So many keeps of a sweep take as long as one entry for `slices`.


class _Band(NamedTuple):
    """A few sections with neighbouring scores. Their movers read nearly the same worths."""

    movers: Ints
    section: Ints  # for each of the movers
    free: Ints  # by section, the places that no position uses, and then padding
    free_count: Ints  # by section
    recent: Ints  # by section, the turns that were last taken, the latest first


class Store:
    """Each position's stored turn, in `turns`, and its correction."""

    def __init__(self, model: Model, board: Scoreboard, chances: Floats, workers: int) -> None:
        self.model, self.board, self.chances, self.workers = model, board, chances, workers
        self.layout, size = layout_for(model, board), len(board.score)
        # One number encodes both the score and the least bank, which fix a turn's limits.
        limits = (board.score * (board.longest + 1) + board.least)[board.order]
        self.movers = [board.order[limits == each] for each in np.unique(limits)]  # by section
        lengths = [int(board.need[movers[0]]) + 1 for movers in self.movers]
        # Every section has room for `count` turns, and `places` lists where each one begins.
        count = max(min(_MOST_TURNS_IN_SECTION, store_size(size) // sum(lengths)), 2)
        starts = np.cumsum([0, *lengths]) * count
        self.places = starts[:-1, None] + np.outer(lengths, np.arange(count))
        self.turns = Outcomes(np.empty((size, size), np.uint32), np.zeros(starts[-1]))
        for movers, places in zip(self.movers, self.places, strict=True):
            self.turns.plan_at[movers] = places[0]
        self.corrections = np.zeros((size, size))

    def improve(
        self, slack: float, others: Ints, lowest: int = 0, progress: Progress = silent
    ) -> float:
        """Sweep the movers on every score from `lowest` up, against the standings in `others`.

        Store better turns where they gain more than `slack`. Return the largest Bellman error.
        """
        board, errors = self.board, [0.0]
        shared = self.model, board, self.layout, self.chances, self.turns, self.corrections

        def improve_band(lanes: Lanes, reach: Floats, sections: list[int], opponents: Ints) -> None:
            band = self._band_of(sections)
            errors.append(_improve_turns(*shared, lanes, reach, band, opponents, slack))

        def make_worker() -> threads.Call:
            reach = np.zeros((board.longest, self.model.dice + 1))
            return functools.partial(improve_band, lanes_for(self.layout), reach)

        # The calls for one band form a chain, because they all write to the same sections.
        chosen = [n for n, movers in enumerate(self.movers) if board.score[movers[0]] >= lowest]
        chains = []
        for start in range(0, len(chosen), _SECTIONS_IN_BAND):
            sections = chosen[start : start + _SECTIONS_IN_BAND]
            steps = sum(int(board.need[self.movers[section]].sum()) for section in sections)
            parts = slices(len(others), steps * len(self.model.points) // _KEEPS_PER_ENTRY + 1)
            chains.append([(sections, others[first:end]) for first, end in parts])
        threads.run(threads.Schedule.chains(chains), make_worker, self.workers, progress)
        return max(errors)

    def _band_of(self, sections: list[int]) -> _Band:
        """Gather the movers of these sections, and find the places that are free in each."""
        groups, places = [self.movers[section] for section in sections], self.places[sections]
        free, free_count = np.zeros_like(places), np.zeros(len(sections), np.int64)
        for n, movers in enumerate(groups):
            is_free = np.ones(places.shape[1], np.bool_)
            # Places are evenly spaced, so this finds the number of each place that is in use.
            first, spacing = places[n, 0], places[n, 1] - places[n, 0]
            is_free[(self.turns.plan_at[movers] - first) // spacing] = False
            is_free[0] = False  # `recent` begins with this place, so it must not be overwritten.
            free_count[n] = is_free.sum()
            # Places are taken from the end of this list, so the lowest come last.
            free[n, : free_count[n]] = places[n, is_free][::-1]
        section = np.repeat(np.arange(len(groups)), [len(movers) for movers in groups])
        recent = np.repeat(places[:, :1], _RECENT_TURNS, axis=1)
        return _Band(np.concatenate(groups), section, free, free_count, recent)


@kernel
def _improve_turns(
    model: Model,
    board: Scoreboard,
    layout: Layout,
    chances: Floats,
    own: Outcomes,
    corrections: Floats,
    lanes: Lanes,
    reach: Floats,
    band: _Band,
    opponents: Ints,
    slack: float,
) -> float:
    """Sweep a band's movers against `opponents`, and return the largest Bellman error.

    All the movers meet one opponent before the next, so that its worths stay in the cache.
    """
    after, error, movers = chances[len(chances) - 1], 0.0, band.movers
    positions = len(opponents) * len(movers)
    for first in range(0, positions, LANES):
        used_lanes = min(LANES, positions - first)
        for lane in range(used_lanes):
            opponent, place = divmod(first + lane, len(movers))
            set_turn(lanes, lane, board, after, movers[place], opponents[opponent])
        sweep(layout, lanes, 0, used_lanes)
        for lane in range(used_lanes):
            opponent, place = divmod(first + lane, len(movers))
            mover, other, section = movers[place], opponents[opponent], band.section[place]
            mine, theirs = side_of(board, mover), side_of(board, other)
            best, recent = turn_gain(layout, lanes, lane), band.recent[section]
            chance = chances[0, mover, other] if len(chances) == 2 else 1.0 - after[mover, other]
            error = max(error, size_of(lanes.lost[0, lane] + best - chance))

            # Once a section is three quarters full, the slack grows steeply, so that the last free
            # places go to the turns that gain most.
            room = band.free_count[section]
            allowed = slack * max(1.0, band.free.shape[1] / (4 * room + 1)) ** 8
            # If the position's turn is no longer good enough, try the previous mover's turn and
            # then the recent ones. If none of them will do, store the best turn.
            plan = plan_start(own, mover, other)
            gain = _stored_gain(own, plan, after, mine, theirs)
            if min(best - gain, abs(best - gain - corrections[mover, other])) > allowed:
                previous = movers[place - 1 if band.section[place - 1] == section else place]
                for tried in range(-1, len(recent)):
                    candidate = plan_start(own, previous, other) if tried < 0 else recent[tried]
                    candidate_gain = _stored_gain(own, candidate, after, mine, theirs)
                    if candidate_gain > gain:
                        plan, gain = candidate, candidate_gain
                    if best - gain <= allowed:
                        break
                if best - gain > allowed and room:
                    plan, band.free_count[section] = band.free[section, room - 1], room - 1
                    banked = own.chances[plan : plan + mine.need + 1]
                    follow(model, layout, lanes, lane, reach, banked)
                    gain = _stored_gain(own, plan, after, mine, theirs)
            _move_to_front(recent, plan)
            own.plan_at[mover, other], corrections[mover, other] = plan, best - gain
    return error


@helper
def _stored_gain(own: Outcomes, plan: int, after: Floats, mover: Side, other: Side) -> float:
    """Return what the stored turn that begins at `plan` gains over a lost turn."""
    lost = after[other.standing, mover.lost]
    # `expected` sums over the banks only, and `own.chances[plan]` is their total chance.
    return float(expected(own.chances, plan, after, mover, other) - own.chances[plan] * lost)


@helper
def _move_to_front(recent: Ints, plan: int) -> None:
    """Put `plan` first in `recent`. If it was not there, the last entry drops out."""
    carried = plan
    for place in range(len(recent)):
        carried, recent[place] = recent[place], carried
        if carried == plan:
            break
