"""The folk rules in words: what the end of a turn did, and what it would do."""

from collections.abc import Sequence

from thousand.core.game import Event, turn_end
from thousand.core.positions import Position, other_seats
from thousand.core.rules import Rules
from thousand.core.standings import BOLTS, Standing, has_folk_rules, on_barrel
from thousand.language.message import Message


def trap_word(rules: Rules) -> str:
    """Tables that play the folk rules call a trap a pit."""
    return "pit" if has_folk_rules(rules) else "trap"


def trap_at(rules: Rules, score: int) -> tuple[int, int] | None:
    return next(((low, high) for low, high in rules.traps if low <= score <= high), None)


def happened(rules: Rules, event: Event, names: Sequence[str]) -> list[Message]:
    """A sentence for each effect of an event."""
    if event.outcome == "set":
        return []
    told, scores = [], list(event.before.scores)
    if event.move and event.move.bank:
        scores[event.player] += event.before.turn + event.move.points
    for place, (kind, seat, standing) in enumerate(event.effects):
        facts = {"name": names[seat], "old": scores[seat], "score": standing.score}
        if kind == "bolt":
            key = "effect.bolt" if standing.bolts else "effect.bolt.last"
            told.append(Message(key, bolts=standing.bolts, most=BOLTS, **facts))
        elif kind == "fall":
            told.append(Message("effect.fall" if seat == event.player else "effect.push", **facts))
            if standing.score != scores[seat]:
                told.append(Message("effect.fall.last", count=rules.barrel_falls, **facts))
        elif kind == "overtake" and len(scores) > 2:
            continue  # One bank may overtake many, so each fine that follows tells of it briefly.
        elif kind == "fine" and len(scores) > 2 and event.effects[place - 1].kind == "overtake":
            told.append(Message("effect.overtaken", **facts))
        elif kind == "fine" and not scores[seat]:
            told.append(Message("effect.fine.nothing", **facts))
        else:
            told.append(Message(f"effect.{kind}", **facts))
        scores[seat] = standing.score
    tries = event.after.standings[event.player].tries
    if tries > event.before.standings[event.player].tries:
        name = names[event.player]
        told.append(Message("effect.try", name=name, tries=tries, most=rules.barrel_tries))
    return told


def of_bank(rules: Rules, position: Position, banked: int) -> list[Message]:
    """What a bank of so many points would do, besides adding them."""
    after, effects = turn_end(rules, position, banked)
    mover, mine = position.to_move, after.standings[position.to_move]
    told = [
        Message(f"would.{kind}", score=mine.score, truck=rules.dump_truck)
        for kind, seat, _ in effects
        if seat == mover and kind in ("sit", "truck")
    ]
    # An opponent is named by score, which tells several apart without their names.
    form = "" if len(position.scores) == 2 else ".several"
    for seat in other_seats(position):
        if kinds := {effect.kind for effect in effects if effect.player == seat}:
            key = "would.push" if "fall" in kinds else "would.overtake"
            told.append(Message(key + form, old=position.scores[seat], theirs=after.scores[seat]))
    trap = trap_at(rules, mine.score)
    if trap and mine.score < rules.target and not on_barrel(rules, mine):
        key = f"would.{trap_word(rules)}"
        told.append(Message(key, score=mine.score, low=trap[0], high=trap[1]))
    return told


def counters(rules: Rules, standing: Standing) -> list[Message]:
    """All that the rules count for a player, and where the player is stuck."""
    told, sitting = [], on_barrel(rules, standing)
    if rules.bolt_fine:
        told.append(Message("count.bolts", count=standing.bolts, most=BOLTS))
    if rules.barrel and rules.barrel_falls:
        told.append(Message("count.falls", count=standing.falls, most=rules.barrel_falls))
    if sitting and rules.barrel_tries:
        told.append(Message("count.tries", count=standing.tries, most=rules.barrel_tries))
    elif sitting:
        told.append(Message("count.barrel"))
    elif standing.score < rules.target and trap_at(rules, standing.score):
        told.append(Message(f"count.{trap_word(rules)}"))
    return told


def landmarks(rules: Rules) -> dict[str, Message]:
    """The legend of a score track, by the mark: `trap`, `truck` or `barrel`."""
    found = {}
    if rules.traps:
        zones = [f"{low}-{high}" for low, high in rules.traps]
        where = ", ".join(zones if len(zones) <= 3 else [*zones[:2], "..."])
        found["trap"] = Message(f"mark.{trap_word(rules)}", where=where)
    if rules.dump_truck:
        found["truck"] = Message("mark.truck", where=rules.dump_truck)
    if rules.barrel:
        found["barrel"] = Message("mark.barrel", where=rules.barrel)
    return found
