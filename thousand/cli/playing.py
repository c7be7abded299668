"""`thousand play` and `review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from thousand.cli.options import Lang, Report, RuleFlags, Seed, words
from thousand.errors import InvalidInputError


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
    real_dice: Annotated[bool, Option("--real-dice", help="Type what you roll.")] = False,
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
    from thousand.play.terminal.loop import Terminal
    from thousand.play.terminal.screen import Screen

    if bot and two_players:
        raise InvalidInputError("--two-players leaves no seat for --bot")
    say, bots, session = words(lang), bot or [], None
    settings = opening.settings_with(
        bots if bot or two_players or real_dice else None, name or [], first
    )
    path = opening.save_path(save, resume)

    def fits(record: Record) -> bool:
        """Whether a saved game is all that the flags ask for, its bots aside."""
        names = zip(name or (), settings.names, record.players, strict=False)
        return (
            flags.over(record.rules) == record.rules
            and record.real_dice >= real_dice
            and not (two_players and any(player.bot for player in record.players))
            and all(wanted == player.name for _, wanted, player in names)
        )

    def fits_with_bots(record: Record) -> bool:
        return fits(record) and bots in ([], [p.bot for p in record.players if p.bot])

    if resume:
        if not fits(flags.load(Record, resume)):
            raise InvalidInputError(
                f"{resume} holds its own players and dice, and the flags ask for others"
            )
        session = opening.resumed(resume, path, bots, settings)
    else:
        settings.rules, settings.real_dice = flags.over(settings.rules), real_dice
    limit = tutor_limit / 100 if tutor_limit is not None else 0.01 if tutor else None
    terminal = Terminal(Screen(say, pause), settings, seed_or_new(seed), path, limit)
    # A seed asks for one particular game, so no other is offered.
    terminal.run(session, bots, fits_with_bots if seed is None else None)


def review(
    flags: RuleFlags,
    file: Annotated[Path, Argument(help="A saved game.", show_default=False)],
    brief: Annotated[bool, Option("--brief", help="Leave out the list of moves.")] = False,
    lang: Lang = None,
) -> Report:
    """Weigh a game's errors and luck."""
    from thousand.core.records import Record
    from thousand.solving import coach
    from thousand.text import reviews

    say, found = words(lang), coach.review(flags.load(Record, file))
    parts = [] if brief else [reviews.every_move(say, found)]
    players = [vars(player) for player in found.players]
    text = "\n\n".join([*parts, reviews.summary(say, found)])
    return Report(
        {"players": players, "start": found.start, "result": found.result, "steps": found._rows()},
        text,
    )


COMMANDS = (play, review)
