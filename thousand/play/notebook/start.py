"""Setting up a game in a notebook."""

from collections.abc import Sequence
from typing import Any

from thousand.core.dice import seed_or_new
from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, require_extra
from thousand.play import opening
from thousand.play.session import Session
from thousand.roster.loading import StrategyLike
from thousand.storage.files import FilePath
from thousand.text.words import Words


def board(
    rules: Rules | None = None,
    *,
    bot: StrategyLike | None = None,
    names: Sequence[str] = (),
    first: str | None = None,
    seed: int | None = None,
    lang: str | None = None,
    save: FilePath | None = None,
    resume: FilePath | None = None,
    pause: float = 0.8,
) -> Any:
    """A board to play at, as an ipywidgets widget. Its `record` is the game on it.

    What is left out comes from the remembered settings. `first` is "me", "bot" or "lot", and
    `pause` is the seconds between a bot's steps.
    """
    require_extra("notebooks", "The board", "ipywidgets")
    from thousand.play.notebook.board_widget import Board

    if not isinstance(pause, int | float) or not 0 <= pause <= 60:
        raise InvalidInputError("pause must be from 0 to 60 seconds")
    say, bots = Words(lang), [] if bot is None else [bot]
    settings = opening.settings_with(
        bots or None, [names] if isinstance(names, str) else names, first
    )
    path = opening.save_path(save, resume)
    if resume is not None:
        session = opening.resumed(resume, path, bots, settings)
        if session.record.real_dice or (rules is not None and as_rules(rules) != settings.rules):
            raise InvalidInputError(f"{resume} was played with real dice, or under other rules")
    else:
        settings.rules = settings.rules if rules is None else as_rules(rules)
        session = Session.new(settings, say, seed_or_new(seed), path)
    return Board(say, settings, session, path, pause)
