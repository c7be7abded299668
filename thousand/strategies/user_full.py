"""Users' functions that choose among the legal moves: on arrays, or one position at a time.

Asking a one-position function about every pair of standings is too slow in most games. So
`OneByOne` first tries it with the opponent hidden (`_WithoutOpponent`). If the function never looks
for the opponent, one answer holds for all opponents. If it does, `WithheldError` ends the attempt.
A *place* is a move's index in `moves`.
"""

import contextlib
from typing import Any

import numpy as np

from solvers.model import Ints
from solvers.policy.groups import View
from thousand.core.compiled import Detail, compile_rules
from thousand.core.moves import Move
from thousand.core.positions import Position, scores_of, sides
from thousand.core.rules import Rules
from thousand.errors import short_repr
from thousand.strategies.arguments import OPPONENT, STANDING_INPUTS
from thousand.strategies.audit import MIXES_POSITIONS, REPEATS, Answer, Moves, audited
from thousand.strategies.base import Bot, MoveTable, fault, legal_answer
from thousand.strategies.full import Full
from thousand.strategies.functions import Function
from thousand.strategies.positions import Positions
from thousand.strategies.watched import Watched, WithheldError

# A game is small if it has at most this many positions. Play reaches only a part of them.
SMALL_GAME = 20_000_000

_OPPONENT_INPUTS = {name for name, (side, _) in STANDING_INPUTS.items() if side == OPPONENT}


class OnArrays(Full):
    """A user's function of `positions`. It returns places in `moves`, or one move for all."""

    function: Function
    likely_cause = f"{MIXES_POSITIONS}; or {Full.likely_cause}"

    def __init__(self, name: str, function: Function) -> None:
        self.name, self.function = name, function

    def view(self, rules: Rules) -> View:
        return View("standing", "standing")

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        try:
            answer = self.function({"positions": positions, "moves": moves, "rules": rules})
            if not isinstance(answer, Move):
                places = np.asarray(answer)
        except (Exception, SystemExit) as error:
            raise fault(self, positions[0], error) from error
        if isinstance(answer, Move):
            places = np.array(_place_of(self, rules, positions[0], moves, answer))
        if places.dtype.kind not in "iu" or places.shape not in ((), (len(positions),)):
            what = f"returned {short_repr(answer)}; it must return {len(positions)} places in moves"
            raise fault(self, positions[0], what)
        places = np.broadcast_to(places, len(positions)).astype(np.int64)
        for wrong in np.flatnonzero((places < 0) | (places >= len(moves))):
            what = f"chose place {places[wrong]} among {len(moves)} legal moves"
            raise fault(self, positions[int(wrong)], what)
        return places


def _place_of(strategy: Bot, rules: Rules, position: Position, moves: Moves, answer: Any) -> int:
    """The place of an answer among the legal moves. Most answers are one of those very objects."""
    for place, move in enumerate(moves):
        if move is answer:
            return place
    return moves.index(legal_answer(strategy, rules, position, answer))


class OneByOne(Full):
    """A user's function of one `position`, and maybe of the `game` so far and an `rng`."""

    function: Function
    vectorized = False
    speed_hint = (
        "A full strategy is asked about every roll, one at a time. A stop rule with keeps=, or a "
        "function that takes the argument positions, is far quicker."
    )

    def __init__(self, name: str, function: Function) -> None:
        self.name, self.function = name, function

    def view(self, rules: Rules) -> View:
        """Only in a small game is there time to ask it about every opponent."""
        compiled = compile_rules(rules)
        # Each pair of standings has a turn, which on average is half as long as the longest.
        turns = len(compiled.standings) ** 2 * compiled.board.longest // 2
        is_small = turns * len(compiled.offers) <= SMALL_GAME
        return View("standing", "standing" if is_small else "nothing")

    def _ask(self, rules: Rules, position: Position, moves: Moves, **sampled: object) -> Any:
        values = {"position": position, "moves": moves, "rules": rules, **sampled}
        values |= {"turn": position.turn, "dice_left": position.dice_left}
        for name in self.function.inputs:
            if name in STANDING_INPUTS:
                side, field = STANDING_INPUTS[name]
                values[name] = getattr(sides(position)[side], field)
        try:
            return self.function(values)
        except (Exception, SystemExit) as error:
            raise fault(self, position, error) from error

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        turn, roll, picked = positions.turn, positions.roll, []
        for standings in zip(*(side.listed() for side in positions.standings), strict=True):
            scores = scores_of(standings, rules)
            position = Position(scores=scores, turn=turn, dice_left=len(roll), roll=roll)
            answer = self._ask(rules, position, moves)
            picked.append(_place_of(self, rules, position, moves, answer))
        return np.array(picked)

    def decide(self, rules: Rules, position: Position, moves: Moves, **sampled: object) -> Move:
        # The mover is shown in seat 0, as when the table is filled. A function that also takes
        # `game` gets the real seats, so that its position agrees with that game.
        if not self.function.takes("game"):
            scores = scores_of((sides(position)[0], *position.others), rules)
            roll = tuple(sorted(position.roll))
            position = Position(scores=scores, turn=position.turn, dice_left=len(roll), roll=roll)
        answer: Move = self._ask(rules, position, moves, **sampled)
        # `sampled` holds `game` and `rng` only in real play. There `base.ask` checks the answer,
        # after checking that the game is unchanged. Otherwise the answer is checked here.
        return answer if sampled else moves[_place_of(self, rules, position, moves, answer)]

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable | None:
        """Try the quick table that ignores the opponent first, and then the full table."""
        if self.function.takes("game", "rng"):
            return None

        def with_opponents(player: OneByOne) -> MoveTable | None:
            sees_other_seats = seats > 2 and self.function.takes("position")
            is_small = self.view(rules).opponent != "nothing"
            return player.fill_table(rules) if is_small and not sees_other_seats else None

        try:
            return audited(
                self,
                rules,
                lambda player: player._without_opponent(rules) or with_opponents(player),
            )
        except WithheldError:
            return audited(self, rules, with_opponents)

    def _without_opponent(self, rules: Rules) -> MoveTable | None:
        """Return the table, or None if the function asks about an opponent."""
        withheld = self.function.reads & _OPPONENT_INPUTS
        # A function that never asks for the roll is asked once for all rolls with the same keeps.
        for detail in ("keeps", "faces"):
            if withheld <= {"roll"}:  # Go on unless the function has asked for the opponent.
                attempt = _WithoutOpponent(self, detail)
                with contextlib.suppress(WithheldError):
                    return attempt.fill_table(rules)
                withheld = attempt.asked
        return None

    def is_excused(self, rules: Rules, answer: Answer) -> bool:
        """Excuse no difference, but raise `WithheldError` if hiding the opponent caused it.

        An honest function may play a `Watched` position unlike the real one, for example if it
        tests the type of `position.scores`. The error makes `tabulate` try again with real
        positions.
        """

        def always_makes(player: Full, move: Move) -> bool:
            asked = (player.makes_in_batch(rules, answer.position, move, 1) for _ in range(REPEATS))
            return all(asked)

        try:
            table_matches_watched = always_makes(_WithoutOpponent(self, "faces"), answer.in_table)
        except WithheldError:
            return False
        if table_matches_watched and always_makes(self, answer.alone):
            raise WithheldError
        return False


class _WithoutOpponent(Full):
    """Asks a function about positions with no opponent. Raises `WithheldError` if it wants more."""

    speed_hint = OneByOne.speed_hint

    def __init__(self, player: OneByOne, detail: Detail) -> None:
        self.name, self.detail, self._player = player.name, detail, player
        self.asked: set[str] = set()

    def view(self, rules: Rules) -> View:
        return View("standing", "nothing")

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        function, count = self._player.function, len(positions)
        turn, dice = positions.turn, positions.dice_left
        columns: dict[str, Any] = {
            name: getattr(positions.standings[side], field).data
            for name, (side, field) in STANDING_INPUTS.items()
            if name in function.inputs
        }
        if function.takes("position"):
            roll = positions.roll if self.detail == "faces" else None
            mine = positions.standings[0].listed()
            columns["position"] = [Watched.of(own, turn, dice, roll, self.asked) for own in mine]
        picked, same = [], {"moves": moves, "turn": turn, "dice_left": dice, "rules": rules}
        with contextlib.suppress(ValueError):
            picked = _places(moves, function.for_each(count, columns, **same))
        if len(picked) < count and not self.asked:
            # The function failed, so ask it again with real positions. A real fault then raises a
            # clear error. If none is raised, it failed only because the opponent was hidden.
            self._player.pick(rules, positions, moves)
            self.asked.add("opponent")
        if self.asked:
            raise WithheldError
        return np.array(picked)


def _places(moves: Moves, answers: list[Any]) -> list[int]:
    """Where each answer stands among the moves. Raises ValueError if one is none of them."""
    # Most answers are the very objects in `moves`, and identity is quicker to test than equality.
    known = {id(move): place for place, move in enumerate(moves)}
    places = [known.get(id(answer), -1) for answer in answers]
    if -1 in places:
        any_bank = Move(bank=True)  # A bank that names no dice means the first one listed.
        places = [0 if a == any_bank and moves[0].bank else moves.index(a) for a in answers]
    return places
