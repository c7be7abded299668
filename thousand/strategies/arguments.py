"""What a stop rule means by its arguments, when they do not have the usual names."""

import re

STOP = ("me", "opponent", "turn", "dice_left")

# A name *says* what it is if it has one of these words, and no others but filler.
_WORDS = {
    "me": "me my mine own self",
    "opponent": "op opp oppo opponent opponents other others their theirs them rival enemy",
    "turn": "turn",
    "dice_left": "dice die ndice",
}
_FILLER = "score points pts total left remaining n num number of count current to roll player s"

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
        """Whatever else it might mean must be clearly another argument's."""
        if name in fits:
            return says[name] in (None, usual[name]) or says[name] in taken
        return bool(re.search(r"^_|^..?$", name)) and not says[name] and _hints(name) <= taken

    if usual and all(map(may_stay, names)):
        return usual
    meanings = {name: says[name] or (usual[name] if name in fits else "") for name in names}
    return meanings if len(set(meanings.values()) - {""}) == len(names) else None


def _says(name: str) -> str | None:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^A-Za-z_]+", name)}
    words -= set(_FILLER.split())
    found = (meaning for meaning, own in _WORDS.items() if words and words <= set(own.split()))
    return next(found, None)


def _hints(name: str) -> set[str]:
    plain = name.lower().strip("_")
    return {meaning for meaning, pattern in _HINTS.items() if re.search(pattern, plain)}
