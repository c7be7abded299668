"""The solution's advice as text."""

import dataclasses
from collections.abc import Sequence

from thousand.core.compiled import compile_rules
from thousand.core.game import turn_end
from thousand.core.moves import Move, wins
from thousand.core.positions import Position, sides
from thousand.solving.coach import advice_at
from thousand.solving.solution import Advice, Solution, StopOrRoll
from thousand.system.text import columns
from thousand.text import effects
from thousand.text.words import Words

_NEAR = 20  # scoring steps: so close to the target, the finish shapes every choice


def advice_rows(say: Words, turn: int, advice: Sequence[Advice]) -> list[list[str]]:
    """A heading, and for each move its sum, its chance to win and its loss against the best."""
    return [[say(f"column.{name}") for name in ("move", "turn", "win", "loss")]] + [
        [
            say.move(move),
            f"{turn} + {move.points} = {turn + move.points}",
            f"{move.win:.2%}",
            f"{move.loss:.2%}" if move.loss else say("best"),
        ]
        for move in advice
    ]


def advice_table(say: Words, turn: int, advice: Sequence[Advice]) -> str:
    return columns(advice_rows(say, turn, advice), "<>>>")


def stop_or_roll_table(say: Words, answer: StopOrRoll) -> str:
    best = max(answer.bank or 0.0, answer.roll)

    def row(key: str, win: float | None, is_best: bool) -> list[str]:
        if win is None:
            return [say(key), "-", say("advice.no_bank")]
        return [say(key), f"{win:.2%}", say("best") if is_best else f"{best - win:.2%}"]

    rows = [
        row("advice.bank", answer.bank, answer.stop),
        row("advice.roll_on", answer.roll, not answer.stop),
    ]
    heading = [say(f"column.{name}") for name in ("move", "win", "loss")]
    table = columns([heading, *(rows if answer.stop else reversed(rows))], "<>>")
    return f"{table}\n\n{say('advice.risk', risk=answer.risk)}"


def why(say: Words, solution: Solution, position: Position, played: Move | None = None) -> str:
    """One line of the figures that set the best move apart from the one `played`, or the next best.

    The roll in `position` must leave a legal move.
    """
    return say("why", reasons="; ".join(_reasons(say, solution, position, played)))


def _reasons(say: Words, solution: Solution, now: Position, played: Move | None) -> list[str]:
    rules, (best, *others) = solution.rules, advice_at(solution, now)
    if wins(compile_rules(rules), now, best):
        return [say("why.wins")]
    hurdles = []
    if not any(move.bank for move in (best, *others)):
        hurdles = say.needs(rules, dataclasses.replace(now, turn=now.turn + best.points))[:-1]
    # A keep that leaves as many dice as the best one is seldom what the player had in mind.
    others.sort(key=lambda m: (m != played, (m.bank, m.dice_left) == (best.bank, best.dice_left)))
    rival = others[0] if others else None

    def figures(move: Move) -> dict[str, float]:
        turn, left = now.turn + move.points, move.dice_left
        risk = solution.stop_or_roll(*sides(now), turn, dice_left=left).risk
        return {"turn": turn, "left": left, "risk": risk}

    def about(move: Move) -> list[str]:
        if not move.bank:
            return [say("why.roll", **figures(move)), *say.each(effects.of_lost_turn(rules, now))]
        turn = now.turn + move.points
        if say.bank_effects(rules, now, turn):
            return [say.offer(rules, now, move)]
        found = [say("why.bank" if move is best else "why.bank.little", turn=turn)]
        theirs, mine = map(compile_rules(rules).limits, sides(turn_end(rules, now, turn)[0]))
        if mine.exact and mine.need <= _NEAR * rules.step:
            found.append(say("why.finish", more=mine.need))
        if move is not best and theirs.wins and theirs.need < min(mine.need, _NEAR * rules.step):
            found.append(say("why.behind", more=theirs.need))
        return found

    if rival is None:
        return [say("why.forced"), *hurdles, *about(best)]
    if best.bank or rival.bank:
        return [*about(best), *about(rival)]
    against = {f"other_{name}": value for name, value in figures(rival).items()}
    stakes = say.each(effects.of_lost_turn(rules, now))
    return [say("why.keeps", **figures(best), **against), *hurdles, *stakes]
