"""Listing the entrants of a tournament, without running any of the user's code.

The *field* is all that the user entered: functions, objects, names, families such as
`threshold:20..40`, files and folders. `entrants_of` expands it into one `Entrant` for each
strategy. An entrant is loaded only later, perhaps in a child process. A *helper* is a file in a
folder that holds no strategy, and is there to be imported by another.
"""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, ThousandError
from thousand.roster import names
from thousand.roster.loading import StrategyLike, from_file, name_for, strategy
from thousand.roster.scripts import imported_by
from thousand.roster.strategy_files import InFile, NoStrategyError
from thousand.solving.solution import Solution
from thousand.strategies.base import Bot, Strategy, name_of
from thousand.system.text import MAX_NAME, printable, read_name

Field = Iterable[StrategyLike] | Mapping[str, StrategyLike] | os.PathLike[str]

# `distinct` leaves this much room for the number after a repeated name.
_LONGEST_SUFFIX = len(f" #{names.MAX_STRATEGIES}")


class Entrant(NamedTuple):
    """A strategy as the user gave it, before it is loaded."""

    given: StrategyLike
    name: str | None = None
    may_be_helper: bool = False  # This is true of a file that another file in its folder imports.
    has_name_prefix: bool = False  # This is true if it was given as `NAME=strategy`.

    def load(self) -> Bot | None:
        """Load the strategy. Return None if the file turns out to be only a helper."""
        if not self.may_be_helper:
            return strategy(self.given, name=self.name)
        try:
            return from_file(InFile(str(self.given), name="", may_be_helper=True), options={})
        except NoStrategyError:
            return None

    @property
    def is_built_in(self) -> bool:
        """Whether it can be loaded and played without running any code of the user's."""
        if isinstance(self.given, str):
            # Text that names no .py file is a built-in name.
            return InFile.read(self.given) is None
        if isinstance(self.given, Bot):
            return self.given.is_built_in
        return isinstance(self.given, Solution)

    @property
    def label(self) -> str:
        """The name to report it by if it fails to load."""
        if self.name is not None:
            return read_name(self.name)
        if isinstance(self.given, Strategy):
            return name_of(self.given)
        if isinstance(self.given, str):
            in_file = InFile.read(self.given)
            text = in_file.label if in_file else self.given
            return printable(text.strip() or "?")[:MAX_NAME]
        return name_for(self.given, parameters={})

    def source(self, loaded: Bot | None = None) -> str:
        """Return where it came from: a file, a built-in name, or "Python" for an object."""
        if loaded and loaded.origin:
            return loaded.origin.source
        return printable(self.given) if isinstance(self.given, str) else "Python"


def entrants_of(field: Field, rules: Rules) -> list[Entrant]:
    """List the entrants of a field: a dict by name, a list, or one item such as a folder."""
    if isinstance(field, Mapping):
        names.check_count(len(field))
        return [Entrant(_path_as_text(given), read_name(name)) for name, given in field.items()]
    is_single = isinstance(field, str) or not isinstance(field, Iterable)
    entrants = []
    for given in map(_path_as_text, [field] if is_single else field):  # type: ignore[arg-type]
        entrants += _entrants_in_text(given, rules) if isinstance(given, str) else [Entrant(given)]
        names.check_count(len(entrants))
    return entrants


def _path_as_text(given: StrategyLike | os.PathLike[str]) -> StrategyLike:
    """Turn a path object into text, and return anything else unchanged.

    A folder's path gets a final slash, so that it is never taken for a built-in name.
    """
    if not isinstance(given, os.PathLike):
        return given
    text = os.fspath(given)
    return text if InFile.read(text) else text + os.sep


def _entrants_in_text(text: str, rules: Rules) -> list[Entrant]:
    """List the entrants that a text stands for: `NAME=strategy`, a folder, a file or a name."""
    in_file = InFile.read(text)
    name, equals, after_equals = text.partition("=")
    # An equals sign means `NAME=strategy`, unless it is part of an existing path: `a=5/bot.py`.
    path = in_file.file if in_file else text
    # Unlike `pathlib`, `os.path` raises no error for text that is no path.
    if equals and not os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111
        if _is_folder(after_equals):
            raise InvalidInputError(f"{after_equals} is a folder, and a name is for one strategy")
        return [Entrant(after_equals.strip(), read_name(name), has_name_prefix=True)]
    if _is_folder(text):
        return _entrants_in_folder(text)
    if in_file:
        return [Entrant(text)]
    if "/" in text or os.sep in text:
        raise InvalidInputError(f"{text} is no folder, and no file that ends in .py")
    return [Entrant(member) for member in names.family(text, rules)]


def _is_folder(text: str) -> bool:
    """Check whether a text names a folder. A built-in strategy's name never does."""
    try:
        names.built_in(text)  # This raises unless the text is a built-in name.
    except ThousandError:
        return os.path.isdir(os.path.expanduser(text))  # noqa: PTH111, PTH112
    return False


def _entrants_in_folder(folder: str) -> list[Entrant]:
    """List an entrant for each .py file in a folder, unless its name begins with `.` or `_`."""
    files = sorted(
        path
        for path in Path(folder).expanduser().iterdir()
        if path.suffix.lower() == ".py" and path.name[0] not in "._" and not path.is_dir()
    )
    if not files:
        raise InvalidInputError(f"the folder {folder} has no .py files")
    names.check_count(len(files))
    imported: set[str] = set()
    for file in files:
        with contextlib.suppress(OSError):  # A file that cannot be read is reported as it loads.
            imported |= imported_by(file.read_bytes()) - {file.stem}
    return [Entrant(str(Path(folder, f.name)), may_be_helper=f.stem in imported) for f in files]


def distinct(given: list[str]) -> list[str]:
    """Return the names, with ` #2`, ` #3` and so on after those that repeat an earlier one."""
    given = [read_name(name) for name in given]
    taken = set(given)  # A numbered label must not clash even with a name that comes later.
    seen, labels = set(), []
    for name in given:
        label, number = name, 1
        while name in seen and label in taken:
            number += 1
            label = f"{name[: MAX_NAME - _LONGEST_SUFFIX]} #{number}"
        seen.add(name)
        taken.add(label)
        labels.append(label)
    return labels
