"""Comparing cards during the search. Nothing here reads a clock, so a search always ends alike."""

import collections
import functools

import numpy as np

from solvers.game import bundles, evaluate
from solvers.model import Floats, Ints
from solvers.native.vectors import LANES
from solvers.policy.card import Numbers, groups_of, rough_outcomes, value_turns
from solvers.scoreboard import after_bank
from solvers.turn.forward import Outcomes
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.language.message import Message
from thousand.pocket.cards import table_for, wary_standings
from thousand.solving.solution import solve, values_of
from thousand.strategies import solved
from thousand.strategies.solved import Solved
from thousand.strategies.tabulating import table_bytes
from thousand.system import memory, work
from thousand.system.progress import progress
from thousand.system.threads import worker_count

_SAMPLED_TURNS = 100_000
_LONGEST_GAME = 2_000  # A sampled game is abandoned after this many turns.
_MOST_WORKERS = 4


class Judge:
    """Rates cards by their chance against `optimal`.

    Where scores only rise, it plays an exact match. Elsewhere a match for each card would take too
    long. There it samples the positions at which turns begin, once, and adds up what each card's
    turn gives up in them against the best turn.
    """

    def __init__(self, rules: Rules, first_guess: Numbers) -> None:
        self._rules, self._compiled = rules, compile_rules(rules)
        self._board, self._wary = self._compiled.board, wary_standings(rules)
        self._optimal = Solved("optimal", solved.optimal)
        making, keeping = table_bytes(self._optimal, rules)
        matches = bundles.memory(len(self._board.score)) if self._board.rising else 0
        memory.require(2 * making + keeping + matches, Message("card.search"))
        self._workers = min(worker_count(None), _MOST_WORKERS)
        if not self._board.rising:
            self._after = values_of(solve(rules)).valuation.after
            self._pairs, self._per_game = self._sample_turns(first_guess)

    def chances(self, cards: list[Numbers]) -> Floats:
        """Return each card's chance, averaged over both seats."""
        if self._board.rising:
            rival = self._optimal.tabulate(self._rules).outcomes
            parts = [cards[first : first + LANES] for first in range(0, len(cards), LANES)]
            tasks = [functools.partial(self._play, part, rival) for part in parts]
        else:
            tasks = [functools.partial(self._estimate, card) for card in cards]
        return np.concatenate(list(work.results(tasks, None, self._workers)))

    def grade(self, card: Numbers) -> float:
        """Return the card's exact chance, from the table that it really plays by."""
        own, rival = table_for(self._rules, card), self._optimal.tabulate(self._rules)
        players, workers = (own.outcomes, rival.outcomes), worker_count(None)
        with progress(Message("card.grading")) as report:
            return sum(evaluate.match(self._board, *players, report, workers=workers)) / 2

    def _outcomes(self, card: Numbers, movers: Ints, others: Ints) -> tuple[Ints, Floats]:
        """Return rows of chances, and the number of the row for each mover against each other."""
        groups = groups_of(self._board, card, self._wary)
        row_of, chances = rough_outcomes(
            self._compiled.model, self._board, card, self._wary, groups
        )
        columns = groups.other_of[others] if len(groups.other_of) > 1 else 0
        return row_of[groups.mover_of[movers], columns], chances

    def _play(self, cards: list[Numbers], rival: Outcomes) -> Floats:
        every, players = np.arange(len(self._board.score)), []
        for card in cards:
            row_of, chances = self._outcomes(card, every[:, None], every)
            starts = np.ascontiguousarray(row_of * chances.shape[1], np.uint32)
            players.append(Outcomes(starts, chances.ravel()))
        first, second = bundles.matches(self._board, players, rival).T
        return np.asarray(first + second) / 2

    def _estimate(self, card: Numbers) -> Floats:
        movers, others = self._pairs.T
        row_of, chances = self._outcomes(card, movers, others)
        values, worths = np.zeros(len(movers)), np.zeros(self._board.longest + 1)
        value_turns(self._board, self._after, self._pairs, row_of, chances, worths, values)
        losses = 1.0 - self._after[movers, others] - values
        return np.array([0.5 - np.sum(self._per_game * losses)])

    def _sample_turns(self, card: Numbers) -> tuple[Ints, Floats]:
        """Let a card that ignores the opponent play itself.

        Returns the pairs of standings at which turns began, and how often one player meets each.
        """
        board, every = self._board, np.arange(len(self._board.score))
        row_of, chances = self._outcomes(card, every, every)
        cumulative = chances[:, 1:].cumsum(axis=1)
        seen: collections.Counter[tuple[int, int]] = collections.Counter()
        rng, games = np.random.default_rng(0), 0
        while seen.total() < _SAMPLED_TURNS:
            mover, other, games = board.start, board.start, games + 1
            for draw in rng.random(_LONGEST_GAME):
                seen[mover, other] += 1
                steps = 1 + int(cumulative[row_of[mover]].searchsorted(draw))
                if steps > board.need[mover]:
                    mover, other = other, board.lost[mover]
                else:
                    other, mover = after_bank(board, mover, other, steps)
                if other == len(every):  # The player who has just moved has won.
                    break
        pairs = sorted(seen)
        return np.array(pairs), np.array([seen[pair] for pair in pairs]) / (2 * games)
