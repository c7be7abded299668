"""A position that hides the other players, and notices when a strategy looks for them.

A strategy's table of moves is far quicker to fill if one answer serves against every opponent. A
strategy that answers a `Watched` position without looking has provably ignored the others' scores,
and the number of seats. The roll can be hidden in the same way.
"""

from collections.abc import Sequence
from typing import Any, NoReturn

from thousand.core.positions import Position
from thousand.core.scoring import Faces
from thousand.core.standings import Standing


class WithheldError(BaseException):
    """A strategy asked for what is withheld. A user's `except Exception` does not catch this."""


class Watched(Position):
    """The mover's side of a position, perhaps with no roll. Make one with `Watched.of`.

    Reading a hidden part raises `WithheldError`. It also adds "roll" or "opponent" to the caller's
    set `asked`, so that the caller finds out even if the strategy catches the error.
    """

    # The slot `me` replaces the property of `Position`, which would have to read `scores`.
    __slots__ = ("_asked", "_roll", "_standing", "me")
    _asked: set[str]
    _roll: Faces | None
    _standing: Standing

    def __new__(cls, **fields: Any) -> Any:
        # Only `dataclasses.replace` calls this, and it should get an ordinary position.
        return Position(**fields)

    @staticmethod
    def of(standing: Standing, turn: int, dice: int, roll: Faces | None, asked: set[str]) -> Any:
        """Make a position with the mover in seat 0. A `roll` of None is hidden."""
        position = object.__new__(Watched)
        set_field = object.__setattr__  # A position is frozen, so plain assignment would fail.
        set_field(position, "me", standing.score)
        set_field(position, "to_move", 0)
        set_field(position, "turn", turn)
        set_field(position, "dice_left", dice)
        set_field(position, "_standing", standing)
        set_field(position, "_roll", roll)
        set_field(position, "_asked", asked)
        return position

    @property
    def roll(self) -> Faces:
        return self._roll or _refuse(self._asked, "roll")

    @property
    def scores(self) -> Any:
        return _FirstOnly(self.me, self._asked)

    @property
    def standings(self) -> Any:
        return _FirstOnly(self._standing, self._asked)


class _FirstOnly(Sequence[Any]):
    """Stands for the scores or standings of all seats, but gives out only the mover's."""

    def __init__(self, first: object, asked: set[str]) -> None:
        self._first, self._asked = first, asked

    def __getitem__(self, seat: Any) -> Any:
        return self._first if type(seat) is int and seat == 0 else self._refuse()

    def _refuse(self, *_: object) -> NoReturn:
        _refuse(self._asked, "opponent")

    # Any other use could reveal the other seats, so it counts as asking for the opponent.
    __len__ = __iter__ = __eq__ = __hash__ = __repr__ = __reduce_ex__ = _refuse
    # `isinstance` reads `__class__`, so a test of the type is refused too.
    __class__ = property(_refuse)


def _refuse(asked: set[str], what: str) -> NoReturn:
    asked.add(what)
    raise WithheldError
