"""The one game loop. A screen calls `advance` until a person must act, and then acts for them."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from solvers.splitmix import mix
from thousand.core.game import Event
from thousand.core.moves import Move
from thousand.core.records import MAX_PLAYER_NAME, Player, Record
from thousand.core.scoring import Dice
from thousand.errors import InvalidInputError, ThousandError, shown
from thousand.play import saves
from thousand.play.settings import Settings, is_built_in
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.coach import advice_at
from thousand.solving.solution import Advice, solve
from thousand.strategies.base import Bot, ask, name_of, strategy_rng
from thousand.text.words import Words


class Session:
    """A game with its players. It is saved after every roll and move, before anyone sees it."""

    def __init__(self, record: Record, bots: Sequence[Bot | None], path: Path | None) -> None:
        self.record, self.bots, self.game = record, bots, record.replay()
        self.names = [player.name for player in record.players]
        self.path: Path | None = None  # where it has been saved
        self.trouble: str | None = None  # why the last save failed
        self._wanted, self._stamp = path, saves.stamp(path)
        for bot in filter(None, bots):
            bot.check(record.rules)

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
        )
        return cls(record, bots, path)

    @classmethod
    def resume(cls, record: Record, path: Path, given: Sequence[StrategyLike] = ()) -> "Session":
        """Go on with a record. `given` are its bots: a record can name only a built-in one."""
        seats = [seat for seat, player in enumerate(record.players) if player.bot]
        if given and len(given) != len(seats):
            raise InvalidInputError(f"{path}: this game has {len(seats)} bots, not {len(given)}")
        sources = dict(zip(seats, given, strict=False))
        players, bots = list(record.players), list[Bot | None]((None, None))
        for seat in seats:
            name = players[seat].bot
            if seat not in sources and not is_built_in(name):
                if record.replay().over:
                    continue
                raise InvalidInputError(
                    f"{path}: its bot {shown(name)} is not built in, and a record never runs "
                    "code; name the bot again, with --bot"
                )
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

    def advance(self, *, roll_for_people: bool) -> Event | None:
        """Make the next roll or move that needs nobody's choice, if there is one."""
        game, bot = self.game, self.bot
        if game.over:
            return None
        if game.position.roll:
            rng = strategy_rng(game.seed, len(self.record.events))
            return self.play(ask(bot, game, rng)) if bot else None
        return self.roll() if bot or (roll_for_people and not self.record.real_dice) else None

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
        self.record._write(path)
        self.path, self._stamp = path, saves.stamp(path)

    def hint(self) -> list[Advice]:
        return advice_at(solve(self.game.rules), self.game.position)

    def _keep(self, event: Event) -> Event:
        self.save([*self.record.events, str(event)])
        return event

    def save(self, events: Sequence[str]) -> None:
        """A full disk does not end the game: `trouble` tells, and the next save tries again."""
        self.record = dataclasses.replace(self.record, events=events)
        try:
            if self.path is None or saves.stamp(self.path) != self._stamp:
                # If another window has played on in this file, each game keeps its own.
                self.path = saves.claim(self.path or self._wanted)
                self._stamp = saves.stamp(self.path)
            self.record._write(self.path)
            self._stamp, self.trouble = saves.stamp(self.path), None
        except (OSError, ThousandError) as error:
            self.trouble = str(error)


def _usual_name(bot: Bot) -> str:
    return name_of(bot)[: MAX_PLAYER_NAME - 2]  # with room for the number of its seat


def _label(source: StrategyLike | None, bot: Bot | None) -> str | None:
    """How a record names a bot. No function can pass for the built-in of the same name."""
    if bot is None:
        return None
    return source if isinstance(source, str) else f"python:{name_of(bot)}"
