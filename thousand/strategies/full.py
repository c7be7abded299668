"""Full strategies, which see the roll and choose among all the legal moves.

The table of such a strategy has a row of moves for each *pair* (a mover's standing and an
opponent's) and each amount of points in the turn. It is filled only where the strategy's own play
can lead. The *marks* of `solvers.policy.reachable` record those places.
"""

import abc
import itertools
from collections.abc import Iterator

import numpy as np

from solvers.legality import zones_of
from solvers.model import Bytes, Flags, Ints
from solvers.policy.choice import pairs_of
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

    def decide(self, rules: Rules, position: Position, moves: Moves, **in_game: object) -> Move:
        return moves[int(self.pick(rules, copies_of(position), moves)[0])]

    def makes_in_batch(self, rules: Rules, position: Position, move: Move, size: int) -> Flags:
        moves = legal_moves(compile_rules(rules), sides(position)[0], position.turn, position.roll)
        return np.equal(self.pick(rules, copies_of(position, size), moves), moves.index(move))

    def fill_table(self, rules: Rules) -> MoveTable:
        """Walk the turns from all pairs of standings together, in the order of their points."""
        compiled, groups = compile_rules(rules), self.groups(rules)
        classes, opponent_count, movers_done = compiled.classes(self.detail), len(groups.others), 0
        builder = Builder(classes.model, compiled.board, groups)
        with self.asking() as report:
            for batch, row_of in builder.batches():
                longest = row_of.shape[2]
                # These two arrays hold the standings of each pair.
                movers, others = pairs_of(batch, groups.others).T
                marks = first_marks(classes.model, len(batch), longest, opponent_count)
                marks[~compiled.real[batch]] = 0  # No turn begins on the dump truck.
                for turn in marked_steps(marks):
                    # `reached[dice, pair]` says whether that pair rolls so many dice here.
                    reached = (np.hstack(list(marks[:, turn])) & ROLLS) > 0
                    pairs = np.flatnonzero(reached.any(axis=0))
                    rows = self._move_rows(
                        rules, turn, movers[pairs], others[pairs], reached[:, pairs]
                    )
                    row_of.reshape(-1, longest)[pairs, turn] = builder.add(rows)
                    follow_rows(classes.model, builder.rows, row_of, turn, marks)
                    # This curve is only for the progress bar. It rises quickly at first, because
                    # most positions have few points in the turn.
                    share = 1 - (1 - turn / longest) ** 3
                    report((movers_done + share * len(batch)) / len(groups.movers))
                movers_done += len(batch)
        return MoveTable(builder.finish(), classes)

    def _move_rows(
        self, rules: Rules, turn: int, movers: Ints, others: Ints, reached: Flags
    ) -> Bytes:
        """Return a row of encoded moves for each pair, with an entry for each class of roll.

        `turn` is in scoring steps. Only the rolls that `reached[dice, pair]` allows are asked
        about.
        """
        compiled, standings = compile_rules(rules), standing_arrays(rules)
        rolls = compiled.classes(self.detail).rolls
        by_class = np.zeros((len(rolls), len(movers)), np.uint8)
        for roll, pairs, moves in self._questions(rules, turn, movers, reached):
            picked = np.zeros(len(pairs), np.int64)
            if len(moves) > 1:
                mine, theirs = standings.at(movers[pairs]), standings.at(others[pairs])
                positions = positions_of(mine, theirs, turn * rules.step, rolls[roll])
                picked = self.pick(rules, positions, moves)
            keeps = [offer.faces for offer in compiled.offers[rolls[roll]]]
            codes = [encode(keeps.index(move.keep), move.bank) for move in moves]
            by_class[roll, pairs] = np.array(codes, np.uint8)[picked]
        return by_class.T.copy()

    def _questions(
        self, rules: Rules, turn: int, movers: Ints, reached: Flags
    ) -> Iterator[tuple[int, Ints, Moves]]:
        """Yield a class of roll, a run of pairs that have the same moves with it, and the moves."""
        compiled = compile_rules(rules)
        classes = compiled.classes(self.detail)
        model = classes.model
        for dice in range(1, model.dice + 1):
            pairs = np.flatnonzero(reached[dice])
            if not len(pairs):
                continue
            # The pairs come in runs, one for each mover. Neighbouring movers have the same legal
            # moves, unless a keep falls in different *zones* for them: for example, only one of
            # them may bank it. The runs are merged, and cut only at such changes.
            starts = np.flatnonzero(np.diff(movers[pairs], prepend=-1))
            distinct, bounds = movers[pairs[starts]], [*starts.tolist(), len(pairs)]
            zones = zones_of(compiled.board, distinct, turn + model.points.astype(np.int64))
            changes = zones[1:] != zones[:-1]  # This is indexed by mover and keep.
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                keeps = slice(model.first_keep[roll], model.first_keep[roll + 1])
                cuts = (np.flatnonzero(changes[:, keeps].any(axis=1)) + 1).tolist()
                for first, last in itertools.pairwise([0, *cuts, len(distinct)]):
                    standing, faces = compiled.standings[distinct[first]], classes.rolls[roll]
                    if moves := legal_moves(compiled, standing, turn * rules.step, faces):
                        yield roll, pairs[bounds[first] : bounds[last]], moves
