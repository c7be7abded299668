"""Positions and moves: which moves are legal, and why the others are not."""

import dataclasses
import functools
import re
from collections.abc import Sized

from thousand.core.rules import MAX_POINTS, Rules
from thousand.core.scoring import Faces, contains, keeps, read_dice, write_dice
from thousand.core.tables import Offer, Tables
from thousand.errors import IllegalMoveError, InvalidInputError, shown, whole_number

REFUSALS = {
    "over": "The game is over",
    "roll_first": "Roll the dice first",
    "move_first": "Choose a move before you roll again",
    "wrong_count": "This roll takes {needed} dice, not {given}",
    "not_rolled": "The roll {roll} does not hold {keep}",
    "no_score": "Every die that you keep must score, and in {keep} some do not",
    "keep_all": "These rules make you keep all that scores: {full}",
    "bank_all": "A bank takes all that scores: {full}",
    "overshoot": "Overshoot: that makes {total}, and you need exactly {target}",
    "at_target": "That makes {total} and reaches the target, so you cannot roll on with it",
    "hot_dice": "Hot dice: these rules make you roll again",
    "start": "Start: you need {needed} to bank, and have {have}",
    "trap": "You are in the Trap: {needed} are needed, and you have {have}",
}


def refusal(reason: str, **facts: object) -> IllegalMoveError:
    return IllegalMoveError(REFUSALS[reason].format(**facts), reason, **facts)


def _has_dice(dice: object) -> bool:
    return bool(len(dice) if isinstance(dice, Sized) else dice)  # an array has no truth value


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
class Position:
    """Where a game stands. `roll` is the dice on the table, and is empty before a roll.

    `turn` is the points set aside before that roll. `dice_left` is the size of that roll, or of
    the next; if it is left out, a `Game` takes the roll's size, or else all the dice.
    """

    scores: tuple[int, ...] = (0, 0)
    to_move: int = 0
    turn: int = 0
    dice_left: int = 0
    roll: Faces = ()

    @property
    def me(self) -> int:
        """The score of the player to move."""
        return self.scores[self.to_move]

    @property
    def opponent(self) -> int:
        """The score of the other player."""
        return self.scores[1 - self.to_move]


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Move:
    """Keep these faces, then bank or roll on. Written `keep 1 5` or `bank 1 5`.

    Legal moves come with their `points` and `dice_left`; one made by hand needs neither. A bank
    that names no faces takes the full keep.
    """

    keep: Faces = ()
    bank: bool = False
    points: int = 0
    dice_left: int = 0

    def __post_init__(self) -> None:
        if _has_dice(self.keep) or not self.bank:
            object.__setattr__(self, "keep", tuple(sorted(read_dice(self.keep))))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and (self.keep, self.bank) == (other.keep, other.bank)

    def __hash__(self) -> int:
        return hash((self.keep, self.bank))

    def __str__(self) -> str:
        return f"{'bank' if self.bank else 'keep'} {write_dice(self.keep)}".strip()

    @staticmethod
    def parse(text: str) -> "Move":
        """The move that `str` wrote. `1 5` is short for `keep 1 5`."""
        found = re.fullmatch(r"(bank|keep)?([^a-z]*)", text.strip().lower())
        if not found:
            raise InvalidInputError(f"{shown(text)} is no move; write 'keep 1 5' or 'bank'")
        bank, faces = found[1] == "bank", found[2]
        return Move(keep=read_dice(faces) if faces or not bank else (), bank=bank)


def read_score(rules: Rules, score: object, name: str) -> int:
    """A score or a turn's points that can stand in a game which is not over."""
    points = whole_number(score, name, 0, MAX_POINTS)
    if points % rules.step:
        raise InvalidInputError(
            f"{name} is {points}, which is off the scoring step: points go in steps of {rules.step}"
        )
    if points >= rules.target:
        raise InvalidInputError(f"{name} is {points}, and must be below the target, {rules.target}")
    return points


def read_dice_left(rules: Rules, dice_left: object) -> int:
    if dice_left == 0:
        raise InvalidInputError(f"dice left must be at least 1; hot dice leave all {rules.dice}")
    return whole_number(dice_left, "dice left", 1, rules.dice)


def checked(rules: Rules, position: Position) -> Position:
    """The position with plain ints and its `dice_left`, if it can stand under these rules."""
    if len(position.scores) != 2:
        raise InvalidInputError(f"a game has two scores, not {len(position.scores)}")
    to_move = whole_number(position.to_move, "the player to move", 0, 1)
    names = ("the score", "the opponent's score")
    scores = tuple(
        read_score(rules, score, names[seat != to_move])
        for seat, score in enumerate(position.scores)
    )
    turn = read_score(rules, position.turn, "the turn's total")
    if scores[to_move] + turn >= rules.target:
        raise InvalidInputError(
            f"the score and the turn's points make {scores[to_move] + turn}, "
            f"and must be below the target, {rules.target}"
            + "; a bank of that wins"
            * wins(rules, scores[to_move] + turn)
        )
    roll = read_dice(position.roll, rules.dice) if _has_dice(position.roll) else ()
    dice_left = whole_number(
        position.dice_left or len(roll) or rules.dice, "dice left", 1, rules.dice
    )
    if roll and len(roll) != dice_left:
        raise InvalidInputError(f"the roll has {len(roll)} dice, and {dice_left} are left")
    return Position(scores=scores, to_move=to_move, turn=turn, dice_left=dice_left, roll=roll)


@functools.lru_cache(maxsize=1 << 14)
def as_move(offer: Offer, bank: bool) -> Move:
    return Move(keep=offer.faces, bank=bank, points=offer.points, dice_left=offer.dice_left)


def wins(rules: Rules, total: int) -> bool:
    return total == rules.target or (total > rules.target and not rules.exact_finish)


def legal_moves(tables: Tables, score: int, turn: int, roll: Faces) -> tuple[Move, ...]:
    """The moves that a roll offers: banks first, then more points, then fewer dice."""
    rules, lowest = tables.rules, tables.floors[score // tables.step] * tables.step
    banks, rolls = [], []
    for offer in tables.offers[tuple(sorted(roll))]:
        total = score + turn + offer.points
        if total < rules.target:
            rolls.append(as_move(offer, False))
            if offer.may_bank and total >= lowest:
                banks.append(as_move(offer, True))
        elif offer.may_win and wins(rules, total):
            banks.append(as_move(offer, True))
    return (*banks, *rolls)


def hurdle(tables: Tables, score: int) -> tuple[str, int] | None:
    """What holds a score back, `start` or `trap`, and the points that the turn must make."""
    needed = min(tables.floors[score // tables.step] * tables.step, tables.rules.target) - score
    if needed <= 0:
        return None
    trapped = any(
        low <= score <= high and high >= score + needed - tables.step
        for low, high in tables.rules.traps
    )
    return "trap" if trapped else "start", needed


def find_move(tables: Tables, position: Position, wanted: Move) -> Move:
    """The legal move that `wanted` names. Raises `IllegalMoveError` with the reason if none."""
    for move in legal_moves(tables, position.me, position.turn, position.roll):
        if move == wanted or (move.bank and wanted.bank and not wanted.keep):
            return move
    raise _why_not(tables, position, wanted)


def _why_not(tables: Tables, position: Position, move: Move) -> IllegalMoveError:
    rules = tables.rules
    found = {keep.faces: keep for keep in keeps(rules.scoring, tuple(sorted(position.roll)))}
    full = next(iter(found))
    faces = move.keep or full
    if not contains(position.roll, faces):
        return refusal("not_rolled", roll=write_dice(position.roll), keep=write_dice(faces))
    if faces not in found:
        return refusal("no_score", keep=write_dice(faces))
    keep = found[faces]
    have = position.turn + keep.points
    total = position.me + have
    if not keep.full and not rules.partial_keep:
        return refusal("keep_all", full=write_dice(full))
    if total > rules.target and rules.exact_finish:
        return refusal("overshoot", total=total, target=rules.target)
    if not move.bank:
        return refusal("at_target", total=total)
    if not keep.full and not rules.partial_bank:
        return refusal("bank_all", full=write_dice(full))
    held = hurdle(tables, position.me)
    if held and have < held[1]:
        return refusal(held[0], needed=held[1], have=have)
    return refusal("hot_dice")
