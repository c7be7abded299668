"""Moves: which are legal, and why the others are not.

An *offer* is a keep that a roll allows, whatever the scores. Whether it may be banked or rolled on
with depends on the turn's points and its `Limits`, and `solvers.legality` gives that verdict.
"""

import dataclasses
import functools
import re

from solvers import legality
from solvers.legality import LEGAL, judge_bank, judge_roll
from thousand.core.compiled import CompiledRules, Offer
from thousand.core.positions import Position, has_dice, own_standing
from thousand.core.scoring import Faces, contains, keeps, read_dice, write_dice
from thousand.core.standings import Limits, Standing
from thousand.errors import IllegalMoveError, InvalidInputError, short_repr
from thousand.language.message import Message


def refusal(reason: str, **facts: object) -> IllegalMoveError:
    """Build the error for an illegal move, whose text is the catalogue's `refused.<reason>`."""
    return IllegalMoveError(Message(f"refused.{reason}", **facts), reason, **facts)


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
        if has_dice(self.keep) or not self.bank:
            object.__setattr__(self, "keep", tuple(sorted(read_dice(self.keep))))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and (self.keep, self.bank) == (other.keep, other.bank)

    def __hash__(self) -> int:
        return hash((self.keep, self.bank))

    def __str__(self) -> str:
        return f"{'bank' if self.bank else 'keep'} {write_dice(self.keep)}".strip()

    @staticmethod
    def parse(text: str) -> "Move":
        """Read a move such as `keep 1 5` or `bank`. `1 5` is short for `keep 1 5`."""
        found = re.fullmatch(r"(?P<verb>bank|keep)?(?P<faces>[^a-z]*)", text.strip().lower())
        if not found:
            raise InvalidInputError(Message("position.no_move", text=short_repr(text)))
        bank, faces = found["verb"] == "bank", found["faces"]
        return Move(keep=read_dice(faces) if faces or not bank else (), bank=bank)


@functools.lru_cache(maxsize=1 << 14)
def as_move(offer: Offer, bank: bool) -> Move:
    return Move(keep=offer.faces, bank=bank, points=offer.points, dice_left=offer.dice_left)


def _judge(limits: Limits, turn: int, offer: Offer, bank: bool) -> int:
    """Return `LEGAL`, or the code from `solvers.legality` that says why the move is illegal."""
    points = turn + offer.points
    if bank:
        return judge_bank(
            points, limits.need, limits.exact, limits.least, offer.may_finish, offer.may_bank
        )
    return judge_roll(points, limits.need, limits.exact)


def moves_at(compiled: CompiledRules, position: Position) -> tuple[Move, ...]:
    """Return the legal moves for a position's roll, or none if it has no roll."""
    if not position.roll:
        return ()
    return legal_moves(compiled, own_standing(position), position.turn, position.roll)


def legal_moves(
    compiled: CompiledRules, standing: Standing, turn: int, roll: Faces
) -> tuple[Move, ...]:
    """Return a roll's legal moves: banks first, then by more points, then by fewer dice kept."""
    return _legal_moves(compiled, tuple(sorted(roll)), compiled.limits(standing), turn)


@functools.lru_cache(maxsize=64)  # A game asks about one roll several times in a row.
def _legal_moves(
    compiled: CompiledRules, roll: Faces, limits: Limits, turn: int
) -> tuple[Move, ...]:
    return tuple(
        as_move(offer, bank)
        for bank in (True, False)
        for offer in compiled.offers[roll]
        if _judge(limits, turn, offer, bank) == LEGAL
    )


def reaches_goal(compiled: CompiledRules, position: Position, move: Move) -> bool:
    """Return whether a legal move reaches the turn's goal, which is the target or the barrel."""
    return position.turn + move.points >= compiled.limits(own_standing(position)).need


def wins(compiled: CompiledRules, position: Position, move: Move) -> bool:
    """Return whether a legal move wins the game."""
    return compiled.limits(own_standing(position)).wins and reaches_goal(compiled, position, move)


def find_move(compiled: CompiledRules, position: Position, wanted: Move) -> Move:
    """Return the legal move that `wanted` names, or raise `IllegalMoveError` with the reason."""
    standing, roll = own_standing(position), tuple(sorted(position.roll))
    offers, limits = compiled.offers[roll], compiled.limits(standing)
    for move in _legal_moves(compiled, roll, limits, position.turn):
        # A bank that names no faces matches the first legal bank, which is the one worth most.
        if move == wanted or (move.bank and wanted.bank and not wanted.keep):
            return move

    # The move is illegal, so find out why. The first offer is the full keep.
    faces, full = wanted.keep or offers[0].faces, write_dice(offers[0].faces)
    if not contains(roll, faces):
        raise refusal("not_rolled", roll=write_dice(position.roll), keep=write_dice(faces))
    if faces not in (keep.faces for keep in keeps(compiled.rules.scoring, roll)):
        raise refusal("no_score", keep=write_dice(faces))
    offer = next((offer for offer in offers if offer.faces == faces), None)
    if offer is None:
        raise refusal("keep_all", full=full)
    verdict = _judge(limits, position.turn, offer, wanted.bank)
    raise explain(verdict, standing, limits, position.turn + offer.points, full)


def explain(
    verdict: int, standing: Standing, limits: Limits, points: int, full: str = ""
) -> IllegalMoveError:
    """Build the error for a verdict of `solvers.legality` on a turn of `points` points.

    `full` is the roll's full keep as text, for the message that tells the player to bank it.
    """
    total = standing.score + points
    reasons: dict[int, tuple[str, dict[str, object]]] = {
        legality.OVERSHOOT: ("overshoot", {"total": total, "target": standing.score + limits.need}),
        legality.AT_GOAL: ("at_target" if limits.wins else "at_barrel", {"total": total}),
        legality.NOT_FULL: ("bank_all", {"full": full}),
        legality.TOO_FEW: (limits.hurdle, {"needed": limits.least, "have": points}),
        legality.HOT_DICE: ("hot_dice", {}),
    }
    reason, facts = reasons[verdict]
    return refusal(reason, **facts)
