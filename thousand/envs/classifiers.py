"""A fitted scikit-learn classifier as a policy. scikit-learn itself is never imported."""

from typing import Any

import numpy as np

from solvers.model import Flags, Floats
from thousand.envs.encoding import Encoding, Observations
from thousand.errors import InvalidInputError, is_whole, short_repr


def is_classifier(model: object) -> bool:
    return hasattr(model, "fit") and hasattr(model, "predict")


def check_classifier(model: Any) -> None:
    name = type(model).__name__
    if np.ndim(getattr(model, "classes_", 0)) != 1:
        raise InvalidInputError(f"this {name} is no classifier that has been fitted to actions")
    if hasattr(model, "predict_proba"):
        return
    if not hasattr(model, "decision_function"):
        raise InvalidInputError(f"this {name} cannot rank moves: it has no predict_proba")
    steps = [step for _, step in getattr(model, "steps", [("", model)])]
    if getattr(steps[-1], "decision_function_shape", "ovr") != "ovr":
        raise InvalidInputError(f'this {name} ranks pairs; use decision_function_shape="ovr"')


class Ratings:
    """A classifier's likelihood of every action. One that it never saw has none."""

    def __init__(self, model: Any, encoding: Encoding) -> None:
        self._model, self._columns = model, list(encoding.columns)
        by_text = {str(move): action for action, move in enumerate(encoding.moves)}
        self._actions = []
        for label in np.asarray(model.classes_).tolist():
            action = int(label) if is_whole(label) else by_text.get(label, -1)
            if not 0 <= action < len(encoding.moves):
                raise InvalidInputError(
                    f"the classifier has the class {short_repr(label)}, which is no action here"
                )
            self._actions.append(action)
        self._names = list(getattr(model, "feature_names_in_", ()))
        if strangers := [name for name in self._names if name not in self._columns]:
            raise InvalidInputError(
                f"the classifier was fitted on the column {short_repr(strangers[0])}; fit it on "
                f"observations, or on some of the columns {', '.join(self._columns)}"
            )

    def __call__(self, observations: Observations, masks: Flags) -> Floats:
        given: Any = observations
        if self._names:
            import pandas as pd

            given = pd.DataFrame(observations, columns=self._columns)[self._names]
        if hasattr(self._model, "predict_proba"):
            known, unseen = self._model.predict_proba(given), 0.0
        else:
            known, unseen = self._model.decision_function(given), -np.inf
            if known.ndim == 1:  # of two classes, for the second
                known = np.stack([-known, known], axis=1)
        ratings = np.full(masks.shape, unseen)
        ratings[:, self._actions] = known
        return ratings
