"""The exercises of `thousand practice`, and the file that remembers a person's answers.

An exercise is a position in which someone made a mistake. `terminal/practice.py` asks them.
"""

import dataclasses
import hashlib
import itertools
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.records import Record
from thousand.core.rules import Rules
from thousand.core.saved_games import read_all
from thousand.errors import InvalidInputError, short_repr, warn
from thousand.language.message import Message, message_of
from thousand.roster.names import built_in
from thousand.solving.coach import loss_of
from thousand.solving.reasons import reason_for
from thousand.solving.solution import advice_at, solve
from thousand.storage import files, folders
from thousand.strategies.base import strategy_rng

FORMAT, FORMAT_VERSION = "thousand-practice", 1

_LEAST_LOSS = 0.0005  # A smaller mistake is not worth an exercise.
_EXAMPLE_GAMES = 12  # `instructive` takes its positions from this many games of a bot.
_MAX_EXAMPLE_ROLLS = 1000  # Each of those games is cut off after this many rolls.


class Exercise(NamedTuple):
    """A position in which the move `played` gave up `loss` of the chance to win."""

    rules: Rules
    position: Position
    played: Move
    loss: float

    @property
    def key(self) -> str:
        """A hash that identifies the rules and the position, whichever seat is to move."""
        now = self.position
        standings = map(str, (now.standings[now.to_move], *now.others))
        text = json.dumps([self.rules.to_dict(), *standings, now.turn, sorted(now.roll)])
        return hashlib.sha256(text.encode()).hexdigest()[:16]


def _mistakes(game: Game, seats: list[int]) -> Iterator[Exercise]:
    """Yield an exercise for each mistake that the players in these seats made."""
    for event in game.history:
        if event.move and event.roll and event.player in seats:
            loss = loss_of(advice_at(solve(game.rules), event.before), event.move)
            if loss >= _LEAST_LOSS:
                yield Exercise(game.rules, event.before, event.move, loss)


def _costliest_first(exercises: list[Exercise]) -> list[Exercise]:
    """Sort the exercises by falling loss, keeping only the worst mistake in each position."""
    # The losses rise here, so the last one that is stored under a key is the worst.
    distinct = {exercise.key: exercise for exercise in sorted(exercises, key=lambda e: e.loss)}
    return sorted(distinct.values(), key=lambda exercise: -exercise.loss)


def _seats_of(record: Record, name: str | None) -> list[int]:
    """Return the seats of all people in a game, or only of the person with this name."""
    people = {seat: player.name for seat, player in enumerate(record.players) if not player.bot}
    return [seat for seat in people if not name or people[seat].casefold() == name.casefold()]


def own_mistakes(wanted: Callable[[Rules], bool], name: str | None) -> list[Exercise]:
    """Return people's mistakes in the saved games, the costliest first.

    Only games whose rules `wanted` accepts are read. If `name` is given, only that person counts.
    """
    found, has_played = list[Exercise](), False
    for saved in read_all():
        seats = _seats_of(saved.record, name)
        has_played |= bool(seats)
        try:
            if wanted(saved.game.rules):
                found += _mistakes(saved.game, seats)
        except InvalidInputError as error:  # The game's rules may be too large to solve.
            warn(Message("skipped", cause=message_of(error)))
    if name is not None and not has_played:
        raise InvalidInputError(Message("practice.no_such_name", name=short_repr(name)))
    return _costliest_first(found)


def instructive(rules: Rules) -> list[Exercise]:
    """Return exercises made from the mistakes of a simple bot that plays against itself.

    For variety, the mistakes are grouped by the cause that makes the best move better, such as the
    dump truck. The list takes the costliest of each group, then the second costliest, and so on.
    """
    bot, found = built_in("by-dice"), list[Exercise]()
    for seed in range(_EXAMPLE_GAMES):
        game, rng = Game(rules, seed=seed), strategy_rng(seed)
        for _ in range(_MAX_EXAMPLE_ROLLS):
            if not game.over and game.roll().outcome == "scored":
                game.play(bot.choose(game, rng))
        found += _mistakes(game, seats=[0, 1])
    by_cause = defaultdict(list)
    for exercise in _costliest_first(found):
        reason = reason_for(solve(rules), exercise.position, exercise.played)
        by_cause[reason.cause].append(exercise)
    ranks = itertools.zip_longest(*by_cause.values())  # A cause that has run out gives None.
    return [exercise for rank in ranks for exercise in rank if exercise]


@dataclasses.dataclass
class Answers:
    """The keys of past exercises: `learnt` if the latest first try was right, else `missed`."""

    learnt: set[str] = dataclasses.field(default_factory=set)
    missed: set[str] = dataclasses.field(default_factory=set)

    @staticmethod
    def path() -> Path:
        return folders.home() / "practice.json"

    @classmethod
    def load(cls) -> "Answers":
        if not cls.path().exists():
            return cls()
        with files.error_context(cls.path()):
            data = files.read_json(cls.path(), 10 * files.MEGABYTE, FORMAT, FORMAT_VERSION)
            files.check_keys(data, ("format", "version", "learnt", "missed"))
            learnt, missed = (files.as_list(data[key], key) for key in ("learnt", "missed"))
            return cls(set(map(str, learnt)), set(map(str, missed)))

    def note(self, exercise: Exercise, right: bool) -> None:
        """Record whether the first try at an exercise was right, and save the file."""
        (self.learnt if right else self.missed).add(exercise.key)
        (self.missed if right else self.learnt).discard(exercise.key)
        data = {"format": FORMAT, "version": FORMAT_VERSION}
        data |= {"learnt": sorted(self.learnt), "missed": sorted(self.missed)}
        folders.home().mkdir(parents=True, exist_ok=True)
        files.write_atomically(self.path(), files.dump_json(data))

    def due(self, exercises: list[Exercise]) -> list[Exercise]:
        """Return the exercises that are not yet learnt, with those that were missed first."""
        waiting = [exercise for exercise in exercises if exercise.key not in self.learnt]
        return sorted(waiting, key=lambda exercise: exercise.key not in self.missed)
