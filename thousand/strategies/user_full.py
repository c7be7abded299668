"""Users' functions that choose among the legal moves: on arrays, or one position at a time."""

import dataclasses
from typing import Any, NoReturn

import numpy as np

from solvers.model import Ints
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.tables import tables_for
from thousand.errors import shown
from thousand.strategies.base import Bot, fault, vetted
from thousand.strategies.full import Full, Moves
from thousand.strategies.functions import Function
from thousand.strategies.move_table import MoveTable, View
from thousand.strategies.positions import Positions

# A game is small if it has at most this many positions. Play reaches only a part of them.
SMALL_GAME = 20_000_000


class OnArrays(Full):
    """A user's function of `positions`. It returns places in `moves`, or one move for all."""

    def __init__(self, name: str, function: Function) -> None:
        self.name, self._function = name, function

    def view(self, rules: Rules) -> View:
        return View("standing", "standing")

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        try:
            answer = self._function(positions=positions, moves=moves, rules=rules)
            if not isinstance(answer, Move):
                places = np.asarray(answer)
        except (Exception, SystemExit) as error:
            raise fault(self, positions[0], error) from error
        if isinstance(answer, Move):
            places = np.array(place_of(self, rules, positions[0], moves, answer))
        if places.dtype.kind not in "iu" or places.shape not in ((), (len(positions),)):
            what = f"returned {shown(answer)}; it must return {len(positions)} places in moves"
            raise fault(self, positions[0], what)
        places = np.broadcast_to(places, len(positions)).astype(np.int64)
        for wrong in np.flatnonzero((places < 0) | (places >= len(moves))):
            what = f"chose place {places[wrong]} among {len(moves)} legal moves"
            raise fault(self, positions[int(wrong)], what)
        return places


def place_of(strategy: Bot, rules: Rules, position: Position, moves: Moves, answer: Any) -> int:
    for place, move in enumerate(moves):
        if move is answer:
            return place
    if isinstance(answer, Move) and answer in moves:
        return moves.index(answer)
    if isinstance(position.opponent, _Hidden):
        position = dataclasses.replace(position, scores=(position.me, 0))
    return moves.index(vetted(strategy, rules, position, answer))


class _LookedError(BaseException):
    """The opponent's score was used. No Exception, so that a user's `except` lets it through."""


class _Hidden:
    """Stands in for the opponent's score. A strategy that never touches it has ignored it."""

    touched = False

    def _touch(self, *_: object, **__: object) -> NoReturn:
        self.touched = True
        raise _LookedError

    __getattr__ = __bool__ = __index__ = __int__ = __float__ = __hash__ = __repr__ = _touch
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __format__ = __reduce_ex__ = _touch
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = _touch
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _touch


class OneByOne(Full):
    """A user's function of one `position`, and maybe of the `game` so far and an `rng`."""

    def __init__(self, name: str, function: Function, hidden: _Hidden | None = None) -> None:
        self.name, self._function, self._hidden = name, function, hidden

    def view(self, rules: Rules) -> View:
        tables = tables_for(rules)
        small = tables.steps**3 // 2 * len(tables.offers) <= SMALL_GAME
        return View("standing", "standing" if small else "nothing")

    def _call(self, position: Position, moves: Moves, **others: object) -> Any:
        try:
            return self._function(
                position=position, moves=moves, me=position.me, opponent=position.opponent,
                turn=position.turn, dice_left=position.dice_left, **others,
            )  # fmt: skip
        except (Exception, SystemExit) as error:
            if self._hidden is not None:
                raise _LookedError from error  # perhaps the stand-in's fault; real play will tell
            raise fault(self, position, error) from error

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        turn, roll, picked = positions.turn, positions.roll, []
        opponents: list[Any] = positions.opponent.tolist()
        if self._hidden is not None:
            opponents = [self._hidden] * len(positions)
        for scores in zip(positions.me.tolist(), opponents, strict=True):
            position = Position(scores=scores, turn=turn, dice_left=len(roll), roll=roll)
            answer = self._call(position, moves, rules=rules)
            if self._hidden is not None and self._hidden.touched:
                raise _LookedError
            picked.append(place_of(self, rules, position, moves, answer))
        return np.array(picked)

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        now, moves = game.position, game.legal_moves()
        if len(moves) == 1:
            return moves[0]
        position = now  # beside the game's history, the seats must be the real ones
        if not self._function.takes("game"):
            scores, roll = (now.me, now.opponent), tuple(sorted(now.roll))
            position = Position(scores=scores, turn=now.turn, dice_left=len(roll), roll=roll)
        move: Move = self._call(position, moves, rules=game.rules, game=game, rng=rng)
        return move

    def tabulate(self, rules: Rules) -> MoveTable | None:
        if self._function.takes("game", "rng"):
            return None
        if self.view(rules).opponent != "nothing":
            return super().tabulate(rules)
        try:
            return Full.tabulate(OneByOne(self.name, self._function, _Hidden()), rules)
        except _LookedError:
            return None
