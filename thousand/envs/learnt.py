"""A learnt policy as a strategy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from solvers.model import Flags, Ints
from solvers.policy.groups import View
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.envs import classifiers
from thousand.envs.encoding import Observations, encoding_for, repeated
from thousand.errors import InvalidInputError, short_repr, switch
from thousand.strategies.base import Strategy, fault
from thousand.strategies.full import Full, Moves
from thousand.strategies.move_table import MoveTable
from thousand.strategies.positions import Positions
from thousand.system.text import read_name

PolicyFunction = Callable[[Observations, Flags], Any]

_BATCH = 8192  # a network's activations for so many still fit the processor's cache


class Learnt(Full):
    detail = "keeps"
    changed_its_mind = "answered the same question differently twice; a policy must not sample"

    def __init__(self, function: Any, name: str, exact: bool) -> None:
        self.name, self._function, self.is_exact = name, function, exact

    def check(self, rules: Rules) -> None:
        self._policy(rules)

    def _policy(self, rules: Rules) -> PolicyFunction:
        own: PolicyFunction = self._function
        return own if callable(own) else classifiers.Ratings(own, encoding_for(rules))

    def view(self, rules: Rules) -> View:
        return View("standing", "standing")

    def tabulate(self, rules: Rules) -> MoveTable | None:
        return super().tabulate(rules) if self.is_exact else None

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        encoding, count = encoding_for(rules), len(positions)
        observations = encoding.observe_all(positions)
        masks = np.broadcast_to(encoding.mask(positions.roll, moves), (count, len(encoding.moves)))
        places = np.zeros(len(encoding.moves), np.int64)
        places[encoding.actions(positions.roll, moves)] = range(len(moves))
        return places.take(self.act(rules, observations, masks, positions.__getitem__))

    def act(
        self, rules: Rules, observations: Observations, masks: Flags, at: Callable[[int], Position]
    ) -> Ints:
        """A legal action for each row. `at` gives a row's position, for an error to name."""
        # Few actions are ever legal in one batch, and the others' ratings need no look.
        used = np.flatnonzero(masks.any(axis=0) if masks.strides[0] else masks[0])
        policy, actions = self._policy(rules), np.empty(len(masks), np.int64)
        for first in range(0, len(masks), _BATCH):
            rows = slice(first, first + _BATCH)
            own = masks[rows].copy() if masks.strides[0] else repeated(masks[0], len(masks[rows]))
            try:  # with copies, which the function may write to
                answer = np.asarray(policy(observations[rows].copy(), own))
            except (Exception, SystemExit) as error:
                raise fault(self, at(first), error) from error
            try:
                actions[rows] = _read_answer(answer, masks[rows], used)
            except _BadAnswerError as error:
                raise fault(self, at(first + error.args[0]), error.args[1]) from None
        return actions


class _BadAnswerError(Exception):
    """Its arguments are a row, and what is wrong there."""


def _read_answer(answer: Any, masks: Flags, used: Ints) -> Any:
    if answer.shape == masks.shape and answer.dtype.kind in "iuf":
        return _best_rated(answer, masks, used)
    if answer.shape != (len(masks),) or answer.dtype.kind not in "iu":
        wanted = f"{len(masks)} whole-number actions, or ratings of shape {masks.shape}"
        raise _BadAnswerError(0, f"returned {answer.dtype} of shape {answer.shape}, not {wanted}")
    known = (answer >= 0) & (answer < masks.shape[1])
    actions = np.where(known, answer, 0)
    legal = known & (
        masks[np.arange(len(masks)), actions] if masks.strides[0] else masks[0][actions]
    )
    if not legal.all():
        raise _BadAnswerError(int(legal.argmin()), f"chose the illegal action {answer[~legal][0]}")
    return answer


def _best_rated(ratings: Any, masks: Flags, used: Ints) -> Any:
    """The first of the best legal actions, found by columns: `argmax` is slow along short rows."""
    columns = ratings.T[used]
    if masks.strides[0]:  # or else all rows have one mask, and all that is used is legal
        columns = np.where(masks.T[used], np.maximum(columns, np.finfo(np.float32).min), -np.inf)
    best = columns.max(axis=0)
    if (is_nan := np.isnan(best)).any():
        raise _BadAnswerError(int(is_nan.argmax()), "rated a legal move NaN")
    places, is_short = np.zeros(len(best), np.int16), np.ones(len(best), np.bool_)
    for column in columns[:-1]:
        is_short &= column != best
        places += is_short
    return used.take(places)


def from_policy(
    function: PolicyFunction | Any, *, name: str = "policy", exact: bool = True
) -> Strategy:
    """A strategy from `function(observations, masks)`, which is called in batches, or from a
    fitted scikit-learn classifier of actions, whose likeliest legal move is played.

    A function returns an action for each row, or a rating for every action, of which the best legal
    one is played. An exact result asks about every position that it can reach. For a slow model,
    use `Dataset.grade`, or `exact=False` to have its matches sampled.
    """
    if not callable(function):
        if not classifiers.is_classifier(function):
            raise InvalidInputError(
                f"{short_repr(function)} is no function of observations and masks, "
                "and no classifier"
            )
        classifiers.check_classifier(function)
    return Learnt(function, read_name(name), switch(exact, "exact"))
