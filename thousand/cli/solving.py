"""The commands `thousand rules`, `solve` and `export`."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from thousand.cli.rule_flags import RuleFlags
from thousand.cli.running import Lang, Report, Workers
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, require_extra, unknown
from thousand.storage import files
from thousand.system.progress import progress
from thousand.system.text import columns, language, printable
from thousand.text.rules import rules_line, rules_table

_ROWS_AT_ONCE = 100_000  # A CSV file is written in parts, so that progress can be shown.


def rules(
    flags: RuleFlags,
    toml: Annotated[bool, Option("--toml", help="Print a file to edit.")] = False,
    lang: Lang = None,
) -> Report:
    """Show the rules that the flags describe."""
    chosen, lang = flags.over(Rules()), language(lang)
    if toml:
        return Report(chosen.to_dict(), chosen.to_toml().rstrip())
    text = f"{rules_table(chosen, lang)}\n{flags.saved_rules_note(chosen, lang)}"
    return Report(chosen.to_dict(), text.rstrip())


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
    text = f"{rules_line(rules, 'en')}\n\n{columns(rows, '<>')}"
    return Report(solution.figures_of(solved), text)


def export(
    rules: Rules,
    table: Annotated[str, Argument(help="stops or chances.", show_default=False)],
    out: Annotated[Path, Option(help="A .csv or .parquet file.", metavar="FILE")],
    workers: Workers = None,
) -> Report:
    """Write the solution as a table: where to stop, or the chance to win in every position."""
    from thousand.solving.solution import Solution, solve

    tables = {"stops": Solution.stop_table, "chances": Solution.to_frame}
    if table.lower() not in tables:
        raise unknown("table", table, tables)
    if (suffix := out.suffix.lower()) not in (".csv", ".parquet"):
        raise InvalidInputError(f"{out}: a table is saved as .csv or .parquet")
    if suffix == ".parquet":
        require_extra("parquet", feature="Parquet", module="pyarrow")
    files.check_writable(out)
    make_frame = tables[table.lower()]
    frame = make_frame(solve(rules, workers=workers))
    with files.replacing(out, keep_if_locked=True) as file, progress("Writing") as report:
        if suffix == ".parquet":
            frame.to_parquet(file, index=False)
        else:
            frame[:0].to_csv(file, index=False)  # This writes the heading alone.
            for first in range(0, len(frame), _ROWS_AT_ONCE):
                frame[first : first + _ROWS_AT_ONCE].to_csv(file, index=False, header=False)
                report(first / len(frame))
    data = {"file": str(out), "rows": len(frame), "columns": list(frame.columns)}
    return Report(data, f"Wrote {len(frame):,} rows to {printable(str(out))}. All are exact.")


COMMANDS = (rules, solve, export)
