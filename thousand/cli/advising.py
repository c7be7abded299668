"""`thousand advise`."""

from typing import Annotated

from typer import Argument, Option

from thousand.cli.options import Lang, Report, words
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError


def advise(
    rules: Rules,
    dice: Annotated[
        list[str] | None, Argument(help="The roll: 1 5 2 3 3, 15233 or 1,5,2,3,3.")
    ] = None,
    me: Annotated[int, Option(help="Your score.")] = 0,
    opponent: Annotated[int, Option(help="The opponent's score.")] = 0,
    turn: Annotated[int, Option(help="The points set aside before this roll.")] = 0,
    dice_left: Annotated[int | None, Option(help="In place of a roll: stop, or roll on?")] = None,
    lang: Lang = None,
) -> Report:
    """Say what to do with a roll, or whether to stop."""
    from thousand.core.positions import Position, checked, read_dice_left
    from thousand.core.scoring import read_dice, score, write_dice
    from thousand.solving.solution import solve
    from thousand.text.advice import advice_table, stop_or_roll_table

    say = words(lang)
    if bool(dice) == (dice_left is not None):
        raise InvalidInputError("give either the dice of a roll, such as 1 5 2 3 3, or --dice-left")
    roll = read_dice(" ".join(dice), rules.dice) if dice else ()
    left = len(roll) or read_dice_left(rules, dice_left)
    now = checked(rules, Position(scores=(me, opponent), turn=turn, roll=roll))  # before the solve
    solution, scores = solve(rules), say("advice.scores", me=me, opponent=opponent)
    *hurdles, _ = say.needs(rules, now)
    notes = [*hurdles, *[say("advice.few", dice=rules.dice)] * (not turn and left < rules.dice)]
    note = "".join(f"\n{text}." for text in notes)

    if not roll:
        answer = solution.stop_or_roll(me, opponent, turn, dice_left=left)
        heading = f"{scores} {say('advice.in_hand', turn=turn, left=left)}"
        return Report(vars(answer), f"{heading}{note}\n\n{stop_or_roll_table(say, answer)}")

    advice = solution.advise(me, opponent, turn, roll=roll)
    lost = say("advice.overshoot" if score(roll, rules) else "advice.bust")
    heading = f"{scores} {say('advice.roll', turn=turn, roll=write_dice(roll))}"
    keys = ("keep", "points", "bank", "win", "loss")
    return Report(
        {"moves": [{key: getattr(move, key) for key in keys} for move in advice]},
        f"{heading}{note}\n\n{advice_table(say, turn, advice) if advice else lost}",
    )


COMMANDS = (advise,)
