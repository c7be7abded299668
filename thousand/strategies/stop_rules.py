"""Stop rules: strategies that decide only whether to bank, while a `Keeps` chooses their dice.

A stop rule is asked a `Question`: about one position during a game, or about many at once while its
table of moves is filled. `StopRule` holds what all such rules share. `UserStopRule` calls a user's
function and checks its answers.

The table of a user's rule is *audited*: the rule is asked again, one position at a time, about the
moves of games sampled from the table. The last four methods of `StopRule` serve that audit.
"""

import abc
import dataclasses
from collections.abc import Callable, Collection, Iterator
from typing import Any, Self

import numpy as np

from solvers.model import Flags, Ints
from solvers.native import callback
from solvers.policy import stopping
from solvers.policy.groups import Groups, grouped
from solvers.policy.samples import SampledGame
from solvers.scoreboard import is_redirected
from thousand.core.compiled import compile_rules
from thousand.core.moves import Move, legal_moves, reaches_goal
from thousand.core.positions import Position, sides
from thousand.core.rules import Rules
from thousand.core.standings import Standing
from thousand.errors import StrategyError, short_repr
from thousand.strategies.arguments import MOVER, OPPONENT, SAMPLED, STANDING_INPUTS
from thousand.strategies.audit import MIXES_POSITIONS, Audited, Difference, Moves, read_sampled
from thousand.strategies.base import MoveTable, fault
from thousand.strategies.functions import Function
from thousand.strategies.keeps import RatedKeeps, read_keeps
from thousand.strategies.positions import standing_arrays

# A question holds a stop rule's inputs by name: `turn`, `dice_left`, and those that it takes from
# the two standings. Each is one number, or else each is an array with a number for many positions.
Question = dict[str, Any]

_USE_ARRAY_OPERATORS = (
    "raised ValueError, as it took an array for one truth value; write (a) & (b) for and, "
    "(a) | (b) for or, and np.where for if"
)

_BOOLS = (bool, np.bool_)


class StopRule(Audited):
    """Banks on reaching the goal. Otherwise `keeps` picks the dice, and `stops` says if it banks.

    The rule rolls on without asking `stops` if the bank is illegal or would land on the dump truck.
    The inherited `function` is the user's `Function`, or None if the rule has none.
    """

    def __init__(self, name: str, keeps: str = "threshold", takes: Collection[str] = ()) -> None:
        """`takes` names the inputs that the rule needs, such as `me` or `opponent_bolts`."""
        self.name, self.keeps = name, read_keeps(keeps)
        # This maps an input's name to its side (`MOVER` or `OPPONENT`) and its `Standing` field.
        self._standing_inputs = {
            key: source for key, source in STANDING_INPUTS.items() if key in takes
        }

    @abc.abstractmethod
    def stops(self, rules: Rules, question: Question) -> Flags:
        """Return whether to bank, for each of the positions in a question."""

    def stops_once(self, rules: Rules, question: Question) -> bool:
        """Return whether to bank, for a question about one position."""
        return bool(self.stops(rules, question))

    def question(self, mine: Standing, theirs: Standing, turn: int, dice_left: int) -> Question:
        """Build the question about one position. `turn` includes the points of the keep."""
        question = {"turn": turn, "dice_left": dice_left}
        for name, (side, field) in self._standing_inputs.items():
            question[name] = getattr(mine if side == MOVER else theirs, field)
        return question

    def decide(self, rules: Rules, position: Position, moves: Moves, **in_game: object) -> Move:
        """Choose among the legal moves. In a real game, `in_game` has `game` and `rng`."""
        compiled = compile_rules(rules)
        if reaches_goal(compiled, position, moves[0]):  # Such a move is always listed first.
            return moves[0]
        keep = self.keeps.pick(rules, position, moves).keep
        # A keep has one or two moves: the bank, if that is legal, and then rolling on.
        *banks, roll_on = (move for move in moves if move.keep == keep)
        turn = position.turn + roll_on.points
        hits_truck = is_redirected(compiled.board, (position.me + turn) // rules.step)
        if not banks or hits_truck:
            return roll_on
        question = self.question(*sides(position), turn, roll_on.dice_left) | in_game
        return banks[0] if self.stops_once(rules, question) else roll_on

    def fields_read(self, side: int) -> list[str]:
        """Return the fields of one side's standing that can change the rule's move."""
        if side == MOVER and self.keeps.sees_counters:  # The keep depends on bolts, tries or falls.
            return list(Standing._fields)
        # A user's function may take an input that its code never reads.
        reads = self.function.reads if self.function else self._standing_inputs
        sources = [source for name, source in self._standing_inputs.items() if name in reads]
        return [field for owner, field in sources if owner == side]

    def groups(self, rules: Rules) -> Groups:
        """Group the standings that agree in every field that the rule reads."""
        standings = standing_arrays(rules)
        mover_fields, opponent_fields = self.fields_read(MOVER), self.fields_read(OPPONENT)
        # Standings with equal labels form a group, and "nothing" puts all opponents in one group.
        opponent_labels = standings.labels(opponent_fields) if opponent_fields else "nothing"
        return grouped(compile_rules(rules).board, standings.labels(mover_fields), opponent_labels)

    def fill_table(self, rules: Rules) -> MoveTable:
        """Take every position's keep from `keeps`, and ask `stops` which of them to bank."""
        standings = standing_arrays(rules)

        def ask(movers: Ints, others: Ints, steps: int, dice_left: Ints) -> Flags:
            """`movers` and `others` number the standings. `steps` is the turn in scoring steps."""
            question = {"turn": np.full(len(movers), steps * rules.step), "dice_left": dice_left}
            for name, (side, field) in self._standing_inputs.items():
                question[name] = getattr(standings, field)[movers if side == MOVER else others]
            return self.stops(rules, question)

        keep_policy = self.keeps.policy(rules)
        with self.asking() as report_progress:
            policy = stopping.tabulate(keep_policy, ask, self.groups(rules), report_progress)
        # Rolls share a class if their keeps have the same effects, such as points and dice left.
        return MoveTable(policy, compile_rules(rules).classes("effects"))

    def makes_in_batch(self, rules: Rules, position: Position, move: Move, size: int) -> Flags:
        """Ask about `size` copies of a position at once, and say for each if `move` is made."""
        mine, theirs = sides(position)
        moves = legal_moves(compile_rules(rules), mine, position.turn, position.roll)
        question = self.question(mine, theirs, position.turn + move.points, move.dice_left)
        banks = self.stops(rules, {name: np.full(size, value) for name, value in question.items()})
        picks_this_keep = self.keeps.pick(rules, position, moves).keep == move.keep
        return (banks if move.bank else ~banks) & picks_this_keep

    def functions(self) -> list[Function]:
        """List the user's functions in the rule, including one that rates keeps."""
        rating = [self.keeps.function] if isinstance(self.keeps, RatedKeeps) else []
        return super().functions() + rating

    def remade(self, change: Callable[[Function], Function]) -> Self:
        """Return a copy of the rule, with `change` applied to each of its `functions`."""
        player = super().remade(change)
        if isinstance(self.keeps, RatedKeeps):
            player.keeps = RatedKeeps(change(self.keeps.function))
        return player

    def differences(
        self, rules: Rules, table: MoveTable, game: SampledGame
    ) -> Iterator[Difference]:
        """Yield the answers that differ from the table's moves in a sampled game."""
        if isinstance(self.keeps, RatedKeeps):
            yield from super().differences(rules, table, game)
            return
        # Built-in keeps need no audit, and it is far quicker to ask only whether to bank.
        standings, model = compile_rules(rules).standings, table.policy.model
        # An array's `data` yields plain Python numbers, as the rule gets in a real game.
        points, dice_left, step = model.points.data, model.dice_left.data, rules.step
        for sampled in game:
            if not sampled.may_stop:
                continue
            mine, theirs = standings[sampled.mover], standings[sampled.other]
            turn = (sampled.steps + points[sampled.keep]) * step
            question = self.question(mine, theirs, turn, dice_left[sampled.keep])
            if (stops := self.stops_once(rules, question)) != sampled.bank:
                position, in_table = read_sampled(rules, table, sampled)
                yield Difference(position, dataclasses.replace(in_table, bank=stops), in_table)


class UserStopRule(StopRule):
    """A user's stop rule. Its table is never cached, since the function may have been edited."""

    function: Function

    def __init__(self, function: Function) -> None:
        # Every question includes both scores, so that an error message can name them.
        super().__init__(function.name, takes={"me", "opponent", *function.inputs})
        self.function = function
        # A failed audit reports `likely_cause`, and a slow table shows `speed_hint`.
        if function.is_compiled:
            self.likely_cause = (
                "compiled code overflows at 64 bits, keeps the values that its globals had when it "
                "was compiled, and must not use chance; use floats, compile it again, or take rng"
            )
        else:
            self.speed_hint = (
                "A plain stop rule is asked millions of questions. It is far quicker with "
                "@numba.njit, or written for arrays and given as strategy(f, vectorized=True)."
            )

    def vectorize(self) -> None:
        """Call the function on arrays from now on."""
        self.vectorized, self.speed_hint = True, ""
        self.likely_cause = f"{MIXES_POSITIONS}; or {self.likely_cause}"

    def stops(self, rules: Rules, question: Question) -> Flags:
        """Ask about many positions in the quickest way that the function allows.

        The ways are one call on arrays, a compiled loop, and a Python loop. If the loops fail, the
        positions are asked one by one, so that the error can name the position at fault.
        """
        if self.vectorized:
            return self._call_on_arrays(rules, question)
        if (answers := self._call_in_compiled_loop(question)) is not None:
            return answers
        count = len(question["turn"])
        values = {name: column.data for name, column in question.items()}  # plain Python numbers
        results = self.function.for_each(count, values, rules=rules)  # empty if any call raised
        if len(results) == count and set(map(type, results)) <= {*_BOOLS}:
            return np.array(results, np.bool_)
        singles = ({name: values[name][place] for name in values} for place in range(count))
        return np.array([self.stops_once(rules, single) for single in singles])

    def stops_once(self, rules: Rules, question: Question) -> bool:
        if self.vectorized:
            # Each input becomes an array of one, except those named in `SAMPLED`: `game` and `rng`.
            arrays = {name: np.array([question[name]]) for name in question if name not in SAMPLED}
            return bool(self._call_on_arrays(rules, question | arrays)[0])
        try:
            answer = self.function(question | {"rules": rules})
        except (Exception, SystemExit) as error:
            raise self._fault(question, error) from error
        if not isinstance(answer, _BOOLS):
            what = f"returned {short_repr(answer)}; a stop rule returns True or False"
            raise self._fault(question, what)
        return bool(answer)

    def _call_in_compiled_loop(self, question: Question) -> Flags | None:
        """Return a numba function's answers, or None if the loop cannot call it or fails."""
        function = self.function
        # The loop passes the inputs by position, and then `rest`, the values of the remaining
        # arguments. `rest` is None if the function cannot be called in that way.
        if function.rest is None or not callback.is_compiled(function.own):
            return None
        answers = np.zeros(len(question["turn"]), np.bool_)
        try:
            columns = tuple(question[name] for name in function.inputs)
            callback.loop_over(function.own)(columns, function.rest, answers)
        except Exception:
            return None
        return answers

    def _call_on_arrays(self, rules: Rules, question: Question) -> Flags:
        """Call a vectorized function. A single answer stands for all the positions."""
        count = len(question["turn"])
        try:
            answer = self.function(question | {"rules": rules})
            answers = np.asarray(answer)
        except (Exception, SystemExit) as error:
            # numpy's message suggests `any` or `all`, which would merge the positions' answers.
            if "truth value of an array" in str(error):
                raise self._fault(question, _USE_ARRAY_OPERATORS) from error
            raise self._fault(question, error) from error
        if answers.dtype != np.bool_ or answers.shape not in ((), (count,)):
            what = f"returned {short_repr(answer)}; it must return True or False for each position"
            raise self._fault(question, what)
        return answers if answers.ndim else np.full(count, answers)

    def _fault(self, question: Question, what: str | BaseException) -> StrategyError:
        """Return the error for a wrong answer or an exception, at the question's first position."""

        def first_value(name: str) -> Any:
            return np.ravel(question[name])[0].item()

        fields_by_side: tuple[dict[str, Any], ...] = {}, {}
        for name, (side, field) in self._standing_inputs.items():
            fields_by_side[side][field] = first_value(name)
        scores = [Standing(**fields) for fields in fields_by_side]
        turn, dice_left = first_value("turn"), first_value("dice_left")
        return fault(self, Position(scores=scores, turn=turn, dice_left=dice_left), what)
