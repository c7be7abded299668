"""Reading what people type during a game, in either language and either keyboard layout.

`split` parts a line into a command, such as "bank", and the rest. `read_move` then finds the move
that the two parts name, and `menu` gives the numbers under which the moves are listed.

People often forget to switch between the English and the Russian layout, so that "bank" comes out
as "ифтл". `retyped` turns such a text back into what was meant.
"""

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

# Each command has a name, and these words by which it can be typed.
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
_MIN_SIMILARITY = 0.66  # This just accepts a three-letter word with two letters swapped.
_LETTER = r"[^\W\d_]"  # This matches a letter of any alphabet.
_FIRST_WORD = re.compile(rf"{_LETTER}+|\?")  # A question mark counts, since it asks for help.

# These are the same keys of a keyboard, in the English layout and in the Russian one.
_ENGLISH_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`"
_RUSSIAN_KEYS = "йцукенгшщзхъфывапролджэячсмитьбюё"
_INTO_LAYOUT = {
    "en": str.maketrans(_RUSSIAN_KEYS, _ENGLISH_KEYS),
    "ru": str.maketrans(_ENGLISH_KEYS, _RUSSIAN_KEYS),
}

# These words may follow a move's numbers: "15 and bank", "15, roll 3 dice", "bank 110 points".
_AND_BANK = re.compile(r"((and|и) )?(bank|записать)")
_AND_ROLL = re.compile(r"((and|и) )?(roll|бросить)( (?P<left>\d)( (dic?e|кубик\w*))?)?")
_DICE = re.compile(r"dic?e|кубик\w*")
_POINTS = re.compile(r"points?|очк\w+")
# A whole turn's total is typed as "+45", "45" or "45 points".
_TOTAL = re.compile(rf"\+?\s*(?P<points>[0-9]{{1,9}})(\s+({_POINTS.pattern}))?")


def split(line: str, lang: str | None = None) -> tuple[str, str]:
    """Return a line's command ("" if it has none) and the rest of the line, which may be dice.

    A command is recognised even in the wrong keyboard layout. A command of one letter could be a
    typo, so it has two more conditions. No letters may follow in the same word: "b15" is a bank,
    but "b2b" is not. And it is retyped only into the layout of `lang`, the screen's language.
    """
    text = line.strip().lstrip("\ufeff").lower()  # A piped file may begin with a byte order mark.
    if text.startswith("+") and read_total(text) is not None:
        return "total", text
    for layout in (None, *LANGUAGES):  # None stands for the line as it was typed.
        typed = retyped(text, layout) if layout else text
        typed = re.sub(r"^(new|новая)\s+(game|игра)$", r"\1", typed)  # "new game" means "new".
        found = _FIRST_WORD.match(typed)
        if not found or found[0] not in _COMMANDS:
            continue
        word, rest = found[0], typed[found.end() :]
        more_letters_follow = re.match(r"\S*[^\W\d]", rest)
        if len(word) == 1 and (more_letters_follow or layout not in (None, lang)):
            continue
        return _COMMANDS[word], rest.strip()
    return "", text


def is_just(line: str, command: str) -> bool:
    """Return whether a line holds this command and nothing else."""
    return split(line) == (command, "")


def retyped(text: str, lang: str) -> str:
    """Return what the same keys would type in this language's keyboard layout."""
    # A word that begins with a digit or a plus sign stays as it is, to keep the comma in "1,5".
    return re.sub(r"(?<!\S)[^\s\d+]\S*", lambda word: word[0].translate(_INTO_LAYOUT[lang]), text)


def read_total(text: str) -> int | None:
    """Return the points of a whole turn's total, or None if the text is no total."""
    found = _TOTAL.fullmatch(text)
    return int(found["points"]) if found else None


def near_misses(line: str) -> Iterator[str]:
    """Yield the lines that a mistyped line may have meant, the likeliest first."""
    text = line.strip().lower().strip(".,!?;:'\"«» ")
    words = [word for word in _COMMANDS if len(word) > 1]
    for typed in (text, *(retyped(text, layout) for layout in LANGUAGES)):
        if first := _FIRST_WORD.match(typed):
            for word in difflib.get_close_matches(first[0], words, cutoff=_MIN_SIMILARITY):
                yield word + typed[first.end() :]
    yield text


def menu(game: Game) -> dict[str, Move]:
    """Return the legal moves by the numbers under which they are listed.

    A typed 1 might mean the first move, or a die that shows 1, so the two are made to agree:

    - Keeping a single die and rolling on is listed under that die's face, if the list is that long.
    - No other move gets a number that could be read as dice to keep, such as 5 or 15.
    - People type from habit, so wherever possible 1 rolls on and 2 banks.
    """
    moves, roll = list(game.legal_moves()), tuple(sorted(game.position.roll))
    if len(moves) == 1:  # No other move could be meant.
        return {"1": moves[0]}
    # This holds the sorted digits of each keep, such as "1", "5" and "15".
    keep_digits = {"".join(map(str, keep.faces)) for keep in keeps(game.rules.scoring, roll)}
    free_numbers = (n for n in itertools.count(1) if "".join(sorted(str(n))) not in keep_digits)
    rolling = [move for move in moves if not move.bank]
    if rolling and "1" not in keep_digits:  # Number 1 is free, so a move that rolls on gets it.
        moves.remove(rolling[0])
        moves.insert(0, rolling[0])
    numbered = {}
    for move in moves:
        keeps_one_die = len(move.keep) == 1 and not move.bank
        if keeps_one_die and move.keep[0] <= len(moves):
            numbered[move.keep[0]] = move
        else:
            numbered[next(free_numbers)] = move
    return {str(number): numbered[number] for number in sorted(numbered)}


def read_move(game: Game, command: str, rest: str) -> Move:
    """Return the legal move that a line names, given the two parts from `split`.

    `game.check` parses a move, and raises `IllegalMoveError` if the rules forbid it. A line that is
    no move at all raises `InvalidInputError`.
    """
    if not command and rest in (numbered := menu(game)):
        return numbered[rest]
    if command not in ("", "keep", "bank"):
        raise InvalidInputError(Message("not_understood"))
    if move := _printed_move(game, command, rest):
        return move
    # In "1 5, roll 3 dice", the `numbers` are "1 5" and the `tail` is "roll 3 dice".
    before_letters = re.split(_LETTER, rest)[0]
    numbers = before_letters.strip(" ,")
    tail = _without_punctuation(rest.removeprefix(before_letters))
    if command == "bank":
        if not tail or _POINTS.fullmatch(tail):
            return _read_bank(game, numbers, are_points=bool(tail))
    elif _AND_BANK.fullmatch(tail):
        return game.check(f"bank {numbers}")
    elif _DICE.fullmatch(tail) and numbers.isdecimal():  # The line was like "roll 4 dice".
        return _read_keep(game, faces="", left=int(numbers[:9]))  # `int` refuses huge numbers.
    elif and_roll := _AND_ROLL.fullmatch(tail):
        return _read_keep(game, numbers, int(and_roll["left"] or 0))
    elif tail in ("", "on"):  # The line "roll on" leaves the tail "on".
        return _read_keep(game, numbers, left=0)
    raise InvalidInputError(Message("not_understood"))


def _without_punctuation(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))


def _printed_move(game: Game, command: str, rest: str) -> Move | None:
    """Return the move that the list or the hint prints in these words, in either language."""
    typed = command, _without_punctuation(rest)
    for say, move in itertools.product(map(Words, LANGUAGES), game.legal_moves()):
        for text in (say.move(move), say.offer(game.rules, game.position, move)):
            if split(_without_punctuation(text)) == typed:
                return move
    return None


def _read_bank(game: Game, numbers: str, are_points: bool) -> Move:
    """Return the bank that is named by the turn's points, as in `bank 110`, or by its dice.

    `are_points` says that the word "points" followed, so that the numbers cannot be dice.
    """
    now = game.position
    typed = re.fullmatch(r"(?P<plus>\+ ?)?(?P<digits>[0-9]{1,9})", numbers)
    if not typed:  # There are no numbers, or several, as in "bank 1 5".
        return game.check(f"bank {numbers}")
    for move in game.legal_moves():
        if move.bank and now.turn + move.points == int(typed["digits"]):
            return move
    # No bank makes these points, so the digits may be dice of the roll.
    may_be_dice = not are_points and not typed["plus"]
    if may_be_dice and contains(now.roll, map(int, typed["digits"])):
        return game.check(f"bank {numbers}")
    actual_points = now.turn + game.check("bank").points
    raise refusal("other_points", have=actual_points, given=int(typed["digits"]))


def _read_keep(game: Game, faces: str, left: int) -> Move:
    """Return the keep named by its `faces`, by the dice `left` to roll (0 for any), or by both."""
    moves = game.legal_moves()
    if faces:
        move = game.check(f"keep {faces}")
    else:
        rolling = [move for move in moves if not move.bank]
        fitting = [move for move in rolling if move.dice_left == left]
        # If none fits, any keep will do: this check or the one below then explains the refusal.
        move = game.check(Move(keep=(fitting or rolling or moves)[0].keep))
    if left and move.dice_left != left:
        raise refusal("other_dice", keep=write_dice(move.keep), left=move.dice_left, given=left)
    return move
