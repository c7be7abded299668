"""The choices for a new game, which are stored from one run to the next.

A command-line flag overrides the settings for one run, and must not be stored. So the settings in
use cannot simply be written to the file. Instead, the screens express each edit as a `Change`, a
function that `Settings.apply` calls twice: on the settings in use, and on the stored ones.
"""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path

from thousand.core.compiled import compile_rules
from thousand.core.positions import read_seats
from thousand.core.records import MAX_PLAYER_NAME
from thousand.core.rules import Rules
from thousand.core.standings import Score
from thousand.core.switches import PRESETS
from thousand.errors import InvalidInputError, ThousandError, unknown
from thousand.language.message import LANGUAGES, Message, message_of, say
from thousand.play import house_rules, settings_file
from thousand.play.settings_file import Stored
from thousand.roster.loading import StrategyLike
from thousand.roster.names import BUILT_IN, built_in
from thousand.storage import files
from thousand.system.text import read_name

RULE_SETS = ("thousand", "folk")
DEFAULT_BOT = "optimal"

_WORDS_FOR_LOT = ("lot", "random", "0", "жребий")

Change = Callable[["Settings"], object]


@dataclasses.dataclass
class Settings:
    """The rules and the players of the next game.

    `names` and `bots` have an item for each seat, and a seat whose bot is None is a person's. An
    empty name means the default name. A bot never uses its seat's item of `names`, which is kept
    for the next person to sit there.
    """

    rules: Rules = dataclasses.field(default_factory=Rules)
    names: list[str] = dataclasses.field(default_factory=lambda: ["", ""])
    bots: list[StrategyLike | None] = dataclasses.field(default_factory=lambda: [None, DEFAULT_BOT])
    first: int | None = 0  # This seat begins; None means that it is drawn by lot.
    rules_file: str | None = None  # The rules were read from this file, if from any.
    # The fields from here on hold for one run, and are never stored.
    bot_names: dict[int, str] = dataclasses.field(default_factory=dict)  # from `--name`, by seat
    real_dice: bool = False
    scores: Sequence[Score] = ()  # These starting scores apply to the next game only.
    # For each rule that has been edited, this holds the value that it had when it was last on.
    _last_values: dict[str, object] = dataclasses.field(default_factory=dict, compare=False)

    @classmethod
    def recall(cls) -> "Settings":
        """Return the stored settings, or the defaults if there are none."""
        if (stored := settings_file.read()) is None:
            return cls()
        settings = cls(stored.rules, first=stored.first, rules_file=stored.rules_file)
        settings.set_seats(len(stored.names))
        with files.error_context(settings_file.path()):
            for seat, (name, bot) in enumerate(zip(stored.names, stored.bots, strict=True)):
                settings.rename(seat, name)
                settings.set_bot(seat, None if bot is None else built_in(str(bot)).name)
        return settings

    def apply(self, change: Change) -> str | None:
        """Make a change and store it. Return None, or a message if it could not be stored."""
        before = dataclasses.replace(self, names=list(self.names), bots=list(self.bots))
        change(self)
        try:
            self._store(change, before)
        except (OSError, ThousandError) as error:
            return Message("not_saved", cause=message_of(error))
        return None

    def _store(self, change: Change, before: "Settings") -> None:
        """Repeat a change on the stored settings. `before` is a copy of `self` from before it.

        If the change depends on what a flag has set, this run's players or rules are stored too.
        """
        try:
            stored = Settings.recall()
        except InvalidInputError:  # The file is damaged, and is replaced.
            stored = Settings()
        # A change that turns a rule on must restore the same value as it did in `self`.
        stored._last_values = dict(self._last_values)
        players_in_file = stored._players()
        # If a flag has changed the number of seats, the change may refer to a seat that the file
        # lacks. So it is repeated on this run's players, who are stored only if it edits them.
        seats_differ = stored.seats != before.seats
        edits_players = self._players() != before._players()
        if seats_differ:
            stored.names, stored.bots, stored.first = before._players()
        try:
            change(stored)
        except InvalidInputError:
            # The stored rules refuse it, as when a barrel fits only under this run's target.
            stored.rules, stored.rules_file = self.rules, self.rules_file
        if seats_differ and not edits_players:
            stored.names, stored.bots, stored.first = players_in_file
        bots = [None if bot is None else safe_bot(bot) for bot in stored.bots]
        settings_file.write(
            Stored(stored.rules, stored.names, bots, stored.first, stored.rules_file)
        )

    def _players(self) -> tuple[list[str], list[StrategyLike | None], int | None]:
        return self.names, self.bots, self.first

    @property
    def seats(self) -> int:
        return len(self.bots)

    @property
    def rule_set(self) -> str:
        """The name that the screens show for the rules: `file`, a preset, or `other`.

        The rules count as a preset if they have its dice, target and scoring.
        """
        if self.rules_file:
            return "file"
        for preset in RULE_SETS:
            rules = Rules.load(preset)
            compared = ("dice", "target", "scoring")
            if all(getattr(rules, name) == getattr(self.rules, name) for name in compared):
                return preset
        return "other"

    def play_by(self, rules: Rules) -> None:
        """Use these rules. If they differ from the present ones, forget the rules file."""
        if rules != self.rules:
            self.rules, self.rules_file = rules, None
            self._last_values.clear()

    def choose_rules(self, source: str) -> None:
        """Load the rules of a preset or of a file. Later edits to that file are not followed."""
        # The rules are compiled only to refuse a target that cannot be reached.
        self.rules = compile_rules(Rules.load(source)).rules
        is_preset = source.strip().lower() in PRESETS
        self.rules_file = None if is_preset else str(Path(source).expanduser().absolute())
        self._last_values.clear()

    def set_rule(self, name: str, text: str) -> None:
        """Give a rule the value that a player has typed. "on" restores the one that it had last."""
        old_value = house_rules.value_of(self.rules, name)
        last_value = self._last_values.get(name) or old_value
        self.rules = house_rules.with_typed_value(self.rules, name, text, last_value)
        self._last_values[name] = house_rules.value_of(self.rules, name) or last_value

    def rename(self, seat: int, name: str) -> None:
        self.names[seat] = read_name(name, MAX_PLAYER_NAME) if name != "" else ""

    def set_bot(self, seat: int, bot: StrategyLike | None) -> None:
        """Give a seat to a bot, or to a person if `bot` is None."""
        self.bots[seat] = bot
        self.bot_names.pop(seat, None)

    def set_seats(self, count: int) -> None:
        """Add people after the last seat, or remove the last seats."""
        count = read_seats(count)
        while self.seats < count:
            self.add_seat()
        while self.seats > count:
            self.remove_seat(self.seats - 1)

    def add_seat(self) -> None:
        read_seats(self.seats + 1)  # This raises an error if the table is full.
        self.names.append("")
        self.bots.append(None)

    def remove_seat(self, seat: int) -> None:
        read_seats(self.seats - 1)  # This raises an error if too few seats would remain.
        del self.names[seat], self.bots[seat]
        # Later seats move down by one. If the removed seat was to begin, seat 0 begins.
        self.bot_names.pop(seat, None)
        self.bot_names = {n - 1 if n > seat else n: name for n, name in self.bot_names.items()}
        if self.first is not None and self.first >= seat:
            self.first = 0 if self.first == seat else self.first - 1

    def begin_with(self, seat: int | None) -> None:
        self.first = seat

    def read_first(self, word: str) -> int | None:
        """Parse an answer to "Who begins?". Return the seat, or None for a draw by lot."""
        word = word.strip().casefold()
        numbers = [str(seat + 1) for seat in range(self.seats)]
        if word in numbers:
            return numbers.index(word)
        # With two players, the question offers the lot as number 3.
        if word in _WORDS_FOR_LOT or (word == "3" and self.seats == 2):
            return None
        if word in ("me", "я"):
            return 0
        if word == "other":
            return 1
        if word in ("bot", "бот"):  # This means the first bot after seat 0, or else seat 1.
            return next((seat for seat in range(1, self.seats) if self.bots[seat] is not None), 1)
        for seat, name in enumerate(self.names):
            if name and name.casefold() == word and self.bots[seat] is None:
                return seat
        raise unknown("choice of who begins", word, ("me", "bot", *numbers, "lot"))


def is_built_in(bot: object) -> bool:
    try:
        return isinstance(bot, str) and bool(built_in(bot))
    except InvalidInputError:
        return False


def safe_bot(bot: StrategyLike) -> StrategyLike:
    """Return the bot if it is built in, and else the default. A data file must never run code."""
    return bot if is_built_in(bot) else DEFAULT_BOT


def read_bot(word: str) -> str:
    """Turn a bot's displayed name, in any language, into its built-in one. Other text is kept."""
    family, colon, numbers = word.strip().lower().partition(":")
    # The two names with a colon take numbers after it, as in "threshold:20".
    for name in (*BUILT_IN, "threshold:", "by-dice:"):
        displayed = [say(lang, f"bot.{name}", numbers="").lower() for lang in LANGUAGES]
        if family + colon in displayed:
            return name + numbers
    return word
