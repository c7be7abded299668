"""`thousand strategies`, `match`, `exploit`, `simulate` and `tournament`."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Annotated

from typer import Argument, Option

from thousand.cli.options import Report, Seed, Workers
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, require_extra
from thousand.system.text import columns

_STRATEGY = "A name from `thousand strategies`, or FILE.py:NAME."
Name = Annotated[str, Argument(help=_STRATEGY, show_default=False)]
Games = Annotated[
    int | None, Option(help="Games to sample; 100,000 by default, or 1,000 in Python.")
]
Scheduler = Annotated[str | None, Option(help="Run on this Dask scheduler.", metavar="ADDRESS")]


def strategies(rules: Rules) -> Report:
    """List the built-in strategies."""
    from thousand.roster.names import BUILT_IN, FAMILIES

    about = {name: text for name, (text, _) in BUILT_IN.items()} | FAMILIES
    return Report({"strategies": about}, columns(list(about.items()), "<<"))


def match(rules: Rules, a: Name, b: Name, games: Games = None, seed: Seed = None) -> Report:
    """A's chance against B: exact, unless one of them must be sampled."""
    from thousand.arena import matches

    result = matches.match(a, b, rules, games=games, seed=seed)
    return Report(vars(result), str(result))


def exploit(
    rules: Rules, a: Name, top: Annotated[int, Option(help="How many mistakes to list.")] = 10
) -> Report:
    """How badly A can be beaten, and its costliest mistakes."""
    from thousand.arena.analysis import Examination
    from thousand.errors import whole_number

    whole_number(top, "--top", 0, 10**9)
    examined = Examination(a, rules)
    reply = examined.best_response()
    found = examined.mistakes(top).to_dict("records") if top else []
    rows = [["Turn", "A roll like", "Played", "Better", "Times a game", "Loss"]] + [
        [
            *(str(row[key]) for key in ("turn", "roll", "played", "better")),
            f"{row['per_game']:.2f}",
            f"{row['loss']:.2%}",
        ]
        for row in found
    ]
    text = str(reply)
    if found:
        text += (
            "\n\nIts costliest mistakes against optimal, by the chance to win lost in a game:\n\n"
        )
        text += columns(rows, "><<<>>")
    chances = {key: getattr(reply, key) for key in ("first", "second", "overall")}
    return Report(chances | {"mistakes": found}, text)


def simulate(
    rules: Rules,
    a: Name,
    b: Name,
    games: Games = None,
    seed: Seed = None,
    workers: Workers = None,
    max_turns: Annotated[int, Option(help="Cut a game off after so many turns.")] = 10_000,
    scheduler: Scheduler = None,
) -> Report:
    """Play games between A and B with fair dice."""
    from thousand.arena import simulation

    with _cluster(scheduler) as executor:
        result = simulation.simulate(
            a,
            b,
            rules,
            games=games,
            seed=seed,
            workers=workers,
            executor=executor,
            max_turns=max_turns,
        )
    return Report({k: v for k, v in vars(result).items() if k != "per_game"}, str(result))


def tournament(
    rules: Rules,
    names: Annotated[list[str] | None, Argument(help=_STRATEGY, show_default=False)] = None,
    out: Annotated[str | None, Option(help="Save as .json or .csv.", metavar="FILE")] = None,
    games: Games = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> Report:
    """Play every pairing; with no names, of a default field."""
    from thousand.arena import results, round_robin

    if out is not None:
        results.check_destination(out)
    with _cluster(scheduler) as executor:
        result = round_robin.tournament(
            names or None, rules, games=games, seed=seed, workers=workers, executor=executor
        )
    if out is not None:
        result.save(out)
    return Report(result._to_dict(), str(result))


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    require_extra("dask", "--scheduler", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor()


COMMANDS = (strategies, match, exploit, simulate, tournament)
