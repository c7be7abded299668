"""The solution's advice as text: tables of moves, and the reason for the best move.

`reason_for` compares the best move with another, its *rival*. It names the *cause* of the
difference, such as "truck.bank", and gives the *facts* that fill in the text `why.<cause>`. `say`
returns the text of such a key in the reader's language.
"""

import dataclasses
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from thousand.core.compiled import compile_rules
from thousand.core.moves import Move, find_move, moves_at
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.core.standings import trap_word
from thousand.errors import IllegalMoveError
from thousand.solving.reasons import reason_for
from thousand.solving.solution import Advice, Solution, StopOrRoll, advice_at
from thousand.system.text import columns
from thousand.text import effects
from thousand.text.rules import name_or_line
from thousand.text.words import Words

PAGE_WIDTH = 79


def is_estimate(position: Position) -> bool:
    """Return whether the chances are estimates, as they are with more than two players."""
    return len(position.scores) > 2


def chance(win: float, estimated: bool) -> str:
    """Format a chance to win. An estimate is rounded to a whole percent."""
    return f"{win:.0%}" if estimated else f"{win:.2%}"


def rules_sentence(say: Words, rules: Rules) -> str:
    return say("advice.rules", rules=name_or_line(rules, say.lang))


def scores_sentence(say: Words, rules: Rules, position: Position) -> str:
    """Return the scores as the mover sees them, with any bolts, tries and falls."""
    return say(
        "advice.scores.several" if is_estimate(position) else "advice.scores",
        me=say.standing(rules, position.standings[position.to_move]),
        opponent=", ".join(say.standing(rules, other) for other in position.others),
    )


def situation(say: Words, rules: Rules, position: Position, banks: Iterable[int]) -> str:
    """Return the lines that stand above a table of advice.

    They give the rules, the scores, the dice, and what each of the possible `banks` would do.
    """
    scores = scores_sentence(say, rules, position)
    if position.roll:
        dice = say("advice.roll", turn=position.turn, roll=write_dice(position.roll))
    else:
        dice = say("advice.in_hand", turn=position.turn, left=position.dice_left)
    notes = say.obstacles(rules, position)
    if not position.turn and position.dice_left < rules.dice:
        notes.append(say("advice.few", dice=rules.dice))  # The points were probably left out.
    for points in sorted(banks, reverse=True):
        if consequences := say.bank_effects(rules, position, points):
            notes.append(say("advice.bank_does", turn=points, effects=consequences))
    gap = " " if len(f"{scores} {dice}") <= PAGE_WIDTH else "\n"
    lines = [textwrap.fill(rules_sentence(say, rules), PAGE_WIDTH), scores + gap + dice]
    return "\n".join([*lines, *(f"{note}." for note in notes)])


def advice_rows(
    say: Words, turn: int, advice: Sequence[Advice], estimated: bool = False
) -> list[list[str]]:
    """Return a heading, and each move's points, chance to win, and loss against the best move."""
    rows = [[say(f"column.{name}") for name in ("move", "turn", "win", "loss")]]
    for move in advice:
        points = f"{turn} + {move.points} = {turn + move.points}"
        loss = f"{move.loss:.2%}" if move.loss else say("best")
        rows.append([say.move(move), points, chance(move.win, estimated), loss])
    return rows


def advice_table(say: Words, turn: int, advice: Sequence[Advice], estimated: bool = False) -> str:
    table = columns(advice_rows(say, turn, advice, estimated), "<>>>")
    return f"{table}\n{say('advice.estimated')}" if estimated else table


def stop_or_roll_table(say: Words, answer: StopOrRoll, estimated: bool = False) -> str:
    """Return a table of banking and rolling on, the better first, and the risk of a roll."""
    best = max(answer.bank or 0.0, answer.roll)

    def row(key: str, win: float | None, is_best: bool) -> list[str]:
        if win is None:
            return [say(key), "-", say("advice.no_bank")]
        return [say(key), chance(win, estimated), say("best") if is_best else f"{best - win:.2%}"]

    rows = [
        row("advice.bank", answer.bank, is_best=answer.stop),
        row("advice.roll_on", answer.roll, is_best=not answer.stop),
    ]
    heading = [say(f"column.{name}") for name in ("move", "win", "loss")]
    table = columns([heading, *(rows if answer.stop else reversed(rows))], "<>>")
    if estimated:
        table += f"\n{say('advice.estimated')}"
    return f"{table}\n\n{say('advice.risk', risk=answer.risk)}"


def why(say: Words, solution: Solution, position: Position, played: Move | None = None) -> str:
    """Explain why the best move is better than the one `played`, or else than an alternative.

    If there is a roll in `position`, it must leave a legal move.
    """
    return say("why", reasons=reason_in_words(say, solution, position, played))


def reason_in_words(
    say: Words, solution: Solution, position: Position, played: Move | None = None
) -> str:
    """Return the text of `why` without its "Why:". The cause comes first, and then any detail."""
    cause, best, rival, facts = reason_for(solution, position, played)
    sentences = [say(f"why.{cause}", **facts)]
    if cause == "forced" and not best.bank:
        sentences += _why_no_bank(say, solution.rules, position, best)
    elif cause == "threat" and facts["against"] is not None:
        # The mover banks short of the barrel for fear of being pushed off it. They would roll on
        # if the opponent had the score "against" or less.
        sentences.append(say("why.threat.against", **facts))
    elif cause.startswith("landing"):  # The reason is the score that a bank would land on.
        # The fact "score" is where the bank lands, and "other" is a score to compare it with.
        worse_score = facts["other" if cause == "landing.good" else "score"]
        sentences += _drawback(say, solution.rules, worse_score)
        sentences += _comparison(say, facts, is_estimate(position))
    elif "low" in facts:  # The facts give the range of turn totals at which banking is best.
        moves = moves_at(compile_rules(solution.rules), position)
        one_keep = len({move.keep for move in moves}) <= 1
        sentences.append(say(_range_key(facts["low"], facts["high"], one_keep), **facts))
        if facts["high"] and facts["again"]:  # The range ends, and a later one begins at "again".
            sentences.append(say("why.bank_again", **facts))
    # Name the rival unless it is an obvious one: the move played, or the second best.
    if rival and position.roll and rival not in (played, advice_at(solution, position)[1]):
        sentences.append(say("why.rival", move=say.move(rival)))
    return " ".join(sentences)


def _why_no_bank(say: Words, rules: Rules, position: Position, keep: Move) -> list[str]:
    """Return a sentence on what forbids a bank, where the only legal move is to `keep` and roll."""
    after = dataclasses.replace(position, turn=position.turn + keep.points)
    if obstacles := say.obstacles(rules, after):
        return [say.sentences(obstacles)]
    if position.roll:  # Try to bank the full keep, in order to quote why that is refused.
        try:
            find_move(compile_rules(rules), position, Move(bank=True))
        except IllegalMoveError as error:
            return [say("why.full_keep"), say.refusal(rules, error)]
    return []


def _drawback(say: Words, rules: Rules, score: int) -> list[str]:
    """Return a sentence if the score is in a trap or one overtake away from the dump truck."""
    if rules.dump_truck and score == rules.dump_truck + rules.overtake_fine:
        return [say("why.landing.truck", score=score)]
    in_trap = effects.trap_at(rules, score)
    return [say(f"why.landing.{trap_word(rules)}", score=score)] if in_trap else []


def _comparison(say: Words, facts: dict[str, Any], estimated: bool) -> list[str]:
    """Return a sentence that compares the scores "score" and "other" of the facts.

    The facts give either turns to finish or chances. Chances that round alike get no sentence.
    """
    if "turns" in facts:
        return [say("why.landing.turns", **facts)]
    digits = 0 if estimated else 1
    win, other_win = (f"{facts[key]:.{digits}%}" for key in ("win", "other_win"))
    sentence = say("why.landing.chances", **facts | {"win": win, "other_win": other_win})
    return [sentence] if win != other_win else []


def _range_key(low: int | None, high: int | None, one_keep: bool) -> str:
    """Return the key of the sentence that says at which turn totals to bank.

    `low` is None if the advice is to roll on to the goal, and `high` is None if no upper end is
    worth mentioning. `one_keep` says that there is no choice of keeps. The range then holds for any
    roll that leaves as many dice, and otherwise for this roll alone.
    """
    if low is None:
        return "why.bank_never"
    if low == high:
        return "why.bank_at"
    key = "why.bank_from" if high is None else "why.bank_between"
    return key if one_keep else f"{key}.roll"
