"""Full strategies, which see the roll and choose among all the legal moves.

A *pair* is a mover's standing and an opponent's. A full strategy's table has a *row* of moves, one
for each class of roll, at each pair and each number of scoring steps in hand. The strategy is asked
only about the places that its own play can reach. `solvers.policy.reachable` *marks* those places.
"""

import abc
import itertools
from collections.abc import Iterator

import numpy as np

from solvers.legality import zones_of
from solvers.model import Bytes, Flags, Ints
from solvers.policy.choice import pairs_of
from solvers.policy.groups import View
from solvers.policy.reachable import ROLLS, first_marks, follow_rows, marked_steps
from solvers.policy.table import Builder, encode
from thousand.core.compiled import Detail, compile_rules
from thousand.core.moves import Move, legal_moves
from thousand.core.positions import Position, sides
from thousand.core.rules import Rules
from thousand.strategies.audit import Audited, Moves
from thousand.strategies.base import MoveTable
from thousand.strategies.positions import Positions, copies_of, positions_of, standing_arrays


class Full(Audited):
    """A full strategy is shown sorted rolls, from its own side, and never a forced move."""

    detail: Detail = "faces"  # Rolls that are alike at this level of detail share one answer.
    is_full = True
    vectorized = True

    @abc.abstractmethod
    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        """Return, for each position, the index of its move in `moves`."""

    def view(self, rules: Rules) -> View:
        return View("standing", "standing")

    def decide(self, rules: Rules, position: Position, moves: Moves, **in_game: object) -> Move:
        return moves[int(self.pick(rules, copies_of(position), moves)[0])]

    def makes_in_batch(self, rules: Rules, position: Position, move: Move, size: int) -> Flags:
        moves = legal_moves(compile_rules(rules), sides(position)[0], position.turn, position.roll)
        return np.equal(self.pick(rules, copies_of(position, size), moves), moves.index(move))

    def fill_table(self, rules: Rules) -> MoveTable:
        """Follow many pairs' turns together, from no steps in hand upwards.

        The rows for one number of steps show which places are reached with more steps.
        """
        compiled, groups = compile_rules(rules), self.groups(rules)
        classes, movers_done = compiled.classes(self.detail), 0
        builder = Builder(classes.model, compiled.board, groups)
        with self.asking() as report:
            # A batch holds some of the movers. `row_of[mover, opponent, in_hand]` is to be filled.
            for batch, row_of in builder.batches():
                _, opponent_count, longest = row_of.shape
                pairs = pairs_of(batch, groups.others)
                marks = first_marks(classes.model, len(batch), longest, opponent_count)
                marks[~compiled.real[batch]] = 0  # No turn begins on the dump truck.
                for in_hand in marked_steps(marks):
                    # `reached[dice, pair]` says whether that pair rolls so many dice here.
                    reached = (np.hstack(list(marks[:, in_hand])) & ROLLS) > 0
                    active = np.flatnonzero(reached.any(axis=0))
                    rows = self._move_rows(rules, in_hand, pairs[active], reached[:, active])
                    row_of.reshape(len(pairs), longest)[active, in_hand] = builder.add(rows)
                    follow_rows(classes.model, builder.rows, row_of, in_hand, marks)
                    # The bar rises quickly at first, as most positions have few steps in hand.
                    batch_done = 1 - (1 - in_hand / longest) ** 3
                    report((movers_done + batch_done * len(batch)) / len(groups.movers))
                movers_done += len(batch)
        return MoveTable(builder.finish(), classes)

    def _move_rows(self, rules: Rules, in_hand: int, pairs: Ints, reached: Flags) -> Bytes:
        """Return a row of encoded moves for each pair, asking only about the dice `reached`."""
        compiled, standings = compile_rules(rules), standing_arrays(rules)
        rolls, (movers, others) = compiled.classes(self.detail).rolls, pairs.T
        by_class = np.zeros((len(rolls), len(pairs)), np.uint8)
        for roll_class, asked, moves in self._questions(rules, in_hand, movers, reached):
            roll, picked = rolls[roll_class], np.zeros(len(asked), np.int64)
            if len(moves) > 1:
                mine, theirs = standings.at(movers[asked]), standings.at(others[asked])
                positions = positions_of(mine, theirs, in_hand * rules.step, roll)
                picked = self.pick(rules, positions, moves)
            keeps = [offer.faces for offer in compiled.offers[roll]]
            codes = [encode(keeps.index(move.keep), move.bank) for move in moves]
            by_class[roll_class, asked] = np.array(codes, np.uint8)[picked]
        return by_class.T.copy()

    def _questions(
        self, rules: Rules, in_hand: int, movers: Ints, reached: Flags
    ) -> Iterator[tuple[int, Ints, Moves]]:
        """Yield a class of roll, the indices of some pairs, and the legal moves that they share.

        `movers` holds each pair's mover, and one mover's pairs lie side by side. Neighbouring
        movers mostly have the same legal moves, and are then asked together. They are parted only
        if a keep's *zone* differs, as when just one of them may bank it.
        """
        compiled = compile_rules(rules)
        classes = compiled.classes(self.detail)
        model = classes.model
        for dice in range(1, model.dice + 1):
            rolling = np.flatnonzero(reached[dice])
            if not len(rolling):
                continue
            # The pairs of the mover `each_mover[n]` are `rolling[bounds[n] : bounds[n + 1]]`.
            starts = np.flatnonzero(np.diff(movers[rolling], prepend=-1))
            each_mover, bounds = movers[rolling[starts]], [*starts.tolist(), len(rolling)]
            zones = zones_of(compiled.board, each_mover, in_hand + model.points.astype(np.int64))
            differs_from_next = zones[:-1] != zones[1:]  # This is indexed by mover and keep.
            for roll_class in range(model.first_class[dice], model.first_class[dice + 1]):
                keeps = slice(model.first_keep[roll_class], model.first_keep[roll_class + 1])
                cuts = (np.flatnonzero(differs_from_next[:, keeps].any(axis=1)) + 1).tolist()
                for first, end in itertools.pairwise([0, *cuts, len(each_mover)]):
                    mine, roll = compiled.standings[each_mover[first]], classes.rolls[roll_class]
                    if moves := legal_moves(compiled, mine, in_hand * rules.step, roll):
                        yield roll_class, rolling[bounds[first] : bounds[end]], moves
