"""Checks that the switches make a playable game, and warnings for those that have no effect."""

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
    # A player who may jump the barrel can make the last turn from any score.
    if rules.barrel and rules.barrel_jump:
        can_finish = target % step == 0
    else:
        can_finish = _adds_up(values, target - rules.barrel, step)
    if rules.exact_finish and not can_finish:
        key = "rules.target_off_step" if target % step else "rules.target_no_sum"
        raise InvalidInputError(Message(key, target=target, step=step))
    return step


def _check_folk_rules(rules: Switches, step: int) -> None:
    """Check that the barrel, the truck and the fines lie on the scoring step, and in order."""
    for name, switch in SWITCHES.items():
        in_use = not switch.needs or getattr(rules, switch.needs)
        if switch.in_steps and in_use and (value := getattr(rules, name)) % step:
            raise InvalidInputError(Message("rules.off_step", name=name, value=value, step=step))
    for name, above in (("barrel", "target"), ("dump_truck", "target"), ("dump_truck", "barrel")):
        value, limit = getattr(rules, name), getattr(rules, above)
        if value >= limit > 0:  # A limit of 0 is a barrel that is turned off.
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
    top = rules.barrel or rules.target
    for low, high in rules.traps:
        lowest_score = math.ceil(low / step) * step
        # The trap holds no multiple of the step, or none below the barrel or the target.
        if lowest_score > min(high, top - 1):
            yield Message("rules.idle_trap", low=low, high=high)
    for switch in changed(rules):
        if switch.needs and not getattr(rules, switch.needs):
            yield Message("rules.idle_switch", name=switch.name, needs=switch.needs)
    # With bolts, even a small opening has an effect, since it decides who can get a bolt.
    for name in ("min_bank",) if rules.bolt_fine else ("min_bank", "opening"):
        if 0 < getattr(rules, name) <= min(_group_points(rules)):
            yield Message("rules.idle_least", name=name, least=min(_group_points(rules)))
    if rules.bolt_fine and rules.bolts_when_stuck and not (rules.opening or rules.traps):
        yield Message("rules.idle_switch", name="bolts_when_stuck", needs="opening, traps")
