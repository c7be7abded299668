"""Strategies that see the position and choose among the legal moves."""

import abc
import itertools
from collections.abc import Iterator

import numpy as np

from solvers.game.evaluate import QUICK_POSITIONS
from solvers.legality import zones_of
from solvers.model import Counts, Flags, Ints, Progress
from solvers.policy.groups import groups_for
from solvers.policy.moves import encode
from solvers.policy.table import Builder
from thousand.core.compiled import Detail, compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, legal_moves
from thousand.core.rules import Rules
from thousand.language.message import Message
from thousand.strategies.base import Bot, fault
from thousand.strategies.chance import CHANGED_ITS_MIND
from thousand.strategies.move_table import MoveTable
from thousand.strategies.positions import Positions, StandingArrays, only, positions_of
from thousand.system.progress import progress

Moves = tuple[Move, ...]

_RECHECKS = 300


class Full(Bot):
    """Sees positions from its own side, with the roll sorted. A forced move is not asked about."""

    detail: Detail = "faces"
    changed_its_mind = CHANGED_ITS_MIND

    @abc.abstractmethod
    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        """For each position, the place of its move in `moves`."""

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        now, moves = game.position, game.legal_moves()
        if len(moves) == 1:
            return moves[0]
        return moves[int(self.pick(game.rules, only(now), moves)[0])]

    def recheck(self, rules: Rules, positions: Positions, moves: Moves, before: int) -> None:
        """Raise unless one position gets the answer that it got before."""
        if self.pick(rules, positions, moves)[0] != before:
            raise fault(self, positions[0], self.changed_its_mind)

    def is_slow(self, rules: Rules) -> bool:
        board = compile_rules(rules).board
        groups = groups_for(board, self.view(rules))
        return not board.rising and len(groups.movers) * len(groups.others) > QUICK_POSITIONS

    def tabulate(self, rules: Rules) -> MoveTable | None:
        asking = _Asking(self, rules)
        with progress(Message("work.asking", name=self.name)) as report:
            for movers, row_of in asking.builder.batches():
                asking.follow_turns(movers, row_of, report)
        samples = asking.samples[:: -1 - len(asking.samples) // _RECHECKS]
        for mover, other, turn, faces, moves, before in samples:
            position = positions_of(asking.every.at(mover), asking.every.at(other), turn, faces)
            self.recheck(rules, position, moves, before)
        return MoveTable(asking.builder.finish(), asking.classes)


class _Asking:
    """Follows a strategy's turns from every pair of standings, in waves of equal points."""

    def __init__(self, strategy: Full, rules: Rules) -> None:
        self.strategy, self.rules, self.compiled = strategy, rules, compile_rules(rules)
        self.classes, self.board = self.compiled.classes(strategy.detail), self.compiled.board
        groups = groups_for(self.board, strategy.view(rules))
        self.builder = Builder(self.classes.model, self.board, groups)
        self.every = StandingArrays.of(self.compiled.standings)
        self.samples: list[tuple[Ints, Ints, int, tuple[int, ...], Moves, int]] = []
        self.done = 0

    def follow_turns(self, movers: Ints, row_of: Counts, report: Progress) -> None:
        groups, step, longest = self.builder.groups, self.compiled.step, row_of.shape[2]
        mover_of = np.repeat(movers, len(groups.others))
        other_of = np.tile(groups.others, len(movers))
        reached = np.zeros((longest, self.rules.dice + 1, len(mover_of)), np.bool_)
        reached[0, -1] = self.compiled.real[mover_of]
        for turn in range(longest):
            pairs = np.flatnonzero(reached[turn].any(axis=0))
            wave = np.zeros((len(self.classes.rolls), len(pairs)), np.uint8)
            for roll, places, moves in self._questions(
                turn, mover_of[pairs], reached[turn][:, pairs]
            ):
                here, faces = pairs[places], self.classes.rolls[roll]
                picked = np.zeros(len(here), np.int64)
                if len(moves) > 1:
                    picked = self._ask(mover_of[here], other_of[here], turn, faces, moves)
                keeps = [offer.faces for offer in self.compiled.offers[faces]]
                codes = [encode(keeps.index(move.keep), move.bank) for move in moves]
                wave[roll, places] = np.array(codes, np.uint8)[picked]
                for place in np.flatnonzero(np.bincount(picked)).tolist():
                    if not (move := moves[place]).bank:
                        onward = reached[turn + move.points // step, move.dice_left]
                        onward[here[picked == place]] = True
                share = 1 - (1 - turn / longest) ** 3
                report((self.done + share * len(movers)) / len(groups.movers))
            row_of.reshape(-1, longest)[pairs, turn] = self.builder.add(wave.T.copy())
        self.done += len(movers)

    def _ask(
        self, movers: Ints, others: Ints, turn: int, faces: tuple[int, ...], moves: Moves
    ) -> Ints:
        sides, points = (self.every.at(movers), self.every.at(others)), turn * self.compiled.step
        picked = self.strategy.pick(self.rules, positions_of(*sides, points, faces), moves)
        if len(self.samples) < 20_000:
            self.samples.append((movers[[-1]], others[[-1]], points, faces, moves, int(picked[-1])))
        return picked

    def _questions(
        self, turn: int, movers: Ints, reached: Flags
    ) -> Iterator[tuple[int, Ints, Moves]]:
        """A class, the places in a wave that have the same moves with it, and those moves."""
        model, board, standings = self.classes.model, self.board, self.compiled.standings
        for dice in range(1, model.dice + 1):
            places = np.flatnonzero(reached[dice])
            if not len(places):
                continue
            starts = np.flatnonzero(np.diff(movers[places], prepend=-1))
            distinct, bounds = movers[places[starts]], [*starts.tolist(), len(places)]
            zones = zones_of(board, distinct, turn + model.points.astype(np.int64))
            changes = zones[1:] != zones[:-1]
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                keeps = slice(model.first_keep[roll], model.first_keep[roll + 1])
                cuts = (np.flatnonzero(changes[:, keeps].any(axis=1)) + 1).tolist()
                for first, last in itertools.pairwise([0, *cuts, len(distinct)]):
                    standing, faces = standings[distinct[first]], self.classes.rolls[roll]
                    if moves := legal_moves(
                        self.compiled, standing, turn * self.compiled.step, faces
                    ):
                        yield roll, places[bounds[first] : bounds[last]], moves
