"""What each press on the board does.

The browser sends an action for each press, and a "tick" when the delay from `next_tick` has passed.
Ticks move the bots and refresh the page. Every call comes from the browser, one at a time, so no
lock is needed. Slow work, such as a solve, runs in the threads of `Background`.
"""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from thousand.core.records import Record
from thousand.core.rules import Rules
from thousand.core.saved_games import SavedGame
from thousand.errors import ThousandError
from thousand.language.message import LANGUAGES, Message
from thousand.play import saves
from thousand.play.notebook.background import Background, explain, is_quick_to_solve
from thousand.play.notebook.game_list import GameList, can_continue
from thousand.play.notebook.game_state import GameState
from thousand.play.notebook.settings_form import SettingsForm
from thousand.play.session import Session, bots_to_give, labels_of, next_seed
from thousand.play.settings import Settings
from thousand.roster.loading import StrategyLike
from thousand.solving import coach
from thousand.solving.solution import is_ready
from thousand.text.words import Words

QUICK_RULES = Rules(target=300)
_BOT_WAIT_SECONDS = 0.25  # One message from the browser waits at most this long for a bot.
_FIRST_WAIT_SECONDS = 120.0  # A new board with no pause waits this long for its bots.
_POLL_SECONDS = 0.5  # The page is refreshed this often while there is work in the background.
# These actions are ignored if they come from a page that shows an earlier state of the game.
_GAME_ACTIONS = ("roll", "bank", "die", "undo", "tick", "rematch")


class Controller:
    """The state of one board, and its response to each action.

    `bots`, `save` and `pause` are what the user passed to `board()`. A saved game cannot load a
    user's own bot, so it can be continued only if that bot is among `bots`.
    """

    def __init__(
        self,
        say: Words,
        settings: Settings,
        session: Session,
        bots: Sequence[StrategyLike],
        save: Path | None,
        pause: float,
    ) -> None:
        self.say, self.settings, self.state = say, settings, GameState(session, pause)
        self.background, self.settings_form = Background(), SettingsForm(settings)
        self.version = 0  # This grows whenever the game changes.
        self.open_panel = ""  # This is "rules", "settings" or empty.
        self.problem = ""  # This error is shown until the next press.
        self.offered_game: SavedGame | None = None  # The Continue button opens this game.
        self.on_yes: Callable[[], None] | None = None  # While a question is open, Yes calls this.
        self._bots, self._save, self._seed = bots, save, session.game.seed
        self._bot_labels = labels_of(bots)  # A saved game would name the bots by these texts.
        self._files = {session.path}  # These are the files of all games played on this board.
        self._read_saved_games()
        if not (save or session.path):  # The caller named no file to save in or to resume.
            self._offer_last_game()
        if not pause and is_quick_to_solve(session.game.rules):
            # With no pause there is nothing to watch, so the bots do not wait for a browser.
            self.handle("tick", item="", value="", step=self.version, max_wait=_FIRST_WAIT_SECONDS)

    def handle(
        self, action: str, item: str, value: Any, step: int, max_wait: float = _BOT_WAIT_SECONDS
    ) -> None:
        """Carry out an action from the browser.

        `item` says which die, seat, rule or file it concerns, and `value` is the content of a form
        field. `step` is the `version` of the game that the browser's page shows.
        """
        if action in _GAME_ACTIONS and step != self.version:
            return
        if action == "tick" and self.on_yes:
            return  # The bots wait while a question is open.
        state, old_record, on_yes = self.state, self.state.session.record, self.on_yes
        if action != "tick":  # Any press clears the error, and closes the question.
            self.problem, self.on_yes = "", None
        actions: dict[str, Callable[[], None]] = {
            "tick": lambda: state.play_bots(self.background, max_wait),
            "roll": self._roll,
            "bank": state.bank,
            "die": lambda: state.toggle_die(int(item)),
            "hint": state.ask_for_hint,
            "undo": state.undo,
            "pause": state.pause_bots,
            "skip": state.skip_bots,
            "new": lambda: self._confirm_new_game(self.settings.rules),
            "quick": lambda: self._confirm_new_game(QUICK_RULES),
            "rematch": self._rematch,
            "open": lambda: self._open(Path(item)),
            "yes": on_yes or (lambda: None),
            "no": lambda: None,
            "panel": lambda: self._toggle_panel(item),
            "language": self._switch_language,
        }
        is_setting = action not in actions  # `SettingsForm.change` lists the other actions.
        try:
            if is_setting:
                self._change_setting(action, item, value)
            else:
                actions[action]()
        except (ThousandError, ArithmeticError, MemoryError) as error:
            self.problem = explain(error)
        is_other_game = self.state is not state
        game_has_changed = state.session.record is not old_record  # Each change makes a new record.
        if is_other_game or game_has_changed:
            self.version += 1
            self.state.begin_choice()
            self._files.add(state.session.path)
            # The list of saved games changes when a game ends or is left. A setting replaces only
            # a game that no person has played in, so that does not count as leaving one.
            if state.game.over or (is_other_game and not is_setting):
                self._read_saved_games()

    def next_tick(self) -> float | None:
        """Return the seconds after which the browser should send a tick, or None for never."""
        if self.state.bots_playing and not self.on_yes:
            return self.state.bot_delay()
        return _POLL_SECONDS if self.background.needs_watching() else None

    def _roll(self) -> None:
        """Roll. If an unfinished game is on offer, first ask whether to begin a new one instead."""
        if self.offered_game:
            self.on_yes = self._decline_and_roll
        else:
            self.state.roll()

    def _decline_and_roll(self) -> None:
        self.offered_game = None
        self.state.roll()

    def _confirm_new_game(self, rules: Rules) -> None:
        """Start a new game, but ask first if a person is in the middle of this one."""
        if self.state.person_has_played and not self.state.game.over:
            self.on_yes = lambda: self._new_game(rules)
        else:
            self._new_game(rules)

    def _new_game(self, rules: Rules) -> None:
        self._seed = next_seed(self._seed)
        self._show(self._new_session(rules))

    def _new_session(self, rules: Rules) -> Session:
        settings = dataclasses.replace(self.settings, rules=rules)
        return Session.new(settings, self.say, self._seed, self._save)

    def _rematch(self) -> None:
        """Start a game of the same players and rules, which the next seat begins."""
        last, bots = self.state.session.record, self.state.session.bots
        # A finished game can be opened without the user's own bot, but a rematch would need it.
        if any(player.bot and not bot for player, bot in zip(last.players, bots, strict=True)):
            self._new_game(self.settings.rules)
            return
        first, self._seed = (last.first + 1) % len(bots), next_seed(self._seed)
        record = Record(rules=last.rules, players=last.players, first=first, seed=self._seed)
        self._show(Session(record, bots, self._save))

    def _open(self, path: Path) -> None:
        record = Record.load(path)
        self._show(Session.resume(record, path, self._bots if bots_to_give(record) else ()))

    def _show(self, session: Session) -> None:
        """Put another game on the board."""
        self.state = GameState(session, self.state.pause)
        self.offered_game, self.open_panel = None, ""

    @property
    def other_language(self) -> Words:
        return next(Words(lang) for lang in LANGUAGES if lang != self.say.lang)

    def _switch_language(self) -> None:
        self.say = self.other_language

    def _toggle_panel(self, panel: str) -> None:
        """Open or close a panel. Leaving the settings lets the paused bots go on."""
        if self.open_panel == "settings" and not self.offered_game:
            self.state.paused = False
        self.open_panel = "" if panel == self.open_panel else panel

    def _change_setting(self, action: str, item: str, value: Any) -> None:
        """Have the form change `self.settings`, and restart the game if no person has rolled."""
        old_rules = self.settings.rules
        if self.settings_form.change(action, item, value) and not self.state.person_has_played:
            # The game's rules may differ from those of the settings, as `QUICK_RULES` do. They stay
            # unless the person changed a rule or picked a rule set, even the one already selected.
            chose_rules = self.settings.rules != old_rules or action == "rule_set"
            rules = self.settings.rules if chose_rules else self.state.game.rules
            self.state = GameState(self._new_session(rules), self.state.pause)
            self.state.pause_bots()  # A bot begins once the settings are closed.

    def _offer_last_game(self) -> None:
        """Offer to continue the last unfinished game, or say which bot it needs."""
        # Unreadable files are passed over here, because `GameList` reports them. With
        # `rolls_count`, a person who has only rolled counts as having played in the game.
        last = saves.unfinished(on_skip=lambda message: None, rolls_count=True)
        if last and can_continue(last, self._bot_labels):
            self.offered_game = last
            self.state.pause_bots()
        elif last and not last.record.real_dice:  # The board never continues a game of real dice.
            bots = ", ".join(bot.removeprefix("python:") for bot in bots_to_give(last.record))
            self.problem = Message("board.needs_bot", bot=bots)

    def _read_saved_games(self) -> None:
        files = list(filter(None, self._files))
        self.game_list = self.background.start(lambda: GameList(self._bot_labels, files))

    def start_jobs(self) -> None:
        """Begin any solve or review that is due. The widget calls this before each drawing."""
        state, rules = self.state, self.state.game.rules
        has_optimal = any(b and b.is_built_in and b.name == "optimal" for b in state.session.bots)
        # Solving ahead of need is put off while the settings are open, since the rules may change.
        may_solve_ahead = self.open_panel != "settings" and not self.background.solving
        is_needed = state.wants_hint or state.game.over
        if is_needed or (may_solve_ahead and (has_optimal or is_quick_to_solve(rules))):
            self.background.solve(rules)
        if state.game.over and is_ready(rules) and not state.review:
            state.review = self.background.start(lambda: coach.review(state.session.record))
