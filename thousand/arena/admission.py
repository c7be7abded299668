"""Who plays in a tournament, and who is dropped from it.

With `keep_going` or a `timeout`, users' code runs only in a child process, so that a crash or an
endless loop cannot end the tournament. The child loads each entrant, and sends back a `_RemoteBot`
that holds its table. The child also plays the matches of any entrant that has no table. While
it works, the callback `waiting` keeps the progress bar alive.
"""

import contextlib
import functools
import math
import numbers
import pickle
from collections.abc import Callable, Iterator

import numpy as np

from solvers.policy.groups import Groups
from thousand.arena.isolation import Isolated, PlayerError, running
from thousand.arena.lineups import Lineup, MatchSettings, table_for
from thousand.arena.runner import Played, sample
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, StrategyError, ThousandError, short_repr
from thousand.roster.entrants import Entrant, distinct
from thousand.roster.scripts import OwnSettings
from thousand.strategies.base import Bot, MoveTable, Wrapped, name_of
from thousand.system.pickling import serialize
from thousand.system.progress import progress
from thousand.system.text import printable

_MAX_REASON = 1_000  # The reason for dropping an entrant is cut to this many characters.


def read_timeout(timeout: object) -> float | None:
    """Check a user's `timeout`."""
    if timeout is None:
        return None
    is_number = isinstance(timeout, numbers.Real) and not isinstance(timeout, bool)
    if not (is_number and 0 < timeout < math.inf):  # type: ignore[operator]
        raise InvalidInputError(
            f"the timeout must be some seconds above 0, not {short_repr(timeout)}"
        )
    return float(timeout)  # type: ignore[arg-type]


class LoadedField:
    """The entrants of a tournament, once they are loaded. Users' code runs in `process`, if given.

    Each entrant gets a number, its *place*, which it keeps if it is dropped. The place indexes
    `players`, `names`, `sources` (where each came from) and `dropped` (the reasons).
    """

    def __init__(
        self,
        entrants: list[Entrant],
        settings: MatchSettings,
        process: Isolated | None,
        keep_going: bool,
    ) -> None:
        self._settings, self._process, self._keep_going = settings, process, keep_going
        self.players: dict[int, Bot] = {}
        self.dropped: dict[int, str] = {}
        self.sources: list[str] = []
        self.names: list[str] = []
        with progress("Loading the strategies") as report:
            for done, entrant in enumerate(entrants):
                self._admit(entrant, waiting=functools.partial(report, done / len(entrants)))
        self.names = distinct(self.names)

    def _admit(self, entrant: Entrant, waiting: Callable[[], None]) -> None:
        """Load an entrant into the next place, or drop it there if it fails."""
        place, player = len(self.names), None
        try:
            player = self._load(entrant, waiting)
        except PlayerError as error:
            self._drop(place, _reason(error, entrant.label, entrant.source()))
        except ThousandError as error:
            if not self._keep_going:
                raise
            self._drop(place, str(error))
        else:
            if player is None:
                return
            self.players[place] = player
        self.names.append(name_of(player) if player else entrant.label)
        self.sources.append(entrant.source(player))

    def _load(self, entrant: Entrant, waiting: Callable[[], None]) -> Bot | None:
        """Return the strategy, or None for a file that has none and is only imported by others."""
        if self._process and not entrant.is_built_in:
            task = functools.partial(_load_in_child, serialize(entrant), self._settings)
            return self._process.run(task, waiting)
        if player := entrant.load():
            player.check(self._settings.rules)
        return player

    def _drop(self, place: int, reason: str) -> None:
        """Drop an entrant, or end the tournament if it is not to keep going."""
        reason = printable(reason)[:_MAX_REASON].strip()
        if not self._keep_going:
            raise StrategyError(reason) from None
        self.dropped[place] = reason

    def remaining(self) -> list[int]:
        """Return the places of those who still play. Raise if fewer than two do."""
        places = [place for place in self.players if place not in self.dropped]
        if len(places) < 2:
            reasons = "".join(
                f"; {self.names[place]} was dropped: {why}" for place, why in self.dropped.items()
            )
            raise InvalidInputError(f"a tournament needs at least two strategies{reasons}")
        return places

    def any_is_remote(self, *places: int) -> bool:
        """Return whether the code of one of these players may run only in the child process."""
        return any(isinstance(self.players[place], _RemoteBot) for place in places)

    def play_isolated(self, a: int, b: int, waiting: Callable[[], None]) -> Played | None:
        """Play a match in the child process. Return None if either player is or gets dropped."""
        if self._process is None or a in self.dropped or b in self.dropped:
            return None
        pair = self.players[a], self.players[b]
        to_send = [player.pickled if isinstance(player, _RemoteBot) else player for player in pair]
        task = functools.partial(_play_in_child, to_send, self._settings)
        try:
            return self._process.run(task, waiting)
        except PlayerError as error:
            place = (a, b)[error.seat]
            self._drop(place, _reason(error, self.names[place], self.sources[place]))
        return None


def _reason(error: PlayerError, name: str, source: str) -> str:
    """Return the reason for dropping a strategy, with its name and source if they are missing."""
    if error.names_player:
        return error.reason
    return f"the strategy {name!r} ({source}) {error.reason}"


class _RemoteBot(Bot):
    """A stand-in for a user's strategy, made in the child and sent to the parent.

    It stores the answers that a tournament asks of a `Bot`, so the parent runs no code of the
    user's. `pickled` is the entrant, from which the child loads the strategy again for a match.
    """

    def __init__(self, pickled: bytes, player: Bot, settings: MatchSettings) -> None:
        self.pickled, self.name, self.origin = pickled, name_of(player), player.origin
        self.is_exact, self._groups = player.is_exact, player.groups(settings.rules)
        self._table = table_for(player, settings)

    def groups(self, rules: Rules) -> Groups:
        return self._groups

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable | None:
        return self._table

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        raise StrategyError(f"{self.name!r} plays only in a process of its own")


class _Timed(Wrapped):
    """A strategy in the child, whose time and failures are charged to its own seat.

    `Wrapped` makes each call to the strategy inside `around`, and passes each copy through `wrap`.
    """

    def __init__(self, player: Bot, seat: int, own_settings: OwnSettings) -> None:
        super().__init__(player)
        self._seat, self._own_settings = seat, own_settings

    @contextlib.contextmanager
    def around(self) -> Iterator[None]:
        with running(self._seat), self._own_settings.applied():
            yield

    def wrap(self, player: Bot) -> Wrapped:
        return _Timed(player, self._seat, self._own_settings)


def _load_timed(pickled: bytes, seat: int) -> _Timed | None:
    """Load a pickled entrant in the child. Return None if its file has no strategy."""
    own_settings = OwnSettings()  # Each strategy keeps its own working folder and `np.seterr`.
    with running(seat), own_settings.applied():
        player = pickle.loads(pickled).load()
    return _Timed(player, seat, own_settings) if player else None


def _load_in_child(pickled: bytes, settings: MatchSettings) -> _RemoteBot | None:
    player = _load_timed(pickled, seat=0)
    return _RemoteBot(pickled, player, settings) if player else None


def _play_in_child(pair: list[bytes | Bot], settings: MatchSettings) -> Played:
    """Play a match in Python. Each of the two is a pickled entrant or a built-in strategy."""
    players = [
        _load_timed(player, seat) if isinstance(player, bytes) else player
        for seat, player in enumerate(pair)
    ]
    return sample(Lineup([player for player in players if player], settings))
