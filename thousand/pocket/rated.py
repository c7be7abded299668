"""The search for the strongest card, on which each keep is rated by a sum."""

import numpy as np

from solvers.model import Progress
from solvers.policy.card import Numbers
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.pocket.climb import WORTH_A_CHANGE, Judge, Knob
from thousand.pocket.text import has_choice_of_keeps
from thousand.strategies.simple import break_even
from thousand.strategies.solved import max_points

MAX_NUMBERS = 30
_PASSES = 6
_SINGLES = 7  # close, finish, awkward, handy, and three for the opponent's threat


def first_guess(rules: Rules, zones: int = 1) -> Numbers:
    """With a line for so many of the widest traps."""
    limits = np.array(break_even(rules)) // rules.step
    least, picks = int(limits.min()), has_choice_of_keeps(rules)
    exact, top = rules.exact_finish and not rules.barrel, rules.barrel or rules.target
    traps = sorted(sorted(rules.traps, key=lambda trap: trap[0] - trap[1])[:zones])
    low, high = np.minimum(np.array(traps, np.int64).reshape(-1, 2), top).T // rules.step
    spare = MAX_NUMBERS - 3 * rules.dice - _SINGLES - 2 * len(traps)
    bonus = np.zeros(rules.dice, np.int64)
    if picks:  # a bonus is what so many dice add to a turn that is half way to a bank
        gain = max_points(rules).turn(Position()).gain
        worth = gain[min(least // 2, len(gain) - 1), 1:]
        bonus = (worth - worth.min()).round().astype(np.int64)
    return Numbers(
        bonus=bonus,
        close_bonus=bonus,
        close=4 * least if picks else 0,
        # A line about the need that is left takes two numbers.
        leaving=np.zeros(min(3, spare // 2) if picks and exact else 0, np.int64),
        bank_from=limits,
        shun_from=low,
        shun_to=np.minimum(low + least, high),
        finish=3 * least // 2 if exact else 0,
        awkward=int(exact),
        handy=5 * least // 4 if exact else 0,
        threat=0,
        behind=0,
        dare=0,
    )


def search(judge: Judge, report: Progress) -> Numbers:
    card, picks = first_guess(judge.rules), has_choice_of_keeps(judge.rules)
    least = int(card.bank_from.min())

    def each_of(*rows: str) -> list[Knob]:
        return [(row, (place,)) for row in rows for place in range(len(getattr(card, row)))]

    knobs = (
        each_of("bank_from", "bonus", "close_bonus", "leaving") if picks else each_of("bank_from")
    )
    knobs += [("finish", ()), ("awkward", ()), ("handy", ())]
    if picks:
        knobs.append(("close", ()))
    knobs += each_of("shun_from", "shun_to")
    card, plain = judge.climb(card, knobs, _PASSES, lambda done: report(0.7 * done))

    # A card that looks at the opponent takes far longer to play, so that line comes last.
    guesses = [
        card._replace(threat=times * least, behind=times * least * further, dare=least)
        for times in (1, 2, 6)
        for further in (1, 3)
    ]
    knobs = [("dare", ()), ("threat", ()), ("behind", ())]
    daring, chance = judge.climb(
        judge.best_of(guesses)[0], knobs, 1, lambda done: report(0.7 + 0.3 * done)
    )
    return daring if chance > plain + WORTH_A_CHANGE else card
