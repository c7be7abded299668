"""The review of a game: how much of the result was error, and how much was luck.

Every roll and move changes the chance to win. The change that a roll makes is its luck; the fall
that a move makes is its error. So for either player the books balance:

    result = starting chance + own luck - opponent's luck - own error + opponent's error

A turn that was given by its total alone cannot be split so. The review passes over it, and the
change that it made is one more term. So is a standing that was set by hand.

At a larger table, luck and error are changes in the mover's estimated chance within a turn. The
estimate also moves between turns, so there the books do not balance.
"""

import dataclasses
import os
from typing import TYPE_CHECKING

from thousand.core.game import Event, Game
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.records import Record
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, short_repr
from thousand.language.message import Message
from thousand.solving.solution import Advice, Solution, seat_chance, solve, values_of
from thousand.storage.files import FilePath
from thousand.system.progress import progress
from thousand.system.text import columns

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True, kw_only=True)
class Step:
    """A roll with its `luck` or a move with its `error`, both the mover's.

    `chance` is player 0's chance to win after it. `better` is the best move, if this was not.
    """

    event: Event
    chance: float
    luck: float = 0.0
    error: float = 0.0
    decision: bool = False  # whether there was more than one legal move
    better: Move | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Account:
    """One player's totals."""

    name: str
    decisions: int
    error: float
    luck: float


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Review:
    """`start` and `result` are player 0's chance before the first roll and at the end.

    `passed_over` counts the turns given by their totals and the standings set by hand, and
    `passed_over_change` is what they did to that chance. It is neither luck nor error.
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
        """The costliest mistakes of both players."""
        return sorted((s for s in self.steps if s.error), key=lambda step: -step.error)[:count]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each roll and move."""
        import pandas as pd

        return pd.DataFrame(rows_of(self))

    def __repr__(self) -> str:
        rows = [
            [p.name, str(p.decisions), f"{p.error:.2%}", f"{p.luck:+.2%}"] for p in self.players
        ]
        table = columns([["Player", "Decisions", "Error", "Luck"], *rows], "<>>>")
        notes = [Message("review.estimated")] if self.estimated else []
        if self.passed_over:
            notes.append(Message("review.passed_over", count=self.passed_over))
        return "\n".join([table, *notes])


def rows_of(review: Review) -> list[dict[str, object]]:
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
    """Which of `KINDS` a mistake is."""
    if played.bank == better.bank:
        return "wrong dice"
    return "stopped too soon" if played.bank else "rolled too long"


def advice_at(solution: Solution, position: Position) -> list[Advice]:
    mine = position.standings[position.to_move]
    return solution.advise(mine, position.others, position.turn, roll=position.roll)


def mover_value(solution: Solution, position: Position) -> float:
    """The chance of the player to move, who makes the best moves for the rest of this turn."""
    if position.roll:
        return advice_at(solution, position)[0].win
    worths, gain = values_of(solution).turn(position)
    value = worths[0] + gain[position.turn // solution.rules.step, position.dice_left]
    return min(max(float(value), 0.0), 1.0)


def chance_at(solution: Solution, position: Position, seat: int = 0) -> float:
    """A seat's chance with best play from here, in a game that nobody has won."""
    if len(position.scores) == 2:
        value = mover_value(solution, position)
        return value if seat == position.to_move else 1 - value
    if seat == position.to_move and (position.roll or position.turn):
        return mover_value(solution, position)
    return seat_chance(solution, position, seat)


def chance_in(game: Game, seat: int = 0) -> float:
    """A seat's chance as the game stands."""
    if game.winner is not None:
        return float(game.winner == seat)
    return chance_at(solve(game.rules), game.position, seat)


def chances_in(game: Game) -> list[float]:
    """Every seat's chance as the game stands. Estimates are scaled to add up to 1."""
    chances = [chance_in(game, seat) for seat in range(len(game.position.scores))]
    total = sum(chances)
    return [chance / total if total else 1 / len(chances) for chance in chances]


def review(record: Record | Game | FilePath) -> Review:
    """Weigh every roll and move of a record, a record's file or a `Game` against best play."""
    if isinstance(record, str | os.PathLike):
        record = Record.load(record)
    if not isinstance(record, Record | Game):
        raise InvalidInputError(f"{short_repr(record)} is no record, file or game")
    game = record.replay() if isinstance(record, Record) else record
    if isinstance(record, Record):
        names = [player.name for player in record.players]
    else:
        names = [f"Player {seat + 1}" for seat in range(len(game.position.scores))]
    solution, history = solve(game.rules), game.history
    chances = [chance_at(solution, history[0].before) if history else chance_in(game)]
    steps = []
    with progress(Message("work.reviewing")) as report:
        for event in history:
            after = chance_in(game) if event is history[-1] else chance_at(solution, event.after)
            steps.append(_weigh(solution, event, after))
            chances.append(after)
            report(len(steps) / len(history))
    unseen = [chances[n + 1] - chances[n] for n, event in enumerate(history) if not event.roll]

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
        start=chances[0],
        result=chances[-1],
        steps=tuple(steps),
        rules=game.rules,
        passed_over=len(unseen),
        passed_over_change=sum(unseen, 0.0),
    )


def _weigh(solution: Solution, event: Event, after: float) -> Step:
    if not event.roll:
        return Step(event=event, chance=after)
    if event.move is None:
        if event.outcome == "scored":
            value = mover_value(solution, event.after)
        else:
            value = float(values_of(solution).turn(event.before).worths[0])
        return Step(event=event, chance=after, luck=value - mover_value(solution, event.before))
    advice = advice_at(solution, event.before)
    error = next(move.loss for move in advice if move == event.move)
    better = advice[0] if error else None
    return Step(event=event, chance=after, error=error, decision=len(advice) > 1, better=better)
