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

_LEVELS = ("easy", "medium", "hard", "optimal")


class SettingsForm:
    """The settings, with the choices that the form offers and its complaints."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # A seat is taken by a person (None), a built-in bot, or a bot that the caller gave.
        self.players: list[StrategyLike | None] = [None, *dict.fromkeys([*_LEVELS, *BUILT_IN])]
        self.players += [bot for bot in settings.bots if bot not in self.players]
        self.wants_file = False  # "A file" has been chosen, though none may be named yet.
        self.problems: dict[str, str] = {}  # What went wrong, under the rule's name or under "".

    def change(self, action: str, item: str, value: Any) -> bool:
        """Make and remember a change, and say whether it was accepted."""
        changes: dict[str, Callable[[Settings], None]] = {
            "name": lambda some: some.rename(int(item), value.strip()),
            "player": lambda some: some.seat(int(item), self.players[int(value)]),
            "add_seat": lambda some: some.add_seat(),
            "remove_seat": lambda some: some.remove_seat(int(item)),
            "first": lambda some: some.begin_with(int(value) if value else None),
            "rule_set": lambda some: some.choose_rules(value),
            "file": lambda some: some.choose_rules(value.strip().strip("\"'") or RULE_SETS[0]),
            "toggle": lambda some: some.toggle(item, value),
            "number": lambda some: some.set_rule(item, value),
        }
        self.problems = {}
        if action == "rule_set":
            self.wants_file = value == "file"
            if value not in RULE_SETS:
                return False
        try:
            self.problems[""] = self._settings.apply(changes[action]) or ""
        except ThousandError as error:
            self.problems[item if item in house_rules.RULES else ""] = message_of(error)
            return False
        return True

    @staticmethod
    def label(say: Words, player: StrategyLike | None) -> str:
        if player is None:
            return say("settings.person")
        return say.bot(player) if isinstance(player, str) else name_of(strategy(player))
