"""The commands `thousand play`, `review` and `stats`.

Each gets the rule flags as `flags`. `flags.over(rules)` applies them to some rules, `flags.allow`
tells whether rules agree with them, and `flags.load` refuses a file whose rules do not.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from thousand.cli.rule_flags import RuleFlags
from thousand.cli.running import Lang, Report, Seed, fields_of
from thousand.errors import InvalidInputError, short_repr
from thousand.language.message import Message

_TUTOR_PERCENT = 1.0  # By default the tutor warns of a move that loses more than this.


def play(
    flags: RuleFlags,
    more_scores: Annotated[
        list[str] | None, Argument(hidden=True, metavar="--scores A B C")
    ] = None,
    bot: Annotated[
        list[str] | None,
        Option(help="easy, medium, hard, optimal or any strategy; repeatable.", metavar="NAME"),
    ] = None,
    two_players: Annotated[bool, Option("--two-players", help="People only, no bot.")] = False,
    name: Annotated[
        list[str] | None, Option("--name", help="A player's name; repeatable.", metavar="NAME")
    ] = None,
    seats: Annotated[
        int | None, Option(help="2 to 8; by default, enough for the names or bots.", metavar="N")
    ] = None,
    first: Annotated[str | None, Option(help="Who begins.", metavar="me|bot|lot|N")] = None,
    real_dice: Annotated[
        bool, Option("--real-dice", help="Type what you roll, or a turn as +45.")
    ] = False,
    advice: Annotated[
        bool | None,
        Option(help="With real dice, show each roll's best move.", show_default=False),
    ] = None,
    scores: Annotated[
        tuple[str, str] | None,
        Option(help="Begin at a score for each seat: 340 500,bolts=2.", metavar="A B ..."),
    ] = None,
    tutor: Annotated[
        bool | None, Option(help="Warn before a costly move.", show_default=False)
    ] = None,
    tutor_limit: Annotated[
        float | None,
        Option(
            help="Warn above this loss, in percent; 1 with --tutor.", min=0, max=100, metavar="P"
        ),
    ] = None,
    pause: Annotated[
        float, Option(help="Seconds between a bot's steps.", min=0, max=60, metavar="S")
    ] = 0.8,
    seed: Seed = None,
    lang: Lang = None,
    save: Annotated[Path | None, Option(help="Keep the game here.", metavar="FILE")] = None,
    resume: Annotated[Path | None, Option(help="Continue this game.", metavar="FILE")] = None,
) -> None:
    """Play with bots and friends, keep the score at a real table, or watch bots."""
    from thousand.core.dice import seed_or_new
    from thousand.core.records import Record
    from thousand.play import launch
    from thousand.play.settings import read_bot
    from thousand.play.terminal.loop import CoachFlags, Terminal
    from thousand.play.terminal.screen import Screen
    from thousand.text.words import Words

    # `--scores` can take only two values, so any more arrive as the argument `more_scores`.
    if more_scores and not scores:
        raise InvalidInputError(Message("play.stray_word", word=short_repr(more_scores[0])))
    start_scores = [*(scores or ()), *(more_scores or ())]
    bots = [read_bot(each) for each in bot or ()]
    request = launch.Request(
        bots=bots or None,
        names=name or [],
        first=first,
        seats=seats,
        people_only=two_players,
        real_dice=real_dice,
        scores=start_scores,
    )
    settings = request.settings()  # These are the saved settings, as the request changes them.
    path = launch.save_path(save, resume)
    resumed = None
    if resume:
        if not request.fits(flags.load(Record, resume)):
            raise InvalidInputError(Message("play.other_flags", path=resume))
        resumed = launch.resumed(resume, path, bots, settings)
    elif start_scores and len(start_scores) != settings.seats:
        count = len(start_scores)
        raise InvalidInputError(Message("play.scores", count=count, seats=settings.seats))
    else:
        settings.play_by(flags.over(settings.rules))

    def matches_flags(record: Record) -> bool:
        """Return whether a saved game is of the kind that the flags ask for."""
        same_bots = not bots or bots == [player.bot for player in record.players if player.bot]
        return same_bots and flags.allow(record.rules) and request.fits(record)

    # Only the flags that were given are passed on, so that a resumed game keeps its other values.
    coaching = CoachFlags() if advice is None else CoachFlags(advice=advice)
    if tutor is False:
        coaching["tutor"] = None
    elif tutor or tutor_limit is not None:
        coaching["tutor"] = (_TUTOR_PERCENT if tutor_limit is None else tutor_limit) / 100
    screen = Screen(Words(lang), pause)
    terminal = Terminal(screen, settings, seed_or_new(seed), path, coaching)
    # A seed or scores ask for one particular game, so no saved game is offered for resuming.
    offers_saved_game = seed is None and not start_scores
    terminal.run(resumed, bots, matches_flags if offers_saved_game else None)


def review(
    flags: RuleFlags,
    file: Annotated[Path | None, Argument(help="A saved game; by default, the last.")] = None,
    brief: Annotated[bool, Option("--brief", help="Leave out the list of moves.")] = False,
    lang: Lang = None,
) -> Report:
    """Weigh a game's errors and luck."""
    from thousand.core.records import Record
    from thousand.core.saved_games import last_played
    from thousand.solving import coach
    from thousand.text import reviews
    from thousand.text.words import Words

    say, record = Words(lang), flags.load(Record, file or last_played().path)
    found = coach.review(record)
    shown = reviews.renamed(say, found, record)  # Names are translated in the text, not in JSON.
    parts = [] if brief else [reviews.every_move(say, shown)]
    data = {
        "players": [fields_of(p, "name", "decisions", "error", "luck") for p in found.players],
        **fields_of(found, "start", "result", "passed_over", "passed_over_change", "estimated"),
        "steps": coach.rows_of(found),
    }
    return Report(data, "\n\n".join([*parts, reviews.summary(say, shown)]))


def stats(
    flags: RuleFlags,
    write: Callable[[str], None] | None,
    folder: Annotated[Path | None, Argument(help="Saved games; by default, your own.")] = None,
    last: Annotated[int, Option(help="List so many games.", min=1, metavar="N")] = 20,
    errors: Annotated[bool, Option(help="Weigh the decisions, which needs a solve.")] = True,
    out: Annotated[Path | None, Option(help="Also write .csv or .xlsx.", metavar="FILE")] = None,
    lang: Lang = None,
) -> Report:
    """List your games, your record against people and bots, and your errors."""
    from thousand.solving.performances import read_games, weighed
    from thousand.solving.statistics import row_of, totals
    from thousand.text import statistics as text
    from thousand.text.words import Words

    say = Words(lang)
    if out:
        text.check_spreadsheet(out)
    games, skipped = read_games(folder, flags.allow)
    # `write` prints ahead of the report, and is None under `--json`. The wins are printed at once,
    # since `weighed`, which finds the error of each decision, may need a long solve.
    if write:
        write(text.Tables(say, totals(games, skipped)).results(last))
    found = totals(weighed(games) if errors else games, skipped)
    if out:
        text.write_spreadsheet(found, out)
    players = [fields_of(player, *text.PLAYER_COLUMNS) for player in found.players]
    for row, player in zip(players, found.players, strict=True):
        for key in ("against", "against_people", "mistakes"):  # Each of these holds named tuples.
            row[key] = [item._asdict() for item in getattr(player, key)]
    history = [row_of(performance) for game in found.history for performance in game]
    data = {"games": found.games, "players": players, "history": history}
    data |= fields_of(found, "skipped", "estimated")
    error_tables = text.Tables(say, found).errors()
    return Report(data, f"\n{error_tables}" if error_tables else "")


COMMANDS = (play, review, stats)
