"""`board`, the public function that checks its arguments and returns a game as a widget."""

from collections.abc import Sequence
from typing import Any

from thousand.core.dice import seed_or_new
from thousand.core.records import Record
from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, require_extra, true_or_false, warn
from thousand.language.message import Message
from thousand.play import launch
from thousand.play.notebook.controller import Controller
from thousand.play.session import Session
from thousand.roster.loading import StrategyLike
from thousand.storage.files import FilePath
from thousand.text.words import Words

_LONGEST_PAUSE = 60  # This is in seconds.


def board(
    rules: Rules | None = None,
    *,
    bot: StrategyLike | Sequence[StrategyLike] | None = None,
    names: Sequence[str] = (),
    first: str | None = None,
    seed: int | None = None,
    lang: str | None = None,
    save: FilePath | None = None,
    resume: FilePath | None = None,
    pause: float = 0.8,
    two_players: bool = False,
    seats: int | None = None,
) -> Any:
    """Return an ipywidgets widget to play on. Its `record` attribute holds the current game.

    Rules and players that are not given come from the saved settings. `seats` is the number of
    players. `names` go to the first seats, and `bot`, a strategy or a list of them, to the last
    seats. With `two_players`, every player is a person. `first` says who begins: "me", "bot", "lot"
    (chosen at random) or a seat's number. `pause` is the seconds between a bot's steps. `save` is
    the file to keep the game in, and `resume` is the file of a game to continue.
    """
    for module in ("ipywidgets", "anywidget", "jinja2"):
        require_extra("notebooks", feature="The board", module=module)
    # The widget imports those optional packages, so it is imported only after the check.
    from thousand.play.notebook.widget import Board

    if not isinstance(pause, int | float) or not 0 <= pause <= _LONGEST_PAUSE:
        raise InvalidInputError(Message("board.bad_pause", most=_LONGEST_PAUSE))
    bot_list: Any = bot if bot is None or isinstance(bot, list | tuple) else [bot]
    request = launch.Request(
        bots=bot_list,
        names=[names] if isinstance(names, str) else names,
        first=first,
        seats=seats,
        people_only=true_or_false(two_players, "two_players"),
    )
    say, bots = Words(lang), list(bot_list or ())
    settings = request.settings()  # These are the saved settings, as the request changes them.
    path = launch.save_path(save, resume)
    if resume is not None:
        record = Record.load(resume)
        other_rules = rules is not None and as_rules(rules) != record.rules
        other_seats = seats not in (None, len(record.players))
        unwanted_bot = two_players and any(player.bot for player in record.players)
        if record.real_dice or other_rules or other_seats or unwanted_bot:
            raise InvalidInputError(Message("board.other_game", path=resume))
        if not request.fits(record):  # After the checks above, only the names can differ.
            warn(Message("board.other_names", path=resume))
        session = launch.resumed(resume, path, bots, settings)
    else:
        settings.play_by(settings.rules if rules is None else as_rules(rules))
        session = Session.new(settings, say, seed_or_new(seed), path)
    return Board(Controller(say, settings, session, bots, path, pause))
