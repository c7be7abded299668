"""Who plays in a tournament, and who is dropped from it.

With `keep_going` or a `timeout`, users' code runs only in a child process, so that a crash or an
endless loop cannot end the tournament. The child makes each entrant's table and sends it back. It
also plays the matches of any entrant that has no table.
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

MAX_REASON = 1_000  # characters


def read_timeout(timeout: object) -> float | None:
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

    Each entrant has a place, which it keeps if it is dropped. `names`, `sources`, `players` and the
    reasons in `dropped` are all indexed by that place.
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
        labels: list[str] = []
        with progress("Loading the strategies") as report:
            for done, entrant in enumerate(entrants):
                place, player = len(labels), None
                try:
                    player = self._load(entrant, functools.partial(report, done / len(entrants)))
                except PlayerError as error:
                    self._drop(place, _reason(error, entrant.label, entrant.source()))
                except ThousandError as error:
                    if not keep_going:
                        raise
                    self._drop(place, str(error))
                if player:
                    self.players[place] = player
                # A file that proved to be only a helper is neither loaded nor dropped, and gets no
                # place.
                if player or place in self.dropped:
                    labels.append(name_of(player) if player else entrant.label)
                    self.sources.append(entrant.source(player))
        self.names = distinct(labels)

    def _load(self, entrant: Entrant, waiting: Callable[[], None]) -> Bot | None:
        if self._process and not entrant.is_built_in:
            task = functools.partial(_load_in_child, serialize(entrant), self._settings)
            return self._process.run(task, waiting)
        if player := entrant.load():
            player.check(self._settings.rules)
        return player

    def _drop(self, place: int, reason: str) -> None:
        reason = printable(reason)[:MAX_REASON].strip()
        if not self._keep_going:
            raise StrategyError(reason) from None
        self.dropped[place] = reason

    def remaining(self) -> list[int]:
        """The places of those who still play."""
        places = [place for place in self.players if place not in self.dropped]
        if len(places) < 2:
            reasons = "".join(
                f"; {self.names[n]} was dropped: {r}" for n, r in self.dropped.items()
            )
            raise InvalidInputError(f"a tournament needs at least two strategies{reasons}")
        return places

    def any_is_remote(self, *places: int) -> bool:
        return any(isinstance(self.players[place], RemoteBot) for place in places)

    def play_isolated(self, a: int, b: int, waiting: Callable[[], None]) -> Played | None:
        """Play a match in the child process. Returns None if either player is or gets dropped."""
        if self._process is None or a in self.dropped or b in self.dropped:
            return None
        pair = self.players[a], self.players[b]
        pickled = [player.pickled if isinstance(player, RemoteBot) else player for player in pair]
        task = functools.partial(_play_in_child, pickled, self._settings)
        try:
            return self._process.run(task, waiting)
        except PlayerError as error:
            place = (a, b)[error.player - 1]
            self._drop(place, _reason(error, self.names[place], self.sources[place]))
        return None


def _reason(error: PlayerError, name: str, source: str) -> str:
    """Return the reason for dropping a strategy, with its name and source if they are missing."""
    return (
        error.reason if error.names_player else f"the strategy {name!r} ({source}) {error.reason}"
    )


class RemoteBot(Bot):
    """Stands for a strategy that was loaded in the child process. `pickled` is its entrant."""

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
    """A strategy in the child process, whose time and failures are kept apart from the other's."""

    def __init__(self, player: Bot, number: int, own_settings: OwnSettings) -> None:
        super().__init__(player)
        self._number, self._own_settings = number, own_settings

    @contextlib.contextmanager
    def around(self) -> Iterator[None]:
        with running(self._number), self._own_settings.applied():
            yield

    def wrap(self, player: Bot) -> Wrapped:
        return _Timed(player, self._number, self._own_settings)


def _load_timed(pickled: bytes, number: int) -> _Timed | None:
    """Load a pickled entrant in the child, as player `number` (1 or 2) of the task."""
    own_settings = OwnSettings()
    with running(number), own_settings.applied():
        player = pickle.loads(pickled).load()
    return player and _Timed(player, number, own_settings)


def _load_in_child(pickled: bytes, settings: MatchSettings) -> RemoteBot | None:
    player = _load_timed(pickled, number=1)
    return RemoteBot(pickled, player, settings) if player else None


def _play_in_child(pickled: list[bytes | Bot], settings: MatchSettings) -> Played:
    """Play a match between players who are each a pickled entrant or a built-in strategy."""
    players = [_load_timed(p, n) if isinstance(p, bytes) else p for n, p in enumerate(pickled, 1)]
    return sample(Lineup([player for player in players if player], settings))
