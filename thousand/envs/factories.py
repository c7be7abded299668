"""Making environments. Their libraries are an extra, and are imported only here."""

from typing import Any

from thousand.arena.pairing import MAX_TURNS
from thousand.arena.simulation import turn_limit
from thousand.core.rules import Rules, as_rules
from thousand.errors import require_extra
from thousand.roster.loading import StrategyLike, strategy


def pettingzoo_env(
    rules: Rules | None = None, *, max_turns: int = MAX_TURNS, render_mode: str | None = None
) -> Any:
    """A PettingZoo AEC environment for two learners. The winner gets 1 and the loser -1."""
    require_extra("rl", "The PettingZoo environment", "pettingzoo")
    from thousand.envs.two_learners import TwoLearners

    return TwoLearners(as_rules(rules), turn_limit(max_turns), render_mode)


def gymnasium_env(
    opponent: StrategyLike = "optimal",
    rules: Rules | None = None,
    *,
    max_turns: int = MAX_TURNS,
    render_mode: str | None = None,
) -> Any:
    """A Gymnasium environment for one learner against a strategy. A win gets 1 and a loss -1."""
    require_extra("rl", "The Gymnasium environment", "gymnasium")
    from thousand.envs.one_learner import OneLearner

    return OneLearner(strategy(opponent), as_rules(rules), turn_limit(max_turns), render_mode)
