"""The one game loop. A screen calls `advance` until a person must act, and then acts for them."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from solvers.splitmix import mix
from thousand.core.game import Event, enter_turn
from thousand.core.moves import Move
from thousand.core.records import MAX_PLAYER_NAME, Player, Record, write_record
from thousand.core.scoring import Dice
from thousand.errors import InvalidInputError, ThousandError, short_repr
from thousand.language.message import Message, message_of
from thousand.play import saves
from thousand.play.settings import Settings, is_built_in
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.coach import advice_at
from thousand.solving.solution import Advice, solve
from thousand.strategies.base import Bot, name_of, strategy_rng
from thousand.strategies.seat import Seat, separate_copies
from thousand.text.advice import why
from thousand.text.words import Words


class Session:
    """A game with its players. It is saved after every roll and move, before anyone sees it."""

    def __init__(self, record: Record, bots: Sequence[Bot | None], path: Path | None) -> None:
        self.record, self.bots, self.game = record, bots, record.replay()
        self.path: Path | None = None  # where it has been saved
        self.trouble: str | None = None  # why the last save failed
        self._wanted, self._stamp = path, saves.stamp(path)
        for bot in filter(None, bots):
            bot.check(record.rules)
        self._seats = [
            None if bot is None else Seat(bot, self.game) for bot in separate_copies(bots)
        ]

    @classmethod
    def new(cls, settings: Settings, say: Words, seed: int, path: Path | None) -> "Session":
        bots = [None if bot is None else strategy(bot) for bot in settings.bots]
        usual = [_usual_name(bot) if bot else say("player") for bot in bots]
        if usual[0] == usual[1]:
            usual = [f"{name} {seat}" for seat, name in enumerate(usual, 1)]
        names = [given or name for given, name in zip(settings.names, usual, strict=True)]
        record = Record(
            rules=settings.rules,
            players=list(map(Player, names, map(_label, settings.bots, bots))),
            first=mix(~seed) & 1 if settings.first is None else settings.first,
            seed=seed,
            real_dice=settings.real_dice,
            scores=settings.scores,
        )
        settings.scores = (0, 0)
        return cls(record, bots, path)

    @classmethod
    def resume(cls, record: Record, path: Path, given: Sequence[StrategyLike] = ()) -> "Session":
        """Go on with a record. `given` are its bots: a record can name only a built-in one."""
        seats = [seat for seat, player in enumerate(record.players) if player.bot]
        if given and len(given) != len(seats):
            raise InvalidInputError(
                Message("play.bot_count", path=path, count=len(seats), given=len(given))
            )
        sources = dict(zip(seats, given, strict=False))
        players, bots = list(record.players), list[Bot | None]((None, None))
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
        return list(map(say.name, self.record.players))

    def think(self) -> Move | None:
        """The move of the bot whose turn it is; None if it is time to roll. It may take long."""
        game, seat = self.game, self._seats[self.game.position.to_move]
        if seat is None or not game.position.roll:
            return None
        return seat.ask(game, strategy_rng(game.seed, len(self.record.events)))

    def advance(self) -> Event | None:
        """Make the next roll or move that needs nobody's choice, if there is one."""
        if move := self.think():
            return self.play(move)
        waits = self.game.position.roll or (self.record.real_dice and not self.bot)
        return None if waits else self.roll()

    def enter(self, points: int) -> Event:
        """End a turn that is known only by its total; 0 is a bust."""
        return self._keep(enter_turn(self.game, points))

    def roll(self, faces: Dice | None = None) -> Event:
        return self._keep(self.game.roll(faces))

    def play(self, move: Move) -> Event:
        return self._keep(self.game.play(move))

    def undo(self) -> Event | None:
        """Take back what a person last entered, and whatever a bot has done since."""
        history = self.game.history
        own = [place for place, event in enumerate(history) if not self.bots[event.player]]
        if not own:
            return None
        for _ in history[own[-1] :]:
            self.game.undo()
        self.save(self.record.events[: own[-1]])
        return history[own[-1]]

    def move_to(self, path: Path) -> None:
        """Go on in another file."""
        write_record(self.record, path)
        self.path, self._stamp = path, saves.stamp(path)

    def hint(self) -> list[Advice]:
        return advice_at(solve(self.game.rules), self.game.position)

    def why(self, say: Words, played: Move | None = None) -> str:
        return why(say, solve(self.game.rules), self.game.position, played)

    def _keep(self, event: Event) -> Event:
        self.save([*self.record.events, str(event)])
        if self.game.over:
            for seat in filter(None, self._seats):
                seat.show(self.game)
        return event

    def save(self, events: Sequence[str]) -> None:
        """A full disk does not end the game: `trouble` tells, and the next save tries again."""
        self.record = dataclasses.replace(self.record, events=events)
        try:
            if self.path is None or saves.stamp(self.path) != self._stamp:
                # If another window has played on in this file, each game keeps its own.
                self.path = saves.claim(self.path or self._wanted)
                self._stamp = saves.stamp(self.path)
            write_record(self.record, self.path)
            self._stamp, self.trouble = saves.stamp(self.path), None
        except (OSError, ThousandError) as error:
            self.trouble = message_of(error)


def _usual_name(bot: Bot) -> str:
    return name_of(bot)[: MAX_PLAYER_NAME - 2]  # with room for the number of its seat


def _label(source: StrategyLike | None, bot: Bot | None) -> str | None:
    """How a record names a bot. No function can pass for the built-in of the same name."""
    if bot is None:
        return None
    return source if isinstance(source, str) else f"python:{name_of(bot)}"


def own_bots(record: Record) -> list[str]:
    """A record's bots, if any is the user's own: they must then all be given again."""
    bots = [player.bot for player in record.players if player.bot]
    return [] if all(map(is_built_in, bots)) else bots


def labels_of(bots: Sequence[StrategyLike]) -> list[str | None]:
    """How a record would name these bots."""
    return [bot if isinstance(bot, str) else _label(bot, strategy(bot)) for bot in bots]
