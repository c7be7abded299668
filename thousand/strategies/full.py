"""Full strategies, which see the roll and choose among all the legal moves.

Here a *pair* is two indices of standings: the mover's, and then the opponent's. A table has a
*row* for each pair and each number of steps in hand, and a row has a move for each class of roll.

The strategy is asked only about what its own play can reach. The array of *marks* records that:
`marks[mover, in_hand, dice, opponent]` has the bit `ROLLS` if some turn rolls so many dice there.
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
    """The base class of full strategies. It plays, and fills a table, by calling `pick`.

    `pick` is shown sorted rolls, from the mover's side, and never a forced move.
    """

    # With "faces" each roll is a class of its own. With "keeps", rolls with the same keeps are one.
    detail: Detail = "faces"
    is_full = True
    vectorized = True

    @abc.abstractmethod
    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        """Return, for each position, the index of its move in `moves`."""

    def view(self, rules: Rules) -> View:
        return View(me="standing", opponent="standing")

    def decide(self, rules: Rules, position: Position, moves: Moves, **in_game: object) -> Move:
        return moves[int(self.pick(rules, copies_of(position), moves)[0])]

    def makes_in_batch(self, rules: Rules, position: Position, move: Move, size: int) -> Flags:
        """Say for each of `size` copies of a position whether `move` is made, for the audit."""
        mine, _ = sides(position)
        moves = legal_moves(compile_rules(rules), mine, position.turn, position.roll)
        return np.equal(self.pick(rules, copies_of(position, size), moves), moves.index(move))

    def fill_table(self, rules: Rules) -> MoveTable:
        """Ask for the moves at 0 steps in hand, mark where they lead, and go on upwards."""
        compiled = compile_rules(rules)
        classes = compiled.classes(self.detail)
        groups = self.groups(rules)  # Standings that look alike to the strategy are asked once.
        builder = Builder(classes.model, compiled.board, groups)
        movers_done = 0
        with self.asking() as report:
            # `builder.add` stores rows and returns their numbers. These go in the blank array
            # `row_of[mover, opponent, in_hand]`, which the builder reads when the batch is done.
            for batch, row_of in builder.batches():
                _, opponent_count, longest = row_of.shape
                pairs = pairs_of(batch, groups.others)
                row_of_pair = row_of.reshape(len(pairs), longest)  # This shares `row_of`'s memory.
                marks = first_marks(classes.model, len(batch), longest, opponent_count)
                marks[~compiled.real[batch]] = 0  # No turn begins on the dump truck.
                for in_hand in marked_steps(marks):  # `follow_rows` adds marks as the loop goes.
                    # `reached[dice, pair]` says whether that pair rolls so many dice here.
                    marks_by_dice = marks[:, in_hand].swapaxes(0, 1).reshape(-1, len(pairs))
                    reached = (marks_by_dice & ROLLS) > 0
                    active = np.flatnonzero(reached.any(axis=0))
                    rows = self._move_rows(rules, in_hand, pairs[active], reached[:, active])
                    row_of_pair[active, in_hand] = builder.add(rows)
                    follow_rows(classes.model, builder.rows, row_of, in_hand, marks)
                    # Most questions have few steps in hand, so progress is fastest at first.
                    batch_done = 1 - (1 - in_hand / longest) ** 3
                    report((movers_done + batch_done * len(batch)) / len(groups.movers))
                movers_done += len(batch)
        return MoveTable(builder.finish(), classes)

    def _move_rows(self, rules: Rules, in_hand: int, pairs: Ints, reached: Flags) -> Bytes:
        """Return a row of encoded moves for each pair, asking only about the dice `reached`."""
        compiled, standings = compile_rules(rules), standing_arrays(rules)
        rolls = compiled.classes(self.detail).rolls
        movers, others = pairs.T
        by_class = np.zeros((len(rolls), len(pairs)), np.uint8)
        for roll_class, asked, moves in self._questions(rules, in_hand, movers, reached):
            roll = rolls[roll_class]
            if len(moves) == 1:
                picked = np.zeros(len(asked), np.int64)
            else:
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

        `movers` holds each pair's mover, and one mover's pairs lie side by side. To save calls,
        neighbouring movers are asked together if they have the same legal moves. They do if every
        keep has the same *zone* for both: a label that says whether it may be banked or rolled on.
        """
        compiled = compile_rules(rules)
        classes = compiled.classes(self.detail)
        model = classes.model
        for dice in range(1, model.dice + 1):
            rolling = np.flatnonzero(reached[dice])  # These pairs roll so many dice.
            if not len(rolling):
                continue
            mover_changes = np.flatnonzero(np.diff(movers[rolling], prepend=-1))
            each_mover = movers[rolling[mover_changes]]
            # The pairs of the mover `each_mover[n]` are `rolling[bounds[n] : bounds[n + 1]]`.
            bounds = [*mover_changes.tolist(), len(rolling)]
            steps_after_keep = in_hand + model.points.astype(np.int64)
            zones = zones_of(compiled.board, each_mover, steps_after_keep)
            differs_from_next = zones[:-1] != zones[1:]  # This is indexed by mover and keep.
            for roll_class in range(model.first_class[dice], model.first_class[dice + 1]):
                keeps = slice(model.first_keep[roll_class], model.first_keep[roll_class + 1])
                # A cut is a mover whose legal moves may differ from those of the mover before.
                cuts = (np.flatnonzero(differs_from_next[:, keeps].any(axis=1)) + 1).tolist()
                for first, end in itertools.pairwise([0, *cuts, len(each_mover)]):
                    mine, roll = compiled.standings[each_mover[first]], classes.rolls[roll_class]
                    if moves := legal_moves(compiled, mine, in_hand * rules.step, roll):
                        yield roll_class, rolling[bounds[first] : bounds[end]], moves
