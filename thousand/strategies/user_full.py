"""Users' functions that choose among the legal moves: on arrays, or one position at a time."""

import dataclasses
import random
import time
from typing import Any

import numpy as np

from solvers.model import Ints
from solvers.policy.groups import View, groups_for
from thousand.core.compiled import Detail, compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.positions import Position, scores_of, sides
from thousand.core.rules import Rules
from thousand.core.standings import COUNTERS
from thousand.errors import short_repr
from thousand.strategies.base import Bot, fault, vetted
from thousand.strategies.full import Full, Moves
from thousand.strategies.functions import Function
from thousand.strategies.move_table import MoveTable
from thousand.strategies.positions import Positions, only
from thousand.strategies.watched import AskedError, Watched
from thousand.system.progress import notice

# A game is small if it has at most this many positions. Play reaches only a part of them.
SMALL_GAME = 20_000_000
_SLOW = 2.0  # seconds


class OnArrays(Full):
    """A user's function of `positions`. It returns places in `moves`, or one move for all."""

    function: Function

    def __init__(self, name: str, function: Function) -> None:
        self.name, self.function = name, function

    def view(self, rules: Rules) -> View:
        return View("standing", "standing")

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        try:
            answer = self.function(positions=positions, moves=moves, rules=rules)
            if not isinstance(answer, Move):
                places = np.asarray(answer)
        except (Exception, SystemExit) as error:
            raise fault(self, positions[0], error) from error
        if isinstance(answer, Move):
            places = np.array(place_of(self, rules, positions[0], moves, answer))
        if places.dtype.kind not in "iu" or places.shape not in ((), (len(positions),)):
            what = f"returned {short_repr(answer)}; it must return {len(positions)} places in moves"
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
    return moves.index(vetted(strategy, rules, position, answer))


class OneByOne(Full):
    """A user's function of one `position`, and maybe of the `game` so far and an `rng`."""

    function: Function

    def __init__(self, name: str, function: Function) -> None:
        self.name, self.function = name, function

    def view(self, rules: Rules) -> View:
        compiled = compile_rules(rules)
        turns = len(compiled.standings) ** 2 * compiled.board.longest // 2
        return View(
            "standing", "standing" if turns * len(compiled.offers) <= SMALL_GAME else "nothing"
        )

    def _call(self, position: Position, moves: Moves, **others: object) -> Any:
        try:
            return self.function(
                position=position, moves=moves, me=position.me, opponent=position.opponent,
                turn=position.turn, dice_left=position.dice_left,
                **_counters(self.function, position), **others,
            )  # fmt: skip
        except (Exception, SystemExit) as error:
            raise fault(self, position, error) from error

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        turn, roll, picked = positions.turn, positions.roll, []
        for standings in zip(*(side.listed() for side in positions.standings), strict=True):
            scores = scores_of(standings, rules)
            position = Position(scores=scores, turn=turn, dice_left=len(roll), roll=roll)
            answer = self._call(position, moves, rules=rules)
            picked.append(place_of(self, rules, position, moves, answer))
        return np.array(picked)

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        now, moves = game.position, game.legal_moves()
        if len(moves) == 1:
            return moves[0]
        position = now  # beside the game's history, the seats must be the real ones
        if not self.function.takes("game"):
            scores, roll = scores_of(sides(now), game.rules), tuple(sorted(now.roll))
            position = Position(scores=scores, turn=now.turn, dice_left=len(roll), roll=roll)
        move: Move = self._call(position, moves, rules=game.rules, game=game, rng=rng)
        return move

    def tabulate(self, rules: Rules) -> MoveTable | None:
        if self.function.takes("game", "rng"):
            return None
        if self.view(rules).opponent != "nothing":
            return super().tabulate(rules)
        # One that never asks for the roll is asked once for all the rolls with the same keeps.
        for detail in () if self.function.reads_opponent else ("keeps", "faces"):
            blind = _Blind(self, detail, rules)
            try:
                return blind.tabulate(rules)
            except AskedError:
                if "opponent" in blind.asked:
                    break
        return None


def _counters(function: Function, position: Position) -> dict[str, int]:
    if not function.takes(*COUNTERS):
        return {}
    return {name: getattr(sides(position)[0], name) for name in COUNTERS}


class _Blind(Full):
    """Asks a function about positions with no opponent. Raises `AskedError` if that fails."""

    def __init__(self, player: OneByOne, detail: Detail, rules: Rules) -> None:
        self.name, self.detail, self.asked = player.name, detail, set[str]()
        self._player, self._slow_after = player, time.monotonic() + _SLOW
        compiled, self._lots = compile_rules(rules), random.Random(0)
        others = groups_for(compiled.board, View("score", "standing")).others
        self._others = [compiled.standings[number] for number in others]

    def view(self, rules: Rules) -> View:
        return View("standing", "nothing")

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        function, (mine, _), count = self._player.function, positions.standings, len(positions)
        turn, dice = positions.turn, positions.dice_left
        roll = positions.roll if self.detail == "faces" else None
        columns: dict[str, Any] = {"me": mine.score.data}
        columns |= {name: getattr(mine, name).data for name in COUNTERS}
        if function.takes("position"):
            columns["position"] = [
                Watched.of(s, turn, dice, roll, self.asked) for s in mine.listed()
            ]
        alike = {"moves": moves, "turn": turn, "dice_left": dice, "rules": rules, "opponent": 0}
        columns |= {name: [value] * count for name, value in alike.items()}
        try:
            answers = list(map(function.call, *(columns[name] for name in function.inputs)))
            picked = _places(moves, answers)
        except (Exception, SystemExit):
            picked = []
        if len(picked) < count and not self.asked:
            # Real positions will name the fault. If they show none, it came from the watching.
            self._player.pick(rules, positions, moves)
            self.asked.add("opponent")
        if self.asked:
            raise AskedError
        if time.monotonic() > self._slow_after:
            notice(
                "A full strategy is asked about every roll, one at a time. A stop rule with "
                "keeps=, or a function that takes the argument positions, is far quicker."
            )
        return np.array(picked)

    def recheck(self, rules: Rules, positions: Positions, moves: Moves, before: int) -> None:
        super().recheck(rules, positions, moves, before)
        # A real position, with some other opponent, must get the same answer.
        other = self._lots.choice(self._others)
        real = dataclasses.replace(
            positions[0], scores=scores_of((positions[0].standings[0], other))
        )
        if self._player.pick(rules, only(real), moves)[0] != before:
            self.asked.add("opponent")
            raise AskedError


def _places(moves: Moves, answers: list[Any]) -> list[int]:
    """Where each answer stands among the moves. Raises ValueError if one is none of them."""
    known = {id(move): place for place, move in enumerate(moves)}
    places = [known.get(id(answer), -1) for answer in answers]
    if -1 in places:
        any_bank = Move(bank=True)
        places = [0 if a == any_bank and moves[0].bank else moves.index(a) for a in answers]
    return places
