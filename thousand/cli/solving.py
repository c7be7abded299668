"""`thousand rules`, `solve` and `advise`."""

import math
from typing import Annotated

from typer import Argument, Option

from thousand.cli.options import Lang, Report, Workers, words
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.language.plain import columns


def rules(
    rules: Rules, toml: Annotated[bool, Option("--toml", help="Print a file to edit.")] = False
) -> Report:
    """Show the rules that the flags describe."""
    if toml:
        return Report(rules.to_dict(), rules.to_toml().rstrip())

    def yes(on: bool) -> str:
        return "yes" if on else "no"

    switches = [
        ("Dice", str(rules.dice)),
        ("Target", f"exactly {rules.target}" if rules.exact_finish else f"{rules.target} or more"),
        ("Start", f"a first bank needs {rules.opening}" if rules.opening else "off"),
        ("Trap", ", ".join(f"{low}-{high}" for low, high in rules.traps) or "off"),
        ("May keep part of what scores", yes(rules.partial_keep)),
        ("May bank part of what scores", yes(rules.partial_bank and rules.partial_keep)),
        ("Must roll hot dice", yes(rules.must_roll_hot_dice)),
    ]
    groups = [(" ".join(g), str(p)) for g, p in rules.scoring.items() if len(g) <= rules.dice]
    text = f"{columns(switches, '<<')}\n\n{columns([('Group', 'Points'), *groups], '<>')}"
    return Report(rules.to_dict(), text)


def solve(rules: Rules, workers: Workers = None) -> Report:
    """Solve the game, and print its headline figures."""
    from thousand.solving import solution

    solved = solution.solve(rules, workers=workers)

    def mean(value: float) -> str:
        return f"{value:.2f}" if math.isfinite(value) else "infinite"

    rows = [
        ("The first player wins", f"{solved.first_player_wins:.2%}"),
        ("Fewest turns to finish alone, on average", mean(solved.fewest_turns)),
        ("Most points in a turn, on average", mean(solved.best_turn_points)),
        ("Residual (the largest Bellman error)", f"{solved.residual:.1e}"),
    ]
    return Report(solved._figures(), f"{words('en').rules(rules)}\n\n{columns(rows, '<>')}")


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
    from thousand.core.moves import Position, checked, read_dice_left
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
