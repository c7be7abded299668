"""The built-in strategies by name."""

import re
from collections.abc import Callable

from thousand.core.rules import MAX_POINTS, Rules
from thousand.errors import InvalidInputError, LimitError, short_repr, unknown, whole_number
from thousand.pocket.search import BestCard
from thousand.strategies.base import Bot
from thousand.strategies.simple import ByDice, Random, Threshold
from thousand.strategies.solved import Solved, fewest_turns, max_points, optimal

MAX_STRATEGIES = 2_000

# Each name has a short description, and a function that makes the strategy.
BUILT_IN: dict[str, tuple[str, Callable[[], Bot]]] = {
    "optimal": ("wins most against best play", lambda: Solved("optimal", optimal)),
    "fewest-turns": (
        "finishes in the fewest turns on average; ignores the opponent",
        lambda: Solved("fewest-turns", fewest_turns),
    ),
    "max-points": (
        "banks the most points a turn on average",
        lambda: Solved("max-points", max_points),
    ),
    "by-dice": (
        "banks once a roll of the dice left would not pay",
        lambda: ByDice("by-dice"),
    ),
    "catch-up": (
        "by-dice, but risks more the further it is behind",
        lambda: ByDice("catch-up", chase=0.1),
    ),
    "card": ("plays the pocket card of `thousand card`", BestCard),
    "random": ("takes any legal move", Random),
    # These are the bot's levels. Their factors move the thresholds off the best ones on purpose.
    "easy": ("a greedy by-dice", lambda: ByDice("easy", greed=2.2, folk_greed=3.0)),
    "medium": (
        "a timid by-dice; a bold one under folk rules",
        lambda: ByDice("medium", greed=0.5, folk_greed=1.7),
    ),
    "hard": (
        "a timid by-dice that keeps dice as fewest-turns does",
        lambda: ByDice("hard", keeps="fewest-turns", greed=0.55, folk_greed=0.8),
    ),
}
FAMILIES = {
    "threshold:N": "keeps all that scores, and banks from N points",
    "threshold:A..B": "in a tournament: every threshold from A to B",
    "by-dice:A,B,...": "banks from A points with one die left, B with two, and so on",
    "FILE.py": "the one strategy in a file of your own",
    "FILE.py:NAME": "a function or a Strategy of your own",
}


def _read_threshold(text: str, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", text):
        raise InvalidInputError(f"{short_repr(name)} needs whole numbers, as in threshold:30")
    return whole_number(int(text), "a threshold", 0, MAX_POINTS)


def _normalised(name: str) -> str:
    """Return a name without the spaces, capitals and underscores that a user may have typed."""
    return re.sub(r"\s", "", name).lower().replace("_", "-")


def built_in(name: str) -> Bot:
    """Return the built-in strategy of this name. This never runs a user's code."""
    family, colon, numbers = _normalised(name).partition(":")
    if family == "threshold":
        if ".." in numbers:
            raise InvalidInputError(
                f"{short_repr(name)} is a whole family, and one strategy is needed"
            )
        return Threshold(_read_threshold(numbers, name))
    if family == "by-dice" and colon:
        points = [_read_threshold(number, name) for number in numbers.split(",")]
        return ByDice(f"by-dice:{','.join(map(str, points))}", points)
    if family in BUILT_IN and not colon:
        _description, make = BUILT_IN[family]
        return make()
    if slip := re.fullmatch(r"threshold=?([0-9]{1,12})", family):
        raise unknown("strategy", name, [f"threshold:{slip[1]}"])
    raise unknown("strategy", name, [*BUILT_IN, "threshold:30", "file.py:name"])


def family(name: str, rules: Rules) -> list[str]:
    """Return the names that `threshold:A..B` stands for. Any other name stands for itself."""
    found = re.fullmatch(r"threshold:(.*?)\.\.(.*)", _normalised(name))
    if not found:
        return [name]
    low, high = (_read_threshold(end, name) for end in found.groups())
    if low > high:
        raise InvalidInputError(f"{short_repr(name)} is reversed; write threshold:{high}..{low}")
    thresholds = range(low, high + 1, rules.step)
    check_count(len(thresholds))
    return [f"threshold:{points}" for points in thresholds]


def check_count(count: int) -> None:
    if count > MAX_STRATEGIES:
        raise LimitError(f"{count:,} strategies are more than the limit of {MAX_STRATEGIES:,}")
