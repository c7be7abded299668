"""Who plays in a tournament, and who is dropped from it."""

import functools
import math
import numbers
from collections.abc import Callable

from thousand.arena.guarded import RemoteBot, load_isolated, play_isolated
from thousand.arena.lineups import MatchSettings
from thousand.arena.runner import Played
from thousand.errors import InvalidInputError, StrategyError, ThousandError, short_repr
from thousand.roster.entrants import Entrant, distinct
from thousand.strategies.base import Bot, name_of
from thousand.system.isolation import Isolated, PartyError
from thousand.system.progress import progress
from thousand.system.text import printable

MAX_REASON = 1_000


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
    """A loaded field. `names`, `sources` and `players` are by place, with those `dropped` too.

    With a `process`, users' code runs there.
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
                except PartyError as error:
                    self._drop(place, _reason(error, entrant.label, entrant.source()))
                except ThousandError as error:
                    if not keep_going:
                        raise
                    self._drop(place, str(error))
                if player:
                    self.players[place] = player
                if player or place in self.dropped:
                    labels.append(name_of(player) if player else entrant.label)
                    self.sources.append(entrant.source(player))
        self.names = distinct(labels)

    def _load(self, entrant: Entrant, waiting: Callable[[], None]) -> Bot | None:
        if self._process and not entrant.is_built_in:
            return load_isolated(self._process, entrant, self._settings, waiting)
        if player := entrant.load():
            player.check(self._settings.rules)
        return player

    def _drop(self, place: int, reason: str) -> None:
        reason = printable(reason)[:MAX_REASON].strip()
        if not self._keep_going:
            raise StrategyError(reason) from None
        self.dropped[place] = reason

    def left(self) -> list[int]:
        """The places of those who still play."""
        places = [place for place in self.players if place not in self.dropped]
        if len(places) < 2:
            gone = "".join(f"; {self.names[n]} was dropped: {r}" for n, r in self.dropped.items())
            raise InvalidInputError(f"a tournament needs at least two strategies{gone}")
        return places

    def are_isolated(self, *places: int) -> bool:
        return any(isinstance(self.players[place], RemoteBot) for place in places)

    def play_isolated(self, a: int, b: int, waiting: Callable[[], None]) -> Played | None:
        """A match in the other process. None if one of the two is dropped, before it or in it."""
        if self._process is None or a in self.dropped or b in self.dropped:
            return None
        pair = self.players[a], self.players[b]
        try:
            return play_isolated(self._process, pair, self._settings, waiting)
        except PartyError as error:
            place = (a, b)[error.party - 1]
            self._drop(place, _reason(error, self.names[place], self.sources[place]))
        return None


def _reason(error: PartyError, name: str, source: str) -> str:
    return error.reason if error.is_said else f"the strategy {name!r} ({source}) {error.reason}"
