"""The passes that find best play and best responses: direct ones, or rounds of policy iteration.

A sweep finds a turn's best moves, but those seldom change. So in policy iteration each position
keeps the outcomes of a good turn, and a *round* has two parts.

1. A *full pass* sweeps every turn. The swept value minus the stored turn's value is the position's
   *correction*. Where the correction has changed by more than a *slack*, a better turn is stored.
2. *Cheap passes* (see `evaluate`) solve the equations of the stored turns with their corrections.

The corrections make the answer exact however poor the stored turns are, and poor ones only cost
more rounds. The last full pass measures the Bellman error. `store` holds the turns and makes the
full passes; this module decides which passes to make, and when to stop.

A is the player whose play is improved, and B is the opponent. `b_outcomes` holds B's fixed turns,
or is None if B plays as A does. `chances[seat, mover, other]` is A's chance to win, with A to move
in seat 0 and B in seat 1. Its last column is for finished games. If B plays as A does, then A's
seat follows from B's by symmetry, so `chances` has only B's.

An *error* is the largest Bellman error of a pass, and the *aim* is the error at which to stop.
A *rough* round saves time by ignoring the opponent's bolts, tries and falls.
"""

from collections.abc import Callable

import numpy as np

from solvers.game import evaluate, iteration, solitaire
from solvers.game.roots import MAX_RESIDUAL, accept
from solvers.game.store import Store
from solvers.model import Floats, Model, Outcomes, Progress, Scoreboard, silent
from solvers.native import threads, wavefront

# Policy iteration pays only if sweeps are costly. A pass must sweep at least `LEAST_ROWS` rows, one
# for each position and amount in hand, and the model must have at least `LEAST_KEEPS` keeps.
LEAST_ROWS, LEAST_KEEPS = 10_000_000, 20
_LONGEST_GAME = 1_000  # Over more turns than this, small Bellman errors could add up too far.
_ROUGH_ROUNDS = 2  # The first rounds sweep against only one opponent on each score.
_USUAL_ROUNDS = 8  # The progress bar expects this many rounds.
_PATIENCE = 4  # rounds that may pass without halving the error
_MOST_CHEAP_PASSES = 60  # in a round

# These figures were tuned on the folk rules. They affect the speed, and not the accuracy.
_FIRST_GUESS_ERROR = 0.25  # The first guess is taken to have this error.
_LEAST_ROUGH_ERROR = 0.01  # A rough round skips most positions, so it never reports less than this.
_LARGE_ERROR = 1e-4  # Above this, many of the best moves are still changing.
_SLACK_SHARE = 1e-4  # The slack is at most this share of the last error.
_TAPER_BELOW = 0.01  # Once the error is below this, the slack falls with the error's square.
_WIDE_SWEEP_AFTER = 2  # The top half of the scores is swept after this many cheap passes.


def settle(
    model: Model,
    board: Scoreboard,
    b_outcomes: Outcomes | None,
    chances: Floats,
    make_worker: Callable[[], threads.Call],
    residuals: Floats,
    workers: int,
    progress: Progress,
) -> tuple[float, int]:
    """Bring `chances` to A's best play, against `b_outcomes` or else against itself.

    `make_worker` gives each thread the kernel of a direct pass, which notes in `residuals` the
    errors of the equations that it solves. Return a bound on the Bellman error, and the number of
    passes that swept turns.
    """
    tiles = wavefront.tiles(board)

    def direct_pass(progress: Progress) -> None:
        residuals[:] = 0.0
        threads.run(tiles, make_worker, workers, progress)

    if board.rising:
        direct_pass(progress)
        return accept(residuals), 1
    change, passes = _repeat_passes(
        model, board, b_outcomes, chances, direct_pass, workers, progress
    )
    # The last pass read some chances that it then changed, so that change adds to the error.
    return accept(residuals + change), passes


def _repeat_passes(
    model: Model,
    board: Scoreboard,
    b_outcomes: Outcomes | None,
    chances: Floats,
    direct_pass: iteration.Pass,
    workers: int,
    progress: Progress,
) -> tuple[float, int]:
    """Use policy iteration if it pays, and direct passes if it does not, or if it stalls.

    Return the last pass's largest error or change, and the number of passes that swept turns.
    """
    rows_in_pass = board.need.sum() * len(board.need)
    is_worthwhile = rows_in_pass >= LEAST_ROWS and len(model.points) >= LEAST_KEEPS
    rounds = 0
    turns_to_finish = solitaire.rough_turns(model, board)
    game_length = turns_to_finish[board.start]
    if turns_to_finish.max() > _LONGEST_GAME:
        # The game's length sets the tolerance, and `rough_turns` cannot tell long from endless.
        game_length = solitaire.fewest_turns(model, board)[board.start]
    elif is_worthwhile and board.reaches_goal.all():
        # Every turn can reach its goal. Otherwise policy iteration might find a wrong solution.
        _fill_first_guess(chances, turns_to_finish[:-1])  # The last entry is for having won.
        aim = iteration.tolerance_for(game_length, MAX_RESIDUAL)
        error, rounds = Rounds(model, board, b_outcomes, chances, workers, progress).run(aim)
        if error <= aim:
            return error, rounds
    # With dead ends the equations can have several solutions. Plain passes find the one in which
    # endless play is a draw, but mixing might jump to another.
    mixer = iteration.Mixer(chances, workers)
    has_dead_ends = board.stalemate.size > 0
    change, passes = iteration.converge(
        mixer, direct_pass, game_length, progress, accelerate=not has_dead_ends
    )
    return change, rounds + passes


def _fill_first_guess(chances: Floats, turns_to_finish: Floats) -> None:
    """Guess A's chance as b² / (a² + b²), where A alone needs a turns to finish, and B needs b."""
    squares = turns_to_finish**2
    unfinished = chances[:, :, :-1]
    b_to_move = unfinished[-1]
    b_to_move[:] = squares[:, None] / (squares[:, None] + squares)
    if len(chances) == 2:  # With A to move, the two standings change places.
        unfinished[0] = b_to_move.T


def _change_to_stop_at(error: float, aim: float) -> float:
    """Return the change at which cheap passes stop, after a full pass with this `error`.

    It is a share of the error that shrinks as the error does. The figures were tuned for speed.
    """
    share = min(0.02, max(error ** (2 / 3) / 6, 1e-5))
    return max(error * share, aim / 100)


class Rounds:
    """The rounds of policy iteration. `done` is the share of the progress bar that is filled."""

    def __init__(
        self,
        model: Model,
        board: Scoreboard,
        b_outcomes: Outcomes | None,
        chances: Floats,
        workers: int,
        progress: Progress,
    ) -> None:
        self.board, self.b_outcomes = board, b_outcomes
        self.chances, self.workers = chances, workers
        self.progress, self.done = progress, 0.0
        self.store = Store(model, board, chances, workers)
        self.mixer = evaluate.mixer_for(board, chances, workers)
        self.cheap_pass = self.cheap_pass_over(chances)

    def cheap_pass_over(self, chances: Floats) -> iteration.Pass:
        """Return a function that makes one cheap pass over `chances`, with the stored turns."""
        a, corrections = self.store.turns, self.store.corrections
        b = a if self.b_outcomes is None else self.b_outcomes
        return evaluate.fixed_pass(self.board, a, b, chances, self.workers, corrections)

    def run(self, aim: float) -> tuple[float, int]:
        """Make rounds until the error meets `aim` or stalls. Return the error and the rounds."""
        errors = [_FIRST_GUESS_ERROR]
        # Go on as long as the last `_PATIENCE` rounds have halved the error.
        while len(errors) <= _PATIENCE or errors[-1] < errors[-1 - _PATIENCE] / 2:
            # Errors shrink about quadratically, so the slack must keep pace with them.
            slack = max(_SLACK_SHARE * errors[-1] * min(1.0, errors[-1] / _TAPER_BELOW), aim / 4)
            is_rough = len(errors) <= _ROUGH_ROUNDS
            error = self.rough_pass(slack) if is_rough else self.full_pass(slack)
            if error <= aim and self.b_outcomes is not None:
                error = max(error, self.error_of_b())
            errors.append(error)
            if error <= aim:
                break
            self.cheap_passes(error, slack, aim)
        return errors[-1], len(errors) - 1

    def full_pass(self, slack: float) -> float:
        """Sweep every position, and return the largest Bellman error."""
        before = self.done
        rounds_left = max((_USUAL_ROUNDS - _ROUGH_ROUNDS) * (1 - before), 2)  # This is a guess.
        part_of_bar = (0.99 - before) / rounds_left

        def report(share: float) -> None:
            self.done = before + part_of_bar * share
            self.progress(self.done)

        return self.store.improve(slack, np.arange(len(self.board.score)), progress=report)

    def rough_pass(self, slack: float) -> float:
        """Sweep against one opponent on each score, and use those turns against all the others."""
        scores, store = self.board.score, self.store
        _, first_on_score = np.unique(scores, return_index=True)  # Every score has a standing.
        error = store.improve(slack, first_on_score, progress=self.repeat_progress)
        # `plan_at[mover, other]` says which stored turn a position uses.
        store.turns.plan_at[:] = store.turns.plan_at[:, first_on_score[scores]]
        store.corrections[:] = 0.0
        return max(error, _LEAST_ROUGH_ERROR)

    def error_of_b(self) -> float:
        """Return the error of B's turns, which a full pass skips, by a cheap pass over a copy."""
        copy = self.chances.copy()
        self.cheap_pass_over(copy)(silent)
        return float(np.abs(copy - self.chances).max())

    def cheap_passes(self, error: float, slack: float, aim: float) -> None:
        """Make cheap passes until their change is small beside the last full pass's `error`.

        Late in a game each player's best moves depend on the other's, and rounds can oscillate. So
        the few turns with both scores in the top eighth are swept before every cheap pass. While
        the error is large, one of those sweeps covers the top half, which spares a whole round.
        """
        enough = _change_to_stop_at(error, aim)
        scores = self.board.score
        self.mixer.equations_changed()
        for passes_made in range(_MOST_CHEAP_PASSES):
            is_wide = passes_made == _WIDE_SWEEP_AFTER and error > _LARGE_ERROR
            lowest = scores.max() // 2 if is_wide else scores.max() * 7 // 8
            opponents = np.flatnonzero(scores >= lowest)
            self.store.improve(slack, opponents, lowest, self.repeat_progress)
            self.cheap_pass(self.repeat_progress)
            if not self.mixer.record_pass() > enough:  # Unlike `<=`, this also stops on a NaN.
                break
            self.mixer.mix()

    def repeat_progress(self, _: float) -> None:
        """Report the same progress again, which gives the caller a chance to stop the work."""
        self.progress(self.done)
