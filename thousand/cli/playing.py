"""`thousand play`, `review` and `stats`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from thousand.cli.options import Lang, Report, RuleFlags, Seed, words
from thousand.errors import InvalidInputError
from thousand.language.message import Message


def play(
    flags: RuleFlags,
    bot: Annotated[
        list[str] | None,
        Option(
            help="easy, medium, hard, optimal or any strategy; twice, to watch.", metavar="NAME"
        ),
    ] = None,
    two_players: Annotated[bool, Option("--two-players", help="Two people, no bot.")] = False,
    name: Annotated[
        list[str] | None, Option("--name", help="A player's name; twice for both.", metavar="NAME")
    ] = None,
    first: Annotated[str | None, Option(help="Who begins.", metavar="me|bot|lot")] = None,
    real_dice: Annotated[
        bool, Option("--real-dice", help="Type what you roll, or a turn as +45.")
    ] = False,
    no_advice: Annotated[
        bool, Option("--no-advice", help="With real dice, only keep the score.")
    ] = False,
    scores: Annotated[
        tuple[str, str] | None,
        Option(help="Begin at these scores, such as 340 500,bolts=2.", metavar="A B"),
    ] = None,
    tutor: Annotated[bool, Option("--tutor", help="Warn before a costly move.")] = False,
    tutor_limit: Annotated[
        float | None,
        Option(help="Warn above this loss, in percent; 1 with --tutor.", min=0, max=100),
    ] = None,
    pause: Annotated[float, Option(help="Seconds between a bot's steps.", min=0, max=60)] = 0.8,
    seed: Seed = None,
    lang: Lang = None,
    save: Annotated[Path | None, Option(help="Keep the game here.", metavar="FILE")] = None,
    resume: Annotated[Path | None, Option(help="Continue this game.", metavar="FILE")] = None,
) -> None:
    """Play against a bot or a friend, or watch two bots."""
    from thousand.core.dice import seed_or_new
    from thousand.core.records import Record
    from thousand.play import opening
    from thousand.play.settings import read_bot
    from thousand.play.terminal.loop import Terminal
    from thousand.play.terminal.screen import Screen

    if bot and two_players:
        raise InvalidInputError(Message("play.no_seat"))
    say, bots, session = words(lang), list(map(read_bot, bot or [])), None
    settings = opening.settings_with(
        bots if bot or two_players or real_dice else None, name or [], first
    )
    path = opening.save_path(save, resume)

    def fits(record: Record) -> bool:
        """Whether a saved game is all that the flags ask for, its bots aside."""
        names = zip(name or (), settings.names, record.players, strict=False)
        return (
            flags.allow(record.rules)
            and record.real_dice >= real_dice
            and (
                scores is None or record.scores == Record(rules=record.rules, scores=scores).scores
            )
            and not (two_players and any(player.bot for player in record.players))
            and all(wanted == player.name for _, wanted, player in names)
        )

    def fits_with_bots(record: Record) -> bool:
        return fits(record) and bots in ([], [p.bot for p in record.players if p.bot])

    if resume:
        if not fits(flags.load(Record, resume)):
            raise InvalidInputError(Message("play.other_flags", path=resume))
        session = opening.resumed(resume, path, bots, settings)
    else:
        settings.play_by(flags.over(settings.rules))
        settings.real_dice, settings.scores = real_dice, scores or (0, 0)
    limit = tutor_limit / 100 if tutor_limit is not None else 0.01 if tutor else None
    terminal = Terminal(Screen(say, pause), settings, seed_or_new(seed), path, limit, not no_advice)
    # A seed or scores ask for one particular game, so no other is offered.
    terminal.run(session, bots, fits_with_bots if seed is None and scores is None else None)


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

    say, record = words(lang), flags.load(Record, file or last_played().path)
    found = coach.review(record)
    shown = reviews.renamed(say, found, record)
    parts = [] if brief else [reviews.every_move(say, shown)]
    data = {
        "players": [_pick(player, "name decisions error luck") for player in found.players],
        **_pick(found, "start result passed_over passed_over_change"),
        "steps": coach.rows_of(found),
    }
    return Report(data, "\n\n".join([*parts, reviews.summary(say, shown)]))


def stats(
    flags: RuleFlags,
    folder: Annotated[Path | None, Argument(help="Saved games; by default, your own.")] = None,
    last: Annotated[int, Option(help="List so many games.", min=1, metavar="N")] = 20,
    lang: Lang = None,
) -> Report:
    """List your games, your record against each bot, and your errors."""
    from thousand.solving.statistics import gather, row_of
    from thousand.text.statistics import report

    say, found = words(lang), gather(folder, flags.allow)
    players = [
        _pick(player, "name bot games wins losses decisions error")
        | {
            "against": [_pick(versus, "bot games wins losses") for versus in player.against],
            "mistakes": [_pick(habit, "kind times loss") for habit in player.mistakes],
        }
        for player in found.players
    ]
    history = [row_of(part) for game in found.history for part in game]
    data = {"games": found.games, "players": players, "history": history, "skipped": found.skipped}
    return Report(data, report(say, found, last))


def _pick(source: object, keys: str) -> dict[str, object]:
    return {key: getattr(source, key) for key in keys.split()}


COMMANDS = (play, review, stats)
