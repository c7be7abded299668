"""Rating the candidate cards of a search.

A card's rating is its chance to win against `optimal`. The ratings are deterministic, so the same
rules always lead to the same card.

Where scores only rise, each card plays a match, computed over all positions. Where they can fall,
that would take too long. The judge then samples, once, the positions at which turns begin. It rates
a card by how much its turns lose in those positions, compared with the best turns.
"""

import collections
import functools

import numpy as np

from solvers.game import bundles, evaluate
from solvers.model import Floats, Ints, Outcomes
from solvers.native.vectors import LANES
from solvers.policy.card import Numbers, groups_of, rough_outcomes, value_outcomes
from solvers.scoreboard import after_bank
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.language.message import Message
from thousand.pocket.cards import standings_with_two_bolts, table_for
from thousand.solving.solution import solve, values_of
from thousand.strategies.solved import Solved, optimal
from thousand.strategies.tabulating import table_bytes
from thousand.system import memory, work
from thousand.system.progress import progress
from thousand.system.threads import worker_count

_SAMPLED_TURNS = 100_000  # Where scores can fall, cards are rated on about this many turns.
_LONGEST_GAME = 2_000  # A sampled game is abandoned after this many turns.
_MOST_WORKERS = 4  # Few cards are compared at a time, so more threads would wait.


class Judge:
    """Rates many cards quickly with `chances`, and one card exactly with `grade`."""

    def __init__(self, rules: Rules, first_guess: Numbers) -> None:
        """`first_guess` is the card that plays the sampled games. It must ignore the opponent."""
        self._rules, self._compiled = rules, compile_rules(rules)
        self._board = self._compiled.board
        # A card may bank sooner when one more bolt would bring a fine. This has a flag by standing.
        self._has_two_bolts = standings_with_two_bolts(rules)
        self._optimal = Solved("optimal", optimal)
        # Memory must hold two tables of moves, the outcomes of `optimal`, and a batch of matches.
        for_table, for_outcomes = table_bytes(self._optimal, rules)
        for_matches = bundles.memory(len(self._board.score)) if self._board.rising else 0
        memory.require(2 * for_table + for_outcomes + for_matches, Message("card.search"))
        self._workers = min(worker_count(None), _MOST_WORKERS)
        if not self._board.rising:
            # `after[other, mover]` is the mover's chance to win once their turn has ended on these
            # standings, if both then play their best.
            self._after = values_of(solve(rules)).valuation.after
            self._sampled_pairs, self._visits_per_game = self._sample_turns(first_guess)

    def chances(self, cards: list[Numbers]) -> Floats:
        """Return each card's chance to win, averaged over both seats."""
        if not self._board.rising:
            return np.array(list(work.run_each(self._estimate, cards, workers=self._workers)))
        rival = self._optimal.tabulate(self._rules).outcomes
        play = functools.partial(self._play_matches, rival=rival)
        # One call plays up to `LANES` matches at once.
        parts = [cards[first : first + LANES] for first in range(0, len(cards), LANES)]
        return np.concatenate(list(work.run_each(play, parts, workers=self._workers)))

    def grade(self, card: Numbers) -> float:
        """Return the card's exact chance to win. Unlike `chances`, this takes no shortcuts."""
        own, rival = table_for(self._rules, card), self._optimal.tabulate(self._rules)
        players, workers = (own.outcomes, rival.outcomes), worker_count(None)
        with progress(Message("card.grading")) as report:
            first, second = evaluate.match(self._board, *players, report, workers=workers)
        return (first + second) / 2

    def _turn_ends(self, card: Numbers, movers: Ints, others: Ints) -> tuple[Ints, Floats]:
        """Return the outcomes of the card's turns, without unlikely rolls, as `row_of, ends`.

        `movers` and `others` are standings, and are broadcast together. `ends[row_of[i], k]` is the
        probability that the turn of `movers[i]` against `others[i]` banks k steps. Column 0 is the
        probability that it banks at all.
        """
        model, board = self._compiled.model, self._board
        # Standings that the card treats alike form a group, and share their rows.
        groups = groups_of(board, card, self._has_two_bolts)
        row_of, ends = rough_outcomes(model, board, card, self._has_two_bolts, groups)
        # A card that ignores the opponent has a single column for all of their standings.
        columns = groups.other_of[others] if len(groups.other_of) > 1 else 0
        return row_of[groups.mover_of[movers], columns], ends

    def _play_matches(self, cards: list[Numbers], rival: Outcomes) -> Floats:
        """Return each card's chance against the rival, from a match over all positions."""
        standings, players = np.arange(len(self._board.score)), []
        for card in cards:
            row_of, ends = self._turn_ends(card, standings[:, None], standings)
            # `Outcomes` holds the rows end to end, and the place at which each position's begins.
            starts = np.ascontiguousarray(row_of * ends.shape[1], np.uint32)
            players.append(Outcomes(starts, ends.ravel()))
        overall: Floats = bundles.matches(self._board, players, rival).mean(axis=1)
        return overall

    def _estimate(self, card: Numbers) -> float:
        """Estimate the card's chance as 50%, less what its turns lose to best play in a game."""
        pairs = self._sampled_pairs
        movers, others = pairs.T
        row_of, ends = self._turn_ends(card, movers, others)
        # `value_outcomes` writes the card's chance at each sampled pair into `by_card`.
        by_card, scratch = np.zeros(len(movers)), np.zeros(self._board.longest + 1)
        value_outcomes(self._board, self._after, pairs, row_of, ends, scratch, by_card)
        by_best_play = 1.0 - self._after[movers, others]  # Here the other's turn has just ended.
        lost_per_game = np.sum(self._visits_per_game * (by_best_play - by_card))
        return float(0.5 - lost_per_game)

    def _sample_turns(self, card: Numbers) -> tuple[Ints, Floats]:
        """Sample games that a card plays against itself.

        Return the pairs of standings at which turns began, and how many times per game one player
        begins a turn at each.
        """
        board, standings = self._board, np.arange(len(self._board.score))
        # The card ignores the opponent, so any `others` will do, and `row_of` is by the mover.
        row_of, ends = self._turn_ends(card, movers=standings, others=standings)
        chance_up_to = ends[:, 1:].cumsum(axis=1)  # Column k covers the banks of 1 to k + 1 steps.
        won = len(standings)  # `after_bank` gives a winner this number in place of a standing.
        seen: collections.Counter[tuple[int, int]] = collections.Counter()
        rng, games = np.random.default_rng(0), 0
        while seen.total() < _SAMPLED_TURNS:
            games += 1
            mover = other = board.start
            for uniform in rng.random(_LONGEST_GAME):  # One random number decides each turn.
                seen[mover, other] += 1
                steps = 1 + int(chance_up_to[row_of[mover]].searchsorted(uniform))
                is_lost = steps > board.need[mover]  # The number lies beyond all the banks.
                if is_lost:
                    mover = board.lost[mover]
                else:
                    mover, other = after_bank(board, mover, other, steps)
                if mover == won:
                    break
                mover, other = other, mover
        pairs = sorted(seen)
        # Both players' turns were counted, so the 2 gives the visits of one player.
        return np.array(pairs), np.array([seen[pair] for pair in pairs]) / (2 * games)
