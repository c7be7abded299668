"""Improving a card one number at a time. It has no clock, so the same rules give the same card."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from solvers.game import bundles, evaluate, matchup, simulator
from solvers.model import Floats, Progress
from solvers.native.vectors import LANES
from solvers.policy.card import Numbers
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.language.message import Message
from thousand.pocket.cards import table_for
from thousand.solving.compute import turns_to_finish
from thousand.strategies import solved
from thousand.strategies.move_table import MoveTable
from thousand.strategies.solved import Solved
from thousand.strategies.tabulating import table_bytes
from thousand.system import memory, work
from thousand.system.threads import worker_count

# A number of the card: a field, and for a row of numbers the places that it stands for.
Knob = tuple[str, tuple[int, ...]]

WORTH_A_CHANGE = 1e-6
FINAL_GAMES = 1_000_000
_TRIAL_TURNS = 4_000_000  # of each player, in all the games that one card plays
_MAX_TURNS = 2_000
_TINY = 200  # standings


class Judge:
    """Plays cards: exactly against `optimal` where scores only rise, or the game is tiny.

    Elsewhere that is too slow, so each plays the same sampled games against `fewest-turns`.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, self.board = rules, compile_rules(rules).board
        self.optimal, self.workers = Solved("optimal", solved.optimal), min(worker_count(None), 4)
        making, keeping = table_bytes(self.optimal, rules)
        size = 2 * making + (10 * keeping if self.board.rising else 0)
        memory.require(size, Message("card.search"))
        self.exact = self.board.rising or len(self.board.score) <= _TINY
        rival = self.optimal if self.exact else Solved("", solved.fewest_turns)
        self.rival = rival.tabulate(rules)
        turns = 1.0 if self.exact else turns_to_finish(rules)[self.board.start]
        self.games = int(np.clip(_TRIAL_TURNS / turns, 2_000, 300_000))
        self.nudges = (1, -1, 2, -2, 4, -4, 10, -10) if self.exact else (1, -1, 3, -3)

    def chances(self, cards: list[Numbers]) -> Floats:
        def each(measure: Any) -> list[Any]:
            tasks = (functools.partial(measure, card) for card in cards)
            return list(work.results(tasks, None, self.workers))

        if not self.exact:
            return np.array(each(lambda card: self._sample(card, self.rival, self.games, 1)))
        players = each(lambda card: table_for(self.rules, card).outcomes)
        parts = (players[n : n + LANES] for n in range(0, len(players), LANES))
        played = [bundles.matches(self.board, part, self.rival.outcomes) for part in parts]
        return np.array(np.concatenate(played).mean(axis=1))

    def grade(self, card: Numbers) -> tuple[float, int]:
        """Its chance against `optimal`, and the games that this was sampled from, if any."""
        if self.exact:
            return float(self.chances([card])[0]), 0
        best = self.optimal.tabulate(self.rules)
        if evaluate.is_quick(self.board):
            own = table_for(self.rules, card).outcomes
            return sum(evaluate.match(self.board, own, best.outcomes)) / 2, 0
        return self._sample(card, best, FINAL_GAMES, 2), FINAL_GAMES

    def _sample(self, card: Numbers, rival: MoveTable, games: int, seed: int) -> float:
        policies, rolls = (
            [table_for(self.rules, card).policy, rival.policy],
            rival.classes.ordered_rolls(),
        )
        both, start = (
            matchup.lay_out(rival.policy.model, policies, [rolls, rolls]),
            self.board.start,
        )
        no_rows, watch = np.zeros((0, 6), np.int64), work.unless_abandoned
        tally = simulator.play(both, seed, range(games), _MAX_TURNS, (start, start), no_rows, watch)
        won, lost = tally.sum(axis=0)[[simulator.WON_BY_0, simulator.WON_BY_1]]
        return float(0.5 + (won - lost) / games / 2)

    def best_of(self, cards: list[Numbers]) -> tuple[Numbers, float]:
        chances = self.chances(cards)
        return cards[int(chances.argmax())], float(chances.max())

    def climb(
        self, card: Numbers, knobs: list[Knob], passes: int, report: Progress
    ) -> tuple[Numbers, float]:
        best = self.best_of([card])[1]
        for done in range(passes):
            before = best
            for place, knob in enumerate(knobs):
                tried, chance = self.best_of(list(self._nudged(card, knob)))
                if chance > best + WORTH_A_CHANGE:
                    card, best = tried, chance
                report((done + place / len(knobs)) / passes)
            if best == before:
                break
        return card, best

    def _nudged(self, card: Numbers, knob: Knob) -> Iterator[Numbers]:
        name, places = knob
        value: Any
        for nudge in self.nudges:
            if not places:
                value = max(getattr(card, name) + nudge, int(name in ("wary", "overtake")))
            else:
                value = getattr(card, name).copy()
                value[list(places)] += nudge
                if name.endswith("bonus"):  # only the differences between bonuses count
                    value -= value.min()
                elif name != "leaving":
                    value = np.maximum(value, int(name == "bank_from"))
            yield card._replace(**{name: value})
