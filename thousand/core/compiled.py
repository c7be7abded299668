"""What is computed once for a set of rules: the keeps of each roll, and the limits of each turn.

`Game` reads them as Python objects. The solvers read the same facts as flat arrays: the `Model`
describes the dice of a turn, and the `Scoreboard` says where each turn leads. In the arrays, points
are counted in scoring steps, and both standings and classes of rolls are numbered.
"""

import functools
import itertools
import math
from collections import defaultdict
from typing import Literal, NamedTuple

import numpy as np

from solvers.model import Flags, Model, Scoreboard
from solvers.scoreboard import is_stalemate
from thousand.core.dead_ends import can_be_freed
from thousand.core.dice import nth_roll, orders_of
from thousand.core.rules import Rules
from thousand.core.scoreboard import all_standings, compile_scoreboard
from thousand.core.scoring import FACES, Faces, keeps
from thousand.core.standings import Limits, Standing, bare, limits_of
from thousand.errors import InvalidInputError
from thousand.language.message import Message

# Rolls can be sorted into classes at three levels of detail. Two rolls share a class if:
# - "effects": their keeps give the same points and leave the same numbers of dice;
# - "keeps": their keeps also have the same faces;
# - "faces": the whole rolls have the same faces.
# Best play needs only the first, but a strategy that looks at faces needs one of the others.
Detail = Literal["effects", "keeps", "faces"]


class Offer(NamedTuple):
    """A keep that a roll offers, with the facts about it that do not depend on the scores."""

    faces: Faces
    points: int
    dice_left: int  # the size of the next roll, which is all the dice after hot dice
    may_finish: bool  # whether it may be banked at the turn's goal
    may_bank: bool  # whether it may be banked short of the goal


class Classes(NamedTuple):
    """The scoring rolls, sorted into classes."""

    model: Model
    rolls: list[Faces]  # one roll of each class
    number: dict[Faces, int]  # the class of each sorted roll that scores

    def ordered_rolls(self) -> list[list[int]]:
        """Return, for 1 die, 2 dice and so on, the class of each of the 6**dice ordered rolls.

        The simulator draws its rolls from these lists. A bust has the number after the last class.
        """
        sizes, bust = range(1, self.model.dice + 1), len(self.rolls)
        return [[self.number.get(roll, bust) for roll in _sorted_rolls(size)] for size in sizes]


@functools.cache
def _sorted_rolls(size: int) -> list[Faces]:
    """Return all 6**size rolls, as `nth_roll` numbers them, each with its faces sorted."""
    return [tuple(sorted(nth_roll(n, size))) for n in range(len(FACES) ** size)]


@functools.lru_cache(maxsize=32)
def compile_rules(rules: Rules) -> "CompiledRules":
    """Compile the rules, or raise `InvalidInputError` if nobody can reach their target."""
    return CompiledRules(rules)


class CompiledRules:
    """Everything that follows from one set of rules. Get it from `compile_rules`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.step = rules.step
        self.steps = math.ceil(rules.target / self.step)  # the target, in scoring steps
        # These are the keeps of every sorted roll, with the full keep first. A bust has none.
        self.offers = {
            roll: self._offers(roll)
            for size in range(1, rules.dice + 1)
            for roll in itertools.combinations_with_replacement(FACES, size)
        }
        self._classes: dict[Detail, Classes] = {}
        self._limits: dict[Standing, Limits] = {}
        self._stalemates: dict[tuple[int, ...], bool] = {}
        # `banks_at[n]` says whether the dice allow a bank of exactly n steps that stops short of
        # the turn's goal. `_finishes_at[n]` says the same of a bank that reaches the goal.
        self.banks_at, self._finishes_at = self._bankable_steps()
        start = bare(rules, 0)
        if self.is_stalemate(start, start):
            raise InvalidInputError(Message("game.unreachable", target=rules.target))

    @functools.cached_property
    def standings(self) -> list[Standing]:
        """Every standing, in the order of the scoreboard's arrays."""
        return all_standings(self.rules)

    @functools.cached_property
    def number(self) -> dict[Standing, int]:
        """The index of each standing in the scoreboard's arrays."""
        return {standing: index for index, standing in enumerate(self.standings)}

    @functools.cached_property
    def board(self) -> Scoreboard:
        """The arrays that say where a turn leads from each standing."""
        return compile_scoreboard(
            self.rules, self.number, np.array(self.banks_at), self._finishes_at
        )

    @functools.cached_property
    def bare_numbers(self) -> list[int]:
        """The index of each score's standing without bolts, tries or falls, from 0 upwards."""
        highest = self.rules.barrel or self.rules.target - 1
        return [self.number[bare(self.rules, score)] for score in range(0, highest + 1, self.step)]

    def may_bank_with(self, dice_left: int) -> bool:
        """Return whether a keep that leaves `dice_left` dice may be banked short of the goal."""
        return dice_left < self.rules.dice or not self.rules.must_roll_hot_dice

    @functools.cached_property
    def real(self) -> Flags:
        """A mask of the standings that can occur, which are all but those on the truck's score."""
        truck_scores = self.board.redirected_totals
        return ~np.isin(self.board.score, truck_scores)

    def limits(self, standing: Standing) -> Limits:
        if standing not in self._limits:
            self._limits[standing] = limits_of(self.rules, standing)
        return self._limits[standing]

    def is_stalemate(self, *standings: Standing) -> bool:
        """Return whether nobody can reach the target any more, given the standings in turn order.

        That needs every player at a dead end, and no way for a fine or a push to free one of them.
        """
        if not self.has_dead_ends:
            return False
        numbers = tuple(self.number[standing] for standing in standings)
        if len(numbers) == 2:
            return is_stalemate(self.board, *numbers)  # The scoreboard has this answer ready.
        if any(self.board.dead_end[number] < 0 for number in numbers):  # -1 means no dead end.
            return False
        if self.board.rising:  # No score can fall, so nobody can be freed.
            return True
        if numbers not in self._stalemates:
            self._stalemates[numbers] = not can_be_freed(self.board, numbers)
        return self._stalemates[numbers]

    @functools.cached_property
    def has_dead_ends(self) -> bool:
        """Whether there is a standing from which a player alone cannot reach the target."""
        # If one turn can finish from every score, there is no need to build the costly scoreboard.
        if not self.rules.exact_finish or self._finishes_at[1:].all():
            return False
        return bool((self.board.dead_end >= 0).any())

    def _offers(self, roll: Faces) -> tuple[Offer, ...]:
        rules, offers = self.rules, []
        for keep in keeps(rules.scoring, roll):
            if not (keep.full or rules.partial_keep):
                continue
            # A keep that leaves no dice is hot dice, after which all the dice are rolled again.
            dice_left = len(roll) - len(keep.faces) or rules.dice
            may_finish = keep.full or rules.partial_bank
            may_bank = may_finish and self.may_bank_with(dice_left)
            offers.append(Offer(keep.faces, keep.points, dice_left, may_finish, may_bank))
        return tuple(offers)

    def _bankable_steps(self) -> tuple[list[bool], Flags]:
        """Follow every way in which a turn can go, and return `banks_at` and `_finishes_at`."""
        # The kept faces make no difference here, so offers that differ only in them are merged.
        offers_by_dice = defaultdict[int, set[Offer]](set)
        for roll, offers in self.offers.items():
            offers_by_dice[len(roll)].update(offer._replace(faces=()) for offer in offers)
        banks_at, finishes_at = [False] * self.steps, [False] * (self.steps + 1)
        # `dice_to_roll[held]` has each number of dice that can be left with `held` steps in hand.
        dice_to_roll = defaultdict(set, {0: {self.rules.dice}})
        for held in range(self.steps):
            for dice in dice_to_roll[held]:
                for offer in offers_by_dice[dice]:
                    total = held + offer.points // self.step
                    if total <= self.steps:
                        finishes_at[total] |= offer.may_finish
                    if total < self.steps:
                        banks_at[total] |= offer.may_bank
                        dice_to_roll[total].add(offer.dice_left)
        return banks_at, np.array(finishes_at)

    @property
    def model(self) -> Model:
        """The solvers' arrays for the fewest classes, which are enough for best play."""
        return self.classes("effects").model

    def classes(self, detail: Detail) -> Classes:
        if detail not in self._classes:
            self._classes[detail] = self._classify(detail)
        return self._classes[detail]

    def _classify(self, detail: Detail) -> Classes:
        """Group the scoring rolls into classes, and build the solvers' arrays for them."""
        alike = defaultdict(list)  # the rolls, by their size and what they have in common
        busts = np.zeros(self.rules.dice + 1)  # how many ordered rolls of each size are busts
        for roll, offers in self.offers.items():
            if offers:
                effects = tuple(offer._replace(faces=()) for offer in offers)
                in_common = {"effects": effects, "keeps": offers, "faces": roll}[detail]
                alike[len(roll), in_common].append(roll)
            else:
                busts[len(roll)] += orders_of(roll)
        classes = list(alike.values())
        number = {roll: index for index, members in enumerate(classes) for roll in members}
        rolls = [members[0] for members in classes]
        sizes = np.array([len(roll) for roll in rolls])
        ordered_counts = np.array([sum(map(orders_of, members)) for members in classes])
        # The arrays are flat. The classes of d dice begin at `first_class[d]`, since `rolls` is
        # ordered by size, and the keeps of the class c begin at `first_keep[c]`.
        first_class = np.searchsorted(sizes, np.arange(len(busts) + 1))
        first_keep = np.cumsum([0] + [len(self.offers[roll]) for roll in rolls])
        offered = [offer for roll in rolls for offer in self.offers[roll]]
        model = Model(
            dice=self.rules.dice,
            bust=busts / len(FACES) ** np.arange(len(busts)),
            first_class=first_class.astype(np.uint32),
            chance=ordered_counts / len(FACES) ** sizes,
            first_keep=first_keep.astype(np.uint32),
            points=np.array([offer.points // self.step for offer in offered], np.uint32),
            dice_left=np.array([offer.dice_left for offer in offered], np.uint32),
            may_finish=np.array([offer.may_finish for offer in offered]),
            may_bank=np.array([offer.may_bank for offer in offered]),
        )
        return Classes(model, rolls, number)
