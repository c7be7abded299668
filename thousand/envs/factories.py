"""Making environments. Their libraries are an extra, and are imported only here."""

from collections.abc import Mapping
from typing import Any

from thousand.arena.pairing import MAX_TURNS
from thousand.core.rules import Rules, as_rules
from thousand.errors import require_extra
from thousand.roster.loading import StrategyLike


def pettingzoo_env(
    rules: Rules | None = None,
    *,
    max_turns: int = MAX_TURNS,
    render_mode: str | None = None,
    on_illegal: str = "raise",
) -> Any:
    """A PettingZoo AEC environment for two learners. The winner gets 1 and the loser -1.

    An illegal action raises, or with `on_illegal="lose"` loses the game at once.
    """
    require_extra("rl", "The PettingZoo environment", "pettingzoo")
    from thousand.envs.two_learners import TwoLearners

    return TwoLearners(as_rules(rules), max_turns, render_mode, on_illegal)


def gymnasium_env(
    opponent: StrategyLike = "optimal",
    rules: Rules | None = None,
    *,
    max_turns: int = MAX_TURNS,
    render_mode: str | None = None,
    on_illegal: str = "raise",
) -> Any:
    """A Gymnasium environment for one learner against a strategy. A win gets 1 and a loss -1.

    An illegal action raises, or with `on_illegal="lose"` loses the game at once.
    """
    require_extra("rl", "The Gymnasium environment", "gymnasium")
    from thousand.envs.one_learner import OneLearner

    if isinstance(rules, Mapping):  # as the environment's spec holds them
        rules = Rules.from_dict(rules)
    return OneLearner(opponent, as_rules(rules), max_turns, render_mode, on_illegal)
