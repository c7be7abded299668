"""One game, roll by roll and move by move."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from solvers.legality import LEGAL, judge_bank
from thousand.core.compiled import compile_rules
from thousand.core.dice import FairDice, GivenDice, distinct_rolls, seed_or_new, unrelated_seed
from thousand.core.moves import Move, explain, find_move, legal_moves, refusal, wins
from thousand.core.positions import Position, checked, read_seats, scores_of, sides
from thousand.core.rules import MAX_POINTS, Rules, as_rules
from thousand.core.scoring import Dice, Faces, read_dice, write_dice
from thousand.core.standings import Effect, Score, end_turn, read_standing
from thousand.errors import InvalidInputError, short_repr, warn, whole_number
from thousand.language.message import Message

Outcome = Literal["scored", "bust", "overshoot", "kept", "hot dice", "banked", "won", "set"]


@dataclasses.dataclass(frozen=True, slots=True)
class Event:
    """A roll or a move: the positions `before` and `after` it, and what came of it.

    `effects` are what the end of a turn did besides: a bolt, a fine, the truck, an overtake,
    sitting on the barrel or a fall. A whole turn that was given by its total has no `roll`.
    Nor has a standing that was set by hand, whose one effect names the player and the standing.
    """

    before: Position
    roll: Faces
    move: Move | None  # None for a roll
    outcome: Outcome
    # These follow from the rest, so an event that is made by hand can do without them.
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


class _Past(NamedTuple):
    """The history as a chain that is never changed, so that copies of a game can share it."""

    event: Event
    earlier: "_Past | None"
    rolls: int  # the number of rolls so far
    given: int  # how many of those were taken from the game's `dice`


def turn_end(rules: Rules, position: Position, banked: int) -> tuple[Position, tuple[Effect, ...]]:
    """The position after the player to move has banked so many points, or 0 for a lost turn."""
    standings, effects = end_turn(rules, position.standings, position.to_move, banked)
    to_move = (position.to_move + 1) % len(standings)
    scores = scores_of(standings, rules)
    return Position(scores=scores, to_move=to_move, dice_left=rules.dice), effects


class _Default(int):
    """A default argument that can be told from the same number when a caller gives it."""


def _start(first: int, seats: int | None, position: Position | None) -> Position:
    """The position that the arguments of `Game` ask for."""
    count = 2 if seats is None else read_seats(seats)
    if position is None:
        return Position(scores=(0,) * count, to_move=first)
    if seats is not None and count != len(position.scores):
        given = len(position.scores)
        raise InvalidInputError(Message("position.seats_differ", seats=count, count=given))
    if not isinstance(first, _Default) and first != position.to_move:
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
        first: int = _Default(0),
        position: Position | None = None,
        seats: int | None = None,
    ) -> None:
        self.rules = as_rules(rules)
        self.seed = seed_or_new(seed)
        self._compiled = compile_rules(self.rules)
        self._fair = FairDice(self.seed)
        if isinstance(dice, str):
            raise InvalidInputError(f"dice is a list of rolls, such as [{short_repr(dice)}]")
        self._given = None if dice is None else GivenDice(dice)
        self._past: _Past | None = None
        self._listed: tuple[_Past | None, tuple[Event, ...]] = None, ()
        self._copies = 0
        start = checked(self.rules, _start(first, seats, position))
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
        known, events = self._listed
        past, newer = self._past, []
        while past is not None and past is not known:
            newer.append(past.event)
            past = past.earlier
        events = (*(events if past else ()), *reversed(newer))
        self._listed = self._past, events
        return events

    @property
    def winner(self) -> int | None:
        """The player who has won; None while the game goes on, and in a draw."""
        last = self._past and self._past.event
        return last.player if last and last.outcome == "won" else None

    @property
    def draw(self) -> bool:
        """Whether nobody can reach the target any more."""
        if not self._compiled.has_dead_ends or self.winner is not None:
            return False
        now = self._position
        return self._compiled.is_stalemate(now.standings[now.to_move], *now.others)

    @property
    def over(self) -> bool:
        return self.winner is not None or self.draw

    def legal_moves(self) -> tuple[Move, ...]:
        """The moves that the dice on the table offer; none if it is time to roll."""
        now = self._position
        return legal_moves(self._compiled, sides(now)[0], now.turn, now.roll) if now.roll else ()

    def chance_outcomes(self) -> tuple[tuple[Faces, float], ...]:
        """The distinct rolls that can come, each with its chance; none unless it is time to roll.

        The faces of each are sorted, and `roll` takes them.
        """
        now = self._position
        return () if now.roll or self.over else distinct_rolls(now.dice_left)

    def roll(self, faces: Dice | None = None) -> Event:
        """Roll the dice, or lay these `faces` on the table. A lost turn passes at once."""
        now = self._ready_to_roll()
        rolls, given = self._roll_counts()
        if faces is not None:
            roll = read_dice(faces, self.rules.dice)
        elif self._given:
            roll, given = read_dice(self._given.roll(given), self.rules.dice), given + 1
        else:
            roll = self._fair.roll(rolls, now.dice_left)
        if len(roll) != now.dice_left:
            raise refusal("wrong_count", needed=now.dice_left, given=len(roll))
        if legal_moves(self._compiled, sides(now)[0], now.turn, roll):
            after = Position(
                scores=now.scores,
                to_move=now.to_move,
                turn=now.turn,
                dice_left=len(roll),
                roll=roll,
            )
            event = Event(now, roll, None, "scored", after)
        else:
            lost: Outcome = "overshoot" if self._compiled.offers[tuple(sorted(roll))] else "bust"
            event = Event(now, roll, None, lost, *turn_end(self.rules, now, 0))
        self._past, self._position = _Past(event, self._past, rolls + 1, given), event.after
        return event

    def play(self, move: Move | str) -> Event:
        """Make a move. An illegal one raises `IllegalMoveError` and changes nothing."""
        now, move = self._position, self.check(move)
        turn = now.turn + move.points
        outcome: Outcome
        if move.bank:
            outcome = "won" if wins(self._compiled, now, move) else "banked"
            return self._note(Event(now, now.roll, move, outcome, *turn_end(self.rules, now, turn)))
        after = Position(
            scores=now.scores, to_move=now.to_move, turn=turn, dice_left=move.dice_left
        )
        outcome = "hot dice" if len(move.keep) == len(now.roll) else "kept"
        return self._note(Event(now, now.roll, move, outcome, after))

    def check(self, move: Move | str) -> Move:
        """The legal move that `move` names, without making it; or the error that `play` raises."""
        wanted = Move.parse(move) if isinstance(move, str) else move
        if not isinstance(wanted, Move):
            raise InvalidInputError(f"{short_repr(move)} is no move")
        if not self._position.roll:
            raise refusal("over" if self.over else "roll_first")
        return find_move(self._compiled, self._position, wanted)

    def undo(self) -> Event:
        """Take back the last roll or move. The dice then fall as they did before."""
        if not self._past:
            raise InvalidInputError("there is nothing to undo")
        event = self._past.event
        self._past, self._position = self._past.earlier, event.before
        return event

    def copy(self, *, seed: int | None = None) -> "Game":
        """Copy this game for looking ahead, with other dice to come. Even a long game is cheap.

        The dice follow from `seed`. Without one, each copy gets new dice.
        """
        if seed is None:
            self._copies += 1
            seed = unrelated_seed(self._fair.key, self._copies)
        twin = self.__copy__()
        twin.seed, twin._given, twin._copies = seed_or_new(seed), None, 0
        twin._fair = FairDice(twin.seed, -1)  # No real game has the number -1.
        return twin

    def __copy__(self) -> "Game":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: object) -> "Game":
        return self.__copy__()  # Nothing that the two share is ever changed.

    def __getstate__(self) -> dict[str, Any]:
        """Store the history as a list, because pickle would follow the chain by recursion."""
        links, past = [], self._past
        while past:
            links.append(past._replace(earlier=None))
            past = past.earlier
        return vars(self) | {"_past": links, "_listed": (None, ()), "_compiled": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _past=None, _compiled=compile_rules(state["rules"]))
        for link in reversed(state["_past"]):
            self._past = link._replace(earlier=self._past)

    def _roll_counts(self) -> tuple[int, int]:
        return (self._past.rolls, self._past.given) if self._past else (0, 0)

    def _ready_to_roll(self) -> Position:
        if self.over:
            raise refusal("over")
        if self._position.roll:
            raise refusal("move_first")
        return self._position

    def _note(self, event: Event) -> Event:
        """Add an event that took no roll."""
        rolls, given = self._roll_counts()
        self._past, self._position = _Past(event, self._past, rolls, given), event.after
        return event

    def __repr__(self) -> str:
        return f"Game({self.rules!r}, position={self._position!r})"


def numbered_game(rules: Rules, seed: int, number: int, start: Position) -> Game:
    """A game with the dice that the simulator gives to the game of this number."""
    game = Game(rules, seed=seed, position=start)
    game._fair = FairDice(seed, number)
    return game


def catch_up(copy: Game, game: Game) -> None:
    """Bring a copy to where the game stands. It keeps its own dice."""
    copy._past, copy._position = game._past, game._position


def enter_turn(game: Game, points: int) -> Event:
    """End a turn whose rolls are not known: with a bank of so many `points`, or 0 for a bust."""
    now, compiled = game._ready_to_roll(), game._compiled
    points = whole_number(points, Message("position.turn"), 0, MAX_POINTS)
    if not points:
        return game._note(Event(now, (), None, "bust", *turn_end(game.rules, now, 0)))
    if now.turn:
        raise refusal("turn_begun")
    standing, move = sides(now)[0], Move(bank=True, points=points)
    limits = compiled.limits(standing)
    if points % compiled.step or (
        points < limits.need and not compiled.banks_at[points // compiled.step]
    ):
        raise refusal("no_such_turn", have=points)
    verdict = judge_bank(points, limits.need, limits.exact, limits.least, True, True)
    if verdict != LEGAL:
        raise explain(verdict, standing, limits, points)
    outcome: Outcome = "won" if wins(compiled, now, move) else "banked"
    return game._note(Event(now, (), move, outcome, *turn_end(game.rules, now, points)))


def set_standing(game: Game, seat: int, standing: Score) -> Event:
    """Put a player on a standing by hand, as a house rule that is not modelled may ask."""
    if game.over:
        raise refusal("over")
    now = game.position
    seat = whole_number(seat, Message("position.to_move"), 0, len(now.scores) - 1)
    standings = list(now.standings)
    standings[seat] = read_standing(game.rules, standing, Message("position.score"))
    after = checked(game.rules, dataclasses.replace(now, scores=scores_of(tuple(standings))))
    if now.roll and not legal_moves(game._compiled, sides(after)[0], now.turn, now.roll):
        raise refusal("set_mid_turn")
    return game._note(Event(now, (), None, "set", after, (Effect("set", seat, standings[seat]),)))
