"""Building the solvers' `Scoreboard`, whose arrays say where a turn leads from each standing.

The arrays are filled by calling `end_turn`, so that the rules are written only once;
`solvers.model` describes each array. The second half of the file finds the dead ends, from which a
player alone cannot reach the target, and the stalemates, in which nobody can.
"""

import itertools
import math

import numpy as np

from solvers.model import Flags, Ints, Scoreboard
from solvers.scoreboard import after_bank
from thousand.core.rules import Rules
from thousand.core.standings import (
    Standing,
    bare,
    counter_ranges,
    end_turn,
    has_folk_rules,
    limits_of,
)


def all_standings(rules: Rules) -> list[Standing]:
    """List every standing in the order of the arrays.

    For each count of falls and bolts there is a block of all the scores below the barrel. Then come
    the standings on the barrel, and those that have not opened. The truck's score cannot occur, but
    it is listed so that a score's index is always its block's start plus its steps.
    """
    scores = range(0, rules.barrel or rules.target, rules.step)
    if not has_folk_rules(rules):
        return [bare(rules, score) for score in scores]
    bolts, tries, falls = counter_ranges(rules).values()
    found = [
        Standing(score, opened=True, bolts=bolt_count, falls=fall_count)
        for fall_count, bolt_count, score in itertools.product(falls, bolts, scores)
    ]
    if rules.barrel:
        found += [
            Standing(rules.barrel, opened=True, bolts=bolt_count, tries=try_count, falls=fall_count)
            for bolt_count, try_count, fall_count in itertools.product(bolts, tries, falls)
        ]
    if rules.opening:
        bolts_before_opening = bolts if rules.bolts_when_stuck else [0]
        found += [Standing(0, opened=False, bolts=count) for count in bolts_before_opening]
    return found


def compile_scoreboard(
    rules: Rules, number: dict[Standing, int], banks_at: Flags, finishes_at: Flags
) -> Scoreboard:
    """Fill the arrays by asking `end_turn` about each standing.

    `number` gives each standing's index. `banks_at` marks the steps that some turn can bank short
    of its goal, and `finishes_at` those that it can bank at the goal.
    """
    step, standings = rules.step, list(number)
    on_zero = Standing(0, opened=True)  # This stands in for the other player.
    limits = [limits_of(rules, standing) for standing in standings]
    block_size = len(range(0, rules.barrel or rules.target, step))

    def after_own_turn(standing: Standing, banked: int) -> Standing:
        """Return a player's standing after their own turn."""
        (mover, _), _ = end_turn(rules, (standing, on_zero), mover=0, banked=banked)
        return mover

    def after_rival_banks(standing: Standing, total: int) -> int:
        """Return a standing's index after another player has banked from 0 to this total."""
        (_, other), _ = end_turn(rules, (on_zero, standing), mover=0, banked=total)
        return number[other]

    def block_start(standing: Standing) -> int:
        """Return the index at which the block of scores begins that a bank leads into."""
        # A block of the score 0 alone is never banked into, and plain rules have only one block.
        if block_size == 1 or not has_folk_rules(rules):
            return 0
        # A bank can open a player or clear their bolts, so try one to see which block follows.
        after_small_bank = after_own_turn(standing._replace(score=0, tries=0), step)
        return number[after_small_bank._replace(score=0)]

    # `landing` is the score, in steps, that each banked total becomes: the truck's becomes 0.
    after_totals = [after_own_turn(on_zero, total * step) for total in range(1, block_size)]
    landing = np.array([0] + [standing.score // step for standing in after_totals])
    score = np.array([standing.score // step for standing in standings])
    need = np.array([math.ceil(limit.need / step) for limit in limits])
    exact = np.array([limit.exact for limit in limits])
    base = np.array([block_start(standing) for standing in standings])
    at_goal = np.array(
        [
            # A win has the index after the last standing.
            len(standings) if limit.wins else number[after_own_turn(standing, limit.need)]
            for standing, limit in zip(standings, limits, strict=True)
        ]
    )
    at_barrel = np.array(
        [
            number[after_own_turn(s, rules.barrel - s.score) if s.score < rules.barrel else s]
            for s in standings
        ]
    )
    lost = np.array([number[after_own_turn(standing, 0)] for standing in standings])
    highest = rules.barrel or int(landing.max()) * step  # the score that overtakes all others
    overtaken = np.array(
        [after_rival_banks(s, highest) if s.score < highest else number[s] for s in standings]
    )
    joined = np.array([after_rival_banks(standing, standing.score) for standing in standings])
    indices = np.arange(len(standings))
    # On a rising scoreboard a standing is only a score, which only the player's own banks change.
    rising = len(standings) == block_size and all(
        np.array_equal(array, indices) for array in (score, landing, lost, overtaken, joined)
    )
    board = Scoreboard(
        start=number[bare(rules, 0)],
        longest=int(need.max()),
        rising=rising,
        from_level=rules.overtake_from_level,
        score=score,
        need=need,
        least=np.array([math.ceil(limit.least / step) for limit in limits]),
        exact=exact,
        base=base,
        landing=landing,
        redirected_totals=np.flatnonzero(landing != np.arange(block_size)),
        at_goal=at_goal,
        at_barrel=at_barrel,
        lost=lost,
        overtaken=overtaken,
        joined=joined,
        order=np.array(sorted(indices, key=lambda index: _progress(standings[index]))),
        banks_at=banks_at,
        reaches_goal=finishes_at[need] | ~exact,
        dead_end=indices,  # This field and the next are placeholders for `_with_dead_ends`.
        stalemate=np.zeros((0, 0), np.bool_),
    )
    return _with_dead_ends(board)


def _progress(standing: Standing) -> tuple[int, ...]:
    """Return a sort key that rises with each bank, bolt and try."""
    return standing.score, standing.opened, standing.tries, standing.bolts, standing.falls


def _own_outcomes(board: Scoreboard, standing: int) -> Ints:
    """Return the standings that one turn can lead to, with that of a lost turn last.

    A win has the index after the last standing.
    """
    turns = np.arange(max(board.least[standing], 1), board.need[standing])
    totals = board.score[standing] + turns[board.banks_at[turns]]
    goal = [board.at_goal[standing]] if board.reaches_goal[standing] else []
    below_barrel = totals < len(board.landing)
    banked = board.base[standing] + board.landing[totals[below_barrel]]
    barrel = [] if below_barrel.all() else [board.at_barrel[standing]]
    return np.array([*banked.tolist(), *barrel, *goal, board.lost[standing]])


def _with_dead_ends(board: Scoreboard) -> Scoreboard:
    """Mark the dead ends, which are the standings from which a player alone can never finish."""
    size = len(board.score)
    # The extra entry at the end stands for a win.
    can_finish = np.append(board.reaches_goal & (board.at_goal == size), True)
    changed = True
    while changed:
        changed = False
        for standing in board.order[::-1]:
            if not can_finish[standing] and can_finish[_own_outcomes(board, standing)].any():
                can_finish[standing] = changed = True
    dead = np.flatnonzero(~can_finish)
    dead_end = np.full(size, -1)  # Dead ends are numbered from 0, and all other standings get -1.
    dead_end[dead] = range(len(dead))
    board = board._replace(dead_end=dead_end)
    return board._replace(stalemate=_stalemates(board, dead))


def _stalemates(board: Scoreboard, dead: Ints) -> Flags:
    """Return, for each pair of dead ends, whether neither player can knock the other out of one.

    A fine or a push can move a player to a score from which they can finish. Every pair starts as a
    stalemate, and is cleared once a turn can lead to a pair that is not one.
    """
    stalemate, dead_index = np.ones((len(dead), len(dead)), np.bool_), board.dead_end
    other_scores, changed = board.score[dead], not board.rising
    while changed:
        count_before = stalemate.sum()
        for mover in dead[::-1]:
            *banks, lost = _own_outcomes(board, mover)
            row = stalemate[dead_index[mover]]  # This is a view, so `&=` changes `stalemate`.
            # After a turn the other player is to move, so the mover's standing is the column.
            row &= stalemate[:, dead_index[lost]]
            mover_score = board.score[mover]
            other_is_ahead = (
                mover_score <= other_scores if board.from_level else mover_score < other_scores
            )
            for end in banks:
                passed = other_is_ahead & (other_scores < board.score[end])
                other = np.where(other_scores == board.score[end], board.joined[dead], dead)
                other = dead_index[np.where(passed, board.overtaken[dead], other)]
                # `other` is -1 where this bank has knocked the other player out of the dead ends.
                row &= (other >= 0) & stalemate[other, dead_index[end]]
        changed = stalemate.sum() != count_before
    return stalemate


def can_be_freed(board: Scoreboard, standings: tuple[int, ...]) -> bool:
    """Return whether, with all players at dead ends, some turns can knock one out of theirs.

    The standings are in the order of play. `Scoreboard.stalemate` holds the answer for two players;
    more can free each other in ways that no pair can, so this searches the positions that follow.
    """
    seen, waiting = {standings}, [standings]
    while waiting:
        mover, *others = waiting.pop()
        following = [(*others, int(board.lost[mover]))]
        for steps in range(max(board.least[mover], 1), board.need[mover] + 1):
            at_goal = steps == board.need[mover]
            if board.reaches_goal[mover] if at_goal else board.banks_at[steps]:
                pairs = [after_bank(board, mover, other, steps) for other in others]
                mover_after, _ = pairs[0]  # It is the same in every pair.
                following.append((*(int(theirs) for _, theirs in pairs), int(mover_after)))
        for position in set(following) - seen:
            if any(board.dead_end[standing] < 0 for standing in position):
                return True
            seen.add(position)
            waiting.append(position)
    return False
