"""Strategies that take the move which a solver values most.

A `Values` rates the moves of any turn. It is made from an array `after[theirs, mine]`, which says
what it is worth to the mover to end a turn with the opponent and the mover on those standings.
"""

import functools
from collections.abc import Callable

import numpy as np

from solvers.policy import greedy
from solvers.policy.groups import View
from solvers.policy.table import ARRAYS, from_arrays
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, wins
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.language.message import Message
from thousand.solving.compute import LARGE, cache_key, turns_to_finish
from thousand.solving.solution import is_ready, solve, values_of
from thousand.solving.values import Values
from thousand.storage import cache
from thousand.strategies.base import Bot, MoveTable
from thousand.system.progress import progress
from thousand.system.threads import worker_count

_TABLE_VERSION = 1  # Raise this whenever the form of a policy, or a choice among equals, changes.


def optimal(rules: Rules) -> Values:
    """Return the values of best play for two, with ties tilted so that it never waits for ever."""
    return values_of(solve(rules), for_play=True)


@functools.lru_cache(maxsize=8)
def fewest_turns(rules: Rules) -> Values:
    """Return the values of a player who ignores the others, and finishes in the fewest turns."""
    # The turns are negated because the highest value is chosen. One row serves every opponent.
    return Values(rules, -turns_to_finish(rules)[None, :])


@functools.lru_cache(maxsize=8)
def max_points(rules: Rules) -> Values:
    """Return the values of a player who makes the most points in each turn."""
    # With `by_points`, only the points banked count, so the array of worths is all zeros.
    columns = len(compile_rules(rules).standings) + 1  # The last is for a win.
    return Values(rules, np.zeros((1, columns)), by_points=True)


class Solved(Bot):
    """Plays the move that a solver's `Values` rate highest.

    `source`, such as `optimal`, computes the values for whatever rules are in use. If `fixed`
    values are given, it plays by those instead, under any rules that `check` accepts. `tied_to`
    uses `source` to fix new values. A best response has no `source`, so its values cannot change.
    """

    is_built_in = True

    def __init__(
        self, name: str, source: Callable[[Rules], Values] | None, fixed: Values | None = None
    ) -> None:
        self.name, self._source, self._fixed = name, source, fixed

    def _solve_for(self, rules: Rules) -> Values:
        if self._source is None:
            raise InvalidInputError(f"{self.name!r} belongs to its own rules, and takes no others")
        return self._source(rules)

    def check(self, rules: Rules) -> None:
        """Raise an error if the fixed values cannot be used under these rules."""
        if self._fixed is None or (solved := self._fixed.rules) is rules:
            return
        if (solved.dice, solved.target) != (rules.dice, rules.target):
            raise InvalidInputError(
                f"{self.name!r} was solved for {solved.dice} dice and a target of "
                f"{solved.target}, and cannot play with {rules.dice} and {rules.target}"
            )
        if rules.step % solved.step:
            raise InvalidInputError(
                f"{self.name!r} knows only scores in steps of {solved.step}, not of {rules.step}"
            )
        if solved.barrel and solved.barrel != rules.barrel:
            raise InvalidInputError(
                f"{self.name!r} was solved with the barrel at {solved.barrel}, and needs it there"
            )
        if solved.barrel and solved.barrel_jump != rules.barrel_jump:
            state = "on" if solved.barrel_jump else "off"
            raise InvalidInputError(
                f"{self.name!r} was solved with barrel_jump {state}, and needs it so"
            )

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        self.check(game.rules)
        position = game.position
        moves = game.legal_moves()
        # A forced move or a win, which is listed first, needs no values and so no solving.
        if len(moves) == 1 or wins(compile_rules(game.rules), position, moves[0]):
            return moves[0]
        return values_for(self, game.rules).best_move(position, moves)

    def view(self, rules: Rules) -> View:
        if self._fixed:
            return greedy.view_of(self._fixed.valuation)
        # This avoids solving: of the sources, only `optimal` looks at the opponent.
        return View(me="standing", opponent="standing" if self._source is optimal else "nothing")

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable:
        return greedy_table(values_for(self, rules), rules, for_stop_rule=False)


def values_for(player: Solved, rules: Rules) -> Values:
    """Return the values that a strategy plays by under these rules."""
    return player._fixed or player._solve_for(rules)


def tied_to(player: Solved, rules: Rules) -> Solved:
    """Return the same kind of strategy, fixed to the values of these rules wherever it plays."""
    if player._fixed and player._fixed.rules == rules:
        return player
    return Solved(player.name, player._source, player._solve_for(rules))


@functools.lru_cache(maxsize=3)
def greedy_table(values: Values, rules: Rules, for_stop_rule: bool) -> MoveTable:
    """Return the table of the moves that these values rate highest.

    A table usually has moves only for the positions that those moves lead to. A stop rule borrows
    its keeps, but may roll on where the table banks, so `for_stop_rule` fills in the others too.
    The table of `optimal` for a large game is cached on disk.
    """
    compiled = compile_rules(rules)
    model, board = compiled.model, compiled.board
    classes = compiled.classes("effects")  # This groups rolls by their keeps' points and dice left.
    # `optimal(rules)` would start a solve, unless `is_ready` says that the game is solved already.
    is_optimal = not for_stop_rule and is_ready(rules) and values is optimal(rules)
    uses_disk = is_optimal and len(compiled.standings) > LARGE
    key = f"{_TABLE_VERSION} {cache_key(rules)}"
    if uses_disk and (stored := from_arrays(model, board, cache.load("optimal", key) or {})):
        return MoveTable(stored, classes)
    # The values may have been solved for other rules, with other standings and a smaller step.
    valued_as = values.places(compiled.standings)  # each of our standings, numbered as in `values`
    scale = rules.step // values.rules.step
    with progress(Message("work.moves")) as report:
        policy = greedy.tabulate(
            model,
            board,
            values.valuation,
            valued_as,
            scale,
            for_stop_rule=for_stop_rule,
            progress=report,
            workers=worker_count(None),
        )
    if uses_disk:
        cache.store("optimal", key, {name: getattr(policy, name) for name in ARRAYS})
    return MoveTable(policy, classes)
