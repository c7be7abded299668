"""`end_turn`, compiled into arrays over one player's standings."""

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

    First comes a run of all scores below the barrel for each count of bolts and falls, then the
    standings on the barrel and those that have not opened. Nobody stays on the truck's score, but
    it is listed so that no run has a gap.
    """
    scores = range(0, rules.barrel or rules.target, rules.step)
    if not has_folk_rules(rules):
        return [bare(rules, score) for score in scores]
    bolts, tries, falls = counter_ranges(rules).values()
    found = [Standing(s, True, b, 0, f) for f, b, s in itertools.product(falls, bolts, scores)]
    if rules.barrel:
        found += [Standing(rules.barrel, True, *c) for c in itertools.product(bolts, tries, falls)]
    if rules.opening:
        found += [Standing(0, False, b) for b in (bolts if rules.bolts_when_stuck else [0])]
    return found


def compile_scoreboard(
    rules: Rules, number: dict[Standing, int], banks_at: Flags, finishes_at: Flags
) -> Scoreboard:
    """Fill the arrays by asking `end_turn` about each standing.

    `number` gives each standing's place. `banks_at` marks the steps that some turn can bank short
    of its goal, and `finishes_at` those that it can bank at the goal.
    """
    step, nobody, standings = rules.step, Standing(0, True), list(number)
    limits = [limits_of(rules, standing) for standing in standings]
    top = len(range(0, rules.barrel or rules.target, step))

    def own(standing: Standing, banked: int) -> Standing:
        """A player's standing after their own turn."""
        return end_turn(rules, (standing, nobody), 0, banked)[0][0]

    def after_rival_banks(standing: Standing, total: int) -> int:
        """The place of a standing once another player has gone from 0 to this total."""
        return number[end_turn(rules, (nobody, standing), 0, total)[0][1]]

    def run_of(standing: Standing) -> int:
        """The place of the score 0 among the standings that a bank leads to."""
        if top == 1 or not has_folk_rules(rules):
            return 0
        return number[own(standing._replace(score=0, tries=0), step)._replace(score=0)]

    landing = np.array([0, *(own(nobody, total * step).score // step for total in range(1, top))])
    score = np.array([standing.score // step for standing in standings])
    need = np.array([math.ceil(limit.need / step) for limit in limits])
    exact = np.array([limit.exact for limit in limits])
    base = np.array([run_of(standing) for standing in standings])
    at_goal = np.array(
        [
            len(standings) if limit.wins else number[own(standing, limit.need)]
            for standing, limit in zip(standings, limits, strict=True)
        ]
    )
    at_barrel = np.array(
        [number[own(s, rules.barrel - s.score) if s.score < rules.barrel else s] for s in standings]
    )
    lost = np.array([number[own(standing, 0)] for standing in standings])
    highest = rules.barrel or int(landing.max()) * step  # the score that overtakes all others
    overtaken = np.array(
        [after_rival_banks(s, highest) if s.score < highest else number[s] for s in standings]
    )
    joined = np.array([after_rival_banks(standing, standing.score) for standing in standings])
    places = np.arange(len(standings))
    board = Scoreboard(
        start=number[bare(rules, 0)],
        longest=int(need.max()),
        rising=len(standings) == top
        and all(np.array_equal(a, places) for a in (score, landing, lost, overtaken, joined)),
        from_level=rules.overtake_from_level,
        score=score,
        need=need,
        least=np.array([math.ceil(limit.least / step) for limit in limits]),
        exact=exact,
        base=base,
        landing=landing,
        redirected_totals=np.flatnonzero(landing != np.arange(top)),
        at_goal=at_goal,
        at_barrel=at_barrel,
        lost=lost,
        overtaken=overtaken,
        joined=joined,
        order=np.array(sorted(places, key=lambda place: _progress(standings[place]))),
        banks_at=banks_at,
        reaches_goal=finishes_at[need] | ~exact,
        dead_end=places,
        stalemate=np.zeros((0, 0), np.bool_),
    )
    return _with_dead_ends(board)


def _progress(standing: Standing) -> tuple[int, ...]:
    """A sort key that rises with each bank, bolt and try."""
    return standing.score, standing.opened, standing.tries, standing.bolts, standing.falls


def _own_outcomes(board: Scoreboard, standing: int) -> Ints:
    """Every standing that one turn can lead to. A win has the number after the last standing."""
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
    alive = np.append(board.reaches_goal & (board.at_goal == size), True)
    changed = True
    while changed:
        changed = False
        for standing in board.order[::-1]:
            if not alive[standing] and alive[_own_outcomes(board, standing)].any():
                alive[standing] = changed = True
    dead = np.flatnonzero(~alive)
    dead_end = np.full(size, -1)
    dead_end[dead] = range(len(dead))
    board = board._replace(dead_end=dead_end)
    return board._replace(stalemate=_stalemates(board, dead))


def _stalemates(board: Scoreboard, dead: Ints) -> Flags:
    """For each pair of dead ends, whether neither player can knock the other out of theirs.

    Every pair begins as a stalemate, and is struck out once a turn can lead to a pair that is none.
    """
    stalemate, place = np.ones((len(dead), len(dead)), np.bool_), board.dead_end
    theirs, changed = board.score[dead], not board.rising
    while changed:
        before = stalemate.sum()
        for mover in dead[::-1]:
            *banks, lost = _own_outcomes(board, mover)
            row = stalemate[place[mover]]
            row &= stalemate[:, place[lost]]
            mine = board.score[mover]
            ahead = mine <= theirs if board.from_level else mine < theirs
            for end in banks:
                passed = ahead & (theirs < board.score[end])
                other = np.where(theirs == board.score[end], board.joined[dead], dead)
                other = place[np.where(passed, board.overtaken[dead], other)]
                row &= (other >= 0) & stalemate[other, place[end]]
        changed = stalemate.sum() != before
    return stalemate


def can_be_freed(board: Scoreboard, standings: tuple[int, ...]) -> bool:
    """Whether players who are all at dead ends can knock one of them out of theirs.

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
                following.append((*(int(theirs) for _, theirs in pairs), int(pairs[0][0])))
        for position in set(following) - seen:
            if any(board.dead_end[standing] < 0 for standing in position):
                return True
            seen.add(position)
            waiting.append(position)
    return False
