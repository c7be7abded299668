"""The terminal's questions between games: the settings, and who begins."""

from typing import Any

from thousand.errors import InvalidInputError, ThousandError
from thousand.play.settings import Settings, read_first
from thousand.play.terminal import commands
from thousand.play.terminal.screen import Screen
from thousand.roster.loading import strategy
from thousand.system.text import columns, printable


def ask_who_begins(screen: Screen, settings: Settings) -> None:
    say = screen.say
    a, b = (settings.names[seat] or say("settings.seat", seat=seat + 1) for seat in range(2))
    before = settings.as_stored()
    now = 3 if settings.first is None else settings.first + 1
    while answer := screen.read(say("ask.first", a=a, b=b, now=now)):
        try:
            settings.first = read_first(answer)
        except InvalidInputError:
            continue
        _remember(screen, settings, before)
        break


def edit_settings(screen: Screen, settings: Settings) -> bool:
    """Show the settings until the person is done, and say whether they changed any."""
    changed = False
    while True:
        screen.rule(screen.say("settings"))
        rows = [[f" {n})", *row] for n, row in enumerate(_rows(screen, settings), 1)]
        screen.show(columns(rows, "><<"))
        if not (answer := screen.read(screen.say("ask.setting"))):
            return changed
        before = settings.as_stored()
        try:
            if _change(screen, settings, answer.lower()):
                changed = True
                _remember(screen, settings, before)
        except ThousandError as error:
            screen.show(printable(str(error)), "yellow")


def _rows(screen: Screen, settings: Settings) -> list[tuple[str, str]]:
    say, first = screen.say, settings.first
    return [
        (say("settings.start"), say("on" if settings.start else "off")),
        (say("settings.trap"), say("on" if settings.trap else "off")),
        (
            say("settings.first"),
            say("settings.lot") if first is None else say("settings.seat", seat=first + 1),
        ),
        *((say("settings.name", seat=n), name or "-") for n, name in enumerate(settings.names, 1)),
        *(
            (say("settings.bot", seat=n), printable(str(bot or say("settings.person"))))
            for n, bot in enumerate(settings.bots, 1)
        ),
    ]


def _change(screen: Screen, settings: Settings, choice: str) -> bool:
    match choice:
        case "1" | "start" | "старт":
            settings.start = not settings.start
        case "2" | "trap" | "ловушка":
            settings.trap = not settings.trap
        case "3":
            ask_who_begins(screen, settings)
        case "4" | "5":
            settings.rename(int(choice) - 4, screen.read(screen.say("ask.name")))
        case "6" | "7":
            if not (answer := screen.read(screen.say("ask.bot"))):
                return False
            person = commands.split(answer) == ("person", "")
            if not person:
                strategy(answer).check(settings.rules)
            settings.bots[int(choice) - 6] = None if person else answer
        case _:
            screen.show(screen.say("settings.puzzled"), "yellow")
            return False
    return True


def _remember(screen: Screen, settings: Settings, before: dict[str, Any]) -> None:
    try:
        settings.remember(before)
    except (OSError, ThousandError) as error:
        screen.show(screen.say("not_saved", cause=printable(str(error))), "yellow")
