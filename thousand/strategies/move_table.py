"""A strategy's moves as arrays."""

from solvers.model import Policy
from solvers.turn.forward import Outcomes, outcomes_of
from thousand.core.compiled import Classes
from thousand.language.message import Message
from thousand.system.progress import progress


class MoveTable:
    """A strategy's policy, and the classes of rolls that it is listed by."""

    def __init__(self, policy: Policy, classes: Classes) -> None:
        self.policy, self.classes = policy, classes
        self._outcomes: Outcomes | None = None

    @property
    def outcomes(self) -> Outcomes:
        """Where its turns end. It is no `cached_property`, whose lock threads queue for in 3.11."""
        if self._outcomes is None:
            with progress(Message("work.outcomes")) as report:
                self._outcomes = outcomes_of(self.policy, report)
        return self._outcomes
