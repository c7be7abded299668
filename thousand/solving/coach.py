"""The review of a game: how much of the result was error, and how much was luck.

Every roll and move changes the chance to win. The change that a roll makes is its luck, and the
drop that a move causes is its error. So for either player of two:

    result = starting chance + own luck - opponent's luck - own error + opponent's error

A turn that was entered as a total, or a standing that was set by hand, cannot be split into luck
and error. The review passes over these, and the change that they made is one more term of the sum.

With more than two players, luck and error are changes in the mover's estimated chance within a
turn. The estimate also moves between turns, so the equation does not hold there.
"""

import dataclasses
import os
from typing import TYPE_CHECKING

from thousand.core.game import Event, Game
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.records import Record, default_names
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, short_repr
from thousand.language.message import Message
from thousand.solving.solution import Advice, Solution, advice_at, seat_chance, solve, values_of
from thousand.storage.files import FilePath
from thousand.system.progress import progress
from thousand.system.text import columns

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True, kw_only=True)
class Step:
    """One event of a reviewed game: a roll with the mover's `luck`, or a move with their `error`.

    `chance` is player 0's chance to win after the event. For a mistake, `better` is the best move.
    """

    event: Event
    chance: float
    luck: float = 0.0
    error: float = 0.0
    decision: bool = False  # whether there was more than one legal move
    better: Move | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Account:
    """One player's totals of decisions, error and luck in a game."""

    name: str
    decisions: int
    error: float
    luck: float


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Review:
    """The review of a game, with an `Account` for each player and a `Step` for each event.

    `start` and `result` are player 0's chance before the first roll and at the end. `passed_over`
    counts the turns given by their totals and the standings set by hand, and `passed_over_change`
    is what they did to that chance. It is neither luck nor error.
    """

    players: tuple[Account, ...]
    start: float
    result: float
    steps: tuple[Step, ...]
    passed_over: int = 0
    passed_over_change: float = 0.0
    rules: Rules = dataclasses.field(default_factory=Rules)

    @property
    def estimated(self) -> bool:
        """Whether the figures are estimates, as they are with more than two players."""
        return len(self.players) > 2

    def worst(self, count: int = 5) -> list[Step]:
        """Return the costliest mistakes of all players, the worst first."""
        return sorted((s for s in self.steps if s.error), key=lambda step: -step.error)[:count]

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each roll and move."""
        import pandas as pd

        return pd.DataFrame(rows_of(self))

    def __repr__(self) -> str:
        rows = [
            [p.name, str(p.decisions), f"{p.error:.2%}", f"{p.luck:+.2%}"] for p in self.players
        ]
        accounts = columns([["Player", "Decisions", "Error", "Luck"], *rows], "<>>>")
        notes = [Message("review.estimated")] if self.estimated else []
        if self.passed_over:
            notes.append(Message("review.passed_over", count=self.passed_over))
        return "\n".join([accounts, *notes])


def review(record: Record | Game | FilePath) -> Review:
    """Compare every roll and move of a record, a record's file or a `Game` with best play."""
    if isinstance(record, str | os.PathLike):
        record = Record.load(record)
    if isinstance(record, Record):
        game, names = record.replay(), [player.name for player in record.players]
    elif isinstance(record, Game):
        game, names = record, default_names(len(record.position.scores))
    else:
        raise InvalidInputError(f"{short_repr(record)} is no record, file or game")
    solution, history = solve(game.rules), game.history
    start = chance_at(solution, history[0].before if history else game.position)
    steps, chance, passed_over_changes = [], start, []
    with progress(Message("work.reviewing")) as report:
        for event in history:
            steps.append(_review_event(solution, event))
            if not event.roll:
                passed_over_changes.append(steps[-1].chance - chance)
            chance = steps[-1].chance
            report(len(steps) / len(history))

    def account(seat: int) -> Account:
        own = [step for step in steps if step.event.player == seat]
        return Account(
            name=names[seat],
            decisions=sum(step.decision for step in own),
            error=sum((step.error for step in own), 0.0),
            luck=sum((step.luck for step in own), 0.0),
        )

    return Review(
        players=tuple(map(account, range(len(names)))),
        start=start,
        result=chance,
        steps=tuple(steps),
        rules=game.rules,
        passed_over=len(passed_over_changes),
        passed_over_change=sum(passed_over_changes, 0.0),
    )


def _review_event(solution: Solution, event: Event) -> Step:
    """Return the step for an event, with the luck of a roll or the error of a move."""
    if event.outcome == "won":
        chance = 1.0 if event.player == 0 else 0.0
    else:
        chance = chance_at(solution, event.after, seat=0)
    if not event.roll:  # This is a whole turn given by its total, or a standing set by hand.
        return Step(event=event, chance=chance)
    if event.move is None:  # This is a roll.
        if event.outcome == "scored":
            after_roll = mover_value(solution, event.after)
        else:  # The roll lost the turn, so `event.after` has another mover.
            turn_values = values_of(solution).turn(event.before)
            after_roll = turn_values.lost  # This is the roller's chance after a lost turn.
        luck = after_roll - mover_value(solution, event.before)
        return Step(event=event, chance=chance, luck=luck)
    advice = advice_at(solution, event.before)  # These are the legal moves, the best first.
    error = loss_of(advice, event.move)
    better = advice[0] if error else None
    return Step(event=event, chance=chance, error=error, decision=len(advice) > 1, better=better)


def rows_of(review: Review) -> list[dict[str, object]]:
    """Return the steps as plain rows, for a DataFrame or for JSON."""
    return [
        {
            "player": step.event.player,
            "me": step.event.before.me,
            "opponent": step.event.before.opponent,
            "turn": step.event.before.turn,
            "event": str(step.event),
            "luck": step.luck,
            "error": step.error,
            "better": str(step.better) if step.better else None,
            "chance": step.chance,
        }
        for step in review.steps
    ]


KINDS = ("wrong dice", "stopped too soon", "rolled too long")


def kind_of(played: Move, better: Move) -> str:
    """Return which of `KINDS` a mistake is."""
    if played.bank == better.bank:
        return "wrong dice"
    return "stopped too soon" if played.bank else "rolled too long"


def loss_of(advice: list[Advice], move: Move) -> float:
    """Return the chance to win that a legal move gives up, given the advice for its position."""
    # An `Advice` is a `Move` too, and moves are equal if their `keep` and `bank` are.
    return next(each.loss for each in advice if each == move)


def mover_value(solution: Solution, position: Position) -> float:
    """Return the mover's chance to win, given the best moves for the rest of this turn."""
    if position.roll:
        return advice_at(solution, position)[0].win
    turn_values = values_of(solution).turn(position)
    steps_in_hand = position.turn // solution.rules.step
    gain_over_lost_turn = turn_values.gain[steps_in_hand, position.dice_left]
    return turn_values.chance(gain_over_lost_turn)


def chance_at(solution: Solution, position: Position, seat: int = 0) -> float:
    """Return a seat's chance with best play from a position, in a game that nobody has won."""
    if len(position.scores) == 2:
        value = mover_value(solution, position)
        return value if seat == position.to_move else 1 - value
    # With more players, only the mover's estimate counts the roll and the points of this turn.
    # The other seats are valued as if the turn had not begun.
    if seat == position.to_move and (position.roll or position.turn):
        return mover_value(solution, position)
    return seat_chance(solution, position, seat)


def chances_in(game: Game) -> list[float]:
    """Return every seat's chance as the game stands. Estimates are scaled to add up to 1."""
    seats = range(len(game.position.scores))
    if game.winner is not None:
        return [float(seat == game.winner) for seat in seats]
    chances = [chance_at(solve(game.rules), game.position, seat) for seat in seats]
    mover, total = game.position.to_move, sum(chances)
    total_of_others = total - chances[mover]
    is_mid_turn = game.position.roll or game.position.turn
    if len(seats) > 2 and is_mid_turn and total_of_others:
        # Only the mover's estimate counts this turn, so keep that one and scale the others.
        scale = (1 - chances[mover]) / total_of_others
        return [chance if seat == mover else chance * scale for seat, chance in enumerate(chances)]
    return [chance / total if total else 1 / len(chances) for chance in chances]
