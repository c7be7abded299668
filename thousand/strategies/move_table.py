"""A strategy's moves as arrays, and what they are indexed by."""

from typing import Literal, NamedTuple

from solvers.model import Policy
from solvers.turn.forward import Ends, turn_ends
from thousand.core.tables import Classes
from thousand.system.progress import progress


class View(NamedTuple):
    """What a strategy looks at, beside the turn and the dice. It is asked once for all the
    positions that look the same to it. A `standing` is the score with its counters."""

    me: Literal["score", "standing"] = "score"
    opponent: Literal["nothing", "score", "standing"] = "nothing"


class MoveTable:
    """A strategy's moves as arrays, and the classes of rolls that they are listed by."""

    def __init__(self, policy: Policy, classes: Classes) -> None:
        self.policy, self.classes = policy, classes
        self._ends: Ends | None = None

    @property
    def ends(self) -> Ends:
        """Where its turns end. Before Python 3.12, `cached_property` would make threads queue."""
        if self._ends is None:
            with progress("Following turns") as report:
                self._ends = turn_ends(self.policy, report)
        return self._ends
