"""Building the solvers' `Scoreboard`, whose arrays say where a turn leads from each standing.

The arrays are filled by calling `end_turn`, so that the rules are written only once. They count
points in scoring steps, and give a standing by its index. A *layer* is a run of standings
that differ only in their scores, and a *total* is the old score plus a bank. A bank leads to the
index `base[standing] + landing[total]`, which is the start of a layer plus the new score.
"""

import itertools
import math

import numpy as np

from solvers.model import Flags, Scoreboard
from thousand.core.dead_ends import with_dead_ends
from thousand.core.rules import Rules
from thousand.core.standings import (
    Limits,
    Standing,
    bare,
    counter_ranges,
    end_turn,
    has_folk_rules,
    limits_of,
)


def all_standings(rules: Rules) -> list[Standing]:
    """List every standing in the order of the arrays.

    For each count of falls and bolts there is a layer of all the scores below the barrel. Then come
    the standings on the barrel, and those that have not opened. The truck's score cannot occur, but
    it is listed so that a score's index is always its layer's start plus its steps.
    """
    scores = range(0, rules.barrel or rules.target, rules.step)
    if not has_folk_rules(rules):  # A standing is then *bare*: it follows from its score alone.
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

    `number` gives each standing's index. `banks_at[n]` says whether the dice allow a bank of n
    steps that stops short of the turn's goal, and `finishes_at[n]` one that reaches the goal.
    """
    step, standings = rules.step, list(number)
    # `end_turn` needs two players. This one takes the seat whose standing is not being asked about.
    on_zero = Standing(0, opened=True)
    limits = [limits_of(rules, standing) for standing in standings]
    layer_size = len(range(0, rules.barrel or rules.target, step))

    def after_own_turn(standing: Standing, banked: int) -> Standing:
        """Return a player's standing after their own turn."""
        (mover, _), _ = end_turn(rules, (standing, on_zero), mover=0, banked=banked)
        return mover

    def index_after_other_banks(standing: Standing, total: int) -> int:
        """Return what a standing becomes when the other player banks from 0 to this total."""
        (_, other), _ = end_turn(rules, (on_zero, standing), mover=0, banked=total)
        return number[other]

    def index_after_overtake(standing: Standing, highest_score: int) -> int:
        """Return where being overtaken leads. A bank to the highest score passes all lower ones."""
        if standing.score >= highest_score:
            return number[standing]
        return index_after_other_banks(standing, highest_score)

    def index_at_goal(standing: Standing, limit: Limits) -> int:
        """Return where a turn that reaches its goal leads. A win is one past the last standing."""
        return len(standings) if limit.wins else number[after_own_turn(standing, limit.need)]

    def index_at_barrel(standing: Standing) -> int:
        """Return where a bank onto the barrel leads. With no barrel ahead, the standing stays."""
        to_barrel = rules.barrel - standing.score
        return number[after_own_turn(standing, to_barrel) if to_barrel > 0 else standing]

    def layer_start(standing: Standing) -> int:
        """Return the first index of the layer that a bank from this standing leads into."""
        # Plain rules have just one layer. If a layer holds only the score 0, no bank leads into it.
        if layer_size == 1 or not has_folk_rules(rules):
            return 0
        # A bank can change the layer, by opening a player or clearing their bolts. The score does
        # not affect which layer that is, so find it by making the smallest bank from 0.
        after_small_bank = after_own_turn(standing._replace(score=0, tries=0), step)
        return number[after_small_bank._replace(score=0)]

    # `landing` is the score, in steps, that each banked total becomes: the truck's becomes 0.
    after_totals = [after_own_turn(on_zero, total * step) for total in range(1, layer_size)]
    landing = np.array([0] + [standing.score // step for standing in after_totals])
    highest = rules.barrel or int(landing.max()) * step  # This is the top score short of a win.
    score = np.array([standing.score // step for standing in standings])
    need = np.array([math.ceil(limit.need / step) for limit in limits])
    exact = np.array([limit.exact for limit in limits])
    lost = np.array([number[after_own_turn(standing, banked=0)] for standing in standings])
    overtaken = np.array([index_after_overtake(standing, highest) for standing in standings])
    # The other player lands on the same score, which is a push if that score is the barrel.
    pushed = np.array([index_after_other_banks(standing, standing.score) for standing in standings])
    indices = np.arange(len(standings))
    # Scores only rise when there is one layer and each of these arrays maps every index to itself.
    rising = len(standings) == layer_size and all(
        np.array_equal(array, indices) for array in (score, landing, lost, overtaken, pushed)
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
        base=np.array([layer_start(standing) for standing in standings]),
        landing=landing,
        redirected_totals=np.flatnonzero(landing != np.arange(layer_size)),  # the truck's, if any
        at_goal=np.array(list(map(index_at_goal, standings, limits))),
        at_barrel=np.array([index_at_barrel(standing) for standing in standings]),
        lost=lost,
        overtaken=overtaken,
        pushed=pushed,
        order=np.array(sorted(indices, key=lambda index: _progress(standings[index]))),
        banks_at=banks_at,
        reaches_goal=finishes_at[need] | ~exact,
        dead_end=indices,  # This field and the next are placeholders for `with_dead_ends`.
        stalemate=np.zeros((0, 0), np.bool_),
    )
    return with_dead_ends(board)


def _progress(standing: Standing) -> tuple[int, ...]:
    """Return a sort key under which most turns lead from a standing to a later one."""
    return standing.score, standing.opened, standing.tries, standing.bolts, standing.falls
