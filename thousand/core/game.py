"""`Game`, which plays one game roll by roll and move by move, and records each as an `Event`.

The functions at the end of the file change a game in ways that the toolkit needs, but that are not
part of the public class.
"""

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from solvers.legality import LEGAL, judge_bank
from thousand.core.compiled import CompiledRules, compile_rules
from thousand.core.dice import FairDice, GivenDice, distinct_rolls, seed_or_new, unrelated_seed
from thousand.core.moves import Move, explain, find_move, legal_moves, moves_at, refusal, wins
from thousand.core.positions import Position, checked, own_standing, read_seats, scores_of
from thousand.core.rules import MAX_POINTS, Rules, as_rules
from thousand.core.scoring import Dice, Faces, read_dice, write_dice
from thousand.core.standings import Effect, Score, end_turn, on_barrel, read_standing
from thousand.errors import InvalidInputError, short_repr, warn, whole_number
from thousand.language.message import Message

Outcome = Literal["scored", "bust", "overshoot", "kept", "hot dice", "banked", "won", "set"]


@dataclasses.dataclass(frozen=True, slots=True)
class Event:
    """A roll or a move: the positions `before` and `after` it, and what came of it.

    `effects` are what the folk rules did at the end of a turn: a bolt, a fine, the truck, an
    overtake, sitting on the barrel or a fall.

    Two other kinds of event have an empty `roll`. One is a whole turn that was given by its total.
    The other is a standing that was set by hand, whose outcome and only effect are "set".
    """

    before: Position
    roll: Faces
    move: Move | None  # None for a roll
    outcome: Outcome
    # These two fields follow from the others, so they are optional and are not compared.
    after: Position = dataclasses.field(default=None, compare=False)  # type: ignore[assignment]
    effects: tuple[Effect, ...] = dataclasses.field(default=(), compare=False)

    @property
    def player(self) -> int:
        return self.before.to_move

    def __str__(self) -> str:
        if self.outcome == "set":
            return f"set {self.effects[0].player} {self.effects[0].standing}"
        if not self.roll:
            return f"+{self.move.points}" if self.move else "bust"
        return str(self.move) if self.move else f"roll {write_dice(self.roll)}"


class _HistoryNode(NamedTuple):
    """A node of the history, which is an immutable linked list that copies of a game share."""

    event: Event
    earlier: "_HistoryNode | None"
    rolls: int  # the number of rolls so far
    given_rolls: int  # how many of those were taken from the `dice` argument of `Game`


def turn_end(rules: Rules, position: Position, banked: int) -> tuple[Position, tuple[Effect, ...]]:
    """Return the position and the effects after a bank of `banked` points; 0 is a lost turn."""
    standings, effects = end_turn(rules, position.standings, position.to_move, banked)
    to_move = (position.to_move + 1) % len(standings)
    scores = scores_of(standings, rules)
    return Position(scores=scores, to_move=to_move, dice_left=rules.dice), effects


class _DefaultInt(int):
    """The type of the default of `first`, which tells it from a `first=0` that a caller passed."""


def _starting_position(first: int, seats: int | None, position: Position | None) -> Position:
    """Return the position that the arguments of `Game` ask for."""
    count = 2 if seats is None else read_seats(seats)
    if position is None:
        return Position(scores=(0,) * count, to_move=first)
    if seats is not None and count != len(position.scores):
        given = len(position.scores)
        raise InvalidInputError(Message("position.seats_differ", seats=count, count=given))
    if not isinstance(first, _DefaultInt) and first != position.to_move:
        warn(f"first={short_repr(first)} is ignored: the position has to_move={position.to_move}")
    return position


class Game:
    """A game between players 0, 1 and so on. Call `roll`, then `play` if the roll left a move.

    The dice are fair and follow from `seed`, unless `dice` gives the rolls to come. A game starts
    from `position`, or else from nothing, with `first` to move and two to eight `seats`.
    """

    rules: Rules
    seed: int

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        seed: int | None = None,
        dice: Iterable[Dice] | None = None,
        first: int = _DefaultInt(0),
        position: Position | None = None,
        seats: int | None = None,
    ) -> None:
        self.rules = as_rules(rules)
        self.seed = seed_or_new(seed)
        self._compiled = compile_rules(self.rules)
        self._fair_dice = FairDice(self.seed)
        if isinstance(dice, str):
            raise InvalidInputError(f"dice is a list of rolls, such as [{short_repr(dice)}]")
        self._given_dice = None if dice is None else GivenDice(dice)
        self._latest: _HistoryNode | None = None
        # The cache holds the node at which `history` was last read, and the events up to it.
        self._history_cache: tuple[_HistoryNode | None, tuple[Event, ...]] = None, ()
        self._copies_made = 0
        start = checked(self.rules, _starting_position(first, seats, position))
        self._position = dataclasses.replace(start, roll=())
        if start.roll:
            self.roll(start.roll)

    @property
    def position(self) -> Position:
        return self._position

    @property
    def history(self) -> tuple[Event, ...]:
        """Every roll and move so far."""
        # Only the events since the last call are walked, as a strategy may ask at every move.
        cached_node, events = self._history_cache
        node, newer = self._latest, []
        while node is not None and node is not cached_node:
            newer.append(node.event)
            node = node.earlier
        if node is None:  # The walk went back to the start, as after an undo, so `newer` has all.
            events = ()
        events = (*events, *reversed(newer))
        self._history_cache = self._latest, events
        return events

    @property
    def winner(self) -> int | None:
        """The player who has won; None while the game goes on, and in a draw."""
        if self._latest and self._latest.event.outcome == "won":
            return self._latest.event.player
        return None

    @property
    def draw(self) -> bool:
        """Whether nobody can reach the target any more."""
        if not self._compiled.has_dead_ends or self.winner is not None:
            return False
        now = self._position
        return self._compiled.is_stalemate(own_standing(now), *now.others)

    @property
    def over(self) -> bool:
        return self.winner is not None or self.draw

    def legal_moves(self) -> tuple[Move, ...]:
        """Return the moves that the latest roll offers, or none if it is time to roll."""
        return moves_at(self._compiled, self._position)

    def chance_outcomes(self) -> tuple[tuple[Faces, float], ...]:
        """Return each distinct next roll with its chance, or none if it is not time to roll.

        The faces of each are sorted, and `roll` takes them.
        """
        now = self._position
        return () if now.roll or self.over else distinct_rolls(now.dice_left)

    def roll(self, faces: Dice | None = None) -> Event:
        """Roll the dice, or use these `faces`. If no move is legal, the turn ends at once."""
        now = self._ready_to_roll()
        rolls, given_rolls = self._roll_counts()
        if faces is not None:
            roll = read_dice(faces, self.rules.dice)
        elif self._given_dice:
            roll = read_dice(self._given_dice.roll(given_rolls), self.rules.dice)
            given_rolls += 1
        else:
            roll = self._fair_dice.roll(rolls, now.dice_left)
        if len(roll) != now.dice_left:
            raise refusal("wrong_count", needed=now.dice_left, given=len(roll))
        if legal_moves(self._compiled, own_standing(now), now.turn, roll):
            after = Position(
                scores=now.scores,
                to_move=now.to_move,
                turn=now.turn,
                dice_left=len(roll),
                roll=roll,
            )
            event = Event(now, roll, move=None, outcome="scored", after=after)
        else:
            scoring_keeps = self._compiled.offers[tuple(sorted(roll))]
            outcome: Outcome = "overshoot" if scoring_keeps else "bust"
            after, effects = turn_end(self.rules, now, banked=0)
            event = Event(now, roll, move=None, outcome=outcome, after=after, effects=effects)
        return self._add_event(event, roll_counts=(rolls + 1, given_rolls))

    def play(self, move: Move | str) -> Event:
        """Make a move. An illegal one raises `IllegalMoveError` and changes nothing."""
        now, move = self._position, self.check(move)
        turn = now.turn + move.points
        outcome: Outcome
        if move.bank:
            outcome = "won" if wins(self._compiled, now, move) else "banked"
            after, effects = turn_end(self.rules, now, turn)
            return self._add_event(Event(now, now.roll, move, outcome, after, effects))
        after = Position(
            scores=now.scores, to_move=now.to_move, turn=turn, dice_left=move.dice_left
        )
        outcome = "hot dice" if len(move.keep) == len(now.roll) else "kept"
        return self._add_event(Event(now, now.roll, move, outcome, after))

    def check(self, move: Move | str) -> Move:
        """Return the legal move that `move` names without making it, or raise as `play` would."""
        wanted = Move.parse(move) if isinstance(move, str) else move
        if not isinstance(wanted, Move):
            raise InvalidInputError(f"{short_repr(move)} is no move")
        if not self._position.roll:
            raise refusal("over" if self.over else "roll_first")
        return find_move(self._compiled, self._position, wanted)

    def undo(self) -> Event:
        """Take back the last roll or move. The dice then fall as they did before."""
        if not self._latest:
            raise InvalidInputError("there is nothing to undo")
        event = self._latest.event
        self._latest, self._position = self._latest.earlier, event.before
        return event

    def copy(self, *, seed: int | None = None) -> "Game":
        """Copy this game for looking ahead, which is cheap even if the game is long.

        The copy does not get this game's future rolls. Its own follow from `seed`; without one,
        they differ from copy to copy.
        """
        if seed is None:
            self._copies_made += 1
            seed = unrelated_seed(self._fair_dice.key, self._copies_made)
        clone = self.__copy__()
        clone.seed, clone._given_dice, clone._copies_made = seed_or_new(seed), None, 0
        # No real game has the number -1, so even this game's own seed gives the copy other rolls.
        clone._fair_dice = FairDice(clone.seed, game=-1)
        return clone

    def __copy__(self) -> "Game":
        clone = object.__new__(type(self))
        vars(clone).update(vars(self))
        return clone

    def __deepcopy__(self, memo: object) -> "Game":
        return self.__copy__()  # No move changes an object that a copy shares with its game.

    def __getstate__(self) -> dict[str, Any]:
        """Store the history as a list, because pickle would follow the chain by recursion."""
        nodes, node = [], self._latest
        while node:
            nodes.append(node._replace(earlier=None))
            node = node.earlier
        return vars(self) | {"_latest": nodes, "_history_cache": (None, ()), "_compiled": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _latest=None, _compiled=compile_rules(state["rules"]))
        for node in reversed(state["_latest"]):
            self._latest = node._replace(earlier=self._latest)

    def _roll_counts(self) -> tuple[int, int]:
        """Return the number of rolls so far, and how many of them came from the given dice."""
        return (self._latest.rolls, self._latest.given_rolls) if self._latest else (0, 0)

    def _ready_to_roll(self) -> Position:
        """Return the position, after checking that it is time to roll."""
        if self.over:
            raise refusal("over")
        if self._position.roll:
            raise refusal("move_first")
        return self._position

    def _add_event(self, event: Event, roll_counts: tuple[int, int] | None = None) -> Event:
        """Add an event to the history. Only a roll changes the `roll_counts`."""
        rolls, given_rolls = roll_counts or self._roll_counts()
        self._latest = _HistoryNode(event, self._latest, rolls, given_rolls)
        self._position = event.after
        return event

    def __repr__(self) -> str:
        return f"Game({self.rules!r}, position={self._position!r})"


def numbered_game(rules: Rules, seed: int, number: int, start: Position) -> Game:
    """Return a game with the dice that the simulator gives to the game of this number."""
    game = Game(rules, seed=seed, position=start)
    game._fair_dice = FairDice(seed, number)
    return game


def catch_up(copy: Game, game: Game) -> None:
    """Give `copy` the position and history of `game`. The copy keeps its own dice."""
    copy._latest, copy._position = game._latest, game._position


def enter_turn(game: Game, points: int) -> Event:
    """End a turn whose rolls are not known: with a bank of so many `points`, or 0 for a bust."""
    now, compiled = game._ready_to_roll(), game._compiled
    points = whole_number(points, Message("position.turn"), 0, MAX_POINTS)
    move: Move | None = None
    outcome: Outcome = "bust"
    if points:
        _check_whole_turn(compiled, now, points)
        move = Move(bank=True, points=points)
        outcome = "won" if wins(compiled, now, move) else "banked"
    after, effects = turn_end(game.rules, now, points)
    event = Event(now, roll=(), move=move, outcome=outcome, after=after, effects=effects)
    return game._add_event(event)


def _check_whole_turn(compiled: CompiledRules, now: Position, points: int) -> None:
    """Refuse a turn's total that the dice cannot make, or that the mover may not bank."""
    if now.turn:
        raise refusal("turn_begun")
    standing = own_standing(now)
    limits = compiled.limits(standing)
    steps, is_off_step = divmod(points, compiled.step)
    can_be_rolled = points >= limits.need or compiled.banks_at[steps]
    if is_off_step or not can_be_rolled:
        raise refusal("no_such_turn", have=points)
    verdict = judge_bank(
        points, limits.need, limits.exact, limits.least, may_finish=True, may_bank=True
    )
    if verdict != LEGAL:
        raise explain(verdict, standing, limits, points)


def set_standing(game: Game, seat: int, standing: Score) -> Event:
    """Change a player's standing by hand, to apply a house rule that is not modelled."""
    if game.over:
        raise refusal("over")
    now = game.position
    seat = whole_number(seat, Message("position.to_move"), 0, len(now.scores) - 1)
    standings = list(now.standings)
    standings[seat] = read_standing(game.rules, standing, Message("position.score"))
    sitters = [each for each in standings if on_barrel(game.rules, each)]
    if game.rules.barrel_push and len(sitters) > 1 and on_barrel(game.rules, standings[seat]):
        raise refusal("barrel_taken")
    after = checked(game.rules, dataclasses.replace(now, scores=scores_of(tuple(standings))))
    if now.roll and not moves_at(game._compiled, after):  # The waiting roll must keep a legal move.
        raise refusal("set_mid_turn")
    effects = (Effect("set", seat, standings[seat]),)
    event = Event(now, roll=(), move=None, outcome="set", after=after, effects=effects)
    return game._add_event(event)
