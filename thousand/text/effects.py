"""Messages about the folk rules: bolts, fines, overtakes, the dump truck and the barrel.

An "effect" is something that the end of a turn does besides adding the banked points. It has a
kind, such as "fine" or "sit" (getting onto the barrel), a player, and their standing after it.
"""

from collections.abc import Sequence

from thousand.core.game import Event, turn_end
from thousand.core.positions import Position, other_seats
from thousand.core.rules import Rules
from thousand.core.standings import BOLTS, Standing, on_barrel, trap_word
from thousand.language.message import Message


def pit_if_folk(rules: Rules, obstacle: str) -> str:
    """Return the name of an obstacle to banking, but "pit" for "trap" under the folk rules."""
    return trap_word(rules) if obstacle == "trap" else obstacle


def trap_at(rules: Rules, score: int) -> tuple[int, int] | None:
    """Return the lowest and highest score of the trap that holds this score, if one does."""
    return next(((low, high) for low, high in rules.traps if low <= score <= high), None)


def happened(rules: Rules, event: Event, names: Sequence[str]) -> list[Message]:
    """Return a message for each effect of an event."""
    if event.outcome == "set":  # A standing was set by hand, so no turn has ended.
        return []
    # `scores` follows the effects one by one, so that each message can give the old score.
    messages, scores = [], list(event.before.scores)
    is_large_table = len(scores) > 2
    if event.move and event.move.bank:
        scores[event.player] += event.before.turn + event.move.points
    for index, (kind, seat, standing) in enumerate(event.effects):
        facts = {"name": names[seat], "old": scores[seat], "score": standing.score}
        if kind == "bolt":
            # A count of 0 means that this was the third bolt, which clears them.
            key = "effect.bolt" if standing.bolts else "effect.bolt.last"
            messages.append(Message(key, bolts=standing.bolts, most=BOLTS, **facts))
        elif kind == "fall":
            key = "effect.fall" if seat == event.player else "effect.push"
            messages.append(Message(key, **facts))
            # Only the last fall changes the score itself, to 0. Others have a "fine" after them.
            if standing.score != scores[seat]:
                messages.append(Message("effect.fall.last", count=rules.barrel_falls, **facts))
        elif kind == "overtake" and is_large_table:
            continue  # The next branch names the overtaken player, together with the fine.
        elif kind == "fine" and is_large_table and event.effects[index - 1].kind == "overtake":
            messages.append(Message("effect.overtaken", **facts))
        elif kind == "fine" and not scores[seat]:
            messages.append(Message("effect.fine.nothing", **facts))
        else:
            messages.append(Message(f"effect.{kind}", **facts))
        scores[seat] = standing.score
    # Using up a try is not listed among the effects, so it is found from the standings.
    tries = event.after.standings[event.player].tries
    if tries > event.before.standings[event.player].tries:
        name = names[event.player]
        messages.append(Message("effect.try", name=name, tries=tries, most=rules.barrel_tries))
    return messages


def of_bank(rules: Rules, position: Position, banked: int) -> list[Message]:
    """Return messages about what a bank of these points would do, besides adding them."""
    after, effects = turn_end(rules, position, banked)
    mover, own_standing = position.to_move, after.standings[position.to_move]
    messages = [
        Message(f"would.{kind}", score=own_standing.score, truck=rules.dump_truck)
        for kind, seat, _ in effects
        if seat == mover and kind in ("sit", "truck")
    ]
    # The names are not known here, so several opponents are told apart by their scores.
    suffix = "" if len(position.scores) == 2 else ".several"
    for seat in other_seats(position):
        if kinds := {effect.kind for effect in effects if effect.player == seat}:
            key = "would.push" if "fall" in kinds else "would.overtake"
            messages.append(
                Message(key + suffix, old=position.scores[seat], theirs=after.scores[seat])
            )
    trap = trap_at(rules, own_standing.score)
    if trap and own_standing.score < rules.target and not on_barrel(rules, own_standing):
        key = f"would.{trap_word(rules)}"
        messages.append(Message(key, score=own_standing.score, low=trap[0], high=trap[1]))
    return messages


def counters(rules: Rules, standing: Standing) -> list[Message]:
    """Return a player's bolts, falls and tries, and a note if on the barrel or in a trap."""
    messages, is_on_barrel = [], on_barrel(rules, standing)
    if rules.bolt_fine:
        messages.append(Message("count.bolts", count=standing.bolts, most=BOLTS))
    if rules.barrel and rules.barrel_falls:
        messages.append(Message("count.falls", count=standing.falls, most=rules.barrel_falls))
    if is_on_barrel and rules.barrel_tries:
        messages.append(Message("count.tries", count=standing.tries, most=rules.barrel_tries))
    elif is_on_barrel:
        messages.append(Message("count.barrel"))
    elif standing.score < rules.target and trap_at(rules, standing.score):
        messages.append(Message(f"count.{trap_word(rules)}"))
    return messages


def is_worth_showing(counter: Message) -> bool:
    """Return False for zero bolts or falls. Zero tries still show that one is on the barrel."""
    return counter.facts.get("count") != 0 or counter.key == "count.tries"


def landmarks(rules: Rules) -> dict[str, Message]:
    """Return the legend of a score track: a message for `trap`, `truck` and `barrel`, if used."""
    found = {}
    if rules.traps:
        zones = [f"{low}-{high}" for low, high in rules.traps]
        where = ", ".join(zones if len(zones) <= 3 else [*zones[:2], "..."])  # It must fit a line.
        found["trap"] = Message(f"mark.{trap_word(rules)}", where=where)
    if rules.dump_truck:
        found["truck"] = Message("mark.truck", where=rules.dump_truck)
    if rules.barrel:
        found["barrel"] = Message("mark.barrel", where=rules.barrel)
    return found
