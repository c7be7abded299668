"""The terminal's questions between games: the settings, and who begins."""

from collections.abc import Callable

from thousand.core.switches import SWITCHES
from thousand.errors import InvalidInputError, ThousandError
from thousand.language.message import LANGUAGES, Message, message_of, translated
from thousand.play.settings import RULE_SETS, TOGGLES, Settings, read_bot, read_first
from thousand.play.terminal import commands
from thousand.play.terminal.screen import Screen
from thousand.roster.loading import strategy
from thousand.system.text import columns, printable

# In the order of their numbers, which habit and scripts rely on: new rows go last.
_ROWS = (*TOGGLES[:2], "first", "name 0", "name 1", "bot 0", "bot 1", "rule_set", *TOGGLES[2:])

Change = Callable[[Settings], None]


def ask_who_begins(screen: Screen, settings: Settings) -> None:
    if change := _who_begins(screen, settings):
        _apply(screen, settings, change)


def edit_settings(screen: Screen, settings: Settings) -> bool:
    """Show the settings until the person is done, and say whether they changed any."""
    changed = False
    _show(screen, settings)
    while answer := screen.read(screen.say("ask.setting")):
        try:
            if change := _ask(screen, settings, _row_named(answer.lower())):
                _apply(screen, settings, change)
                changed = True
                _show(screen, settings)
        except ThousandError as error:
            screen.warn(error)
    return changed


def _show(screen: Screen, settings: Settings) -> None:
    screen.rule(screen.say("settings"))
    rows = [[f"{n})", *_cells(screen, settings, row)] for n, row in enumerate(_ROWS, 1)]
    screen.show(columns(rows, "><<<"))
    screen.show(screen.say.rules(settings.rules), "dim")


def _cells(screen: Screen, settings: Settings, row: str) -> list[str]:
    """A row's label, its value, and the line that explains it."""
    say, first = screen.say, settings.first
    match row.split():
        case ["first"]:
            who = say("settings.lot") if first is None else say("settings.seat", seat=first + 1)
            return [say("settings.first"), "", who]
        case "name", seat:
            return [say("settings.name", seat=int(seat) + 1), "", settings.names[int(seat)] or "-"]
        case "bot", seat:
            bot = settings.bots[int(seat)]
            who = printable(say.bot(str(bot))) if bot else say("settings.person")
            return [say("settings.bot", seat=int(seat) + 1), "", who]
        case ["rule_set"]:
            source = settings.rules_file or say(f"rule_set.{settings.rule_set}")
            return [say("settings.rule_set"), "", printable(source)]
    label, about = say.each([SWITCHES[row].label, SWITCHES[row].about])
    return [label, say("on" if getattr(settings.rules, row) else "off"), about]


def _row_named(word: str) -> str:
    """The row with this number, or the rule with this label in any language."""
    rows = {str(number): row for number, row in enumerate(_ROWS, 1)}
    for lang in LANGUAGES:
        rows |= {translated(SWITCHES[name].label, lang).lower(): name for name in TOGGLES}
    if word not in rows:
        raise InvalidInputError(Message("settings.puzzled", last=len(_ROWS)))
    return rows[word]


def _ask(screen: Screen, settings: Settings, row: str) -> Change | None:
    say = screen.say
    match row.split():
        case ["first"]:
            return _who_begins(screen, settings)
        case "name", seat:
            name = screen.read(say("ask.name"))
            return lambda some: some.rename(int(seat), name)
        case "bot", seat:
            if not (answer := screen.read(say("ask.bot"))):
                return None
            bot = None if commands.split(answer) == ("person", "") else read_bot(answer)
            if bot:
                strategy(bot).check(settings.rules)
            return lambda some: some.seat(int(seat), bot)
        case ["rule_set"]:
            source = _read_rule_set(screen.read(say("ask.rule_set")))
            return (lambda some: some.choose_rules(source)) if source else None
    on = not getattr(settings.rules, row)
    return lambda some: some.toggle(row, on)


def _read_rule_set(answer: str) -> str:
    for number, preset in enumerate(RULE_SETS, 1):
        words = (translated(Message(f"rule_set.{preset}"), lang) for lang in LANGUAGES)
        if answer.lower() in (str(number), *words):
            return preset
    return answer.strip("\"'")  # a file that is dragged into a terminal comes in quotes


def _who_begins(screen: Screen, settings: Settings) -> Change | None:
    say = screen.say
    a, b = (settings.names[seat] or say("settings.seat", seat=seat + 1) for seat in range(2))
    now = 3 if settings.first is None else settings.first + 1
    while answer := screen.read(say("ask.first", a=a, b=b, now=now)):
        try:
            first = read_first(answer)
        except InvalidInputError:
            continue
        return lambda some: some.begin_with(first)
    return None


def _apply(screen: Screen, settings: Settings, change: Change) -> None:
    change(settings)
    try:
        settings.remember(change)
    except (OSError, ThousandError) as error:
        screen.warn(Message("not_saved", cause=message_of(error)))
