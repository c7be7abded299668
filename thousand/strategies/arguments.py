"""Deciding which input each argument of a user's function is given.

An *input* is a value that the toolkit can supply, such as `me` or `moves`; docs/strategies.md lists
them. An argument with an input's exact name gets that input. The four inputs of a stop rule are
also recognised by the words in a name (`my_score`), or by their usual order (`a, b, x, y`). The
input that a name stands for is its *meaning*. A name whose meaning is in doubt is refused.
"""

import re
from inspect import Parameter

from thousand.errors import InvalidInputError

# A stop rule decides only whether to bank, and takes the STOP inputs. A full strategy chooses the
# whole move from the FULL inputs. A strategy that takes a SAMPLED input has no exact result.
STOP = ("me", "opponent", "turn", "dice_left")
FULL = ("position", "positions", "moves")
SAMPLED = ("game", "rng")
# An argument with one of these names gets its input even if it has a default. `bolts=0` does not.
_ALWAYS_GIVEN = (*STOP, *FULL, *SAMPLED, "rules")

# Each of these inputs is one field of the mover's or the opponent's standing.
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
_EXACT_NAMES = tuple(dict.fromkeys([*STOP, *STANDING_INPUTS, *_ALWAYS_GIVEN]))

# One of these words gives a name its meaning, wherever the argument stands.
WORDS = {
    "me": "me my mine own self",
    "opponent": "op opp oppo opponent opponents other others their theirs them rival enemy",
    "turn": "turn",
    "dice_left": "dice dices die",
}
# These words count only in their *usual place*, among four arguments in the order of `STOP`.
WORDS_IN_PLACE = {
    "me": "score player",
    "opponent": "you your yours",
    "turn": "points pts total subtotal held hand pot round_score",
    "dice_left": "left remaining remain rem num",
}
# These words may be added to a name, and change nothing.
_SCORE_WORDS = "score points pts total sum current player bank banked"
EXTRA_WORDS = {
    "me": _SCORE_WORDS,
    "opponent": f"{_SCORE_WORDS} best leading",
    "turn": "score sum value my current this in round running accumulated acc kept unbanked "
    "pending at_risk so_far",
    "dice_left": "n number of count to roll free available avail in_hand",
}
# These abbreviations, too, count only in their usual place.
_ABBREVIATIONS = {"me": "m", "opponent": "o", "turn": "t tp ts pt", "dice_left": "n d nd dl"}
_SHORT_NAME_LETTERS = 2


def read_arguments(name: str, parameters: list[Parameter]) -> dict[str, str]:
    """Map the parameters of the function `name` to inputs, omitting those that keep a default."""
    to_fill = [p for p in parameters if p.default is p.empty or p.name in _ALWAYS_GIVEN]
    inputs = {p.name: p.name for p in to_fill if p.name in _EXACT_NAMES}
    if unrecognised := [p.name for p in to_fill if p.name not in inputs]:
        if {"observations", "obs", "masks"} & {*unrecognised}:
            raise InvalidInputError(
                f"{name!r} looks like a learnt policy; wrap it in from_policy()"
            )
        # An unrecognised name can stand only for one of the four `STOP` inputs.
        stop_parameters = [p for p in to_fill if p.name in STOP or p.name in unrecognised]
        meanings = _stop_meanings(stop_parameters)
        # This refuses both a name that has no meaning, and two names that share one.
        if len(set(meanings.values())) < len(stop_parameters):
            doubtful = next((arg for arg in unrecognised if arg not in meanings), unrecognised[0])
            raise InvalidInputError(
                f"{name!r} has no value for its argument {doubtful!r}, whose meaning is in doubt; "
                f"give one with strategy(..., {doubtful}=...), or use the names "
                f"{', '.join(_EXACT_NAMES)}"
            )
        inputs |= meanings
    # An optional argument such as `opp=0` gets its input too, unless the function sees whole
    # positions and so has no need of it.
    if not {"position", "positions", "game"} & inputs.keys():
        for p in parameters:
            meaning = _meaning(p.name) if _has_placeholder_default(p) else None
            if meaning and meaning not in inputs.values():
                inputs[p.name] = meaning
    return {p.name: inputs[p.name] for p in parameters if p.name in inputs}


def _has_placeholder_default(parameter: Parameter) -> bool:
    """Check for a default of 0 or None, as in `opp=0`. Any other, as `others=30`, is a setting."""
    return parameter.default is None or (type(parameter.default) is int and parameter.default == 0)


def _stop_meanings(parameters: list[Parameter]) -> dict[str, str]:
    """Map the names of a stop rule's arguments to their meanings, leaving out doubtful ones."""
    names = [p.name for p in parameters]
    meanings = {name: meaning for name in names if (meaning := _meaning(name))}
    if len(names) != len(STOP) or any(p.kind == p.KEYWORD_ONLY for p in parameters):
        return meanings  # Places count only among four positional arguments.
    input_by_place = dict(zip(names, STOP, strict=True))
    for name, usual in input_by_place.items():
        fits = _is_made_of(name, usual, WORDS_IN_PLACE[usual]) or _abbreviated_input(name) == usual
        if fits and name not in meanings:
            meanings[name] = usual
    # Once a name is out of its usual place, as in `(op, me, a, b)`, order says nothing of the rest.
    if any(input_by_place[name] != meaning for name, meaning in meanings.items()):
        return meanings
    # Place alone decides for an unused `_x`, or if all names are short, as in `(me, opp, a, b)`.
    all_short = all(len(name.strip("_")) <= _SHORT_NAME_LETTERS or name == "opp" for name in names)
    untaken_inputs = {*STOP} - {*meanings.values()}
    for name, usual in input_by_place.items():
        says_nothing = all_short or name.startswith("_")
        # In `(t, n, a, b)`, `t` may well mean `turn`, so it must not be read as `me`.
        hints_at_another = _abbreviated_input(name) in untaken_inputs
        if says_nothing and not hints_at_another:
            meanings.setdefault(name, usual)
    return meanings


def _meaning(name: str) -> str | None:
    """Return the input that a name stands for wherever the argument stands, or None."""
    return next((meaning for meaning in STOP if _is_made_of(name, meaning, WORDS[meaning])), None)


def _abbreviated_input(name: str) -> str | None:
    plain = name.lower().strip("_")
    return next((meaning for meaning in STOP if plain in _ABBREVIATIONS[meaning].split()), None)


def _is_made_of(name: str, meaning: str, key_words: str) -> bool:
    """Check that a name holds one of `key_words`, and otherwise only words listed for `meaning`.

    For the meaning `me`, `my_score` and `myTotal` pass, but `my_limit` does not.
    """
    required = "|".join(key_words.split())
    allowed_words = f"{WORDS[meaning]} {WORDS_IN_PLACE[meaning]} {EXTRA_WORDS[meaning]}"
    allowed = "|".join(allowed_words.replace("_", "_?").split())  # `so_far` matches `sofar` too.
    return bool(re.fullmatch(f"(_|{allowed})*({required})(_|{allowed})*", name.lower()))
