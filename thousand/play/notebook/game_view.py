"""The facts and sentences that `templates/game.html` shows of a game.

A `GameView` is made for each drawing of the board, and changes nothing. The board has two special
states. While a yes-or-no question is open, the controller has an `on_yes`. While a Continue button
offers an unfinished saved game, it has an `offered_game`.
"""

from typing import NamedTuple

from thousand.core.moves import Move
from thousand.errors import IllegalMoveError
from thousand.play.notebook.controller import Controller
from thousand.play.notebook.game_state import places_of
from thousand.solving import coach
from thousand.solving.solution import is_ready
from thousand.text import advice, effects

# Each of these reasons refuses a bank of too few points, and has a gentler sentence on the board.
_TOO_FEW_POINTS = ("start", "trap", "pit", "min_bank", "barrel")


class Die(NamedTuple):
    face: int
    scores: bool  # The die scores, in a roll that waits for a move.
    is_kept: bool
    is_hinted: bool


class GameView:
    """One drawing of the board. `chances` and `advice` are empty until the rules are solved."""

    def __init__(self, controller: Controller) -> None:
        self._controller, self._say, self._state = controller, controller.say, controller.state
        self._session, self._game = self._state.session, self._state.game
        # A standing that was set by hand is an event too, but it leaves the dice as they lie.
        self._plays = [event for event in self._game.history if event.outcome != "set"]
        self.roll_count = sum(event.move is None for event in self._plays)
        is_solved = is_ready(self._game.rules)
        self.names = self._say.names(self._session.record.players)
        self.chances = coach.chances_in(self._game) if is_solved else ()
        self.advice = self._session.hint() if self._state.wants_hint and is_solved else []

    def focus(self) -> str:
        """Return the action, such as "roll" or "die", whose button gets the keyboard focus.

        "prompt" stands for the headline over the dice, where Enter does nothing.
        """
        state = self._state
        if self._controller.on_yes:
            return "no"
        if self._controller.offered_game:
            return "open"
        if not state.person_to_move:
            return "roll" if state.can_roll() else "prompt"
        if not self._game.position.roll:
            # After a person's turn, a second Enter must not roll for the next person.
            person_was_last = self._plays and not self._session.bots[self._plays[-1].player]
            return "prompt" if person_was_last else "roll"
        if not state.is_forced:  # There are several keeps, so dice must be selected.
            return "die"
        return "roll" if state.can_roll() else "bank"

    def last_change(self, seat: int) -> tuple[str, str]:
        """Return the text beside a player's score, and the name of its CSS style.

        During the player's turn, the text is the points in hand. Otherwise it is what happened to
        them last: a change of their score, or a lost turn.
        """
        if seat == self._game.position.to_move and self._game.position.turn:
            return f"+{self._game.position.turn}", "held"
        for event in reversed(self._game.history):
            if change := event.after.scores[seat] - event.before.scores[seat]:
                return f"{change:+}", "loss" if change < 0 else "gain"
            if event.player == seat and event.outcome != "set":
                is_lost = event.outcome in ("bust", "overshoot")
                return self._say(f"board.{event.outcome}") if is_lost else "", "none"
        return "", "none"

    def prompt(self) -> tuple[str, str]:
        """Return the headline over the dice, and the line under it."""
        say, game, offered = self._say, self._game, self._controller.offered_game
        if self._controller.on_yes:
            return say("board.sure"), say("board.sure.saved")
        if offered:
            details = say.scores(offered.record, offered.game)
            if offered.game.rules != game.rules:  # The rest of the page shows the new game's rules.
                details += f". {advice.rules_sentence(say, offered.game.rules)}"
            return say("board.offer"), details
        if game.winner is not None and len(self.names) > 2:
            return say("board.won", name=self.names[game.winner]), self._wins()
        if game.over:
            return say.ending(game, self.names), self._wins()
        now = game.position
        details = say.sentences([say("held", turn=now.turn), *say.needs(game.rules, now)])
        if self.advice:
            return say("board.best", move=say.move(self.advice[0])), details
        is_waiting = self._state.wants_hint or self._state.thinking
        if is_waiting and self._controller.background.solving:
            details = say("work.solving_once")
        elif self._state.thinking:
            details = say("board.thinking")
        return say("turn", name=self.names[now.to_move]), details

    def _wins(self) -> str:
        """Return the players' wins against each other, once the saved games have been read."""
        if not self._controller.game_list.done():
            return ""
        wins = self._controller.game_list.result().wins(self._session.record.players)
        pairs = zip(self.names, wins, strict=True)
        return self._say("board.wins", wins=", ".join(f"{name}: {count}" for name, count in pairs))

    def dice(self) -> list[Die]:
        """Return the dice of the last roll. Before the first roll, they show 1, 2, 3 and so on."""
        roll, kept = tuple(range(1, self._game.rules.dice + 1)), self._state.selected
        if self._plays and (last := self._plays[-1]).roll:
            roll = last.roll
            if last.move:
                kept = places_of(last.move.keep, roll)
        hinted = places_of(self.advice[0].keep, roll) if self.advice else set()
        scoring = self._state.scoring_places()
        return [Die(face, n in scoring, n in kept, n in hinted) for n, face in enumerate(roll)]

    def tray(self) -> list[int]:
        """Return the dice kept before the last roll. Hot dice and a new turn empty the tray."""
        kept: list[int] = []
        for event in self._plays[:-1]:
            if event.move and event.outcome == "kept":
                kept += event.move.keep
            elif event.outcome != "scored":
                kept = []
        return kept

    def news(self) -> list[list[str]]:
        """Return the sentences of each recent event that should stay in sight while bots play.

        Those are a person's last event, any later one with an effect on a person (such as a fine),
        and the latest event.
        """
        history, news = self._game.history, []
        person_index = self._state.last_person_event  # This is -1 if no person has played.
        for index in range(max(person_index, 0), len(history)):
            event = history[index]
            hits_person = any(not self._session.bots[effect.player] for effect in event.effects)
            if hits_person or index in (person_index, len(history) - 1):
                news.append(self._say.event(self._game.rules, event, self.names))
        return [sentences for sentences in news if sentences]  # A roll that scores has none.

    def guide(self) -> list[str]:
        """Return what Roll and Bank would do, or why they cannot be pressed."""
        if self._state.paused and not self._controller.offered_game:
            return [self._say("board.paused")]
        if not self._state.has_choice():
            return []
        return [self._describe(self._state.choice(bank=bank)) for bank in (False, True)]

    def _describe(self, choice: Move | IllegalMoveError | None) -> str:
        """Describe a button's move or the error that forbids it. None means "select dice first"."""
        say, rules = self._say, self._game.rules
        if choice is None:
            return say("board.pick")
        if isinstance(choice, Move):
            return say.sentences([say.offer(rules, self._game.position, choice)])
        reason = effects.pit_if_folk(rules, choice.reason)
        if reason in _TOO_FEW_POINTS:
            return say(f"board.no_bank.{reason}", **choice.facts)
        return say.refusal(rules, choice)
