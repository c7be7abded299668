"""Checks that the switches make a playable game, and warnings for those that have no effect.

`SWITCHES` describes each switch by name. Its `needs` names another switch that must be on for it to
matter, and `in_steps` says that its value must be a multiple of the scoring step.
"""

import math
from collections.abc import Iterator

from thousand.core.switches import MAX_STEPS, SWITCHES, Switches, changed
from thousand.errors import InvalidInputError, LimitError
from thousand.language.message import Message

MAX_GROUP_STEPS = 20_000  # the most that one scoring group may be worth, in scoring steps


def _group_points(rules: Switches) -> set[int]:
    """Return the point values of the groups that can be rolled with the game's dice."""
    return {points for group, points in rules.scoring.items() if len(group) <= rules.dice}


def checked_step(rules: Switches) -> int:
    """Check that the rules can be played, and return their scoring step."""
    if not (values := _group_points(rules)):
        raise InvalidInputError(Message("rules.nothing_scores", dice=rules.dice))
    step, target = math.gcd(*values), rules.target
    if target > MAX_STEPS * step:
        facts = {"limit": MAX_STEPS, "step": step, "highest": MAX_STEPS * step}
        raise LimitError(Message("rules.far_target", target=target, **facts))
    if max(values) > MAX_GROUP_STEPS * step:
        raise LimitError(
            Message("rules.large_group", points=max(values), limit=MAX_GROUP_STEPS, step=step)
        )
    _check_folk_rules(rules, step)
    if rules.barrel and rules.barrel_jump:  # The last turn may begin on any score.
        can_finish = target % step == 0
    else:  # Scoring groups must make up the way from the barrel, or from 0 if there is none.
        can_finish = _adds_up(values, target - rules.barrel, step)
    if rules.exact_finish and not can_finish:
        key = "rules.target_off_step" if target % step else "rules.target_no_sum"
        raise InvalidInputError(Message(key, target=target, step=step))
    return step


def _check_folk_rules(rules: Switches, step: int) -> None:
    """Check that the folk rules' points are whole steps, and that truck < barrel < target."""
    for name, switch in SWITCHES.items():
        value = getattr(rules, name)
        in_use = not switch.needs or getattr(rules, switch.needs)
        if switch.in_steps and in_use and value % step:
            raise InvalidInputError(Message("rules.off_step", name=name, value=value, step=step))
    for name, above in (("barrel", "target"), ("dump_truck", "target"), ("dump_truck", "barrel")):
        value, limit = getattr(rules, name), getattr(rules, above)
        if limit and value >= limit:  # The limit is 0 if there is no barrel.
            facts = {"name": name, "value": value, "above": above, "limit": limit}
            raise InvalidInputError(Message("rules.not_below", **facts))
    if rules.barrel and not rules.barrel_fine:
        raise InvalidInputError(Message("rules.free_fall"))


def _adds_up(values: set[int], target: int, step: int) -> bool:
    """Return whether these values, each taken any number of times, can add up to the target."""
    sums = {0}
    for total in range(step, target + 1, step):
        if any(total - value in sums for value in values):
            sums.add(total)
    return target in sums


def without_effect(rules: Switches, step: int) -> Iterator[Message]:
    """Yield a warning for each rule that can never apply."""
    goal = rules.barrel or rules.target
    for low, high in rules.traps:
        lowest_trapped_score = math.ceil(low / step) * step
        if lowest_trapped_score > high or lowest_trapped_score >= goal:
            yield Message("rules.idle_trap", low=low, high=high)
    for switch in changed(rules):
        if switch.needs and not getattr(rules, switch.needs):
            yield Message("rules.idle_switch", name=switch.name, needs=switch.needs)
    # A minimum has no effect if any scoring group meets it. The exception is `opening` with bolts,
    # because whether a player has opened also decides whether they can get a bolt.
    minimums = ["min_bank"] if rules.bolt_fine else ["min_bank", "opening"]
    smallest_group = min(_group_points(rules))
    for name in minimums:
        if 0 < getattr(rules, name) <= smallest_group:
            yield Message("rules.idle_least", name=name, least=smallest_group)
    if rules.bolt_fine and rules.bolts_when_stuck and not (rules.opening or rules.traps):
        yield Message("rules.idle_switch", name="bolts_when_stuck", needs="opening, traps")
