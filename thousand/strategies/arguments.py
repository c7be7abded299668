"""What a stop rule means by its arguments, when they do not have the usual names."""

import re

STOP = ("me", "opponent", "turn", "dice_left")

# A name *says* what it is if it has one of these words, and no others but its own filler.
_WORDS = {
    "me": "me my mine own self",
    "opponent": "op opp oppo opponent opponents other others their theirs them rival enemy",
    "turn": "turn",
    "dice_left": "dice die ndice",
}
_POINTS = "score points pts total current player s"
_FILLER = dict.fromkeys(STOP, _POINTS) | {
    "dice_left": "left remaining n num number of count to roll"
}
_COUNTING = {"left", "remaining", "need", "needs", "needed", "number", "count"}

# A name *hints* at a meaning, which counts only in the usual place.
_HINTS = {
    "me": r"^me|my|mine|own|score|self|player|^m$",
    "opponent": r"op|other|the|rival|you|enemy|^o$",
    "turn": r"turn|p.*ts|pot|held|hand|total|^t[pts]?$|^pt$",
    "dice_left": r"dice|die|left|num|remain|^(n|d|nd|dl)$",
}


def read_stop_arguments(names: list[str], in_order: bool) -> dict[str, str] | None:
    """The meaning of each name; None if any is in doubt."""
    usual = dict(zip(names, STOP, strict=True)) if in_order and len(names) == len(STOP) else {}
    says = {name: _says(name) for name in names}
    fits = {name for name, place in usual.items() if place in _hints(name)}
    taken = {usual[name] for name in fits if says[name] in (None, usual[name])}

    def may_stay(name: str) -> bool:
        """Whether it can have its usual meaning: any other must belong to another argument."""
        if name in fits:
            return says[name] in (None, usual[name]) or says[name] in taken
        return bool(re.search(r"^_|^..?$", name)) and not says[name] and _hints(name) <= taken

    if usual and all(map(may_stay, names)):
        return usual
    meanings = {name: says[name] or (usual[name] if name in fits else "") for name in names}
    return meanings if len(set(meanings.values()) - {""}) == len(names) else None


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^A-Za-z_]+", name)}


def _says(name: str) -> str | None:
    for meaning, own in _WORDS.items():
        words = _words(name) - set(_FILLER[meaning].split())
        if words and words <= set(own.split()):
            return meaning
    return None


def _hints(name: str) -> set[str]:
    plain = name.lower().strip("_")
    found = {meaning for meaning, pattern in _HINTS.items() if re.search(pattern, plain)}
    if _words(name) & _COUNTING:  # `my_points_left` and `turn_number` are no points that we give
        return found & {"dice_left"} if found <= {"dice_left"} or _says(name) else set()
    return found
