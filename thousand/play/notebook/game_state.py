"""The game on the board, with what the person has chosen and what the bots are doing.

A person selects dice, and then presses Roll or Bank. Bots make one visible step at a time, and the
browser waits `bot_delay` seconds between the steps. A die's "place" is its index in the roll.
"""

import time
from concurrent.futures import Future, wait

from thousand.core.moves import Move
from thousand.core.scoring import Faces, keeps
from thousand.errors import IllegalMoveError
from thousand.play.notebook.background import Background
from thousand.play.session import Session
from thousand.solving.coach import Review

# These multiply the pause between a bot's steps.
_AFTER_AN_EFFECT = 2.0  # A fine or a fall takes longer to read.
_WITH_SEVERAL_BOTS = 0.5  # Each turn's result stays beside the score, so less time is needed.


def places_of(keep: Faces, roll: Faces) -> set[int]:
    """Return the places of the kept dice in the roll. Of equal dice, the first are taken."""
    places, wanted = set(), list(keep)
    for place, face in enumerate(roll):
        if face in wanted:
            wanted.remove(face)
            places.add(place)
    return places


class GameState:
    """One game on the board. `pause` is the usual wait after a bot's step, in seconds."""

    def __init__(self, session: Session, pause: float) -> None:
        self.session, self.game, self.pause = session, session.game, pause
        self.bot_count = sum(bot is not None for bot in session.bots)
        self.paused = False  # If true, the bots wait until Roll is pressed.
        self.skipping = False  # If true, the bots play without pauses until a person must act.
        self.thinking: Future[Move | None] | None = None  # A bot is choosing its move in this job.
        self.review: Future[Review] | None = None
        self.begin_choice()

    def begin_choice(self) -> None:
        """Forget the last choice and its hint. If only one keep is legal, select it."""
        legal_keeps = [move.keep for move in self.game.legal_moves()]
        self.is_forced = self.person_to_move and len(set(legal_keeps)) == 1
        # These are the places of the dice that the person has selected.
        self.selected = places_of(legal_keeps[0] if self.is_forced else (), self.game.position.roll)
        self.wants_hint = False
        if not self.session.bot:  # `session.bot` is the bot whose turn it is, if any.
            self.paused = False

    @property
    def person_to_move(self) -> bool:
        return not self.session.bot and not self.game.over

    @property
    def bots_playing(self) -> bool:
        return self._bot_to_move and not self.paused

    @property
    def _bot_to_move(self) -> bool:
        return bool(self.session.bot) and not self.game.over

    @property
    def last_person_event(self) -> int:
        """The index in the history of a person's latest roll or move, or -1 if there is none."""
        players, events = self.session.record.players, enumerate(self.game.history)
        return max((n for n, event in events if not players[event.player].bot), default=-1)

    @property
    def person_has_played(self) -> bool:
        return self.last_person_event >= 0

    def choice(self, *, bank: bool) -> Move | IllegalMoveError | None:
        """Return the move that a press of Bank or Roll would make, or the error that forbids it.

        Return None if the person must first select dice.
        """
        roll, legal = self.game.position.roll, self.game.legal_moves()
        keep = tuple(sorted(roll[place] for place in self.selected))
        if bank and not self.game.rules.partial_bank:
            keep = ()  # The bank then takes all that scores, whatever is selected.
        elif not bank and not keep:
            if any(not move.bank for move in legal):
                return None
            keep = legal[0].keep  # Rolling on is forbidden, and checking any keep will say why.
        try:
            return self.game.check(Move(keep=keep, bank=bank))
        except IllegalMoveError as error:
            return error

    def can_roll(self) -> bool:
        """Return whether Roll can be pressed, either to roll or to let paused bots go on."""
        if not self.person_to_move:
            return self.paused
        return not self.game.position.roll or isinstance(self.choice(bank=False), Move)

    def can_bank(self) -> bool:
        return self.has_choice() and isinstance(self.choice(bank=True), Move)

    def has_choice(self) -> bool:
        """Return whether a roll is waiting for a person's move."""
        return self.person_to_move and bool(self.game.position.roll)

    def can_undo(self) -> bool:
        return self.session.can_undo and not self.thinking

    def toggle_die(self, place: int) -> None:
        if self.person_to_move and not self.is_forced and place in self.scoring_places():
            self.selected ^= {place}

    def scoring_places(self) -> set[int]:
        """Return the places of the dice that score, in a roll that waits for a move."""
        roll = self.game.position.roll
        all_keeps = keeps(self.game.rules.scoring, tuple(sorted(roll)))
        scoring_faces = {face for keep in all_keeps for face in keep.faces}
        return {place for place, face in enumerate(roll) if face in scoring_faces}

    def roll(self) -> None:
        """Keep the selected dice, if a roll is on the table, and roll. Paused bots go on."""
        if self.paused:
            self.paused = False
        elif self.can_roll():
            if self.game.position.roll and isinstance(move := self.choice(bank=False), Move):
                self.session.play(move)
            self.session.roll()

    def bank(self) -> None:
        if self.has_choice() and isinstance(move := self.choice(bank=True), Move):
            self.session.play(move)

    def undo(self) -> None:
        if self.can_undo():
            self.session.undo()

    def ask_for_hint(self) -> None:
        self.wants_hint = self.has_choice()

    def pause_bots(self) -> None:
        self.paused, self.skipping = self._bot_to_move, False

    def skip_bots(self) -> None:
        self.skipping = self.bots_playing

    def play_bots(self, background: Background, max_wait: float) -> None:
        """Make the bots' next visible step, but wait at most `max_wait` seconds for it."""
        try:
            self._step_bots(background, time.monotonic() + max_wait)
        except BaseException:
            self.pause_bots()  # A bot that has failed is asked again only when Roll is pressed.
            raise
        self.skipping = self.skipping and self.bots_playing

    def _step_bots(self, background: Background, deadline: float) -> None:
        """Play until there is a step to show, a person must act, or the deadline has passed."""
        while self.bots_playing and time.monotonic() < deadline:
            if self.game.position.roll:
                self.thinking = self.thinking or background.start(self.session.think)
                wait([self.thinking], timeout=deadline - time.monotonic())
                if not self.thinking.done():
                    return
                finished_job, self.thinking = self.thinking, None
                if move := finished_job.result():
                    self.session.play(move)
            else:
                roll = self.session.roll()
                if roll.outcome == "scored" and self.bot_count > 1:
                    continue  # Where several bots play, a roll and its move are shown together.
            if self.pause and not self.skipping:
                return

    def bot_delay(self) -> float:
        """Return the seconds for which the page is shown before the bots' next step."""
        if self.skipping or self.thinking:
            return 0.0
        delay = self.pause * _WITH_SEVERAL_BOTS if self.bot_count > 1 else self.pause
        effects = self.game.history[-1].effects if self.game.history else ()
        # A bolt alone changes no score, so it gets no longer delay.
        is_notable = any(effect.kind != "bolt" for effect in effects)
        return delay * _AFTER_AN_EFFECT if is_notable else delay
