"""Users' functions that choose among the legal moves: on arrays, or one position at a time.

A move's *place* is its index in `moves`.

To fill a table of moves, it is mostly too slow to ask a one-position function about every pair of
standings. So `OneByOne` first shows it `Watched` positions, which hide the opponent. If the
function never looks for the opponent, each answer holds against all opponents. If it does look, the
position raises `WithheldError`, and real positions are used.

`audited` fills a table, and then checks it by asking about single positions, as a game would.
"""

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
from thousand.strategies.audit import MIXES_POSITIONS, REPEATS, Difference, Moves, audited
from thousand.strategies.base import Bot, MoveTable, fault, legal_answer
from thousand.strategies.full import Full
from thousand.strategies.functions import Function
from thousand.strategies.positions import Positions
from thousand.strategies.watched import Watched, WithheldError

# A function is asked about every opponent only if the rules have at most this many positions.
MAX_POSITIONS = 20_000_000

_OPPONENT_INPUTS = {name for name, (side, _) in STANDING_INPUTS.items() if side == OPPONENT}


class OnArrays(Full):
    """A user's function of `positions`. It returns places in `moves`, or one move for all."""

    function: Function
    likely_cause = f"{MIXES_POSITIONS}; or {Full.likely_cause}"  # A failed audit says this.

    def __init__(self, function: Function) -> None:
        self.name, self.function = function.name, function

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        try:
            answer = self.function({"positions": positions, "moves": moves, "rules": rules})
            places = np.asarray(answer)
        except (Exception, SystemExit) as error:
            raise fault(self, positions[0], error) from error
        if isinstance(answer, Move):
            places = np.array(_place_of(self, rules, positions[0], moves, answer))
        if places.dtype.kind not in "iu" or places.shape not in ((), (len(positions),)):
            what = f"returned {short_repr(answer)}; it must return {len(positions)} places in moves"
            raise fault(self, positions[0], what)
        places = np.full(len(positions), places, np.int64)
        if (is_wrong := (places < 0) | (places >= len(moves))).any():
            first = int(is_wrong.argmax())
            what = f"chose place {places[first]} among {len(moves)} legal moves"
            raise fault(self, positions[first], what)
        return places


def _place_of(strategy: Bot, rules: Rules, position: Position, moves: Moves, answer: Any) -> int:
    """Return an answer's place among the legal moves. Most answers are those very objects."""
    for place, move in enumerate(moves):
        if move is answer:
            return place
    return moves.index(legal_answer(strategy, rules, position, answer))


def _can_ask_every_pair(rules: Rules) -> bool:
    """Return whether there is time to ask about every position of every pair of standings."""
    compiled = compile_rules(rules)
    pairs, rolls = len(compiled.standings) ** 2, len(compiled.offers)
    # On average, a turn passes through half as many steps as the longest turn does.
    return pairs * compiled.board.longest // 2 * rolls <= MAX_POSITIONS


class OneByOne(Full):
    """A user's function of one `position`, and maybe of the `game` so far and an `rng`."""

    function: Function
    vectorized = False
    speed_hint = (
        "A full strategy is asked about every roll, one at a time. A stop rule with keeps=, or a "
        "function that takes the argument positions, is far quicker."
    )

    def __init__(self, function: Function) -> None:
        self.name, self.function = function.name, function

    def view(self, rules: Rules) -> View:
        return View("standing", opponent="standing" if _can_ask_every_pair(rules) else "nothing")

    def _ask(self, rules: Rules, position: Position, moves: Moves, **in_game: object) -> Any:
        """Call the function on one position, and return its answer unchecked."""
        values = {"position": position, "moves": moves, "rules": rules, **in_game}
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

    def decide(self, rules: Rules, position: Position, moves: Moves, **in_game: object) -> Move:
        # The mover is shown in seat 0, as when the table is filled. A function that also takes
        # `game` gets the real seats, so that its position agrees with that game.
        if not self.function.takes("game"):
            scores = scores_of((sides(position)[0], *position.others), rules)
            roll = tuple(sorted(position.roll))
            position = Position(scores=scores, turn=position.turn, dice_left=len(roll), roll=roll)
        answer: Move = self._ask(rules, position, moves, **in_game)
        if in_game:  # Only a real game passes `game` and `rng`, and `base.ask` checks its answers.
            return answer
        return moves[_place_of(self, rules, position, moves, answer)]

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable | None:
        if self.function.is_sampled:
            return None  # It takes `game` or `rng`, so no table can hold its moves.
        try:
            return audited(self, rules, lambda player: player._table_with_hiding(rules, seats))
        except WithheldError:  # `is_excused` found that hiding the opponent changed an answer.
            return audited(self, rules, lambda player: player._table_without_hiding(rules, seats))

    def _table_with_hiding(self, rules: Rules, seats: int) -> MoveTable | None:
        """Fill the table in the quickest of three ways that the function allows.

        The first hides the opponent and the roll, the second only the opponent, and the third
        nothing. A function that uses an argument like `opponent` goes straight to the third.
        """
        if self.function.reads & _OPPONENT_INPUTS:
            return self._table_without_hiding(rules, seats)
        # "keeps" hides the roll, so one answer serves all rolls with those keeps. "faces" shows it.
        for detail in ("keeps", "faces"):
            attempt = _WithoutOpponent(self, detail)
            try:
                return attempt.fill_table(rules)
            except WithheldError:
                if "opponent" in attempt.asked:
                    break  # Showing the roll would not help.
        return self._table_without_hiding(rules, seats)

    def _table_without_hiding(self, rules: Rules, seats: int) -> MoveTable | None:
        """Fill the table from real positions, or return None if that cannot be done."""
        if seats > 2 and self.function.takes("position"):
            return None  # The function could look at players whom a table does not cover.
        return self.fill_table(rules) if _can_ask_every_pair(rules) else None

    def is_excused(self, rules: Rules, difference: Difference) -> bool:
        """Return False, or raise `WithheldError` if hiding the opponent caused the difference.

        The audit calls this when the move at a real position is not the table's, and refuses the
        strategy on False. But an honest function may answer a `Watched` position differently, as by
        testing its type. `tabulate` then catches the error, and fills the table without hiding.
        """
        position, at_real_position, in_table = difference

        def always_makes(player: Full, move: Move) -> bool:
            return all(player.makes_in_batch(rules, position, move, size=1) for _ in range(REPEATS))

        try:
            hiding_explains_table = always_makes(_WithoutOpponent(self, "faces"), in_table)
        except WithheldError:  # Hiding gives no answer here, so the table's move is not due to it.
            return False
        if hiding_explains_table and always_makes(self, at_real_position):
            raise WithheldError
        return False


class _WithoutOpponent(Full):
    """Asks `player` with the opponent hidden, and the roll too unless `detail` is "faces".

    If the function looks for what is hidden, `pick` raises `WithheldError`. The set `asked` then
    holds "opponent" or "roll".
    """

    speed_hint = OneByOne.speed_hint

    def __init__(self, player: OneByOne, detail: Detail) -> None:
        self.name, self.detail, self._player = player.name, detail, player
        self.asked: set[str] = set()

    def view(self, rules: Rules) -> View:
        return View("standing", opponent="nothing")

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        function, count = self._player.function, len(positions)
        turn, dice = positions.turn, positions.dice_left
        # `columns` holds the inputs that differ from position to position, and `same` the others.
        # An array's `.data` yields plain Python numbers, where the array would yield numpy's.
        columns: dict[str, Any] = {
            name: getattr(positions.standings[side], field).data
            for name, (side, field) in STANDING_INPUTS.items()
            if name in function.inputs
        }
        if function.takes("position"):
            roll = positions.roll if self.detail == "faces" else None
            mine = positions.standings[0].listed()
            columns["position"] = [Watched.of(own, turn, dice, roll, self.asked) for own in mine]
        same = {"moves": moves, "turn": turn, "dice_left": dice, "rules": rules}
        picked = _places(moves, function.for_each(count, columns, **same))
        if len(picked) < count and not self.asked:
            # A call raised or gave no legal move, so ask again with real positions. A real fault
            # then raises a clear error. Otherwise the function failed only because of the hiding.
            self._player.pick(rules, positions, moves)
            self.asked.add("opponent")
        if self.asked:
            raise WithheldError
        return np.array(picked)


def _places(moves: Moves, answers: list[Any]) -> list[int]:
    """Return the place of each answer, or an empty list if one of them is no legal move."""
    # Most answers are the very objects in `moves`, and identity is quicker to test than equality.
    known = {id(move): place for place, move in enumerate(moves)}
    try:
        return [known[id(answer)] for answer in answers]
    except KeyError:
        pass  # Some answer is another object, so compare by equality.
    any_bank = Move(bank=True)  # A bank that names no dice means `moves[0]`, if that is a bank.
    try:
        return [0 if a == any_bank and moves[0].bank else moves.index(a) for a in answers]
    except ValueError:
        return []
