"""The commands `thousand advise`, `practice` and `card`.

`flags.over(Rules())` gives the default rules as the command line changes them.
"""

import re
import textwrap
from typing import Annotated, Any

from typer import Argument, Option

from thousand.cli.rule_flags import RuleFlags
from thousand.cli.running import Lang, Report, fields_of
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, warn
from thousand.language.message import Message


def advise(
    flags: RuleFlags,
    dice: Annotated[
        list[str] | None, Argument(help="The roll: 1 5 2 3 3, 15233 or 1-5-2-3-3.")
    ] = None,
    me: Annotated[
        str, Option(help="Your score, or a standing such as 480,bolts=2.", metavar="SCORE")
    ] = "0",
    opponent: Annotated[
        list[str] | None,
        Option(help="Their score or standing; repeat it in the order of play.", metavar="SCORE"),
    ] = None,
    turn: Annotated[int, Option(help="The points set aside before this roll.")] = 0,
    dice_left: Annotated[int | None, Option(help="In place of a roll: stop, or roll on?")] = None,
    why: Annotated[bool, Option("--why", help="Say what decides.")] = False,
    lang: Lang = None,
) -> Report:
    """Say what to do with a roll, or whether to stop."""
    from thousand.core.positions import Position, checked, read_dice_left
    from thousand.core.scoring import read_dice, score
    from thousand.solving.solution import advice_at, keep_on_disk, solve
    from thousand.text import advice as text
    from thousand.text.words import Words

    say, rules = Words(lang), flags.over(Rules())
    # In `--opponent 200 315 1 5`, the 315 is read as three dice, but may be meant as a score.
    has_other_dice = len(dice or ()) > 1 or dice_left is not None
    if opponent and dice and has_other_dice and re.fullmatch(r"\d+[05]", dice[0]):
        warn(Message("advice.score_or_dice", number=dice[0]))
    if bool(dice) == (dice_left is not None):  # Exactly one of the two must be given.
        raise InvalidInputError(Message("advice.roll_or_dice"))
    roll = read_dice(" ".join(dice), rules.dice) if dice else ()
    dice_to_roll = len(roll) or read_dice_left(rules, dice_left)
    scores = me, *(opponent or ["0"])
    # The position is checked before the solve, which may take long.
    position = checked(rules, Position(scores=scores, turn=turn, roll=roll, dice_left=dice_to_roll))
    estimated = text.is_estimate(position)
    solution = solve(rules)
    keep_on_disk(solution)  # The next `advise` then starts faster.

    data: dict[str, Any]
    if roll:
        advice = advice_at(solution, position)
        lost_turn_text = say("advice.overshoot" if score(roll, rules) else "advice.bust")
        table = text.advice_table(say, turn, advice, estimated) if advice else lost_turn_text
        bankable_totals = {turn + move.points for move in advice if move.bank}
        data = {"moves": [fields_of(m, "keep", "points", "bank", "win", "loss") for m in advice]}
    else:
        answer = solution.stop_or_roll(me, position.others, turn, dice_left=dice_to_roll)
        table = text.stop_or_roll_table(say, answer, estimated)
        bankable_totals = set() if answer.bank is None else {turn}
        data = fields_of(answer, "bank", "roll", "risk")
    data["estimated"] = estimated
    paragraphs = [text.situation(say, rules, position, bankable_totals), table]
    if why and roll and not advice:  # With no legal move, there is no choice to explain.
        data["why"] = lost_turn_text
    elif why:
        reason = text.reason_in_words(say, solution, position)
        data["why"] = say.sentences([reason])
        paragraphs.append(textwrap.fill(say("why", reasons=reason), text.PAGE_WIDTH))
    if note := flags.saved_rules_note(rules, say.lang):
        paragraphs.append(textwrap.fill(note, text.PAGE_WIDTH))
    return Report(data, "\n\n".join(paragraphs))


def practice(
    flags: RuleFlags,
    count: Annotated[int, Option(help="Set so many positions.", min=1, metavar="N")] = 10,
    name: Annotated[
        str | None, Option("--name", help="Use only this player's mistakes.", metavar="NAME")
    ] = None,
    lang: Lang = None,
) -> None:
    """Practise on the costliest mistakes from your saved games."""
    from thousand.play.practice import Answers, instructive, own_mistakes
    from thousand.play.terminal.practice import practise
    from thousand.play.terminal.screen import Screen
    from thousand.text.words import Words

    say, answers = Words(lang), Answers.load()
    # `flags.allow` picks the games whose rules fit the flags, and `due` drops what has been learnt.
    own = answers.due(own_mistakes(wanted=flags.allow, name=name))
    # With none of the person's own mistakes left to learn, those of a simple bot are used.
    exercises = own or answers.due(instructive(flags.over(Rules())))
    screen = Screen(say, pause=0)
    if not exercises:
        screen.show(say("practice.none"))
        return
    screen.show(say("practice.own" if own else "practice.instructive"))
    screen.show(say("practice.help"), "dim")
    practise(screen, exercises[:count], answers)


def card(
    flags: RuleFlags,
    numbers: Annotated[int | None, Option(help="The most that the card may hold.")] = None,
    lang: Lang = None,
) -> Report:
    """Find a strategy that fits on a pocket card."""
    from thousand.pocket import search
    from thousand.text.words import Words

    rules, say = flags.over(Rules()), Words(lang)
    found = search.card(rules, lang=say.lang, numbers=numbers)
    data = fields_of(found, "overall", "numbers", "text", "exact", "games")
    size_and_chance = say("card.exact", numbers=found.numbers, overall=found.overall)
    heading = f"{size_and_chance}\n{flags.saved_rules_note(rules, say.lang)}".rstrip()
    return Report(data, f"{heading}\n\n{found.text}")


COMMANDS = (advise, practice, card)
