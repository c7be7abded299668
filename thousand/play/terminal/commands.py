"""Reading what people type during a game, in either language and either keyboard layout."""

import difflib
import itertools
import re
from collections.abc import Iterator

from thousand.core.game import Game
from thousand.core.moves import Move, refusal
from thousand.core.scoring import contains, keeps, write_dice
from thousand.errors import InvalidInputError
from thousand.language.message import LANGUAGES, Message
from thousand.text.words import Words

_SPELLINGS = {
    "bank": "bank b stop записать запись з стоп",
    "keep": "keep k hold roll r отложить оставить бросок бросить бросать б",
    "total": "total сумма",
    "bust": "bust мимо сгорел сгорели сгорело пусто болт",
    "hint": "hint h подсказка п",
    "undo": "undo u отмена отменить о",
    "redo": "redo вернуть",
    "sheet": "sheet таблица счёт счет",
    "fix": "fix исправить",
    "set": "set поставить",
    "rules": "rules правила",
    "new": "new новая",
    "settings": "settings s настройки",
    "help": "help ? помощь справка",
    "quit": "quit q exit выход выйти в",
    "yes": "yes y да д",
    "no": "no n нет н",
    "person": "person human человек",
}
_COMMANDS = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_NEAR = 0.66  # the likeness of a three-letter word to itself with two letters swapped
_FIRST_WORD = re.compile(r"[^\W\d_]+|\?")

# The same keys of a keyboard, in the English layout and in the Russian one.
_ENGLISH_KEYS, _RUSSIAN_KEYS = (
    "qwertyuiop[]asdfghjkl;'zxcvbnm,.`",
    "йцукенгшщзхъфывапролджэячсмитьбюё",
)
_INTO_LAYOUT = {
    "en": str.maketrans(_RUSSIAN_KEYS, _ENGLISH_KEYS),
    "ru": str.maketrans(_ENGLISH_KEYS, _RUSSIAN_KEYS),
}

# The words that may follow the numbers of a move.
_AND_BANK = re.compile(r"((and|и) )?(bank|записать)")
_AND_ROLL = re.compile(r"((and|и) )?(roll|бросить)( (?P<left>\d)( (dic?e|кубик\w*))?)?")
_DICE, _POINTS = re.compile(r"dic?e|кубик\w*"), re.compile(r"points?|очк\w+")


def retyped(text: str, lang: str) -> str:
    """The text that the same keys type in this language's layout. Numbers stay as they are."""
    return re.sub(r"(?<!\S)[^\s\d+]\S*", lambda word: word[0].translate(_INTO_LAYOUT[lang]), text)


def split(line: str, lang: str | None = None) -> tuple[str, str]:
    """A line's command, or "" if it has none; and the rest, which may be dice.

    A command that was typed in the wrong layout counts. A single letter could be a slip of the
    finger, so it counts only if it then belongs to `lang`, the language of the screen.
    """
    text = line.strip().lstrip("\ufeff").lower()
    if total := re.fullmatch(r"\+\s*([0-9]{1,9})(\s+(points?|очк\w+))?", text):
        return "total", total[1]
    for layout in (None, *LANGUAGES):
        typed = retyped(text, layout) if layout else text
        typed = re.sub(r"^(new|новая)\s+(game|игра)$", r"\1", typed)
        word = _FIRST_WORD.match(typed)
        if not word or word[0] not in _COMMANDS:
            continue
        rest = typed[word.end() :]
        if len(word[0]) > 1 or (layout in (None, lang) and not re.match(r"\S*[^\W\d]", rest)):
            return _COMMANDS[word[0]], rest.strip()
    return "", text


def near_misses(line: str) -> Iterator[str]:
    """The lines that may have been meant by one that was not understood, the likeliest first."""
    text = line.strip().lower().strip(".,!?;:'\"«» ")
    words = [word for word in _COMMANDS if len(word) > 1]
    for typed in (text, *(retyped(text, layout) for layout in LANGUAGES)):
        if first := _FIRST_WORD.match(typed):
            for word in difflib.get_close_matches(first[0], words, cutoff=_NEAR):
                yield word + typed[first.end() :]
    yield text


def menu(game: Game) -> dict[str, Move]:
    """The legal moves by number.

    A typed 1 might mean the first move or the die. So a number that spells dice which score in
    this roll is given to the move that keeps just that die, or to no move. Players also type from
    habit, so wherever it is possible 1 rolls on and 2 banks.
    """
    roll = tuple(sorted(game.position.roll))
    scoring = {"".join(map(str, keep.faces)) for keep in keeps(game.rules.scoring, roll)}
    free = (n for n in itertools.count(1) if "".join(sorted(str(n))) not in scoring)
    moves = list(game.legal_moves())
    rolling = [move for move in moves if not move.bank]
    if rolling and "1" not in scoring:
        moves.remove(rolling[0])
        moves.insert(0, rolling[0])

    def number(move: Move) -> int:
        face, *more = move.keep
        return next(free) if more or move.bank or face > len(moves) else face

    numbered = {number(move): move for move in moves}
    return {str(place): numbered[place] for place in sorted(numbered)}


def read_move(game: Game, command: str, rest: str) -> Move:
    """The legal move that a line names.

    It raises `IllegalMoveError` for a move that the rules forbid, and `InvalidInputError` for a
    line that is no move at all.
    """
    if not command and rest in (numbered := menu(game)):
        return numbered[rest]
    if command not in ("", "keep", "bank"):
        raise InvalidInputError(Message("puzzled"))
    if move := _printed_moves(game).get((command, _words(rest))):
        return move
    numbers = re.split(r"[^\W\d_]", rest)[0]
    numbers, tail = numbers.strip(" ,"), _words(rest[len(numbers) :])
    if command == "bank" and (not tail or _POINTS.fullmatch(tail)):
        return _read_bank(game, numbers, are_points=bool(tail))
    if command == "bank":
        raise InvalidInputError(Message("puzzled"))
    if _AND_BANK.fullmatch(tail):
        return game.check(f"bank {numbers}")
    if _DICE.fullmatch(tail) and numbers.isdecimal():
        return _read_keep(game, "", int(numbers[:9]))
    if roll := _AND_ROLL.fullmatch(tail):
        return _read_keep(game, numbers, int(roll["left"] or 0))
    if tail not in ("", "on"):
        raise InvalidInputError(Message("puzzled"))
    return _read_keep(game, numbers, 0)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))


def _printed_moves(game: Game) -> dict[tuple[str, str], Move]:
    """The legal moves, by the words with which the list and the hint print them."""
    found: dict[tuple[str, str], Move] = {}
    for say, move in itertools.product(map(Words, LANGUAGES), game.legal_moves()):
        for text in (say.move(move), say.offer(game.rules, game.position, move)):
            command, rest = split(text)
            found.setdefault((command, _words(rest)), move)
    return found


def _read_bank(game: Game, numbers: str, are_points: bool) -> Move:
    """A bank that is named by the turn's points, as in `bank 110`, or else by its dice."""
    now = game.position
    if not (typed := re.fullmatch(r"(\+ ?)?([0-9]{1,9})", numbers)):
        return game.check(f"bank {numbers}")
    for move in game.legal_moves():
        if move.bank and now.turn + move.points == int(typed[2]):
            return move
    if not (are_points or typed[1]) and contains(now.roll, map(int, typed[2])):
        return game.check(f"bank {numbers}")
    have = now.turn + game.check("bank").points
    raise refusal("other_points", have=have, given=int(typed[2]))


def _read_keep(game: Game, faces: str, left: int) -> Move:
    """A keep that is named by its `faces`, by the dice `left` to roll (0 for any), or by both."""
    moves = game.legal_moves()
    if faces:
        move = game.check(f"keep {faces}")
    else:
        rolling = [move for move in moves if not move.bank]
        fitting = [move for move in rolling if move.dice_left == left]
        move = game.check(Move(keep=(fitting or rolling or moves)[0].keep))
    if left and move.dice_left != left:
        raise refusal("other_dice", keep=write_dice(move.keep), left=move.dice_left, given=left)
    return move
