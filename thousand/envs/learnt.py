"""Turning a learnt policy, a function or a scikit-learn classifier, into a strategy.

Here a *policy* is such a model, and not the solver's table of moves. It is asked about many
positions at once. It gets a row of `observations` for each, and a row of `masks` that flags the
legal actions there. An *action* is a move's number, as in the environments. The policy answers each
row with an action, or with a *rating* of every action.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from solvers.model import Flags, Floats, Ints
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.envs.encoding import Encoding, Observations, encoding_for
from thousand.errors import InvalidInputError, is_whole, short_repr, true_or_false
from thousand.strategies.audit import Moves
from thousand.strategies.base import MoveTable, Strategy, fault
from thousand.strategies.full import Full
from thousand.strategies.positions import Positions
from thousand.system.text import read_name

PolicyFunction = Callable[[Observations, Flags], Any]

_BATCH = 8192  # A network's activations for this many rows still fit the processor's cache.


def from_policy(
    function: PolicyFunction | Any, *, name: str = "policy", exact: bool = True
) -> Strategy:
    """Make a strategy from `function(observations, masks)`, or from a fitted classifier of actions.

    A function is called in batches. It returns an action for each row, or a rating for every
    action, of which the best legal one is played. A scikit-learn classifier plays its likeliest
    legal move. An exact result asks about every position that the policy can reach. For a slow
    model, use `Dataset.grade`, or `exact=False` to have its matches sampled.
    """
    if not callable(function):
        _check_classifier(function)
    return Learnt(function, read_name(name), true_or_false(exact, "exact"))


class Learnt(Full):
    """A strategy that asks a policy. `Full` calls `pick` for one move, or to fill a whole table."""

    detail = "keeps"  # Rolls that offer the same keeps look alike, so only one is asked about.
    # If the policy gives two answers for one position, the error message ends with this hint.
    likely_cause = "a policy must not sample, and must treat each row by itself"

    def __init__(self, function: Any, name: str, exact: bool) -> None:
        self.name, self._function, self.is_exact = name, function, exact

    def check(self, rules: Rules) -> None:
        self._policy(rules)  # This raises if a classifier does not fit these rules' actions.

    def _policy(self, rules: Rules) -> PolicyFunction:
        """Return the user's function, or their classifier wrapped as one."""
        given: PolicyFunction = self._function
        return given if callable(given) else _ClassifierPolicy(given, encoding_for(rules))

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable | None:
        """Return a table of all its moves, or None if the user asked for sampled matches."""
        return super().tabulate(rules, seats) if self.is_exact else None

    def pick(self, rules: Rules, positions: Positions, moves: Moves) -> Ints:
        """Return an index into `moves`, which are legal at all the positions, for each position."""
        encoding = encoding_for(rules)
        observations = encoding.observe_all(positions)
        shared_mask = encoding.mask(positions.roll, moves)[None, :]
        actions = self.act(rules, observations, shared_mask, lambda row: positions[row])
        index_of_action = np.zeros(len(encoding.moves), np.int64)
        index_of_action[encoding.actions(positions.roll, moves)] = range(len(moves))
        return index_of_action[actions]

    def act(
        self,
        rules: Rules,
        observations: Observations,
        masks: Flags,
        position_at: Callable[[int], Position],
    ) -> Ints:
        """Return a legal action for each observation.

        `masks` has a row for each observation, or one row that they all share. `position_at(row)`
        gives the position that an error message names.
        """
        policy, actions = self._policy(rules), np.empty(len(observations), np.int64)
        for first in range(0, len(observations), _BATCH):
            rows = slice(first, first + _BATCH)
            batch = observations[rows]
            batch_masks = masks if len(masks) == 1 else masks[rows]
            # The policy gets copies, since it may write to its arguments, and a mask for every row.
            own_masks = np.broadcast_to(batch_masks, (len(batch), masks.shape[1])).copy()
            try:
                answer = np.asarray(policy(batch.copy(), own_masks))
            except (Exception, SystemExit) as error:
                raise fault(self, position_at(first), error) from error
            try:
                actions[rows] = _read_answer(answer, batch_masks, len(batch))
            except _BadAnswerError as error:
                row, problem = error.args
                raise fault(self, position_at(first + row), problem) from None
        return actions


class _BadAnswerError(Exception):
    """A policy's answer is unusable. The arguments are a row, and what is wrong there."""


def _read_answer(answer: Any, masks: Flags, row_count: int) -> Any:
    """Return an action for each row, whether the policy gave actions or ratings."""
    action_count, is_integer = masks.shape[1], answer.dtype.kind in "iu"
    if answer.shape == (row_count, action_count) and (is_integer or answer.dtype.kind == "f"):
        return _best_rated(answer, masks)
    if answer.shape != (row_count,) or not is_integer:
        wanted = f"{row_count} whole-number actions, or ratings of shape {row_count, action_count}"
        raise _BadAnswerError(0, f"returned {answer.dtype} of shape {answer.shape}, not {wanted}")
    exists = (answer >= 0) & (answer < action_count)
    in_range = np.where(exists, answer, 0)
    legal = exists & masks[np.arange(len(masks)), in_range]  # A single mask serves every row.
    if not legal.all():
        row = int(legal.argmin())
        raise _BadAnswerError(row, f"chose the illegal action {answer[row]}")
    return answer


def _best_rated(ratings: Any, masks: Flags) -> Any:
    """Return each row's first legal action with the best rating."""
    # Few actions are legal anywhere in a batch, so only their columns are compared.
    actions = np.flatnonzero(masks.any(axis=0))
    # A legal action that is rated minus infinity must still beat the illegal ones.
    finite = np.maximum(ratings[:, actions], np.finfo(np.float64).min)
    legal_ratings = np.where(masks[:, actions], finite, -np.inf)
    if np.isnan(legal_ratings).any():
        row = np.isnan(legal_ratings).any(axis=1).argmax()
        raise _BadAnswerError(int(row), "rated a legal move NaN")
    return actions[legal_ratings.argmax(axis=1)]


def _check_classifier(model: Any) -> None:
    """Raise unless the model can rank actions. scikit-learn itself is never imported."""
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InvalidInputError(
            f"{short_repr(model)} is no function of observations and masks, and no classifier"
        )
    name = type(model).__name__
    if np.ndim(getattr(model, "classes_", 0)) != 1:
        raise InvalidInputError(f"this {name} is no classifier that has been fitted to actions")
    if hasattr(model, "predict_proba"):
        return
    if not hasattr(model, "decision_function"):
        raise InvalidInputError(f"this {name} cannot rank moves: it has no predict_proba")
    # In a pipeline, the classifier is the last step.
    _, classifier = model.steps[-1] if hasattr(model, "steps") else (name, model)
    # Only "ovr" (one versus rest) gives a margin for each action, and not for each pair of them.
    if getattr(classifier, "decision_function_shape", "ovr") != "ovr":
        raise InvalidInputError(f'this {name} ranks pairs; use decision_function_shape="ovr"')


class _ClassifierPolicy:
    """A policy that rates each action by the classifier's probability for it, or else its margin.

    An action that it never saw has the probability 0, or a margin below all others.
    """

    def __init__(self, model: Any, encoding: Encoding) -> None:
        self._model, self._columns = model, list(encoding.columns)
        action_named = {str(move): action for action, move in enumerate(encoding.moves)}
        self._actions = []  # Each label of the classifier is an action's number or a move's text.
        for label in np.asarray(model.classes_).tolist():
            action = int(label) if is_whole(label) else action_named.get(label, -1)
            if not 0 <= action < len(encoding.moves):
                raise InvalidInputError(
                    f"the classifier has the class {short_repr(label)}, which is no action here"
                )
            self._actions.append(action)
        self._fitted_columns = list(getattr(model, "feature_names_in_", ()))
        if unknown := [name for name in self._fitted_columns if name not in self._columns]:
            raise InvalidInputError(
                f"the classifier was fitted on the column {short_repr(unknown[0])}; fit it on "
                f"observations, or on some of the columns {', '.join(self._columns)}"
            )

    def __call__(self, observations: Observations, masks: Flags) -> Floats:
        given: Any = observations
        if self._fitted_columns:
            import pandas as pd

            given = pd.DataFrame(observations, columns=self._columns)[self._fitted_columns]
        if hasattr(self._model, "predict_proba"):
            seen_ratings, unseen_rating = self._model.predict_proba(given), 0.0
        else:
            seen_ratings, unseen_rating = self._model.decision_function(given), -np.inf
            if seen_ratings.ndim == 1:  # With two classes, only the second one's margin is given.
                seen_ratings = np.stack([-seen_ratings, seen_ratings], axis=1)
        ratings = np.full(masks.shape, unseen_rating)
        ratings[:, self._actions] = seen_ratings
        return ratings
