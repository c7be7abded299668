"""`thousand advise`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from thousand.cli.options import Lang, Report, words
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.language.message import Message

if TYPE_CHECKING:
    from thousand.core.standings import Standing
    from thousand.text.words import Words


_STANDING = "or a standing such as 480,bolts=2."


def advise(
    rules: Rules,
    dice: Annotated[
        list[str] | None, Argument(help="The roll: 1 5 2 3 3, 15233 or 1-5-2-3-3.")
    ] = None,
    me: Annotated[str, Option(help=f"Your score, {_STANDING}", metavar="SCORE")] = "0",
    opponent: Annotated[str, Option(help=f"Their score, {_STANDING}", metavar="SCORE")] = "0",
    turn: Annotated[int, Option(help="The points set aside before this roll.")] = 0,
    dice_left: Annotated[int | None, Option(help="In place of a roll: stop, or roll on?")] = None,
    lang: Lang = None,
) -> Report:
    """Say what to do with a roll, or whether to stop."""
    from thousand.core.positions import Position, checked, read_dice_left
    from thousand.core.scoring import read_dice, score, write_dice
    from thousand.solving.solution import keep_on_disk, solve
    from thousand.text.advice import advice_table, stop_or_roll_table

    say = words(lang)
    if bool(dice) == (dice_left is not None):
        raise InvalidInputError(Message("advice.roll_or_dice"))
    roll = read_dice(" ".join(dice), rules.dice) if dice else ()
    left = len(roll) or read_dice_left(rules, dice_left)
    now = checked(rules, Position(scores=(me, opponent), turn=turn, roll=roll))  # before the solve
    solution = solve(rules)
    keep_on_disk(solution)
    notes = say.needs(rules, now)[:-1]
    if not turn and left < rules.dice:
        notes.append(say("advice.few", dice=rules.dice))

    data: dict[str, Any]
    if roll:
        advice = solution.advise(me, opponent, turn, roll=roll)
        heading = say("advice.roll", turn=turn, roll=write_dice(roll))
        lost = say("advice.overshoot" if score(roll, rules) else "advice.bust")
        table = advice_table(say, turn, advice) if advice else lost
        banks = sorted({turn + move.points for move in advice if move.bank}, reverse=True)
        keys = ("keep", "points", "bank", "win", "loss")
        data = {"moves": [{key: getattr(move, key) for key in keys} for move in advice]}
    else:
        answer = solution.stop_or_roll(me, opponent, turn, dice_left=left)
        heading, table = (
            say("advice.in_hand", turn=turn, left=left),
            stop_or_roll_table(say, answer),
        )
        banks = [] if answer.bank is None else [turn]
        data = {"bank": answer.bank, "roll": answer.roll, "risk": answer.risk}
    for points in banks:
        if effects := say.bank_effects(rules, now, points):
            notes.append(say("advice.bank_does", turn=points, effects=effects))
    mine, theirs = (_in_words(say, rules, standing) for standing in now.standings)
    note = "".join(f"\n{text}." for text in notes)
    return Report(
        data, f"{say('advice.scores', me=mine, opponent=theirs)} {heading}{note}\n\n{table}"
    )


def _in_words(say: "Words", rules: Rules, standing: "Standing") -> str:
    from thousand.text.effects import counters

    if not any(standing[2:]):
        return str(standing.score)
    return f"{standing.score} ({', '.join(say.each(counters(rules, standing)))})"


COMMANDS = (advise,)
