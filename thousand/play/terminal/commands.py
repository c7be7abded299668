"""What people type during a game, in either language."""

import itertools
import re

from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.scoring import keeps

_SPELLINGS = {
    "bank": "bank b stop записать запись з стоп",
    "keep": "keep k hold roll r отложить оставить бросок бросить б",
    "hint": "hint h подсказка п",
    "undo": "undo u отмена отменить о",
    "bust": "bust мимо сгорел сгорели сгорело пусто болт",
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


def split(line: str) -> tuple[str, str]:
    """A line's command, or "" if it has none; and the rest, which may be dice."""
    text = line.strip().lstrip("\ufeff").lower()
    text = re.sub(r"^(new|новая)\s+(game|игра)$", r"\1", text)
    if total := re.fullmatch(r"\+\s*([0-9]{1,9})", text):
        return "total", total[1]
    found = re.match(r"[^\W\d_]+|\?", text)
    if found and found[0] in _COMMANDS:
        return _COMMANDS[found[0]], text[found.end() :].strip()
    return "", text


def menu(game: Game) -> dict[str, Move]:
    """The legal moves by number.

    A typed 1 might mean the first move or the die. So a number that spells dice which score in
    this roll goes to the move that keeps just that die, or to none. Habit must be safe too:
    wherever it can, 1 rolls on and 2 banks.
    """
    roll = tuple(sorted(game.position.roll))
    scoring = {"".join(map(str, keep.faces)) for keep in keeps(game.rules.scoring, roll)}
    free = (n for n in itertools.count(1) if "".join(sorted(str(n))) not in scoring)
    moves = list(game.legal_moves())
    if moves and "1" not in scoring:
        moves.insert(0, moves.pop(next((n for n, m in enumerate(moves) if not m.bank), 0)))

    def number(move: Move) -> int:
        face, *more = move.keep
        return next(free) if more or move.bank or face > len(moves) else face

    numbered = {number(move): move for move in moves}
    return {str(place): numbered[place] for place in sorted(numbered)}


def read_move(game: Game, command: str, rest: str) -> Move:
    """The legal move that a line names, or else the error that says why it names none."""
    if not command and rest in (numbered := menu(game)):
        return numbered[rest]
    if command == "keep" and not rest:
        moves = game.legal_moves()
        return game.check(Move(keep=next((m for m in moves if not m.bank), moves[0]).keep))
    return game.check(f"{command} {rest}")
