"""A position that notices when a strategy asks for more of it than it holds.

No stand-in for a score is ever handed out. A strategy that gets through without asking for the
opponent's has ignored it, whatever it would have done with the number.
"""

from collections.abc import Sequence
from typing import Any, NoReturn

from thousand.core.positions import Position
from thousand.core.scoring import Faces
from thousand.core.standings import Standing


class AskedError(BaseException):
    """No Exception, so that a user's `except` lets it through. The request is noted as well."""


class Watched(Position):
    """The mover's side of a position, with or without its roll. `asked` notes what was missed."""

    # These take the place of the properties that would read `scores`.
    __slots__ = ("_asked", "_roll", "_standing", "me")
    _asked: set[str]
    _roll: Faces | None
    _standing: Standing

    def __new__(cls, **fields: Any) -> Any:
        return Position(**fields)  # `dataclasses.replace` with other scores

    @staticmethod
    def of(standing: Standing, turn: int, dice: int, roll: Faces | None, asked: set[str]) -> Any:
        position, put = object.__new__(Watched), object.__setattr__
        put(position, "me", standing.score)
        put(position, "to_move", 0)
        put(position, "turn", turn)
        put(position, "dice_left", dice)
        put(position, "_standing", standing)
        put(position, "_roll", roll)
        put(position, "_asked", asked)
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
    """A pair of which only `[0]` can be had."""

    def __init__(self, first: object, asked: set[str]) -> None:
        self._first, self._asked = first, asked

    def __getitem__(self, seat: Any) -> Any:
        return self._first if type(seat) is int and seat == 0 else self._refuse()

    def _refuse(self, *_: object) -> NoReturn:
        _refuse(self._asked, "opponent")

    __len__ = __iter__ = __eq__ = __hash__ = __repr__ = __reduce_ex__ = _refuse
    __class__ = property(_refuse)


def _refuse(asked: set[str], what: str) -> NoReturn:
    asked.add(what)
    raise AskedError
