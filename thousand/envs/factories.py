"""Making environments. Their libraries are an optional extra, so they are imported on demand."""

from collections.abc import Mapping, Sequence
from typing import Any

from thousand.arena.lineups import MAX_TURNS
from thousand.core.rules import Rules, as_rules
from thousand.errors import require_extra
from thousand.roster.loading import StrategyLike


def pettingzoo_env(
    rules: Rules | None = None,
    *,
    seats: int = 2,
    max_turns: int = MAX_TURNS,
    render_mode: str | None = None,
    on_illegal: str = "raise",
) -> Any:
    """Make a PettingZoo AEC environment with a learner in each of 2 to 8 `seats`.

    The winner gets 1, and everyone else -1. An illegal action raises, or with `on_illegal="lose"`
    loses the game at once.
    """
    require_extra("rl", "The PettingZoo environment", "pettingzoo")
    from thousand.envs.several_learners import SeveralLearners

    return SeveralLearners(as_rules(rules), seats, max_turns, render_mode, on_illegal)


def gymnasium_env(
    opponent: StrategyLike | Sequence[StrategyLike] = "optimal",
    rules: Rules | None = None,
    *,
    max_turns: int = MAX_TURNS,
    render_mode: str | None = None,
    on_illegal: str = "raise",
) -> Any:
    """Make a Gymnasium environment for one learner against a strategy, or a list of up to seven.

    The opponents follow the learner in the order given. A win gets 1 and a loss -1. An illegal
    action raises, or with `on_illegal="lose"` loses the game at once.
    """
    require_extra("rl", "The Gymnasium environment", "gymnasium")
    from thousand.envs.one_learner import OneLearner

    if isinstance(rules, Mapping):  # The environment's spec holds the rules as a dict.
        rules = Rules.from_dict(rules)
    return OneLearner(opponent, as_rules(rules), max_turns, render_mode, on_illegal)
