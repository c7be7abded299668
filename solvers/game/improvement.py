"""Best play and best responses where scores can fall: by policy iteration, or by plain passes.

A sweep finds a turn's best moves, but those seldom change. So in policy iteration each position
keeps the outcomes of a good turn, and a *round* has two parts.

1. A *full pass* sweeps every turn. The swept value minus the stored turn's value is the position's
   *correction*. Where the correction has changed by more than a slack, a better turn is stored.
2. *Cheap passes* (see `evaluate`) solve the equations of the stored turns with their corrections.

The corrections make the answer exact however rough the stored turns are, and rough ones only cost
more rounds. So the store can have a fixed size. The last full pass measures the Bellman error.

A is the player whose play is improved, and B is the opponent. The table `chances` is laid out as in
`evaluate`. The *store* is one array of turns' outcomes, with a *section* for each group of movers
whose turns have the same limits. The *slack* is how far a stored turn may fall behind before it is
replaced.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from solvers.game import evaluate, iteration, solitaire
from solvers.game.roots import MAX_RESIDUAL, size_of
from solvers.model import Floats, Ints, Model, Progress, Scoreboard, silent, store_size
from solvers.native import threads
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES
from solvers.turn.ends import Side, expected, fetch_worths, side_of
from solvers.turn.forward import Outcomes, plan_start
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

# Policy iteration pays only if a pass sweeps this many rows, each with this many keeps.
LEAST_ROWS, LEAST_KEEPS = 10_000_000, 20
_MOST_TURNS_IN_SECTION = 2048
_RECENT_TURNS = 16  # stored turns that are tried before a new one is made
_LONGEST_GAME = 1_000  # turns; in a longer game a small Bellman error says too little
_ROUGH_ROUNDS = 2  # The first rounds sweep against only one opponent on each score.
_USUAL_ROUNDS = 9  # The progress bar expects this many rounds.
_PATIENCE = 4  # rounds that may pass without halving the error
_MOST_CHEAP_PASSES = 60  # in a round

# These figures were tuned on the folk rules. They affect the speed, and not the accuracy.
_FIRST_GUESS_ERROR = 0.25
_LEAST_ROUGH_ERROR = 0.01  # A rough round skips most positions, so it never reports less than this.
_SLACK_SHARE = 1e-4  # The slack is at most this share of the last error.
_SLACK_TAPER = 1e4  # Once the error is below 1 / this, the slack falls with the error's square.
# Cheap passes stop when their change is a share of the error. The share is the error's square root
# over the divisor, within these bounds. They need never go below the aim over `_AIM_DIVISOR`.
_STOP_DIVISOR, _LEAST_STOP_SHARE, _MOST_STOP_SHARE = 8, 2e-5, 0.02
_AIM_DIVISOR = 32


def settle(
    model: Model,
    board: Scoreboard,
    other: Outcomes | None,
    chances: Floats,
    plain_pass: iteration.Pass,
    workers: int,
    progress: Progress,
) -> tuple[float, int]:
    """Bring a table of `evaluate` to A's best play, against `other` or else against itself.

    Return a bound on the Bellman error, and the number of passes that swept turns.
    """
    turns, rounds = solitaire.fewest_turns(model, board), 0
    length = turns[board.start]
    is_worthwhile = (
        board.need.sum() * len(board.need) >= LEAST_ROWS and len(model.points) >= LEAST_KEEPS
    )
    # Unless every turn can reach its goal, the equations may have more than one solution.
    if is_worthwhile and board.reaches_goal.all() and turns.max() <= _LONGEST_GAME:
        _fill_first_guess(chances, turns[:-1])  # The last entry is for having won.
        aim = iteration.tolerance_for(length, MAX_RESIDUAL)
        error, rounds = Rounds(model, board, other, chances, workers, progress).run(aim)
        if error <= aim:
            return error, rounds
    # With dead ends, only passes that are not mixed find the solution in which waiting is a draw.
    mixer, accelerate = iteration.Mixer(chances, workers), not board.stalemate.size
    change, passes = iteration.converge(mixer, plain_pass, length, progress, accelerate=accelerate)
    return change, rounds + passes


def _fill_first_guess(chances: Floats, turns: Floats) -> None:
    """Fill the table with a first guess: the fewer turns a player needs, the likelier to win."""
    squares = turns**2
    chances[-1, :, :-1] = squares[:, None] / (squares[:, None] + squares)
    if len(chances) == 2:
        chances[0, :, :-1] = chances[1, :, :-1].T


class _Section(NamedTuple):
    """The part of the store for movers with the same limits.

    A stored turn, or `plan`, is identified by the index at which its outcomes begin.
    """

    movers: Ints
    size: int
    free: Ints  # the places that no position uses
    recent: Ints  # the turns that were last taken, the latest first


class Rounds:
    """The stored turns of policy iteration, and the passes that use them."""

    def __init__(
        self,
        model: Model,
        board: Scoreboard,
        other: Outcomes | None,
        chances: Floats,
        workers: int,
        progress: Progress,
    ) -> None:
        self.model, self.board, self.chances, self.workers = model, board, chances, workers
        self.other, self.progress, self.done = other, progress, 0.0
        # One number encodes both the score and the least bank, which fix a turn's limits.
        limits = (board.score * (board.longest + 1) + board.least)[board.order]
        self.groups = [board.order[limits == each] for each in np.unique(limits)]
        lengths = [int(board.need[movers[0]]) + 1 for movers in self.groups]
        # Every section has room for `count` turns, and `places` lists where each one begins.
        count = max(min(_MOST_TURNS_IN_SECTION, store_size(len(limits)) // sum(lengths)), 2)
        starts = np.cumsum([0, *lengths]) * count
        self.places = [
            np.arange(starts[n], starts[n + 1], length) for n, length in enumerate(lengths)
        ]
        self.own = Outcomes(np.empty(chances[0, :, :-1].shape, np.uint32), np.zeros(starts[-1]))
        for movers, places in zip(self.groups, self.places, strict=True):
            self.own.plan_at[movers] = places[0]
        self.corrections, self.layout = np.zeros(self.own.plan_at.shape), layout_for(model, board)
        self.mixer = evaluate.mixer_for(board, chances, workers)
        self.cheap_pass = evaluate.fixed_pass(
            board, self.own, other or self.own, chances, workers, self.corrections
        )

    def run(self, aim: float) -> tuple[float, int]:
        """Make rounds until the error meets `aim` or stalls. Return the error and the rounds."""
        board, errors = self.board, [_FIRST_GUESS_ERROR]
        one_on_each_score = np.unique(board.score, return_index=True)[1]
        while len(errors) <= _PATIENCE or errors[-1] < errors[-1 - _PATIENCE] / 2:
            # Errors shrink about quadratically, so the slack must keep pace with them.
            slack = max(_SLACK_SHARE * errors[-1] * min(1.0, _SLACK_TAPER * errors[-1]), aim / 2)
            if len(errors) <= _ROUGH_ROUNDS:
                error = max(self.full_pass(slack, one_on_each_score), _LEAST_ROUGH_ERROR)
                # Opponents that were skipped get the turn of the swept one on their score.
                self.own.plan_at[:] = self.own.plan_at[:, one_on_each_score[board.score]]
                self.corrections[:] = 0.0
            else:
                error = self.full_pass(slack, board.order)
            if error <= aim and self.other:
                error = max(error, self.error_of_other())
            errors.append(error)
            if error <= aim:
                break
            share = min(_MOST_STOP_SHARE, max(math.sqrt(error) / _STOP_DIVISOR, _LEAST_STOP_SHARE))
            enough = max(error * share, aim / _AIM_DIVISOR)
            self.cheap_passes(enough, slack)
        return errors[-1], len(errors) - 1

    def error_of_other(self) -> float:
        """Return the error of B's turns, which a full pass skips, by a cheap pass over a copy."""
        copy = self.chances.copy()
        one_pass = evaluate.fixed_pass(
            self.board, self.own, self.other or self.own, copy, self.workers, self.corrections
        )
        one_pass(silent)
        return float(np.abs(copy - self.chances).max())

    def cheap_passes(self, enough: float, slack: float) -> None:
        """Make cheap passes until their change is small `enough`.

        Near the end of a game the best moves swing with the opponent's, and rounds can go in
        circles. So those few turns are swept before every cheap pass.
        """
        board = self.board
        lowest = int(board.score.max()) * 7 // 8  # The endgame is the top eighth of the scores.
        self.mixer.new_operator()
        for _ in range(_MOST_CHEAP_PASSES):
            self.full_pass(slack, board.order[board.score[board.order] >= lowest], lowest)
            self.cheap_pass(lambda _: self.progress(self.done))
            if not self.mixer.note() > enough:  # Unlike `<=`, this also stops on a NaN.
                break
            self.mixer.mix()

    def full_pass(self, slack: float, others: Ints, lowest: int = 0) -> float:
        """Sweep from every score from `lowest` up against `others`. Return the largest error."""
        board, own, errors, done_before = self.board, self.own, [0.0], self.done

        def improve(lanes: Lanes, reach: Floats, group: int) -> None:
            movers, places = self.groups[group], self.places[group]
            is_free = np.ones(len(places), np.bool_)
            # Places are evenly spaced, so this finds the number of each place that is in use.
            is_free[(own.plan_at[movers] - places[0]) // (places[1] - places[0])] = False
            is_free[0] = False  # `recent` begins with this place, so it must not be overwritten.
            section = _Section(
                movers, len(places), places[is_free], np.full(_RECENT_TURNS, places[0])
            )
            shared = self.model, board, self.layout, self.chances, own, self.corrections
            errors.append(_improve_turns(*shared, lanes, reach, section, others, slack))

        def make_worker() -> threads.Call:
            reach = np.zeros((board.longest, self.model.dice + 1))
            return functools.partial(improve, lanes_for(self.layout), reach)

        def report(share: float) -> None:
            if not lowest:
                # Each round fills a part of what remains of the bar, which stops at 99%.
                self.done = done_before + (0.99 - done_before) * share / max(
                    _USUAL_ROUNDS * (1 - done_before), 2
                )
            self.progress(self.done)

        first_movers = [movers[0] for movers in self.groups]
        chosen = np.flatnonzero(board.score[first_movers] >= lowest)
        tasks = threads.Schedule.independent((group,) for group in chosen.tolist())
        costs = board.need[first_movers][chosen].tolist()
        threads.run(tasks._replace(costs=costs), make_worker, self.workers, report)
        return max(errors)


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
    section: _Section,
    opponents: Ints,
    slack: float,
) -> float:
    """Sweep a section's movers against `opponents`, and return the largest Bellman error."""
    after, error, taken = chances[len(chances) - 1], 0.0, 0
    for place, mover in enumerate(section.movers):
        side = side_of(board, mover)
        for first in range(0, len(opponents), LANES):
            others = opponents[first : first + LANES]
            for lane, other in enumerate(others):
                set_turn(lanes, lane, board, after, mover, other)
            for other in opponents[first + LANES : first + 2 * LANES]:
                fetch_worths(after, side, other)
            sweep(layout, lanes, 0, len(others))
            # Once a section is three quarters full, the slack grows steeply, so that the last free
            # places go to the turns that gain most.
            allowed = slack * max(1.0, section.size / (4 * (len(section.free) - taken) + 1)) ** 8
            for lane, other in enumerate(others):
                best, theirs = turn_gain(layout, lanes, lane), side_of(board, other)
                stored_chance = (
                    chances[0, mover, other] if len(chances) == 2 else 1.0 - after[mover, other]
                )
                error = max(error, size_of(lanes.lost[0, lane] + best - stored_chance))

                # If the position's turn is no longer good enough, try the previous mover's turn and
                # then the recent ones. If none of them will do, store the best turn.
                plan = plan_start(own, mover, other)
                gain = _stored_gain(own, plan, after, side, theirs)
                if min(best - gain, abs(best - gain - corrections[mover, other])) > allowed:
                    neighbour = plan_start(own, section.movers[max(place - 1, 0)], other)
                    for tried in range(-1, len(section.recent)):
                        candidate = neighbour if tried < 0 else section.recent[tried]
                        candidate_gain = _stored_gain(own, candidate, after, side, theirs)
                        if candidate_gain > gain:
                            plan, gain = candidate, candidate_gain
                        if best - gain <= allowed:
                            break
                    if best - gain > allowed and taken < len(section.free):
                        plan, taken = section.free[taken], taken + 1
                        banked = own.chances[plan : plan + side.need + 1]
                        follow(model, layout, lanes, lane, reach, banked)
                        gain = _stored_gain(own, plan, after, side, theirs)
                _move_to_front(section.recent, plan)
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
