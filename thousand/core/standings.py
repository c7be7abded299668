"""What a player carries from turn to turn, and all that happens between turns.

A `Standing` is one player's score and *counters*: their bolts, tries and falls. `limits_of` says
what a turn from a standing must make, and `end_turn` what its result does to all the players. The
functions at the end check the standings that users give.
"""

import math
import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self

from thousand.core.rules import MAX_POINTS, Rules
from thousand.errors import InvalidInputError, short_repr, whole_number
from thousand.language.message import Message

BOLTS = 3  # Every third bolt brings a fine.
COUNTERS = ("bolts", "tries", "falls")
_RUSSIAN = {"болты": "bolts", "попытки": "tries", "падения": "falls", "открыт": "opened"}


class _StandingFields(NamedTuple):
    """The fields of `Standing`, which needs a `__new__` that a `NamedTuple` may not define."""

    score: int
    opened: bool
    bolts: int
    tries: int
    falls: int


class Standing(_StandingFields):
    """All that a player carries from turn to turn.

    It holds the `score`, whether the player has `opened` by banking once, their `bolts`, the
    `tries` used up in this sitting on the barrel, and their `falls` from it. A player above 0 has
    always opened. As text it is `480,bolts=2`, `880,tries=1,falls=2` or `0,opened`.
    """

    __slots__ = ()

    def __new__(
        cls, score: int = 0, opened: bool = False, bolts: int = 0, tries: int = 0, falls: int = 0
    ) -> Self:
        return tuple.__new__(cls, (score, opened or bool(score), bolts, tries, falls))

    @classmethod
    def _make(cls, fields: Iterable[Any]) -> Self:  # type: ignore[override]
        # `_replace` calls this, and must go through `__new__` so that `opened` follows the score.
        return cls(*fields)

    @classmethod
    def parse(cls, text: str) -> "Standing":
        """Read a standing such as `480,bolts=2`, in English or in Russian."""
        # The screens print a counter as "bolts 2/3", so turn that form into "bolts=2".
        plain = re.sub(r"(?<=[^\W\d])[\s=]+([0-9]+)(/[0-9]+)?", r"=\1", text.strip().lower())
        score, *parts = re.split(r"[\s,;]+", plain)
        fields: dict[str, Any] = {}
        for part in parts:
            name, equals, value = part.partition("=")
            name = _RUSSIAN.get(name, name)
            if name == "opened" and not equals:
                fields[name] = True
            elif name in COUNTERS and re.fullmatch(r"[0-9]{1,12}", value):
                fields[name] = int(value)
        # A part that was not understood, or was repeated, leaves fewer fields than parts.
        if len(fields) < len(parts) or not re.fullmatch(r"[-+]?[0-9]{1,12}", score):
            raise InvalidInputError(Message("position.not_a_standing", text=short_repr(text)))
        return cls(int(score), **fields)

    def __str__(self) -> str:
        start = "0,opened" if self.opened and not self.score else str(self.score)
        counters = (f"{name}={getattr(self, name)}" for name in COUNTERS if getattr(self, name))
        return ",".join([start, *counters])


Score = int | str | Standing
Standings = tuple[Standing, ...]
EffectKind = Literal["bolt", "fine", "truck", "overtake", "sit", "fall", "set"]


class Effect(NamedTuple):
    """One thing that the end of a turn did to a `player`, with their `standing` after it.

    An `overtake` names the mover, and is followed by the other player's `fine`. A `fall` of a
    player who is not the mover is a push off the barrel. `sit` is getting onto the barrel.
    """

    kind: EffectKind
    player: int
    standing: Standing

    def __str__(self) -> str:
        return self.kind


class Limits(NamedTuple):
    """What the rules ask of a turn. Its *goal* is the target, or a barrel that it must reach."""

    need: int  # the points that reach the goal
    wins: bool  # whether the goal is the target
    exact: bool  # whether passing the goal loses the turn
    least: int  # the fewest points that may be banked
    hurdle: str  # the rule that sets `least`: start, trap, min_bank or barrel


def has_folk_rules(rules: Rules) -> bool:
    """Return whether any rule is on under which a score can fall."""
    return bool(rules.barrel or rules.bolt_fine or rules.overtake_fine or rules.dump_truck)


def trap_word(rules: Rules) -> str:
    """Return "trap", or "pit" under the folk rules, whose players call it that."""
    return "pit" if has_folk_rules(rules) else "trap"


def on_barrel(rules: Rules, standing: Standing) -> bool:
    return bool(rules.barrel) and standing.score == rules.barrel


def _may_win(rules: Rules, standing: Standing) -> bool:
    """Return whether a turn from this standing aims at the target, and not at the barrel."""
    return not rules.barrel or rules.barrel_jump or on_barrel(rules, standing)


def _overtakes(rules: Rules, old: int, new: int, theirs: int) -> bool:
    """Return whether a bank from `old` to `new` passes the score `theirs`. 0 is never passed."""
    was_behind = old <= theirs if rules.overtake_from_level else old < theirs
    return was_behind and 0 < theirs < new


def limits_of(rules: Rules, standing: Standing) -> Limits:
    """Return what a turn from this standing must make to bank, and to reach its goal."""
    score, step = standing.score, rules.step
    if on_barrel(rules, standing):
        need = rules.target - score
        return Limits(need, wins=True, exact=rules.exact_finish, least=need, hurdle="barrel")
    # A hurdle is a rule that sets a minimum bank, as (points, name). The highest one applies.
    hurdles = [(high + 1 - score, "trap") for low, high in rules.traps if low <= score <= high]
    hurdles += [(0 if standing.opened else rules.opening, "start"), (rules.min_bank, "min_bank")]
    in_whole_steps = [(math.ceil(points / step) * step, name) for points, name in hurdles]
    least, hurdle = max(in_whole_steps, key=lambda pair: pair[0])
    wins = _may_win(rules, standing)
    need = (rules.target if wins else rules.barrel) - score
    exact = wins and rules.exact_finish  # The barrel may always be passed.
    return Limits(need, wins, exact, least=min(least, need), hurdle=hurdle)


def end_turn(
    rules: Rules, standings: Standings, mover: int, banked: int
) -> tuple[Standings, tuple[Effect, ...]]:
    """Return the standings and effects after the `mover` banks `banked` points; 0 is a lost turn.

    This is the only code that knows the barrel, bolts, the truck and overtaking, and their order.
    """
    after, effects = list(standings), []

    def apply(kind: EffectKind, seat: int, **changes: Any) -> None:
        """Change a seat's standing, and note the effect."""
        after[seat] = after[seat]._replace(**changes)
        effects.append(Effect(kind, seat, after[seat]))

    def dump_if_on_truck(seat: int) -> None:
        if rules.dump_truck and after[seat].score == rules.dump_truck:
            apply("truck", seat, score=0)

    def fine(seat: int, points: int) -> None:
        apply("fine", seat, score=max(after[seat].score - points, 0))
        dump_if_on_truck(seat)

    def fall(seat: int) -> None:
        # If `barrel_falls` is 0, no fall is the last one, so falls are not counted.
        falls = after[seat].falls + 1 if rules.barrel_falls else 0
        if rules.barrel_falls and falls == rules.barrel_falls:
            apply("fall", seat, score=0, tries=0, falls=0)
        else:
            apply("fall", seat, tries=0, falls=falls)
            fine(seat, rules.barrel_fine)

    old = standings[mover]
    total = old.score + banked
    if not banked:
        if on_barrel(rules, old):
            if old.tries + 1 == rules.barrel_tries:
                fall(mover)
            elif rules.barrel_tries:  # Tries are counted only if they have a limit.
                after[mover] = old._replace(tries=old.tries + 1)
        elif rules.bolt_fine and (rules.bolts_when_stuck or not _is_stuck(rules, old)):
            apply("bolt", mover, bolts=(old.bolts + 1) % BOLTS)
            if not after[mover].bolts:  # The third bolt has wrapped the count round to 0.
                fine(mover, rules.bolt_fine)
    elif total >= rules.target and _may_win(rules, old):  # A win has no further effects.
        after[mover] = old._replace(score=total)
    else:
        after[mover] = old._replace(score=total, bolts=0 if rules.bolts_in_a_row else old.bolts)
        if rules.barrel and total >= rules.barrel:
            apply("sit", mover, score=rules.barrel)
        dump_if_on_truck(mover)
        for seat, other in enumerate(standings):
            if seat == mover:
                continue
            if rules.barrel_push and on_barrel(rules, after[mover]) and on_barrel(rules, other):
                fall(seat)
            elif rules.overtake_fine and _overtakes(
                rules, old.score, after[mover].score, other.score
            ):
                apply("overtake", mover)
                fine(seat, rules.overtake_fine)
    return tuple(after), tuple(effects)


def _is_stuck(rules: Rules, standing: Standing) -> bool:
    """Return whether the player has yet to open, or is in a trap."""
    return not standing.opened or any(low <= standing.score <= high for low, high in rules.traps)


def counter_ranges(rules: Rules) -> dict[str, range]:
    """Return the values that each counter takes under these rules. An unused one is always 0."""
    return {
        "bolts": range(BOLTS if rules.bolt_fine else 1),
        "tries": range(rules.barrel_tries if rules.barrel and rules.barrel_tries else 1),
        "falls": range(rules.barrel_falls if rules.barrel and rules.barrel_falls else 1),
    }


def bare(rules: Rules, score: int) -> Standing:
    """Return the standing that a score alone means, which has no bolts, tries or falls."""
    # Without the Start rule, even a player on 0 counts as having opened.
    return Standing(score, opened=not rules.opening)


def read_points(rules: Rules, value: object, name: str) -> int:
    """Check a score or a turn's points in a game that is not over. Errors call it by `name`."""
    points = whole_number(value, name, 0, MAX_POINTS)
    facts = {"name": name, "points": points}
    if points % rules.step:
        raise InvalidInputError(Message("position.off_step", step=rules.step, **facts))
    if points >= rules.target:
        raise InvalidInputError(Message("position.past_target", target=rules.target, **facts))
    return points


def read_standing(rules: Rules, given: Score, name: str) -> Standing:
    """Read a score, a standing or its text, and check that it can occur under these rules."""
    found = Standing.parse(given) if isinstance(given, str) else given
    score = read_points(rules, found.score if isinstance(found, Standing) else found, name)
    facts = {"name": name, "points": score}
    if rules.barrel and score > rules.barrel:
        raise InvalidInputError(Message("position.past_barrel", barrel=rules.barrel, **facts))
    if rules.dump_truck and score == rules.dump_truck:
        raise InvalidInputError(Message("position.on_truck", **facts))
    if not isinstance(found, Standing):
        return bare(rules, score)
    counters = (
        whole_number(getattr(found, counter), Message(f"position.{counter}"), 0, MAX_POINTS)
        for counter in COUNTERS
    )
    standing = Standing(score, bool(found.opened or not rules.opening), *counters)
    if why := _why_impossible(rules, standing):
        raise InvalidInputError(
            Message("position.impossible", name=name, standing=str(found), why=why)
        )
    return standing


def _why_impossible(rules: Rules, standing: Standing) -> Message | None:
    """Return why a standing cannot occur under these rules, or None if it can."""
    for name, values in counter_ranges(rules).items():
        count, counter = getattr(standing, name), Message(f"position.{name}")
        if count not in values:
            most = max(values)  # This is 0 if the rules do not use the counter.
            key = "position.counter_too_high" if most else "position.no_counter"
            return Message(key, counter=counter, most=most)
        # A player who has not opened can have only bolts, and only with `bolts_when_stuck`.
        if count and not standing.opened and not (name == "bolts" and rules.bolts_when_stuck):
            return Message("position.not_opened", counter=counter)
    if standing.tries and not on_barrel(rules, standing):
        return Message("position.tries_off_barrel")
    # What is left to refuse is `0,opened`, which only a score that has fallen can be.
    if standing != bare(rules, standing.score) and not has_folk_rules(rules):
        return Message("position.never_falls")
    return None
