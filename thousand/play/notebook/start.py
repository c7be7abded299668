"""Setting up a game in a notebook."""

from collections.abc import Sequence
from typing import Any

from thousand.core.dice import seed_or_new
from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, require_extra, switch
from thousand.language.message import Message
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
    two_players: bool = False,
) -> Any:
    """A board to play at, as an ipywidgets widget. Its `record` is the game on it.

    What is left out comes from the remembered settings. `first` is "me", "bot" or "lot", and
    `pause` is the seconds between a bot's steps. `two_players` seats two people and no bot.
    """
    require_extra("notebooks", "The board", "ipywidgets")
    from thousand.play.notebook.board_widget import Board

    if not isinstance(pause, int | float) or not 0 <= pause <= 60:
        raise InvalidInputError(Message("board.bad_pause"))
    if switch(two_players, "two_players") and bot is not None:
        raise InvalidInputError(Message("play.no_seat"))
    say, bots = Words(lang), [] if bot is None else [bot]
    settings = opening.settings_with(
        bots if bots or two_players else None, [names] if isinstance(names, str) else names, first
    )
    path = opening.save_path(save, resume)
    if resume is not None:
        session = opening.resumed(resume, path, bots, settings)
        other_rules = rules is not None and as_rules(rules) != settings.rules
        if session.record.real_dice or other_rules or (two_players and any(session.bots)):
            raise InvalidInputError(Message("board.other_game", path=resume))
    else:
        settings.play_by(settings.rules if rules is None else as_rules(rules))
        session = Session.new(settings, say, seed_or_new(seed), path)
    return Board(say, settings, session, bots, path, pause)
