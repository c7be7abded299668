"""`thousand plot`."""

import io
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from thousand.cli.options import RuleFlags
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, unknown
from thousand.storage import files

# Each figure has the numbers of inputs that it takes and their description, or None for any number.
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
    given, kind = inputs or [], out.suffix.lower().removeprefix(".")
    if (name := name.lower()) not in _FIGURES:
        raise unknown("figure", name, _FIGURES)
    counts, wanted = _FIGURES[name] or ((len(given),), "")
    if len(given) not in counts:
        raise InvalidInputError(f"the figure {name} takes {wanted}, and got {len(given)}")
    if dice_left is not None and name not in ("banking", "difference"):
        raise InvalidInputError("--dice-left is for the figures banking and difference")
    if kind not in _FORMATS:
        raise InvalidInputError(f"{out}: a figure is saved as .png, .svg or .pdf")
    files.check_writable(out)

    import matplotlib

    matplotlib.use("agg")  # No window opens, whatever the user's own settings say.
    figure, image = _draw(flags, name, given, dice_left).figure, io.BytesIO()
    figure.savefig(image, format=kind, dpi=130)
    files.write_atomically(out, image.getvalue(), keep_if_locked=True)


def _draw(flags: RuleFlags, name: str, given: list[str], dice_left: int | None) -> Any:
    from thousand import plots
    from thousand.arena.group_matches import group_match
    from thousand.arena.results import Tournament
    from thousand.arena.round_robin import tournament
    from thousand.core.records import Record
    from thousand.solving.statistics import gather

    draw = getattr(plots, name)
    if name == "game":
        return draw(flags.load(Record, given[0]))
    if name == "stats":
        return draw(gather(given[0] if given else None, flags.allow))
    if name in ("matrix", "ranking"):
        if len(given) == 1 and given[0].lower().endswith((".json", ".csv")):
            return draw(flags.load(Tournament, given[0]))
        return draw(tournament(given or None, flags.over(Rules())))
    if name == "seats":
        return draw(group_match(given, flags.over(Rules())))
    if name == "chances":
        return draw(flags.over(Rules()))
    options = {} if dice_left is None else {"dice_left": dice_left}
    return draw(*given, rules=flags.over(Rules()), **options)


COMMANDS = (plot,)
