"""Checking a table of moves against the user's code that it was made from.

A table is filled by asking about many positions at once, in an order that no game has. That is
right only if each answer depends on its own question alone. So the audit asks a fresh copy of the
strategy again, one question at a time and in the order of real games, and compares the answers.

`Audited` is the base class of such strategies, and `audited` fills a table and checks it. The games
come in *rounds*. The first round is the same in every audit, and more follow while time allows.
A *tie* is a close decision that rounding tips one way in the table and the other way when it is
asked alone. A few ties are excused, with a warning.
"""

import abc
import contextlib
import copy
import functools
import threading
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import NamedTuple, Self, TypeVar

import numpy as np

from solvers.model import Flags, Progress
from solvers.policy.samples import SampledGame, SampledMove, sample_games
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, as_move, legal_moves
from thousand.core.positions import Position, scores_of
from thousand.core.rules import Rules
from thousand.errors import StrategyError, warn
from thousand.language.message import Message
from thousand.strategies.base import Bot, MoveTable, fault, name_of
from thousand.strategies.functions import Function
from thousand.strategies.global_chance import any_draws, global_generators
from thousand.system.progress import notice, progress

Moves = tuple[Move, ...]

_ROLLS_PER_ROUND = 3_000  # These make roughly 1,000 questions.
_MAX_ROUNDS = 20
# An audit's budget is a share of the time that the table took to fill, but at least the minimum.
_MIN_BUDGET_SECONDS, _BUDGET_SHARE = 0.1, 0.1
# The first round ignores the budget, but stops at either of these limits. The tighter one is on CPU
# time, so that a busy machine does not shorten the round.
_SLOW_CPU_SECONDS, _SLOW_SECONDS = 1.5, 10.0
# Games of so many rolls are played before the table is filled, which may change a strategy's state.
_EARLY_GAME_ROLLS = (3,) * 12 + (60,)
_MAX_TIE_SHARE = 0.01  # At most this share of the moves may be ties.
_ROLLS_TO_COUNT_TIES = 11_000  # This sample is large enough to measure that share.
# `is_excused` tries batches of these sizes, since a matrix product may round differently in each.
_BATCH_SIZES = (2, 7, 63, 1023, 8191)
REPEATS = 20  # An answer that stays the same this many times is taken not to be random.
_SECONDS_BEFORE_HINT = 2.0

MIXES_POSITIONS = (
    "it may mix the positions of one call, as np.any without axis=0 does, or np.max in place of "
    "np.maximum; treat each position by itself, and leave no frequent tie to rounding"
)
_MAY_BE_ROUNDING = (
    "this is rare and may be rounding, so the result is that of the table; but it is wrong if the "
    "function mixes the positions of one call, as np.sum without axis=0 does. If it does not, "
    "round before comparing"
)
_USE_RNG = "a strategy that needs chance or memory must take the argument rng or game"

# While this is set, an audit plays only its first round.
is_brief = ContextVar("is_brief", default=False)


class Difference(NamedTuple):
    """The move that a strategy made when it was asked `alone`, and another one in its table."""

    position: Position
    alone: Move
    in_table: Move


class _Findings(NamedTuple):
    """What the audit's games showed: a `fatal` difference, which fails the audit, and any ties."""

    fatal: Difference | None
    ties: list[Difference]


class Audited(Bot):
    """A strategy that decides by the position, and whose table is audited if it is a user's."""

    # This ends the error message if the audit fails.
    likely_cause = f"it may use chance or remember earlier questions; {_USE_RNG}"
    speed_hint = ""  # This is shown if the table takes long to fill.
    vectorized = False  # This says whether one call of the user's code answers many positions.

    @abc.abstractmethod
    def decide(self, rules: Rules, position: Position, moves: Moves, **in_game: object) -> Move:
        """Choose among two or more legal moves. In a real game, `in_game` has `game` and `rng`."""

    @abc.abstractmethod
    def fill_table(self, rules: Rules) -> MoveTable:
        """Make the table of moves, without auditing it."""

    @abc.abstractmethod
    def makes_in_batch(self, rules: Rules, position: Position, move: Move, size: int) -> Flags:
        """Ask about `size` copies of a position at once, and say for each if `move` is made."""

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        moves = game.legal_moves()
        if len(moves) == 1:
            return moves[0]
        return self.decide(game.rules, game.position, moves, game=game, rng=rng)

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable | None:
        if self.is_built_in:
            return self.fill_table(rules)
        if self.function and self.function.is_sampled:
            return None  # It takes `game` or `rng`, so no table can hold its moves.
        return audited(self, rules, lambda own: own.fill_table(rules))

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

    def functions(self) -> list[Function]:
        """Return the user's functions that the strategy is made from."""
        return [self.function] if self.function else []

    def remade(self, change: Callable[[Function], Function]) -> Self:
        """Return a copy of the strategy, with `change` applied to each of its `functions`."""
        player = copy.copy(self)
        player.function = change(self.function) if self.function else None
        return player

    def differences(
        self, rules: Rules, table: MoveTable, game: SampledGame
    ) -> Iterator[Difference]:
        """Ask about each move of a sampled game, and yield the answers that differ."""
        compiled = compile_rules(rules)
        for sampled in game:
            position, in_table = read_sampled(rules, table, sampled)
            mine = compiled.standings[sampled.mover]
            moves = legal_moves(compiled, mine, position.turn, position.roll)
            if len(moves) > 1 and (alone := self.decide(rules, position, moves)) != in_table:
                yield Difference(position, alone, in_table)

    def is_excused(self, rules: Rules, difference: Difference) -> bool:
        """Check whether an answer differs from the table only because of rounding.

        Arithmetic on arrays may round differently from arithmetic on one position, so the test is
        whether a batch of copies of the position gives the table's move. A stray `np.max` over the
        batch is not excused, since the copies have the same maximum as the position alone. A stray
        `np.sum` may be, since their sum differs. That is why an excused difference gets a warning.
        """
        if not self.vectorized:
            return False
        position, alone, in_table = difference
        makes = functools.partial(self.makes_in_batch, rules, position)
        for size in _BATCH_SIZES:
            if (as_in_table := makes(in_table, size)).any():
                # Rounding gives the same answers every time, and chance does not.
                return all(
                    makes(alone, size=1)[0] and np.array_equal(makes(in_table, size), as_in_table)
                    for _ in range(REPEATS)
                )
        return False


def read_sampled(rules: Rules, table: MoveTable, sampled: SampledMove) -> tuple[Position, Move]:
    """Return the position at which a sampled move was made, and that move."""
    compiled, faces = compile_rules(rules), table.classes.rolls[sampled.roll]
    pair = compiled.standings[sampled.mover], compiled.standings[sampled.other]
    scores, turn = scores_of(pair, rules), sampled.steps * rules.step
    position = Position(scores=scores, turn=turn, dice_left=len(faces), roll=faces)
    first_keep = int(table.classes.model.first_keep[sampled.roll])
    return position, as_move(compiled.offers[faces][sampled.keep - first_keep], bool(sampled.bank))


Player = TypeVar("Player", bound=Audited)


def audited(
    player: Player, rules: Rules, fill: Callable[[Player], MoveTable | None]
) -> MoveTable | None:
    """Return the table that `fill` makes. Raise if the strategy does not play as that table says.

    If the user gave an object, the audit asks copies, so as not to change the object's state. But
    copying can break an honest object, such as one that compares with `is`. So if a copy raises an
    error, or the original disagrees with the copies' table, the original is audited instead.
    """

    def make_copy() -> Player:
        return player.remade(Function.separate)

    if all(function.instance is None for function in player.functions()):
        return _fill_and_check(make_copy, rules, fill)  # There is no object that copying can break.
    try:
        table = _fill_and_check(make_copy, rules, fill)
        if table is None:
            return None
        original_agrees = _compare(lambda: player, rules, table, seconds=0.0).fatal is None
        if original_agrees:
            return table
    except StrategyError as error:
        if error.__cause__ is None:  # This is the audit's refusal, not an error in the user's code.
            raise
    return _fill_and_check(lambda: player, rules, fill)


def _fill_and_check(
    make: Callable[[], Player], rules: Rules, fill: Callable[[Player], MoveTable | None]
) -> MoveTable | None:
    """Fill a table and audit it. `make` gives the player to ask, and is called for each use."""

    def make_plain() -> Player:
        """Make a player whose numba functions run as plain Python, where a bad index raises."""
        return make().remade(Function.in_python)

    generators_before, player = global_generators(), make()
    # Copies share a function's globals and closure, which filling the table may change. So some
    # answers are recorded first, and compared with the table afterwards.
    early_answers = _play_early_games(make_plain(), rules)
    started = time.monotonic()
    if (table := fill(player)) is None:
        return None
    budget = max(_BUDGET_SHARE * (time.monotonic() - started), _MIN_BUDGET_SECONDS)
    early_ties = []
    for position, move in early_answers:
        early = Difference(position, move, table.move_at(rules, position))
        if early.alone != early.in_table:
            if not make_plain().is_excused(rules, early):
                raise _report(player, early, player.likely_cause)
            early_ties.append(early)
    found = _compare(make_plain, rules, table, seconds=0.0 if is_brief.get() else budget)
    if found.fatal:
        raise _report(player, found.fatal, player.likely_cause)
    if ties := early_ties + found.ties:
        warn(str(_report(player, ties[0], _MAY_BE_ROUNDING)))
    if global_generators() != generators_before:
        _refuse_if_random(make_plain(), rules, table, refill=lambda: fill(player))
    return table


def _refuse_if_random(
    player: Audited, rules: Rules, table: MoveTable, refill: Callable[[], object]
) -> None:
    """Raise if the strategy itself, and not another thread, uses a global random generator."""

    def replay(game: SampledGame) -> object:
        return list(player.differences(rules, table, game))

    games = _audit_games(rules, table, seconds=0.0)
    # Filling is slow, and if other threads run, `any_draws` would have to repeat it many times.
    refills = [refill] if threading.active_count() == 1 else []
    if any_draws(functools.partial(replay, game) for game in games) or any_draws(refills):
        raise StrategyError(
            f"the strategy {name_of(player)!r} draws random numbers, from the module random "
            f"or from numpy, so it has no exact result; {_USE_RNG}"
        )


def _report(player: Audited, difference: Difference, cause: str) -> StrategyError:
    what = (
        f"answered the same question differently twice: '{difference.in_table}' for its table of "
        f"moves, and '{difference.alone}' when it was asked alone, as in a game; {cause}"
    )
    return fault(player, difference.position, what)


def _compare(
    make: Callable[[], Audited], rules: Rules, table: MoveTable, seconds: float
) -> _Findings:
    """Compare the strategy with its table in one round of games, and in more for `seconds`.

    A difference that is not a tie is fatal at once. Too many ties may be an accident of a small
    sample, so they are fatal only if a second, larger sample has too many as well.
    """
    for first_round_rolls in (_ROLLS_PER_ROUND, _ROLLS_TO_COUNT_TIES):
        move_count, ties = 0, list[Difference]()
        for game in _audit_games(rules, table, seconds, first_round_rolls):
            player = make()
            move_count += len(game)
            for difference in player.differences(rules, table, game):
                if not player.is_excused(rules, difference):
                    return _Findings(fatal=difference, ties=ties)
                ties.append(difference)
            # Ties are slow to check, so stop once they are too many even if every roll is a move.
            if len(ties) > _MAX_TIE_SHARE * max(move_count, first_round_rolls):
                break
        if len(ties) <= _MAX_TIE_SHARE * move_count:
            return _Findings(fatal=None, ties=ties)
    return _Findings(fatal=ties[0], ties=ties)


def _audit_games(
    rules: Rules, table: MoveTable, seconds: float, first_round_rolls: int = _ROLLS_PER_ROUND
) -> Iterator[SampledGame]:
    """Yield the games of the first round, and then more until the `seconds` are up."""
    standings = np.flatnonzero(compile_rules(rules).real)  # These are all that can occur in play.
    first_round = sample_games(table.policy, standings, first_round_rolls, seed=0)
    # The clocks start only now, because the first call of `sample_games` may have to compile.
    started, cpu_started = time.monotonic(), time.thread_time()
    for game in first_round:
        yield game
        cpu_seconds = time.thread_time() - cpu_started
        if cpu_seconds > _SLOW_CPU_SECONDS or time.monotonic() - started > _SLOW_SECONDS:
            return
    rounds = _MAX_ROUNDS if seconds else 1
    for seed in range(1, rounds):
        for game in sample_games(table.policy, standings, _ROLLS_PER_ROUND, seed):
            if time.monotonic() - started > seconds:
                return
            yield game


def _play_early_games(player: Audited, rules: Rules) -> list[tuple[Position, Move]]:
    """Return the strategy's choices in a few games against itself, each with its position."""
    choices = []
    for seed, rolls in enumerate(_EARLY_GAME_ROLLS):
        game = Game(rules, seed=seed)
        for _ in range(rolls):
            if not game.over and game.roll().outcome == "scored":
                position, moves = game.position, game.legal_moves()
                move = player.decide(rules, position, moves) if len(moves) > 1 else moves[0]
                choices.append((position, move))
                game.play(move)
    return choices
