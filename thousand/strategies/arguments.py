"""Which value each argument of a user's function is given. docs/strategies.md prints the names."""

import re
from inspect import Parameter

from thousand.errors import InvalidInputError

STOP = ("me", "opponent", "turn", "dice_left")
FULL = ("position", "positions", "moves")
SAMPLED = ("game", "rng")
INPUTS = (*STOP, *FULL, *SAMPLED, "rules")

# These inputs come from a standing. Each has its side and its field.
MOVER, OPPONENT = 0, 1
STANDING_INPUTS = {
    "me": (MOVER, "score"),
    "opened": (MOVER, "opened"),
    "bolts": (MOVER, "bolts"),
    "tries": (MOVER, "tries"),
    "falls": (MOVER, "falls"),
    "opponent": (OPPONENT, "score"),
    "opponent_bolts": (OPPONENT, "bolts"),
    "opponent_tries": (OPPONENT, "tries"),
    "opponent_falls": (OPPONENT, "falls"),
}
_EXACT_NAMES = tuple(dict.fromkeys([*STOP, *STANDING_INPUTS, *INPUTS]))

# One of these words gives a name its meaning, wherever the argument stands.
WORDS = {
    "me": "me my mine own self",
    "opponent": "op opp oppo opponent opponents other others their theirs them rival enemy",
    "turn": "turn",
    "dice_left": "dice dices die",
}
# These words have their meaning only if the argument stands in its usual place among four.
WORDS_IN_PLACE = {
    "me": "score player",
    "opponent": "you your yours",
    "turn": "points pts total subtotal held hand pot",
    "dice_left": "left remaining remain rem num",
}
# These words may be added to a name, and change nothing.
_ON_POINTS = "score points pts total sum current player banked"
EXTRA_WORDS = {
    "me": _ON_POINTS,
    "opponent": f"{_ON_POINTS} best leading",
    "turn": "score sum value my current this in round running accumulated acc kept unbanked "
    "pending at_risk so_far",
    "dice_left": "n number of count to roll free available avail in_hand",
}
# The usual abbreviations. They show when short names stand in another order.
_INITIALS = {"me": "m", "opponent": "o", "turn": "t tp ts pt", "dice_left": "n d nd dl"}
_SHORT = 2  # letters


def read_arguments(name: str, parameters: list[Parameter]) -> dict[str, str]:
    """The input for each of the parameters that is to get one. The others keep their defaults."""
    required = [p for p in parameters if p.default is p.empty or p.name in INPUTS]
    inputs = {p.name: p.name for p in required if p.name in _EXACT_NAMES}
    if strangers := [p.name for p in required if p.name not in inputs]:
        if {"observations", "obs", "masks"} & {*strangers}:
            raise InvalidInputError(
                f"{name!r} looks like a learnt policy; wrap it in from_policy()"
            )
        numbers = [p for p in required if p.name in STOP or p.name in strangers]
        meanings = _read_numbers(numbers)
        if len(set(meanings.values())) < len(numbers):
            doubtful = next((own for own in strangers if own not in meanings), strangers[0])
            raise InvalidInputError(
                f"{name!r} has no value for its argument {doubtful!r}, whose meaning is in doubt; "
                f"give one with strategy(..., {doubtful}=...), or use the names "
                f"{', '.join(_EXACT_NAMES)}"
            )
        inputs |= meanings
    # A function that sees whole positions has no need of the numbers, so it keeps its defaults.
    if not {"position", "positions", "game"} & inputs.keys():
        for p in parameters:
            if (
                _holds_a_place(p)
                and (meaning := _meaning(p.name))
                and meaning not in inputs.values()
            ):
                inputs[p.name] = meaning
    return {p.name: inputs[p.name] for p in parameters if p.name in inputs}


def _holds_a_place(parameter: Parameter) -> bool:
    """Whether a default is there to be replaced, as in `opp=0`. `others=30` is a setting."""
    return parameter.default is None or (type(parameter.default) is int and parameter.default == 0)


def _read_numbers(parameters: list[Parameter]) -> dict[str, str]:
    """The meanings that are plain, among the arguments for the scores, the turn and the dice."""
    names = [p.name for p in parameters]
    meanings = {name: meaning for name in names if (meaning := _meaning(name))}
    if len(names) != len(STOP) or any(p.kind == p.KEYWORD_ONLY for p in parameters):
        return meanings
    places = dict(zip(names, STOP, strict=True))
    for name, place in places.items():
        fits = _is_made_of(name, place, WORDS_IN_PLACE[place]) or _initial_of(name) == place
        if fits and name not in meanings:
            meanings[name] = place
    # Other short names, and names that are marked as unused, are read by place. That is not so if
    # the order is plainly another, as in `(op, me, a, b)` or `(t, n, a, b)`.
    in_order = all(places[name] == meaning for name, meaning in meanings.items())
    all_short = all(len(name.strip("_")) <= _SHORT or name == "opp" for name in names)
    taken = {*meanings.values()}
    for name, place in places.items():
        if in_order and (all_short or name.startswith("_")) and _initial_of(name) in (None, *taken):
            meanings.setdefault(name, place)
    return meanings


def _meaning(name: str) -> str | None:
    """The input that a name stands for in any place, if there is one."""
    return next((meaning for meaning in STOP if _is_made_of(name, meaning, WORDS[meaning])), None)


def _initial_of(name: str) -> str | None:
    plain = name.lower().strip("_")
    return next((meaning for meaning in STOP if plain in _INITIALS[meaning].split()), None)


def _is_made_of(name: str, meaning: str, words: str) -> bool:
    """Whether a name holds one of `words`, and nothing but words that go with this meaning."""
    main = "|".join(words.split())
    every = f"{WORDS[meaning]} {WORDS_IN_PLACE[meaning]} {EXTRA_WORDS[meaning]}"
    other = "|".join(every.replace("_", "_?").split())
    return bool(re.fullmatch(f"(_|{other})*({main})(_|{other})*", name.lower()))
