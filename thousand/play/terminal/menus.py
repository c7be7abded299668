"""The terminal's questions between games: the settings, and who begins.

The settings are a numbered list of rows. A row is identified by a rule's name, by `first` (who
begins), `seats` or `rule_set`, or by a word and a seat, as in `name 0` and `bot 1`.

An answer is parsed into a `Change`: a function that edits the `Settings` which it is given.
`Settings.apply` calls that function on the settings in use, and again on the stored ones.
"""

import itertools
import re
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from thousand.core.positions import MAX_SEATS
from thousand.errors import InvalidInputError, ThousandError
from thousand.language.message import LANGUAGES, Message, message_of, translated
from thousand.play import house_rules
from thousand.play.house_rules import NUMBERS, RULES, TOGGLES
from thousand.play.settings import RULE_SETS, Change, Settings, read_bot
from thousand.play.terminal import commands
from thousand.play.terminal.screen import Screen
from thousand.roster.loading import strategy
from thousand.system.text import WIDTH, columns, printable
from thousand.text.rules import about, applies, label
from thousand.text.words import Words

_CELL_WIDTH = (WIDTH - 3) // 2  # There are two columns, a gap of 2 and a margin of 1.


def _rows(settings: Settings) -> list[str]:
    """Return the rows in order. Players know the rows' numbers, so new rows must go last."""
    # The first two rules are Start and Trap, which are rows 1 and 2.
    rows = [*RULES[:2], "first", "name 0", "name 1", "bot 0", "bot 1", "rule_set", *RULES[2:]]
    rows.append("seats")
    for seat in range(2, settings.seats):
        rows += [f"name {seat}", f"bot {seat}"]
    return rows


def ask_who_begins(screen: Screen, settings: Settings) -> None:
    while True:
        try:
            if change := _read_change(screen, settings, row="first", value=""):
                _apply(screen, settings, change)
            return
        except InvalidInputError:
            continue  # After a bad answer, ask again.


def edit_settings(screen: Screen, settings: Settings) -> bool:
    """Show the settings until the person is done, and return whether they changed any."""
    changed = False
    _show(screen, settings)
    while answer := screen.read(screen.say("ask.setting")):
        try:
            row, value = _read_row(settings, answer)
            if change := _read_change(screen, settings, row, value):
                _apply(screen, settings, change)
                changed = True
                _show(screen, settings, row)
        except ThousandError as error:
            screen.warn(screen.say.sentences([message_of(error)]))
    return changed


def _apply(screen: Screen, settings: Settings, change: Change) -> None:
    if save_error := settings.apply(change):
        screen.warn(save_error)


def _show(screen: Screen, settings: Settings, changed_row: str = "") -> None:
    """Show every row, a line about the rule that was just changed, any warnings, and the help."""
    say, rows, rules = screen.say, _rows(settings), settings.rules
    cells = []
    for number, row in enumerate(rows, 1):
        row_label, value = _describe(say, settings, row)
        text = f"{number:>2}) {row_label}: {value}"
        fits = cell_len(text) <= _CELL_WIDTH
        cells.append(text if fits else set_cell_size(text, _CELL_WIDTH - len("...")) + "...")
    half = (len(cells) + 1) // 2
    screen.rule(say("settings"))
    pairs = itertools.zip_longest(cells[:half], cells[half:], fillvalue="")
    screen.show(columns(list(pairs), "<<"))
    if changed_row in RULES:
        screen.show(say.sentences([about(rules, changed_row)]), "dim")
    for warning in house_rules.trap_warnings(rules):
        screen.warn(say.sentences([warning]))
    screen.show(say("settings.how"), "dim")


def _describe(say: Words, settings: Settings, row: str) -> tuple[str, str]:
    """Return a row's label and its value."""
    first, rules = settings.first, settings.rules
    match row.split():
        case ["first"]:
            who = say("settings.lot") if first is None else _player_name(say, settings, first)
            return say("settings.first"), who
        case ["seats"]:
            return say("settings.seats"), str(settings.seats)
        case "name", seat:
            name = "" if settings.bots[int(seat)] else settings.names[int(seat)]
            return say("settings.name", seat=int(seat) + 1), name or "-"
        case "bot", seat:
            bot = settings.bots[int(seat)]
            who = printable(say.bot(str(bot))) if bot else say("settings.person")
            return say("settings.bot", seat=int(seat) + 1), who
        case ["rule_set"]:
            source = settings.rules_file or say(f"rule_set.{settings.rule_set}")
            return say("settings.rule_set"), printable(Path(source).name)
    if not applies(rules, row):  # Any other row is a rule, which may depend on one that is off.
        value = "-"
    elif row in NUMBERS:
        value = house_rules.as_text(rules, row) or say("off")
    else:
        value = say("on" if house_rules.is_on(rules, row) else "off")
    return translated(label(rules, row), say.lang), value


def _player_name(say: Words, settings: Settings, seat: int) -> str:
    name = settings.bot_names.get(seat) if settings.bots[seat] else settings.names[seat]
    return name or say("settings.seat", seat=seat + 1)


def _read_row(settings: Settings, answer: str) -> tuple[str, str]:
    """Return the row that an answer names by number or label, and the value that follows."""
    rows = _rows(settings)
    names = {str(number): row for number, row in enumerate(rows, 1)}
    for say in map(Words, LANGUAGES):
        for row in rows:
            row_label, _ = _describe(say, settings, row)
            names[row_label.lower()] = row
        # Both "trap" and "pit" are accepted, whichever of them the row shows now.
        names |= {say(key).lower(): "traps" for key in ("switch.traps", "switch.pits")}
    # An answer looks like "3", "barrel 880" or "3) lot". One label may begin with another, so the
    # longest are tried first.
    for name in sorted(names, key=len, reverse=True):
        if found := re.fullmatch(rf"{re.escape(name)}(?:[\s:=)]+(.*))?", answer, re.IGNORECASE):
            return names[name], found[1] or ""
    raise InvalidInputError(Message("settings.no_such_row", last=len(rows)))


def _read_change(screen: Screen, settings: Settings, row: str, value: str) -> Change | None:
    """Return the change to a row, or None for no change. Ask for the `value` if it is empty."""
    say = screen.say
    match row.split():
        case ["first"]:
            if not (answer := value or screen.read(_who_begins_question(say, settings))):
                return None
            first = settings.read_first(answer)
            return lambda edited: edited.begin_with(first)
        case ["seats"]:
            if not (answer := value or screen.read(say("ask.seats", most=MAX_SEATS))):
                return None
            if not re.fullmatch(r"[0-9]{1,9}", answer):
                raise InvalidInputError(Message("settings.seats.number", most=MAX_SEATS))
            return lambda edited: edited.set_seats(int(answer))
        case "name", seat:
            name = value or screen.read(say("ask.name"))
            if settings.bots[int(seat)]:
                screen.warn(say("settings.name.bot"))
            return lambda edited: edited.rename(int(seat), name)
        case "bot", seat:
            if not (answer := value or screen.read(say("ask.bot"))):
                return None
            bot = None if commands.is_just(answer, "person") else read_bot(answer)
            if bot:
                strategy(bot).check(settings.rules)
            return lambda edited: edited.set_bot(int(seat), bot)
        case ["rule_set"]:
            source = _read_rule_set(value or screen.read(say("ask.rule_set")))
            return (lambda edited: edited.choose_rules(source)) if source else None
    return _read_rule_change(screen, settings, row, value)


def _read_rule_change(screen: Screen, settings: Settings, name: str, value: str) -> Change | None:
    """Return the change to a rule. With no `value`, toggle the rule, or else ask for a value."""
    rules = settings.rules
    house_rules.check_applies(rules, name)
    if name in TOGGLES and not value:
        value = "off" if house_rules.is_on(rules, name) else "on"
    elif not value:
        screen.show(screen.say.sentences([about(rules, name)]), "dim")
        current = house_rules.as_text(rules, name)
        value = screen.read(screen.say("ask.value", name=label(rules, name), now=current))
    return (lambda edited: edited.set_rule(name, value)) if value else None


def _read_rule_set(answer: str) -> str:
    """Return the preset that an answer names by number or label, or else the answer as a path."""
    for number, preset in enumerate(RULE_SETS, 1):
        words = (translated(Message(f"rule_set.{preset}"), lang) for lang in LANGUAGES)
        if answer.lower() in (str(number), *words):
            return preset
    return answer.strip("\"'")  # A file that is dragged into a terminal comes in quotes.


def _who_begins_question(say: Words, settings: Settings) -> str:
    """Return the question, with a number for each player and one for a draw by lot."""
    lot = 3 if settings.seats == 2 else 0  # This is the number to type for a draw by lot.
    options = [f"{seat + 1} {_player_name(say, settings, seat)}" for seat in range(settings.seats)]
    current = lot if settings.first is None else settings.first + 1
    return say("ask.first", players=", ".join(options), lot=lot, now=current)
