"""A game in progress, with its players, its undo history and its file.

The terminal calls `advance` until a person must act, and then calls `roll`, `play` or `enter` for
that person. The board calls `think` in place of `advance`, so that a bot can think in a thread.

A `Record` is a game as it is saved. It names each bot by a "label", such as "easy", "mine.py:hold"
or "python:hold". A "fix" corrects an earlier turn that was entered wrongly with real dice.
"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from solvers.splitmix import mix
from thousand.core.dice import MAX_SEED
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
from thousand.solving.solution import Advice, advice_at, solve
from thousand.strategies.base import Bot, name_of, strategy_rng
from thousand.strategies.seat import Seat, separate_copies
from thousand.system.text import numbered
from thousand.text.advice import why
from thousand.text.words import Words

Events = tuple[str, ...]  # These are a game's events as its record writes them.


class _Fix(NamedTuple):
    """The events of the record before and after an earlier turn was corrected."""

    before: Events
    after: Events


class Session:
    """A game with its players. It is saved after every roll and move, before that is shown.

    `bots` has an item for each seat, which is None for a person. The game is saved at `path`, or in
    the games folder if that is None.
    """

    def __init__(self, record: Record, bots: Sequence[Bot | None], path: Path | None) -> None:
        self.record, self.bots, self.game = record, bots, record.replay()
        self.path: Path | None = None  # This is None until the first save.
        self.save_error: str | None = None  # This says why the last save failed, if it did.
        self._wanted_path = path  # The first save takes this name, or a numbered one beside it.
        self._stamp = saves.file_stamp(path)  # A different stamp shows that someone else wrote.
        self._fixes: tuple[_Fix, ...] = ()
        # The events and the fixes as they were before each undo, for `redo` to restore.
        self._undone: list[tuple[Events, tuple[_Fix, ...]]] = []
        for bot in filter(None, bots):
            bot.check(record.rules)
        # A `Seat` asks its bot for moves, and keeps the game's coming dice hidden from it.
        self._seats = [
            None if bot is None else Seat(bot, self.game) for bot in separate_copies(bots)
        ]

    @classmethod
    def new(cls, settings: Settings, say: Words, seed: int, path: Path | None) -> "Session":
        """Begin a game with these settings, and clear their starting scores, which apply once."""
        bots = [None if bot is None else strategy(bot) for bot in settings.bots]
        names = _player_names(settings, bots, say)
        # A draw by lot hashes the seed, inverted so that the draw is unrelated to the dice.
        drawn_seat = mix(~seed) % settings.seats
        labels = map(_record_label, settings.bots, bots)
        record = Record(
            rules=settings.rules,
            players=list(map(Player, names, labels)),
            first=drawn_seat if settings.first is None else settings.first,
            seed=seed,
            real_dice=settings.real_dice,
            scores=settings.scores or (0,) * settings.seats,
        )
        settings.scores = ()
        return cls(record, bots, path)

    @classmethod
    def resume(cls, record: Record, path: Path, given: Sequence[StrategyLike] = ()) -> "Session":
        """Continue a saved game. The `given` strategies, if any, replace its bots in seat order.

        A user's own bot must be given again, because a record may load only built-in bots.
        """
        seats = [seat for seat, player in enumerate(record.players) if player.bot]
        if given and len(given) != len(seats):
            raise InvalidInputError(
                Message("play.bot_count", path=path, count=len(seats), given=len(given))
            )
        sources = dict(zip(seats, given, strict=False))
        players = list(record.players)
        bots: list[Bot | None] = [None] * len(players)
        for seat in seats:
            name, old_label = players[seat].name, str(players[seat].bot)
            if not given and not is_built_in(old_label):
                if record.replay().over:  # A finished game needs no bot.
                    continue
                shown = short_repr(old_label)
                raise InvalidInputError(Message("play.own_bot", path=path, bot=shown))
            source = sources.get(seat, old_label)
            bots[seat] = bot = strategy(source)
            label = _record_label(source, bot)
            # The seat keeps its name unless the bot has surely changed. One bot of a user's can
            # have two labels, such as "mine.py:hold" and "python:hold", so any two may be the same.
            both_own = not is_built_in(label) and not is_built_in(old_label)
            may_be_same_bot = label == old_label or both_own
            if not may_be_same_bot:
                name = _default_name(bot)
            players[seat] = Player(name, label)
        session = cls(dataclasses.replace(record, players=players), bots, path)
        session.path = path
        return session

    @property
    def bot(self) -> Bot | None:
        """The bot whose turn it is, if any."""
        return self.bots[self.game.position.to_move]

    def think(self) -> Move | None:
        """Ask the bot for its move, which may take long. Return None if no bot has one to make."""
        game, seat = self.game, self._seats[self.game.position.to_move]
        if seat is None or not game.position.roll:
            return None
        return seat.ask(game, strategy_rng(game.seed, len(self.record.events)))

    def advance(self) -> Event | None:
        """Make the next roll or move that needs no person's choice, if the running game has one."""
        if move := self.think():
            return self.play(move)
        person_types_roll = self.record.real_dice and not self.bot
        return None if self.game.position.roll or person_types_roll else self.roll()

    def enter(self, points: int) -> Event:
        """End a turn for which only the total is given; 0 is a bust."""
        return self._record_event(enter_turn(self.game, points))

    def roll(self, faces: Dice | None = None) -> Event:
        return self._record_event(self.game.roll(faces))

    def play(self, move: Move) -> Event:
        return self._record_event(self.game.play(move))

    def set_standing(self, seat: int, standing: Score) -> Event:
        return self._record_event(set_standing(self.game, seat, standing))

    def fix(self, events: Sequence[str]) -> None:
        """Replace the events with those from `sheet.corrected_events`. `undo` reverses this."""
        if tuple(events) != self.record.events:
            self._fixes += (_Fix(tuple(self.record.events), tuple(events)),)
            self._undone.clear()
            self._replay(events)

    @property
    def ends_with_fix(self) -> bool:
        """Whether the last thing that a person did was to correct an earlier turn."""
        return bool(self._fixes) and self._fixes[-1].after == self.record.events

    @property
    def can_undo(self) -> bool:
        return self._last_input_index() is not None or self.ends_with_fix

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> list[Event]:
        """Take back what a person did last and all that followed, and return those events.

        When the program rolls the dice, only a move can be undone, never a roll. The same rolls
        then come again, so the person knows the future; the record therefore counts such undos.
        """
        events, fixes, history = tuple(self.record.events), self._fixes, self.game.history
        if self.ends_with_fix:
            earlier, self._fixes = fixes[-1].before, fixes[:-1]
        elif (index := self._last_input_index()) is not None:
            earlier = events[:index]
            if history[index].move and not self.record.real_dice:
                self.record = dataclasses.replace(self.record, undos=self.record.undos + 1)
        else:
            return []
        self._undone.append((events, fixes))
        self._replay(earlier)
        return list(history[_common_prefix_length(earlier, events) :])

    def redo(self) -> list[Event]:
        """Restore what the last undo took back, and return those events."""
        if not self._undone:
            return []
        earlier = self.record.events
        events, self._fixes = self._undone.pop()
        self._replay(events)
        return list(self.game.history[_common_prefix_length(earlier, events) :])

    def _last_input_index(self) -> int | None:
        """Return the index in the history of the last event that a person chose or typed."""
        for index, event in reversed(list(enumerate(self.game.history))):
            # A person chooses every move of theirs, but types a roll only with real dice.
            was_typed = event.move or self.record.real_dice
            was_set = event.outcome == "set"  # Only a person sets a standing, even a bot's.
            if was_set or (was_typed and not self.bots[event.player]):
                return index
        return None

    def _replay(self, events: Sequence[str]) -> None:
        """Make these the game's events, and save. Screens hold `game`, so it changes in place."""
        catch_up(self.game, dataclasses.replace(self.record, events=events).replay())
        self._save(events)

    def choose_help(self, advice: bool = True, tutor: float | None = None) -> None:
        """Store the coach's settings in the record.

        With `advice`, each roll of real dice is shown with its best move. A move that gives up more
        than `tutor` of the chance to win gets a warning; None turns that off.
        """
        if not self.record.real_dice:
            advice = True  # It has no effect here, and this default is left out of the file.
        if (advice, tutor) != (self.record.advice, self.record.tutor):
            self.record = dataclasses.replace(self.record, advice=advice, tutor=tutor)
            if self.path:  # A new game gets no file until its first roll.
                self._save(self.record.events)

    def move_to(self, path: Path) -> None:
        """Save the game in another file from now on."""
        write_record(self.record, path)
        self.path, self._stamp = path, saves.file_stamp(path)

    def hint(self) -> list[Advice]:
        """Return the legal moves with their chances, the best first. This may need a solve."""
        return advice_at(solve(self.game.rules), self.game.position)

    def why(self, say: Words, played: Move | None = None) -> str:
        """Explain why the best move beats the one `played`, or else the next best."""
        return why(say, solve(self.game.rules), self.game.position, played)

    def _record_event(self, event: Event) -> Event:
        """Add a new event to the record and save it. If it ends the game, tell the bots."""
        self._undone.clear()
        self._save([*self.record.events, str(event)])
        if self.game.over:
            for seat in filter(None, self._seats):
                seat.show(self.game)
        return event

    def _save(self, events: Sequence[str]) -> None:
        """Write the record. A failure is kept in `save_error`, and the next save tries again."""
        self.record = dataclasses.replace(self.record, events=events)
        try:
            if self.path is None or saves.file_stamp(self.path) != self._stamp:
                # If another window has played on in this file, this game moves to a new one.
                self.path = saves.claim_free_path(self.path or self._wanted_path)
                self._stamp = saves.file_stamp(self.path)
            write_record(self.record, self.path)
            self._stamp, self.save_error = saves.file_stamp(self.path), None
        except (OSError, ThousandError) as error:
            self.save_error = message_of(error)


def next_seed(seed: int) -> int:
    """Return the seed of the game after this one. The largest seed wraps round to 0."""
    return (seed + 1) % (MAX_SEED + 1)


def _common_prefix_length(some: Sequence[str], others: Sequence[str]) -> int:
    """Return how many events two lists have in common at their start."""
    for index, (one, other) in enumerate(zip(some, others, strict=False)):
        if one != other:
            return index
    return min(len(some), len(others))


def _player_names(settings: Settings, bots: Sequence[Bot | None], say: Words) -> list[str]:
    """Return a distinct name for each seat. Several unnamed people get their seats' numbers."""
    names = []
    for seat, bot in enumerate(bots):
        if bot:
            names.append(settings.bot_names.get(seat) or _default_name(bot))
        else:
            number = f" {seat + 1}" if bots.count(None) > 1 else ""
            names.append(settings.names[seat] or say("player") + number)
    return numbered(names, MAX_PLAYER_NAME)


def _default_name(bot: Bot) -> str:
    return name_of(bot)[:MAX_PLAYER_NAME]


def _record_label(source: StrategyLike | None, bot: Bot | None) -> str | None:
    """Return the text that a bot was loaded from, or "python:" and its name for an object."""
    if bot is None:
        return None
    return source if isinstance(source, str) else f"python:{name_of(bot)}"


def bots_to_give(record: Record) -> list[str]:
    """Return the labels of the bots that `resume` must be given: none if all are built in."""
    bots = [player.bot for player in record.players if player.bot]
    return [] if all(map(is_built_in, bots)) else bots


def labels_of(bots: Sequence[StrategyLike]) -> list[str | None]:
    """Return the labels that a record would have for these bots."""
    return [bot if isinstance(bot, str) else _record_label(bot, strategy(bot)) for bot in bots]
