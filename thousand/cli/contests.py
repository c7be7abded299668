"""The commands that list strategies, and that play them against each other."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from thousand.cli.running import Report, Seed, Workers, fields_of
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, whole_number
from thousand.system.text import columns, printable

_STRATEGY_HELP = "A name from `thousand strategies`, FILE.py or FILE.py:NAME."
_ENTRANT_HELP = (
    f"{_STRATEGY_HELP} A FOLDER enters each of its files, and NAME=... names an entrant."
)
Name = Annotated[str, Argument(help=_STRATEGY_HELP, show_default=False)]
Games = Annotated[
    int | None, Option(help="Games to sample; 100,000 by default, or 1,000 for slow strategies.")
]
Scheduler = Annotated[str | None, Option(help="Run on this Dask scheduler.", metavar="ADDRESS")]
Exact = Annotated[bool, Option("--exact", help="Never sample, however long that takes.")]
Scores = Annotated[
    tuple[str, str] | None,
    Option(help="A's and B's scores at the start: 340 500, or 480,bolts=2 500.", metavar="A B"),
]

# The JSON of both `match` and `simulate` has these keys.
_SHARED_KEYS = ("names", "first", "second", "ci95", "games", "unfinished", "seed")


def strategies(rules: Rules) -> Report:
    """List the built-in strategies."""
    from thousand.roster.names import BUILT_IN, FAMILIES

    about = {name: description for name, (description, _) in BUILT_IN.items()} | FAMILIES
    return Report({"strategies": about}, columns(list(about.items()), "<<"))


def match(
    rules: Rules,
    a: Name,
    b: Name,
    games: Games = None,
    seed: Seed = None,
    scores: Scores = None,
    exact: Exact = False,
) -> Report:
    """A's chance against B: exact, unless it must be sampled."""
    from thousand.arena import matches

    result = matches.match(a, b, rules, games=games, seed=seed, start=scores, exact=exact)
    return Report(
        fields_of(result, *_SHARED_KEYS, "overall", "exact"), _with_start_line(scores, str(result))
    )


def _with_start_line(scores: Sequence[str] | None, text: str) -> str:
    """Put a line with the starting scores before the text, if any were given."""
    return f"From {' against '.join(map(printable, scores))}\n{text}" if scores else text


def group_match(
    rules: Rules,
    names: Annotated[
        list[str], Argument(help=f"2 to 8 strategies, in their order of play. {_STRATEGY_HELP}")
    ],
    games: Games = None,
    seed: Seed = None,
    scores: Annotated[
        list[str] | None,
        Option(help="A score at the start; give one for each strategy.", metavar="SCORE"),
    ] = None,
    scheduler: Scheduler = None,
) -> Report:
    """Each strategy's share of the wins at one table, from every seat."""
    from thousand.arena import group_matches

    with _cluster(scheduler) as executor:
        result = group_matches.group_match(
            names, rules, games=games, seed=seed, start=scores or None, executor=executor
        )
    keys = ("names", "overall", "by_seat", "exact", "ci95", "games", "unfinished", "seed")
    return Report(fields_of(result, *keys), _with_start_line(scores, str(result)))


def exploit(
    rules: Rules,
    a: Name,
    top: Annotated[int, Option(help="How many mistakes to list.")] = 10,
    games: Annotated[
        int | None, Option(help="Only sample the mistakes, from so many games. Any A will do.")
    ] = None,
    seed: Seed = None,
) -> Report:
    """How badly A can be beaten, and its costliest mistakes."""
    from thousand.arena import analysis, runner

    whole_number(top, "--top", low=0, high=10**9)
    if games is None:
        examined = analysis.Examination(a, rules, remedy="--games will sample its mistakes")
        response = examined.best_response()
        mistakes = examined.mistakes(top).to_dict("records") if top else []
        data, text = fields_of(response, "first", "second", "overall"), str(response)
    else:
        table = analysis.mistakes(a, rules, top=top, games=games, seed=seed)
        mistakes = table.to_dict("records")
        seed = table.attrs["seed"]  # One has been drawn if none was given.
        data = {"exact": False, "games": games, "seed": seed}
        text = f"Sampled from {runner.count_of(games)} with seed {seed}."
        if top and not mistakes:
            text += " No mistake came up."
    rows = [["Turn", "A roll like", "Played", "Better", "Times a game", "Loss"]]
    for row in mistakes:
        moves = (str(row[key]) for key in ("turn", "roll", "played", "better"))
        rows.append([*moves, f"{row['per_game']:.2f}", f"{row['loss']:.2%}"])
    if mistakes:
        heading = "Its costliest mistakes against optimal, by the chance to win lost in a game:"
        text = "\n\n".join([text, heading, columns(rows, "><<<>>")])
    return Report(data | {"mistakes": mistakes}, text)


def simulate(
    rules: Rules,
    a: Name,
    b: Name,
    games: Games = None,
    seed: Seed = None,
    workers: Workers = None,
    max_turns: Annotated[int, Option(help="Cut a game off after so many turns.")] = 10_000,
    scheduler: Scheduler = None,
    scores: Scores = None,
) -> Report:
    """Play games between A and B with fair dice."""
    from thousand.arena import matches

    with _cluster(scheduler) as executor:
        result = matches.simulate(
            a,
            b,
            rules,
            games=games,
            seed=seed,
            workers=workers,
            executor=executor,
            max_turns=max_turns,
            start=scores,
        )
    data = fields_of(result, *_SHARED_KEYS, "wins", "losses", "draws", "win_rate")
    return Report(data, _with_start_line(scores, str(result)))


def tournament(
    rules: Rules,
    names: Annotated[list[str] | None, Argument(help=_ENTRANT_HELP, show_default=False)] = None,
    out: Annotated[
        str | None, Option(help="Save as .json, .csv, .xlsx or .html.", metavar="FILE")
    ] = None,
    games: Games = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    exact: Exact = False,
    keep_going: Annotated[
        bool, Option("--keep-going", help="Drop an entrant that fails, and play the rest.")
    ] = False,
    timeout: Annotated[
        float | None,
        Option(help="For an entrant to give its moves, or to play one pairing.", metavar="SECONDS"),
    ] = None,
) -> Report:
    """Play every pairing; with no names, of a default field."""
    from thousand.arena import results, round_robin

    if out is not None:
        results.check_destination(out)
        out_path = Path(out).expanduser().absolute()  # A strategy may change the working folder.
    with _cluster(scheduler) as executor:
        result = round_robin.tournament(
            names or None,
            rules,
            games=games,
            seed=seed,
            workers=workers,
            executor=executor,
            exact=exact,
            keep_going=keep_going,
            timeout=timeout,
        )
    # If saving fails, the result is still printed, and the error is raised after it.
    failure = None
    if out is not None:
        try:
            result.save(out_path)
        except (OSError, InvalidInputError) as error:
            failure = error
    return Report(result._to_dict(), str(result), failure)


def _cluster(address: str | None) -> contextlib.AbstractContextManager[Any]:
    """Return a context that gives a Dask executor for this address, or None without one."""
    from thousand.system.cluster import connected

    return contextlib.nullcontext() if address is None else connected(address)


COMMANDS = (strategies, match, group_match, exploit, simulate, tournament)
