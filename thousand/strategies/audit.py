"""Checking a table of moves against the user's code that it was made from.

A table is filled by asking about many positions at once, in an order that no game has. That is
right only if each answer depends on its own question alone. So the audit asks a fresh copy of the
strategy again, one question at a time and in the order of real games, and compares the answers.
"""

import abc
import contextlib
import copy
import functools
import pickle
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from solvers.model import Ints, Progress
from solvers.policy.samples import sample_games
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, as_move, legal_moves
from thousand.core.positions import Position, scores_of
from thousand.core.rules import Rules
from thousand.errors import StrategyError
from thousand.language.message import Message
from thousand.strategies.base import Bot, fault, name_of
from thousand.system.progress import notice, progress

if TYPE_CHECKING:
    from thousand.strategies.tabulating import MoveTable

Moves = tuple[Move, ...]

_ROLLS, _BRIEF_ROLLS = 56_000, 3_000  # About three rolls give one question.
_OPENINGS = (3,) * 12 + (60,)  # These are the rolls in each game that is played before tabulating.
_SECONDS, _SHARE = 0.1, 0.1  # An audit may take this long, or this share of the tabulating.
_SECONDS_BEFORE_HINT = 2.0
_RESTS, _PATIENCE = 12, 1.0  # `draws_on_cue` waits for so many rests, for so many seconds.

MIXES_POSITIONS = (
    "it may mix the positions of one call, as np.any without axis=0 does, or np.max in place of "
    "np.maximum; treat each position by itself"
)
_USE_RNG = "a strategy that needs chance or memory must take the argument rng or game"

is_brief = ContextVar("is_brief", default=False)


class DisagreementError(StrategyError):
    """A strategy's answer at a `position` differs from the one in its table."""

    position: Position


class Audited(Bot):
    """A strategy that decides by the position, and whose table is audited if it is a user's."""

    likely_cause = f"it may use chance or remember earlier questions; {_USE_RNG}"
    speed_hint = ""  # This is shown if the table takes long to fill.

    @abc.abstractmethod
    def decide(self, rules: Rules, position: Position, moves: Moves, **sampled: object) -> Move:
        """One of two or more legal moves. In a real game, `sampled` holds `game` and `rng`."""

    @abc.abstractmethod
    def fill_table(self, rules: Rules) -> "MoveTable":
        """The table, before any audit."""

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        moves = game.legal_moves()
        if len(moves) == 1:
            return moves[0]
        return self.decide(game.rules, game.position, moves, game=game, rng=rng)

    def tabulate(self, rules: Rules) -> "MoveTable | None":
        if self.is_built_in:
            return self.fill_table(rules)
        if self.function and self.function.takes("game", "rng"):
            return None
        return audited(self, rules, lambda: self.fill_table(rules))

    @contextlib.contextmanager
    def asking(self) -> Iterator[Progress]:
        """Show the progress of filling the table, and the `speed_hint` once that is slow."""
        due = time.monotonic() + _SECONDS_BEFORE_HINT
        with progress(Message("work.asking", name=self.name)) as report:

            def report_and_hint(done: float) -> None:
                if self.speed_hint and time.monotonic() > due:
                    notice(self.speed_hint)
                report(done)

            yield report_and_hint

    def for_audit(self) -> Self:
        """A copy that shares as little as can be with the strategy that fills the table."""
        player = copy.copy(self)
        player.function = self.function and self.function.for_audit()
        return player

    def compare(self, rules: Rules, table: "MoveTable", game: Ints) -> None:
        """Raise unless the strategy makes the moves of one game from `sample_games`."""
        compiled, classes = compile_rules(rules), table.classes
        for _, mover, other, steps, roll, keep, bank, _ in game.tolist():
            mine, turn, faces = compiled.standings[mover], steps * rules.step, classes.rolls[roll]
            if len(moves := legal_moves(compiled, mine, turn, faces)) > 1:
                scores = scores_of((mine, compiled.standings[other]), rules)
                position = Position(scores=scores, turn=turn, dice_left=len(faces), roll=faces)
                offer = compiled.offers[faces][keep - int(classes.model.first_keep[roll])]
                answer = self.decide(rules, position, moves)
                self.require_same(position, as_move(offer, bool(bank)), answer)

    def require_same(self, position: Position, in_table: object, answer: object) -> None:
        if answer != in_table:
            what = (
                f"answered the same question differently twice: '{in_table}' for its table of "
                f"moves, and '{answer}' when it was asked alone, as in a game; {self.likely_cause}"
            )
            error = DisagreementError(str(fault(self, position, what)))
            error.position = position
            raise error


def audited(
    player: Audited, rules: Rules, fill: "Callable[[], MoveTable | None]"
) -> "MoveTable | None":
    """The table that `fill` makes, if the strategy then plays as that table says."""
    generators, unused, brief = global_generators(), player.for_audit(), is_brief.get()
    # A function's globals and closure cannot be copied, so it is also asked while they are fresh.
    opening = [] if brief else _play_opening(unused.for_audit(), rules)
    begun = time.monotonic()
    if (table := fill()) is None:
        return None
    seconds = max(_SHARE * (time.monotonic() - begun), 0.0 if brief else _SECONDS)
    standings = np.flatnonzero(compile_rules(rules).real)
    games = sample_games(table.policy, standings, _BRIEF_ROLLS if brief else _ROLLS)

    def find_fault(make: Callable[[], Audited], opening: list[Any]) -> StrategyError | None:
        try:
            for position, move in opening:
                player.require_same(position, table.move_at(rules, position), move)
            for game in _within(seconds, games):
                make().compare(rules, table, game)
        except StrategyError as error:
            return error
        return None

    if error := find_fault(unused.for_audit, opening):
        # Some objects play differently once they are copied, such as one that compares with `is`.
        # Then a copy that is made now fails too, while the object itself passes.
        own = player.function
        is_copied = own is not None and own.instance is not None and not own.is_compiled
        if not is_copied or not find_fault(player.for_audit, []) or find_fault(lambda: player, []):
            raise error
    if global_generators() != generators:
        replays = (functools.partial(unused.for_audit().compare, rules, table, g) for g in games)
        if any(map(draws_on_cue, _within(seconds, replays))) or _draws_alone(fill):
            raise StrategyError(
                f"the strategy {name_of(player)!r} draws random numbers, from the module random "
                f"or from numpy, so it has no exact result; {_USE_RNG}"
            )
    return table


def _play_opening(player: Audited, rules: Rules) -> list[tuple[Position, Move]]:
    """The strategy's choices in a few short games against itself, and then in a longer one."""
    choices = []
    for seed, rolls in enumerate(_OPENINGS):
        game = Game(rules, seed=seed)
        for _ in range(rolls):
            if not game.over and game.roll().outcome == "scored":
                position, moves = game.position, game.legal_moves()
                move = player.decide(rules, position, moves) if len(moves) > 1 else moves[0]
                choices.append((position, move))
                game.play(move)
    return choices


def _within(seconds: float, items: Any) -> Iterator[Any]:
    """The first item, and more of them until the time is up."""
    deadline = time.monotonic() + seconds
    for item in items:
        yield item
        if time.monotonic() > deadline:
            return


def global_generators() -> object:
    """The states of the global generators of `random` and numpy, in a form that `==` compares."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def _draws_during(action: Callable[[], object]) -> bool:
    before = global_generators()
    action()
    return global_generators() != before


def draws_on_cue(action: Callable[[], object]) -> bool:
    """Whether a short action draws from a global generator, which other threads may use too.

    The generators must move every time that it is repeated, and must be seen to rest in several
    pauses of the same length. If another thread never lets them rest, the action is not blamed.
    """
    rests, deadline = 0, time.monotonic() + _PATIENCE
    while rests < _RESTS:
        begun = time.monotonic()
        if not _draws_during(action):
            return False
        if not _draws_during(functools.partial(time.sleep, time.monotonic() - begun)):
            rests += 1
        elif time.monotonic() > deadline:
            return False
    return True


def _draws_alone(action: Callable[[], object]) -> bool:
    """Whether a long action draws. That can be told only if there is no other thread."""
    return threading.active_count() == 1 and _draws_during(action)
