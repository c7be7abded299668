"""What a change in the board's settings does. `templates/settings.html` draws them."""

from collections.abc import Callable
from typing import Any

from thousand.errors import ThousandError
from thousand.language.message import message_of
from thousand.play import house_rules
from thousand.play.settings import RULE_SETS, Settings
from thousand.roster.loading import StrategyLike, strategy
from thousand.roster.names import BUILT_IN
from thousand.strategies.base import name_of
from thousand.text.words import Words

_DIFFICULTY_LEVELS = ("easy", "medium", "hard", "optimal")


class SettingsForm:
    """The settings, with the choices that the form offers and the errors that it shows."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # A seat's list offers a person (None), each built-in bot once, and any other seated bot.
        self.players: list[StrategyLike | None] = [
            None,
            *dict.fromkeys([*_DIFFICULTY_LEVELS, *BUILT_IN]),
        ]
        self.players += [bot for bot in settings.bots if bot not in self.players]
        self.wants_file = False  # The rules are to come from a file, so a path is asked for.
        # An error is stored under the name of its rule, or under "" if it concerns no rule.
        self.problems: dict[str, str] = {}

    def change(self, action: str, item: str, value: Any) -> bool:
        """Make and store a change, and return whether it was accepted.

        `action` says which kind of form field was changed, `item` is its seat or its rule's name,
        and `value` is its content.
        """
        changes: dict[str, Callable[[Settings], None]] = {
            "name": lambda edited: edited.rename(int(item), value.strip()),
            "player": lambda edited: edited.set_bot(int(item), self.players[int(value)]),
            "add_seat": lambda edited: edited.add_seat(),
            "remove_seat": lambda edited: edited.remove_seat(int(item)),
            "first": lambda edited: edited.begin_with(int(value) if value else None),
            "rule_set": lambda edited: edited.choose_rules(value),
            # A pasted path may come in quotes. An empty field means the default rules.
            "file": lambda edited: edited.choose_rules(value.strip().strip("\"'") or RULE_SETS[0]),
            "toggle": lambda edited: edited.set_rule(item, "on" if value else "off"),
            "number": lambda edited: edited.set_rule(item, value),
        }
        self.problems = {}
        if action == "rule_set":
            self.wants_file = value == "file"
            # Choosing "file" changes no rules yet: the "file" action does, once a path is given.
            if value not in RULE_SETS:
                return False
        try:
            # `apply` runs the function on the settings in use, and again on the stored ones.
            save_error = self._settings.apply(changes[action])
        except ThousandError as error:
            self.problems[item if item in house_rules.RULES else ""] = message_of(error)
            return False
        self.problems[""] = save_error or ""
        return True

    @staticmethod
    def label(say: Words, player: StrategyLike | None) -> str:
        """Return the text for one of `players` in a seat's drop-down list."""
        if player is None:
            return say("settings.person")
        return say.bot(player) if isinstance(player, str) else name_of(strategy(player))
