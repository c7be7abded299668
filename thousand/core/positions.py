"""`Position`, which says where a game stands, and the checks that a position can occur.

Under folk rules a player has a whole `Standing`, with bolts, tries and falls, but users' programs
expect `Position.scores` to be a tuple of integers. It is an ordinary tuple if each standing equals
`Standing(score)`, and otherwise a `_Scores`, a tuple that also has the standings.

A position is *plain* if its standings say no more than its scores do under the rules. It is then
compared and printed by its scores alone. An ordinary tuple is always plain. A `_Scores` is plain in
one case: a game without Start counts a player on 0 as having opened, which `Standing(0)` does not.
"""

import dataclasses
import functools
from collections.abc import Iterable, Sized
from typing import Any

from thousand.core.rules import Rules
from thousand.core.scoring import Faces, read_dice
from thousand.core.standings import (
    Score,
    Standing,
    Standings,
    bare,
    limits_of,
    read_points,
    read_standing,
)
from thousand.errors import InvalidInputError, LimitError, is_whole, short_repr, whole_number
from thousand.language.message import Message

MAX_SEATS = 8

# Error messages call the fields by these names, which are built once because that takes time.
_FIELD_NAMES = {
    name: Message(f"position.{name}")
    for name in ("score", "opponent", "turn", "to_move", "dice_left")
}


class _Scores(tuple[int, ...]):
    """A tuple of scores that also holds each player's whole standing. `_with_standings` makes one.

    The standings are kept here, and not in a field of `Position`, so that `dataclasses.replace`
    drops the old standings when it is given new scores.
    """

    standings: Standings
    is_plain: bool

    def __new__(cls, scores: Iterable[int]) -> Any:
        """Return an ordinary tuple, since `asdict` and `astuple` call this with only the scores."""
        return tuple(scores)

    def __reduce__(self) -> tuple[Any, ...]:
        """Tell pickle and `copy` how to rebuild it with its standings."""
        return _with_standings, (self.standings, self.is_plain)


def _with_standings(standings: Standings, is_plain: bool) -> _Scores:
    scores = tuple.__new__(_Scores, [standing.score for standing in standings])
    scores.standings, scores.is_plain = standings, is_plain
    return scores


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True, init=False, eq=False, repr=False)
class Position:
    """Where a game stands. `roll` is the dice that await a move, and is empty before a roll.

    There is a score for each of two to eight seats, and it may be given as a `Standing` or its
    text. `turn` is the points set aside before the roll. `dice_left` is the size of that roll, or
    of the next; if it is left out, a `Game` takes the roll's size, or else all the dice.
    """

    scores: tuple[int, ...]
    to_move: int
    turn: int
    dice_left: int
    roll: Faces

    def __init__(
        self,
        *,
        scores: Iterable[Score] = (0, 0),
        to_move: int = 0,
        turn: int = 0,
        dice_left: int = 0,
        roll: Faces = (),
        standings: Iterable[Score] | None = None,
    ) -> None:
        if standings is not None and tuple(scores) != (0, 0):
            raise InvalidInputError("give a position either scores or standings")
        given = scores if standings is None else standings
        set_field = object.__setattr__  # The class is frozen, so plain assignment would fail.
        set_field(self, "scores", given if type(given) is _Scores else _as_scores(tuple(given)))
        set_field(self, "to_move", to_move)
        set_field(self, "turn", turn)
        set_field(self, "dice_left", dice_left)
        set_field(self, "roll", roll)

    @property
    def standings(self) -> Standings:
        """Each seat's score, with its bolts, tries and falls."""
        if isinstance(self.scores, _Scores):
            return self.scores.standings
        return _standings_from_scores(*self.scores)

    @property
    def me(self) -> int:
        """The score of the player to move."""
        return self.scores[self.to_move]

    @property
    def opponent(self) -> int:
        """The score of the other player, or of the leader among several."""
        return max(self.scores[: self.to_move] + self.scores[self.to_move + 1 :])

    @property
    def others(self) -> Standings:
        """The standings of the other players, in the order in which they will move."""
        standings = self.standings
        return standings[self.to_move + 1 :] + standings[: self.to_move]

    @property
    def _is_plain(self) -> bool:
        return not isinstance(self.scores, _Scores) or self.scores.is_plain

    def _fields(self) -> tuple[object, ...]:
        return self.scores, self.to_move, self.turn, self.dice_left, self.roll

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position) or self._fields() != other._fields():
            return False
        # Plain positions are compared by scores alone, so that a new game's position equals
        # `Position(scores=(0, 0))` even if the game counts its players as having opened.
        both_plain = self._is_plain and other._is_plain
        return both_plain or self.standings == other.standings

    def __hash__(self) -> int:
        return hash(self._fields())

    def __repr__(self) -> str:
        scores = self.scores if self._is_plain else tuple(map(str, self.standings))
        return (
            f"Position(scores={scores!r}, to_move={self.to_move!r}, turn={self.turn!r}, "
            f"dice_left={self.dice_left!r}, roll={self.roll!r})"
        )


def _as_scores(given: tuple[Any, ...]) -> tuple[int, ...]:
    """Return the value of `Position.scores` for a mix of scores, standings and their texts."""
    for score in given:
        # The first test only saves time in the usual case, in which all scores are ints.
        if type(score) is not int and isinstance(score, str | Standing):
            return scores_of(tuple(map(_as_standing, given)))
    return given


def scores_of(standings: Standings, rules: Rules | None = None) -> tuple[int, ...]:
    """Return the value of `Position.scores` for these standings: a `_Scores`, if one is needed.

    Only the `rules` can show that a `_Scores` is plain, so without them it is marked as not plain.
    """
    scores = tuple(standing.score for standing in standings)
    if standings == tuple(map(Standing, scores)):  # The scores alone give the standings back.
        return scores
    is_plain = rules is not None and all(each == bare(rules, each.score) for each in standings)
    return _with_standings(standings, is_plain)


@functools.lru_cache(maxsize=256, typed=True)  # A game asks many times in each turn.
def _standings_from_scores(*scores: int) -> Standings:
    return tuple(map(Standing, scores))


def _as_standing(score: Score) -> Standing:
    if isinstance(score, str):
        return Standing.parse(score)
    return score if isinstance(score, Standing) else Standing(score)


def own_standing(position: Position) -> Standing:
    """Return the standing of the player to move."""
    return position.standings[position.to_move]


def sides(position: Position) -> tuple[Standing, Standing]:
    """Return the standing of the player to move, and that of the leader among the others.

    Of players with equal scores, the one who moves soonest leads.
    """
    standings, mover = position.standings, position.to_move
    if len(standings) == 2:
        return standings[mover], standings[1 - mover]
    return standings[mover], max(position.others, key=lambda standing: standing.score)


def other_seats(position: Position) -> list[int]:
    """Return the seats of the other players, in the order in which they will move."""
    seats = len(position.scores)
    return [(position.to_move + later) % seats for later in range(1, seats)]


def read_seats(seats: Any) -> int:
    """Check that a game can have this number of seats, and return it as an int."""
    if is_whole(seats) and not 2 <= seats <= MAX_SEATS:
        error = LimitError if seats > MAX_SEATS else InvalidInputError
        raise error(Message("position.seats", most=MAX_SEATS, count=short_repr(seats)))
    return whole_number(seats, Message("position.seat_count"), 2, MAX_SEATS)


def has_dice(dice: object) -> bool:
    """Return whether any dice are given, in any form that `read_dice` accepts."""
    return bool(len(dice) if isinstance(dice, Sized) else dice)  # An array has no truth value.


def read_dice_left(rules: Rules, dice_left: object) -> int:
    if dice_left == 0:
        raise InvalidInputError(Message("position.no_dice", dice=rules.dice))
    return whole_number(dice_left, _FIELD_NAMES["dice_left"], 1, rules.dice)


def checked(rules: Rules, position: Position) -> Position:
    """Check that a position can occur under these rules, and return it with `dice_left` set."""
    seats = read_seats(len(position.scores))
    to_move = whole_number(position.to_move, _FIELD_NAMES["to_move"], 0, seats - 1)
    given: Iterable[Score] = position.scores if position._is_plain else position.standings
    standings = tuple(
        read_standing(rules, score, _FIELD_NAMES["score" if seat == to_move else "opponent"])
        for seat, score in enumerate(given)
    )
    turn = read_points(rules, position.turn, _FIELD_NAMES["turn"])
    _check_short_of_goal(rules, standings[to_move], turn)
    roll = read_dice(position.roll, rules.dice) if has_dice(position.roll) else ()
    dice_left = read_dice_left(rules, position.dice_left or len(roll) or rules.dice)
    if roll and len(roll) != dice_left:
        raise InvalidInputError(Message("position.wrong_roll", given=len(roll), left=dice_left))
    scores = scores_of(standings, rules)
    return Position(scores=scores, to_move=to_move, turn=turn, dice_left=dice_left, roll=roll)


def _check_short_of_goal(rules: Rules, mover: Standing, turn: int) -> None:
    """Refuse a turn whose points have reached the target or the barrel, since it would be over."""
    limits = limits_of(rules, mover)
    if turn < limits.need:
        return
    if not limits.wins:  # The turn's goal is the barrel.
        why = "past_barrel"
    else:
        why = "past_target" if limits.exact and turn > limits.need else "wins"
    total, goal = mover.score + turn, mover.score + limits.need
    raise InvalidInputError(Message(f"position.turn_{why}", total=total, goal=goal))
