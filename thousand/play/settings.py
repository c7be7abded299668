"""The choices for a new game, and remembering them."""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path

from thousand.core.compiled import compile_rules
from thousand.core.positions import read_seats
from thousand.core.presets import PRESETS
from thousand.core.records import MAX_PLAYER_NAME
from thousand.core.rules import Rules
from thousand.core.standings import Score
from thousand.errors import InvalidInputError, ThousandError, unknown
from thousand.language.message import LANGUAGES, Message, message_of, say
from thousand.play import house_rules, settings_file
from thousand.play.settings_file import Stored
from thousand.roster.loading import StrategyLike
from thousand.roster.names import BUILT_IN, built_in
from thousand.storage import files
from thousand.system.text import read_name

RULE_SETS = ("thousand", "folk")
USUAL_BOT = "optimal"

_BY_LOT = ("lot", "random", "0", "жребий")

Change = Callable[["Settings"], object]
_Seating = tuple[list[str], list[StrategyLike | None], int | None]


@dataclasses.dataclass
class Settings:
    """`names` and `bots` have an item for each seat; a seat with no bot is a person's.

    The names are people's, and an empty one stands for the usual name. While a bot has a seat, the
    seat's name is kept but not used, so that no bot plays under a friend's name.
    """

    rules: Rules = dataclasses.field(default_factory=Rules)
    names: list[str] = dataclasses.field(default_factory=lambda: ["", ""])
    bots: list[StrategyLike | None] = dataclasses.field(default_factory=lambda: [None, USUAL_BOT])
    first: int | None = 0  # None means by lot
    rules_file: str | None = None  # where the rules were read from
    # The fields from here on hold for one run, and are never stored.
    bot_names: dict[int, str] = dataclasses.field(default_factory=dict)  # by seat
    real_dice: bool = False
    advice: bool = True  # whether each roll of real dice is shown with its best move
    tutor: float | None = None  # the loss above which a move is queried
    scores: Sequence[Score] = ()  # for the next game only
    _last_on: dict[str, object] = dataclasses.field(default_factory=dict, compare=False)

    @property
    def seats(self) -> int:
        return len(self.bots)

    @property
    def rule_set(self) -> str:
        """`file`, or the one of `RULE_SETS` that has this target and scoring, or else `other`."""
        if self.rules_file:
            return "file"
        for preset in RULE_SETS:
            rules = Rules.load(preset)
            fixed = ("dice", "target", "scoring")
            if all(getattr(rules, name) == getattr(self.rules, name) for name in fixed):
                return preset
        return "other"

    def play_by(self, rules: Rules) -> None:
        if rules != self.rules:
            self.rules, self.rules_file = rules, None

    def choose_rules(self, source: str) -> None:
        """Take a preset, or a file's rules as they are now."""
        self.rules = compile_rules(Rules.load(source)).rules  # refuses a target out of reach
        is_preset = source.strip().lower() in PRESETS
        self.rules_file = None if is_preset else str(Path(source).expanduser().absolute())
        self._last_on.clear()

    def toggle(self, name: str, on: bool) -> None:
        """Turn a rule off, or turn it on with the value that it had last or else the usual one."""
        if on and not house_rules.is_on(self.rules, name):
            self._put(name, self._last_on.get(name) or house_rules.usual_value(self.rules, name))
        elif not on:
            self._put(name, house_rules.off_value(name))

    def set_rule(self, name: str, text: str) -> None:
        """Give a rule the value that a player has typed."""
        self._put(name, house_rules.read_value(self.rules, name, text))

    def _put(self, name: str, value: object) -> None:
        old = house_rules.value_of(self.rules, name)
        self.rules = house_rules.with_value(self.rules, name, value)
        if old:
            self._last_on[name] = old

    def rename(self, seat: int, name: str) -> None:
        self.names[seat] = read_name(name, MAX_PLAYER_NAME) if name != "" else ""

    def seat(self, seat: int, bot: StrategyLike | None) -> None:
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
        read_seats(self.seats + 1)
        self.names.append("")
        self.bots.append(None)

    def remove_seat(self, seat: int) -> None:
        read_seats(self.seats - 1)
        del self.names[seat], self.bots[seat]
        self.bot_names.clear()
        if self.first is not None and self.first >= seat:
            self.first = 0 if self.first == seat else self.first - 1

    def begin_with(self, seat: int | None) -> None:
        self.first = seat

    def read_first(self, word: str) -> int | None:
        """The seat that a word names to begin, or None for by lot."""
        people = [seat for seat, bot in enumerate(self.bots) if bot is None]
        first_bot = next((seat for seat in range(1, self.seats) if seat not in people), 1)
        seats: dict[str, int | None] = {
            self.names[seat].casefold(): seat for seat in reversed(people) if self.names[seat]
        }
        seats |= {"me": 0, "я": 0, "bot": first_bot, "бот": first_bot, "other": 1}
        seats |= dict.fromkeys(_BY_LOT)
        if self.seats == 2:
            seats["3"] = None  # the question "Who begins?" has always numbered the lot so
        numbers = {str(seat + 1): seat for seat in range(self.seats)}
        seats |= numbers
        if (word := word.strip().casefold()) not in seats:
            raise unknown("choice of who begins", word, ("me", "bot", *numbers, "lot"))
        return seats[word]

    def apply(self, change: Change) -> str | None:
        """Make a change, and remember it. If it could not be stored, the result says why."""
        seating = self._seating()
        change(self)
        try:
            self._remember(change, seating)
        except (OSError, ThousandError) as error:
            return Message("not_saved", cause=message_of(error))
        return None

    def _seating(self) -> _Seating:
        return list(self.names), list(self.bots), self.first

    def _remember(self, change: Change, before: _Seating) -> None:
        """Repeat a change on the stored settings, so that what a flag has set is not stored."""
        try:
            kept = Settings.recall()
        except InvalidInputError:
            kept = Settings()
        stored_seating, same_size = kept._seating(), kept.seats == len(before[0])
        if not same_size:
            kept.names, kept.bots, kept.first = list(before[0]), list(before[1]), before[2]
        try:
            change(kept)
        except InvalidInputError:  # the change fits only the rules of this run
            kept.rules, kept.rules_file = self.rules, self.rules_file
        if not same_size and kept._seating() == before:  # the change was not about the seats
            kept.names, kept.bots, kept.first = stored_seating
        # A user's own bot is code, and is not stored.
        bots = [bot if bot is None or is_built_in(bot) else USUAL_BOT for bot in kept.bots]
        settings_file.write(Stored(kept.rules, kept.names, bots, kept.first, kept.rules_file))

    @classmethod
    def recall(cls) -> "Settings":
        """The remembered settings, or the usual ones if there are none."""
        if (stored := settings_file.read()) is None:
            return cls()
        settings = cls(stored.rules, first=stored.first, rules_file=stored.rules_file)
        settings.set_seats(len(stored.names))
        with files.error_context(settings_file.path()):
            for seat, (name, bot) in enumerate(zip(stored.names, stored.bots, strict=True)):
                settings.rename(seat, name)
                settings.seat(seat, None if bot is None else built_in(str(bot)).name)
        return settings


def is_built_in(bot: object) -> bool:
    try:
        return isinstance(bot, str) and bool(built_in(bot))
    except InvalidInputError:
        return False


def read_bot(word: str) -> str:
    """A strategy's own name, given the name that the screens show for it in either language."""
    family, colon, numbers = word.strip().lower().partition(":")
    for name in (*BUILT_IN, "threshold:", "by-dice:"):
        if family + colon in (say(lang, f"bot.{name}", numbers="").lower() for lang in LANGUAGES):
            return name + numbers
    return word
