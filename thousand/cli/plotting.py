"""The command `thousand plot`."""

import io
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from thousand.cli.rule_flags import RuleFlags
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, unknown
from thousand.storage import files

# Each figure is a function of `thousand.plots`. Beside it are the numbers of inputs that it allows,
# and the words that say so in an error. A figure marked `None` takes any number.
_FIGURES = {
    "chances": ((0,), "no input"),
    "banking": ((0, 1), "at most one strategy"),
    "difference": ((2,), "two strategies"),
    "matrix": None,
    "ranking": None,
    "seats": None,
    "thresholds": ((0, 1), "at most one strategy to play against"),
    "lengths": ((0, 2), "two strategies, or none"),
    "mistakes": ((1,), "one strategy"),
    "game": ((1,), "one saved game"),
    "stats": ((0, 1), "at most one folder of saved games"),
}
_FORMATS = ("png", "svg", "pdf")


def plot(
    flags: RuleFlags,
    name: Annotated[str, Argument(help="One of the above.")],
    out: Annotated[Path, Option(help="A .png, .svg or .pdf file.", metavar="FILE")],
    inputs: Annotated[list[str] | None, Argument(help="Strategies, or a file.")] = None,
    dice_left: Annotated[int | None, Option(help="One panel of banking or difference.")] = None,
) -> None:
    """Draw a figure.

    chances                        the chance to win, over both scores
    banking [A]                    where A banks, for each number of dice left
    difference A B                 where A banks later than B
    matrix [A B ... | FILE.json]   a tournament's pairings
    ranking [A B ... | FILE.json]  a tournament's ranking
    seats A B C ...                what each wins from each seat of one table
    thresholds [A]                 the strength of each threshold against A
    lengths [A B]                  the length of games
    mistakes A                     what A loses, by the kind of mistake
    game FILE                      a saved game's chances and mistakes
    stats [FOLDER]                 your error, game by game
    """
    inputs, file_format = inputs or [], out.suffix.lower().removeprefix(".")
    if (name := name.lower()) not in _FIGURES:
        raise unknown("figure", name, _FIGURES)
    if limit := _FIGURES[name]:
        allowed_counts, wanted = limit
        if len(inputs) not in allowed_counts:
            raise InvalidInputError(f"the figure {name} takes {wanted}, and got {len(inputs)}")
    if dice_left is not None and name not in ("banking", "difference"):
        raise InvalidInputError("--dice-left is for the figures banking and difference")
    if file_format not in _FORMATS:
        raise InvalidInputError(f"{out}: a figure is saved as .png, .svg or .pdf")
    files.check_writable(out)
    figure = _draw(flags, name, inputs, dice_left).figure
    image = io.BytesIO()
    figure.savefig(image, format=file_format, dpi=130)
    files.write_atomically(out, image.getvalue(), keep_if_locked=True)


def _draw(flags: RuleFlags, name: str, inputs: list[str], dice_left: int | None) -> Any:
    """Read the inputs that the named figure needs, draw it, and return its axes."""
    from thousand import plots
    from thousand.arena.group_matches import group_match
    from thousand.arena.results import Tournament
    from thousand.arena.round_robin import tournament
    from thousand.core.records import Record
    from thousand.solving.statistics import gather

    draw = getattr(plots, name)
    if name == "game":
        return draw(flags.load(Record, inputs[0]))
    if name == "stats":
        return draw(gather(inputs[0] if inputs else None, flags.allow))
    if name in ("matrix", "ranking"):
        if len(inputs) == 1 and inputs[0].lower().endswith((".json", ".csv", ".xlsx", ".html")):
            return draw(flags.load(Tournament, inputs[0]))
        return draw(tournament(inputs or None, flags.over(Rules())))
    if name == "seats":
        return draw(group_match(inputs, flags.over(Rules())))
    if name == "chances":
        return draw(flags.over(Rules()))
    options = {} if dice_left is None else {"dice_left": dice_left}
    return draw(*inputs, rules=flags.over(Rules()), **options)


COMMANDS = (plot,)
