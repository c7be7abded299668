"""A game with its players. A screen calls `advance` until a person must act, then acts for them."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from solvers.splitmix import mix
from thousand.core.game import Event, catch_up, enter_turn, set_standing
from thousand.core.moves import Move
from thousand.core.records import MAX_PLAYER_NAME, Player, Record, write_record
from thousand.core.scoring import Dice
from thousand.core.standings import Score
from thousand.errors import InvalidInputError, ThousandError, short_repr
from thousand.language.message import Message, message_of
from thousand.play import saves
from thousand.play.settings import Settings, is_built_in
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.coach import advice_at
from thousand.solving.solution import Advice, solve
from thousand.strategies.base import Bot, name_of, strategy_rng
from thousand.strategies.seat import Seat, separate_copies
from thousand.system.text import numbered
from thousand.text.advice import why
from thousand.text.words import Words

Events = tuple[str, ...]


class _Fix(NamedTuple):
    """The events of the record before and after an earlier turn was mended."""

    before: Events
    after: Events


class Session:
    """A game with its players. It is saved after every roll and move, before anyone sees it."""

    def __init__(self, record: Record, bots: Sequence[Bot | None], path: Path | None) -> None:
        self.record, self.bots, self.game = record, bots, record.replay()
        self.path: Path | None = None  # where the game has been saved
        self.trouble: str | None = None  # why the last save failed
        self._wanted, self._stamp = path, saves.stamp(path)
        self._fixes: tuple[_Fix, ...] = ()
        # The events and the fixes as they were before each undo, for `redo` to restore.
        self._undone: list[tuple[Events, tuple[_Fix, ...]]] = []
        for bot in filter(None, bots):
            bot.check(record.rules)
        self._seats = [
            None if bot is None else Seat(bot, self.game) for bot in separate_copies(bots)
        ]

    @classmethod
    def new(cls, settings: Settings, say: Words, seed: int, path: Path | None) -> "Session":
        bots = [None if bot is None else strategy(bot) for bot in settings.bots]
        names = _names(settings, bots, say)
        record = Record(
            rules=settings.rules,
            players=list(map(Player, names, map(_label, settings.bots, bots))),
            first=mix(~seed) % settings.seats if settings.first is None else settings.first,
            seed=seed,
            real_dice=settings.real_dice,
            scores=settings.scores or (0,) * settings.seats,
            advice=settings.advice or not settings.real_dice,
            tutor=settings.tutor,
        )
        settings.scores = ()
        return cls(record, bots, path)

    @classmethod
    def resume(cls, record: Record, path: Path, given: Sequence[StrategyLike] = ()) -> "Session":
        """Go on with a record. `given` replace its bots; a record can load only a built-in one."""
        seats = [seat for seat, player in enumerate(record.players) if player.bot]
        if given and len(given) != len(seats):
            raise InvalidInputError(
                Message("play.bot_count", path=path, count=len(seats), given=len(given))
            )
        sources = dict(zip(seats, given, strict=False))
        players = list(record.players)
        bots: list[Bot | None] = [None] * len(players)
        for seat in seats:
            name = players[seat].bot
            if seat not in sources and not is_built_in(name):
                if record.replay().over:
                    continue
                raise InvalidInputError(Message("play.own_bot", path=path, bot=short_repr(name)))
            source = sources.get(seat, str(name))
            bots[seat] = bot = strategy(source)
            label = _label(source, bot)
            swapped = label != name and (is_built_in(label) or is_built_in(name))
            players[seat] = Player(_usual_name(bot) if swapped else players[seat].name, label)
        session = cls(dataclasses.replace(record, players=players), bots, path)
        session.path = path
        return session

    @property
    def bot(self) -> Bot | None:
        """The bot whose turn it is, if any."""
        return self.bots[self.game.position.to_move]

    def names(self, say: Words) -> list[str]:
        return say.names(self.record.players)

    def think(self) -> Move | None:
        """The move of the bot whose turn it is, or None if it is time to roll. It may take long."""
        game, seat = self.game, self._seats[self.game.position.to_move]
        if seat is None or not game.position.roll:
            return None
        return seat.ask(game, strategy_rng(game.seed, len(self.record.events)))

    def advance(self) -> Event | None:
        """Make the next roll or move that needs no person's choice, if there is one."""
        if move := self.think():
            return self.play(move)
        waits = self.game.position.roll or (self.record.real_dice and not self.bot)
        return None if waits else self.roll()

    def enter(self, points: int) -> Event:
        """End a turn that is known only by its total; 0 is a bust."""
        return self._add(enter_turn(self.game, points))

    def roll(self, faces: Dice | None = None) -> Event:
        return self._add(self.game.roll(faces))

    def play(self, move: Move) -> Event:
        return self._add(self.game.play(move))

    def set_standing(self, seat: int, standing: Score) -> Event:
        return self._add(set_standing(self.game, seat, standing))

    def fix(self, events: Sequence[str]) -> None:
        """Replace the events with those of `sheet.mended`. The next undo takes that back."""
        if tuple(events) != self.record.events:
            self._fixes += (_Fix(tuple(self.record.events), tuple(events)),)
            self._undone.clear()
            self._replay(events)

    @property
    def ends_with_fix(self) -> bool:
        """Whether the last thing that a person did was to mend an earlier turn."""
        return bool(self._fixes) and self._fixes[-1].after == self.record.events

    @property
    def can_undo(self) -> bool:
        return self._last_entry() is not None or self.ends_with_fix

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> list[Event]:
        """Take back what a person did last and all that followed, and return those events.

        With our own dice that is a move, never a roll. The same dice then come again, which is a
        look into the future, so the record counts it.
        """
        events, fixes, history = tuple(self.record.events), self._fixes, self.game.history
        if self.ends_with_fix:
            earlier, self._fixes = fixes[-1].before, fixes[:-1]
        elif (place := self._last_entry()) is not None:
            earlier = events[:place]
            if history[place].move and not self.record.real_dice:
                self.record = dataclasses.replace(self.record, undos=self.record.undos + 1)
        else:
            return []
        self._undone.append((events, fixes))
        self._replay(earlier)
        return list(history[_shared_length(earlier, events) :])

    def redo(self) -> list[Event]:
        """Restore what the last undo took back, and return those events."""
        if not self._undone:
            return []
        earlier = self.record.events
        events, self._fixes = self._undone.pop()
        self._replay(events)
        return list(self.game.history[_shared_length(earlier, events) :])

    def _last_entry(self) -> int | None:
        """The place in the history of the last event that a person chose or typed."""
        for place, event in reversed(list(enumerate(self.game.history))):
            was_typed = event.move or self.record.real_dice
            if event.outcome == "set" or (was_typed and not self.bots[event.player]):
                return place
        return None

    def _replay(self, events: Sequence[str]) -> None:
        """Bring the game to the end of these events. It stays the object that the screens hold."""
        catch_up(self.game, dataclasses.replace(self.record, events=events).replay())
        self.save(events)

    def choose_help(self, advice: bool, tutor: float | None) -> None:
        """Change what `Record.advice` and `Record.tutor` hold."""
        advice = advice or not self.record.real_dice
        if (advice, tutor) != (self.record.advice, self.record.tutor):
            self.record = dataclasses.replace(self.record, advice=advice, tutor=tutor)
            self.save(self.record.events)

    def move_to(self, path: Path) -> None:
        """Save the game in another file from now on."""
        write_record(self.record, path)
        self.path, self._stamp = path, saves.stamp(path)

    def hint(self) -> list[Advice]:
        return advice_at(solve(self.game.rules), self.game.position)

    def why(self, say: Words, played: Move | None = None) -> str:
        return why(say, solve(self.game.rules), self.game.position, played)

    def _add(self, event: Event) -> Event:
        self._undone.clear()
        self.save([*self.record.events, str(event)])
        if self.game.over:
            for seat in filter(None, self._seats):
                seat.show(self.game)
        return event

    def save(self, events: Sequence[str]) -> None:
        """Write the record. A failure is kept in `trouble`, and the next save tries again."""
        self.record = dataclasses.replace(self.record, events=events)
        try:
            if self.path is None or saves.stamp(self.path) != self._stamp:
                # If another window has played on in this file, this game moves to a new one.
                self.path = saves.claim(self.path or self._wanted)
                self._stamp = saves.stamp(self.path)
            write_record(self.record, self.path)
            self._stamp, self.trouble = saves.stamp(self.path), None
        except (OSError, ThousandError) as error:
            self.trouble = message_of(error)


def _shared_length(some: Sequence[str], others: Sequence[str]) -> int:
    """How many events two lists have in common at their start."""
    pairs = enumerate(zip(some, others, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(some), len(others)))


def _names(settings: Settings, bots: Sequence[Bot | None], say: Words) -> list[str]:
    """A name for each seat, no two alike. People who gave no name are told apart by their seats."""
    names = []
    for seat, bot in enumerate(bots):
        if bot:
            names.append(settings.bot_names.get(seat) or _usual_name(bot))
        else:
            number = f" {seat + 1}" if bots.count(None) > 1 else ""
            names.append(settings.names[seat] or say("player") + number)
    return numbered(names, MAX_PLAYER_NAME)


def _usual_name(bot: Bot) -> str:
    return name_of(bot)[:MAX_PLAYER_NAME]


def _label(source: StrategyLike | None, bot: Bot | None) -> str | None:
    """How a record names a bot. The prefix keeps a function from passing for a built-in one."""
    if bot is None:
        return None
    return source if isinstance(source, str) else f"python:{name_of(bot)}"


def own_bots(record: Record) -> list[str]:
    """A record's bots if any is the user's own, since they must then all be given again."""
    bots = [player.bot for player in record.players if player.bot]
    return [] if all(map(is_built_in, bots)) else bots


def labels_of(bots: Sequence[StrategyLike]) -> list[str | None]:
    """How a record would name these bots."""
    return [bot if isinstance(bot, str) else _label(bot, strategy(bot)) for bot in bots]
