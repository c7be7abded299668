"""A tournament's field, from names, families, files and folders. No user's code runs in listing."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, ThousandError
from thousand.roster import names
from thousand.roster.loading import StrategyLike, from_file, name_for, strategy
from thousand.roster.strategy_files import InFile, NoStrategyError
from thousand.solving.solution import Solution
from thousand.strategies.base import Bot, Strategy, name_of
from thousand.system.neighbours import imported_by
from thousand.system.text import MAX_NAME, printable, read_name

Field = Iterable[StrategyLike] | Mapping[str, StrategyLike] | os.PathLike[str]

FROM_PYTHON = "Python"


class Entrant(NamedTuple):
    """A strategy that is yet to be loaded."""

    given: StrategyLike
    name: str | None = None
    is_imported: bool = False  # by another file in its folder, so that it may be just a helper
    is_spelt_out: bool = False  # as NAME=...

    def load(self) -> Bot | None:
        """None for a helper."""
        if self.is_imported:
            with contextlib.suppress(NoStrategyError):
                return from_file(InFile(str(self.given), ""), {}, sure=True)
            return None
        return strategy(self.given, name=self.name)

    @property
    def is_built_in(self) -> bool:
        if isinstance(self.given, str):
            return InFile.read(self.given) is None
        return isinstance(self.given, Solution) or getattr(self.given, "is_built_in", None) is True

    @property
    def label(self) -> str:
        """Its name, as far as that is known without loading it."""
        if self.name is not None:
            return read_name(self.name)
        if isinstance(self.given, str):
            in_file = InFile.read(self.given)
            return printable((in_file.label if in_file else self.given).strip() or "?")[:MAX_NAME]
        if callable(self.given) and not isinstance(self.given, Strategy):
            return name_for(self.given, {})
        return (
            name_of(self.given) if isinstance(self.given, Strategy) else type(self.given).__name__
        )

    def source(self, player: Bot | None = None) -> str:
        """Where it came from: a file, a built-in name, or the caller's own program."""
        if player and player.origin:
            return player.origin.source
        return printable(self.given) if isinstance(self.given, str) else FROM_PYTHON


def entrants_of(field: Field, rules: Rules) -> list[Entrant]:
    if isinstance(field, Mapping):
        found = [Entrant(_as_text(given), read_name(name)) for name, given in field.items()]
        names.check_count(len(found))
        return found
    found = []
    for given in [field] if isinstance(field, str) or not isinstance(field, Iterable) else field:
        given = _as_text(given)
        found += _spelt_out(given, rules) if isinstance(given, str) else [Entrant(given)]
        names.check_count(len(found))
    return found


def _as_text(given: StrategyLike | os.PathLike[str]) -> StrategyLike:
    if not isinstance(given, os.PathLike):
        return given
    text = os.fspath(given)
    return text if InFile.read(text) else text + os.sep  # which is no built-in name


def _spelt_out(text: str, rules: Rules) -> list[Entrant]:
    in_file = InFile.read(text)
    name, equals, rest = text.partition("=")
    if equals and not _is_there(in_file.file if in_file else text):
        if _is_folder(rest):
            raise InvalidInputError(f"{rest} is a folder, and a name is for one strategy")
        return [Entrant(rest.strip(), read_name(name), is_spelt_out=True)]
    if _is_folder(text):
        return _in_folder(text)
    if in_file is None and {"/", os.sep} & {*text}:
        raise InvalidInputError(f"{text} is no folder, and no file that ends in .py")
    return [Entrant(member) for member in ([text] if in_file else names.family(text, rules))]


def _is_there(path: str) -> bool:
    return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111  (these never raise)


def _is_folder(text: str) -> bool:
    """A built-in name keeps its meaning beside a folder of that name."""
    with contextlib.suppress(ThousandError):
        names.built_in(text)
        return False
    return bool(text) and _is_there(os.path.join(text, os.curdir))  # noqa: PTH118


def _in_folder(folder: str) -> list[Entrant]:
    paths = sorted(
        path
        for path in Path(folder).expanduser().iterdir()
        if path.suffix.lower() == ".py" and path.name[0] not in "._" and not path.is_dir()
    )
    if not paths:
        raise InvalidInputError(f"the folder {folder} has no .py files")
    names.check_count(len(paths))
    imported: set[str] = set()
    for path in paths:
        with contextlib.suppress(OSError):  # loading it will say so
            imported |= imported_by(path.read_bytes()) - {path.stem}
    return [Entrant(str(Path(folder, p.name)), is_imported=p.stem in imported) for p in paths]


def distinct(own: list[str]) -> list[str]:
    """The names, with a number after any that came before."""
    labels: dict[str, None] = {}
    own = [read_name(name) for name in own]
    for name in own:
        label, number = name, 1
        while label in labels or (number > 1 and label in own):
            number += 1
            label = f"{name[: MAX_NAME - 6]} #{number}"
        labels[label] = None
    return list(labels)
