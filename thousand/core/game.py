"""One game, roll by roll and move by move."""

import dataclasses
from collections.abc import Iterable
from typing import Literal

from thousand.core.dice import FairDice, seed_or_new
from thousand.core.moves import Move, Position, checked, find_move, legal_moves, refusal, wins
from thousand.core.rules import Rules, as_rules
from thousand.core.scoring import Dice, Faces, read_dice, write_dice
from thousand.core.tables import tables_for
from thousand.errors import InvalidInputError, shown

Outcome = Literal["scored", "bust", "overshoot", "kept", "hot dice", "banked", "won"]


@dataclasses.dataclass(frozen=True, slots=True)
class Event:
    """A roll or a move, the position before it, and what came of it."""

    before: Position
    roll: Faces
    move: Move | None  # None for a roll
    outcome: Outcome

    @property
    def player(self) -> int:
        return self.before.to_move

    def __str__(self) -> str:
        return str(self.move) if self.move else f"roll {write_dice(self.roll)}"


class Game:
    """A game between players 0 and 1. Call `roll`, then `play` if the roll left a move.

    The dice are fair and follow from `seed`, unless `dice` gives the rolls to come. A game starts
    from nothing, with `first` to move, or else from `position`.
    """

    rules: Rules
    seed: int

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        seed: int | None = None,
        dice: Iterable[Dice] | None = None,
        first: int = 0,
        position: Position | None = None,
    ) -> None:
        self.rules = as_rules(rules)
        self.seed = seed_or_new(seed)
        self._tables = tables_for(self.rules)
        self._fair = FairDice(self.seed)
        if isinstance(dice, str):
            raise InvalidInputError(f"dice is a list of rolls, such as [{shown(dice)}]")
        self._given = None if dice is None else iter(dice)
        self._history: list[Event] = []
        self._rolls = 0
        start = checked(self.rules, position or Position(to_move=first))
        self._position = dataclasses.replace(start, roll=())
        if start.roll:
            self.roll(start.roll)

    @property
    def position(self) -> Position:
        return self._position

    @property
    def history(self) -> tuple[Event, ...]:
        """Every roll and move so far."""
        return tuple(self._history)

    @property
    def winner(self) -> int | None:
        """The player who has won; None while the game goes on, and in a draw."""
        won = self._history and self._history[-1].outcome == "won"
        return self._history[-1].player if won else None

    @property
    def draw(self) -> bool:
        """Whether neither player can reach the target any more."""
        if self.winner is not None:
            return False
        mine, theirs = self._position.scores
        alive, step = self._tables.can_finish, self._tables.step
        return not (alive[mine // step] or alive[theirs // step])

    @property
    def over(self) -> bool:
        return self.winner is not None or self.draw

    def legal_moves(self) -> tuple[Move, ...]:
        """The moves that the dice on the table offer; none if it is time to roll."""
        now = self._position
        return legal_moves(self._tables, now.me, now.turn, now.roll) if now.roll else ()

    def roll(self, faces: Dice | None = None) -> Event:
        """Roll the dice, or lay these `faces` on the table. A lost turn passes at once."""
        now = self._position
        if self.over:
            raise refusal("over")
        if now.roll:
            raise refusal("move_first")
        roll = self._draw() if faces is None else read_dice(faces, self.rules.dice)
        if len(roll) != now.dice_left:
            raise refusal("wrong_count", needed=now.dice_left, given=len(roll))
        self._rolls += 1
        if legal_moves(self._tables, now.me, now.turn, roll):
            after = Position(
                scores=now.scores,
                to_move=now.to_move,
                turn=now.turn,
                dice_left=len(roll),
                roll=roll,
            )
            return self._note(roll, None, "scored", after)
        outcome: Outcome = "overshoot" if self._tables.offers[tuple(sorted(roll))] else "bust"
        return self._note(roll, None, outcome, self._passed(now.scores))

    def play(self, move: Move | str) -> Event:
        """Make a move. An illegal one raises `IllegalMoveError` and changes nothing."""
        now, move = self._position, self.check(move)
        turn = now.turn + move.points
        if not move.bank:
            after = Position(
                scores=now.scores, to_move=now.to_move, turn=turn, dice_left=move.dice_left
            )
            hot = len(move.keep) == len(now.roll)
            return self._note(now.roll, move, "hot dice" if hot else "kept", after)
        scores = list(now.scores)
        scores[now.to_move] += turn
        outcome: Outcome = "won" if wins(self.rules, now.me + turn) else "banked"
        return self._note(now.roll, move, outcome, self._passed(tuple(scores)))

    def check(self, move: Move | str) -> Move:
        """The legal move that `move` names, without making it; or the error that `play` raises."""
        wanted = Move.parse(move) if isinstance(move, str) else move
        if not isinstance(wanted, Move):
            raise InvalidInputError(f"{shown(move)} is no move")
        if not self._position.roll:
            raise refusal("over" if self.over else "roll_first")
        return find_move(self._tables, self._position, wanted)

    def undo(self) -> Event:
        """Take back the last roll or move. Seeded dice then fall as they did before."""
        if not self._history:
            raise InvalidInputError("there is nothing to undo")
        event = self._history.pop()
        self._position = event.before
        self._rolls -= event.move is None
        return event

    def _draw(self) -> Faces:
        if self._given is None:
            return self._fair.roll(self._rolls, self._position.dice_left)
        faces = next(self._given, None)
        if faces is None:
            raise InvalidInputError("the dice given to this game have run out")
        return read_dice(faces, self.rules.dice)

    def _passed(self, scores: tuple[int, ...]) -> Position:
        return Position(
            scores=scores, to_move=1 - self._position.to_move, dice_left=self.rules.dice
        )

    def _note(self, roll: Faces, move: Move | None, outcome: Outcome, after: Position) -> Event:
        event = Event(self._position, roll, move, outcome)
        self._history.append(event)
        self._position = after
        return event

    def __repr__(self) -> str:
        return f"Game({self.rules!r}, position={self._position!r})"
