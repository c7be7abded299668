"""The facts and sentences that `templates/game.html` shows of a game.

A `GameView` is made for each drawing of the board, and changes nothing.
"""

from typing import NamedTuple

from thousand.core.moves import Move
from thousand.errors import IllegalMoveError
from thousand.play.notebook.controller import Controller
from thousand.play.notebook.game_state import places_of
from thousand.solving import coach
from thousand.solving.solution import is_ready
from thousand.text import effects

# The board has its own sentence for each of these reasons to refuse a bank.
_TOO_FEW_POINTS = ("start", "trap", "pit", "min_bank", "barrel")


class Die(NamedTuple):
    face: int
    scores: bool  # The die scores, in a roll that waits for a move.
    is_kept: bool
    is_hinted: bool


class GameView:
    """The facts and sentences for one drawing of the board."""

    def __init__(self, controller: Controller) -> None:
        self._controller, self._say, self._state = controller, controller.say, controller.state
        self._session, self._game = self._state.session, self._state.game
        is_solved = is_ready(self._game.rules)
        self.names = self._session.names(self._say)
        self.chances = coach.chances_in(self._game) if is_solved else ()
        self.advice = self._session.hint() if self._state.wants_hint and is_solved else []
        self.focus = self._focus()

    def _focus(self) -> str:
        """Return the action whose button gets the keyboard focus.

        "prompt" stands for the headline over the dice, where Enter does nothing.
        """
        state, history = self._state, self._game.history
        if self._controller.on_yes or self._controller.offered_game:
            return "no" if self._controller.on_yes else "open"
        if not state.person_to_move:
            return "roll" if state.can_roll() else "prompt"
        if not self._game.position.roll:
            # After a person's turn, a second Enter must not roll for the next person.
            return "prompt" if history and not self._session.bots[history[-1].player] else "roll"
        if not state.is_forced:
            return "die"
        return "roll" if state.can_roll() else "bank"

    def last_change(self, seat: int) -> tuple[str, str]:
        """Return the text beside a player's score, and the name of its CSS style.

        The text is the points in hand, or else the last change of the score, or else a lost turn.
        """
        if seat == self._game.position.to_move and self._game.position.turn:
            return f"+{self._game.position.turn}", "held"
        for event in reversed(self._game.history):
            if change := event.after.scores[seat] - event.before.scores[seat]:
                return f"{change:+}", "loss" if change < 0 else "gain"
            if event.player == seat:
                is_lost = event.outcome in ("bust", "overshoot")
                return self._say(f"board.{event.outcome}") if is_lost else "", "none"
        return "", "none"

    def prompt(self) -> tuple[str, str]:
        """Return the headline over the dice, and the line under it."""
        say, game, offered = self._say, self._game, self._controller.offered_game
        if self._controller.on_yes:
            return say("board.sure"), say("board.sure.saved")
        if offered:
            return say("board.offer"), say.scores(offered.record, offered.game)
        if game.winner is not None and len(self.names) > 2:
            return say("board.won", name=self.names[game.winner]), self._wins()
        if game.over:
            return say.ending(game, self.names), self._wins()
        now = game.position
        details = say.sentences([say("held", turn=now.turn), *say.needs(game.rules, now)])
        if self.advice:
            return say("board.best", move=say.move(self.advice[0])), details
        if (self._state.wants_hint or self._state.thinking) and self._controller.background.solving:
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
        last = self._game.history[-1] if self._game.history else None
        roll = last.roll if last and last.roll else tuple(range(1, self._game.rules.dice + 1))
        kept = places_of(last.move.keep, roll) if last and last.move else self._state.selected
        hinted = places_of(self.advice[0].keep, roll) if self.advice else set()
        scoring = self._state.scoring_places()
        return [Die(face, n in scoring, n in kept, n in hinted) for n, face in enumerate(roll)]

    def tray(self) -> list[int]:
        """Return the dice kept before the last roll. Hot dice and a new turn empty the tray."""
        kept: list[int] = []
        for event in self._game.history[:-1]:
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
        start, history, news = self._state.last_person_event, self._game.history, []
        for place in range(max(start, 0), len(history)):
            event = history[place]
            hits_person = any(not self._session.bots[effect.player] for effect in event.effects)
            if hits_person or place in (start, len(history) - 1):
                news.append(self._say.event(self._game.rules, event, self.names))
        return list(filter(None, news))

    def guide(self) -> list[str]:
        """Return what Roll and Bank would do, or why they cannot be pressed."""
        if self._state.paused and not self._controller.offered_game:
            return [self._say("board.paused")]
        if not self._state.has_choice():
            return []
        return [self._describe(self._state.choice(bank=bank)) for bank in (False, True)]

    def _describe(self, choice: Move | IllegalMoveError | None) -> str:
        say, rules = self._say, self._game.rules
        if choice is None:
            return say("board.pick")
        if isinstance(choice, Move):
            return say.sentences([say.offer(rules, self._game.position, choice)])
        reason = effects.local_word(rules, choice.reason)
        if reason in _TOO_FEW_POINTS:
            return say(f"board.no_bank.{reason}", **choice.facts)
        return say.refusal(rules, choice)
