"""Strategies that see the position and choose among the legal moves."""

import abc
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from solvers.model import Ints
from solvers.policy.table import Builder
from thousand.core.game import Game
from thousand.core.moves import Move, legal_moves
from thousand.core.rules import Rules
from thousand.core.standings import bare
from thousand.core.tables import Detail, Tables, tables_for
from thousand.strategies.base import Bot, fault
from thousand.strategies.move_table import MoveTable
from thousand.strategies.positions import Positions, StandingArrays, only, positions_of
from thousand.strategies.stop_rules import CHANGED_ITS_MIND
from thousand.system.progress import progress

Moves = tuple[Move, ...]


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

    def tabulate(self, rules: Rules) -> MoveTable | None:
        """Follow its turns from every pair of scores, in waves of equal points in the turn."""
        tables, opponents = tables_for(rules), self._opponents(rules)
        classes, size, step = tables.classes(self.detail), tables.steps, tables.step
        every = StandingArrays.of(tables.standings)
        builder = Builder(classes.model, opponents)
        reached = np.zeros((size, rules.dice + 1, size * opponents), np.bool_)
        reached[0, rules.dice] = True
        samples: list[tuple[Positions, Moves, int]] = []
        with progress(f"Asking {self.name}") as report:
            for turn in range(size):
                pairs = np.flatnonzero(reached[turn].any(axis=0))
                wave = np.zeros((len(classes.rolls), len(pairs)), np.uint8)
                for kind, places, moves in _batches(
                    tables, self.detail, turn, pairs, opponents, reached
                ):
                    here, roll = pairs[places], classes.rolls[kind]
                    picked = np.zeros(len(here), np.int64)
                    if len(moves) > 1:
                        positions = positions_of(
                            every.at(here // opponents),
                            every.at(here % opponents),
                            turn * step,
                            roll,
                        )
                        picked = self.pick(rules, positions, moves)
                        if not self.is_built_in and len(samples) < 20_000:
                            samples.append((only(positions[-1]), moves, picked[-1]))
                    faces = [offer.faces for offer in tables.offers[roll]]
                    codes = np.array(
                        [1 + 2 * faces.index(m.keep) + m.bank for m in moves], np.uint8
                    )
                    wave[kind, places] = codes[picked]
                    for place in np.flatnonzero(np.bincount(picked)):
                        if not (move := moves[place]).bank:
                            reached[
                                turn + move.points // step, move.dice_left, here[picked == place]
                            ] = True
                    report(1 - (1 - turn / size) ** 3)
                builder.row_of.reshape(-1, size)[pairs, turn] = builder.add(wave.T.copy())
        for positions, moves, before in reversed(samples):
            if self.pick(rules, positions, moves)[0] != before:
                raise fault(self, positions[0], self.changed_its_mind)
        return MoveTable(builder.finish(), classes)


def _batches(
    tables: Tables, detail: Detail, turn: int, pairs: Ints, opponents: int, reached: Any
) -> Iterator[tuple[int, Ints, Moves]]:
    """A wave's questions: a class, the places in `pairs` that have the same moves, and those."""
    model, rolls = tables.classes(detail)[:2]
    for dice in range(1, model.dice + 1):
        places = np.flatnonzero(reached[turn, dice, pairs])
        if not len(places):
            continue
        scores, starts = np.unique(pairs[places] // opponents, return_index=True)
        bounds = [*starts.tolist(), len(places)]
        totals = (scores + turn)[:, None] + model.points
        # Which moves are legal follows from where each keep's total lies.
        zones = np.sign(totals - model.target) + 3 * (totals >= model.floor[scores, None])
        changes = zones[1:] != zones[:-1]
        for kind in range(model.first_class[dice], model.first_class[dice + 1]):
            keeps = slice(model.first_keep[kind], model.first_keep[kind + 1])
            cuts = [0, *(np.flatnonzero(changes[:, keeps].any(axis=1)) + 1).tolist(), len(scores)]
            for first, last in itertools.pairwise(cuts):
                score = int(scores[first]) * tables.step
                if moves := legal_moves(
                    tables, bare(tables.rules, score), turn * tables.step, rolls[kind]
                ):
                    yield kind, places[bounds[first] : bounds[last]], moves
