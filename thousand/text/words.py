"""Saying things in one language."""

from collections.abc import Sequence

from thousand.core.game import Event, Game
from thousand.core.moves import Move, wins
from thousand.core.positions import Position, sides
from thousand.core.records import Record
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.core.tables import tables_for
from thousand.errors import IllegalMoveError
from thousand.language.message import say
from thousand.system.text import language


class Words:
    """One language. Call it with a key and the facts to fill in."""

    def __init__(self, lang: str | None = None) -> None:
        self.lang = language(lang)

    def __call__(self, key: str, /, **facts: object) -> str:
        return say(self.lang, key, **facts)

    def refusal(self, error: IllegalMoveError) -> str:
        return self(f"refused.{error.reason}", **error.facts) + "."

    def move(self, move: Move) -> str:
        key = "move.bank" if move.bank else "move.keep"
        return self(key, keep=write_dice(move.keep), left=move.dice_left)

    def offer(self, rules: Rules, position: Position, move: Move) -> str:
        """A legal move, with what it comes to."""
        turn = position.turn + move.points
        kind = "win" if wins(tables_for(rules), position, move) else "bank" if move.bank else "keep"
        return self(f"offer.{kind}", move=self.move(move), turn=turn, total=position.me + turn)

    def rules(self, rules: Rules) -> str:
        """The rules in one line."""
        finish = "rules.exact" if rules.exact_finish else "rules.open"
        parts = [self(finish, dice=rules.dice, target=rules.target)]
        parts += [self("rules.start", opening=rules.opening)] * bool(rules.opening)
        parts += [self("rules.trap", low=low, high=high) for low, high in rules.traps]
        for name in ("partial_keep", "partial_bank", "must_roll_hot_dice", "scoring"):
            if getattr(rules, name) != getattr(Rules(), name):
                parts.append(self(f"rules.{name}"))
        return "; ".join(parts)

    def event(self, event: Event, names: Sequence[str]) -> str:
        """What came of a roll or a move; nothing for a roll that waits for its move."""
        if event.outcome == "scored":
            return ""
        before, move = event.before, event.move or Move(bank=True)
        turn = before.turn + move.points
        nothing_lost = event.outcome in ("bust", "overshoot") and not turn
        only_die = event.outcome == "hot dice" and move.dice_left == 1  # no news, in Pig
        return self(
            f"event.{'kept' if only_die else event.outcome}" + ".empty" * nothing_lost,
            name=names[event.player],
            keep=write_dice(move.keep),
            left=move.dice_left,
            turn=turn,
            total=before.me + turn,
        )

    def needs(self, rules: Rules, position: Position) -> list[str]:
        """What the player to move still needs for Start or the Trap, and for the finish."""
        found = []
        limits = tables_for(rules).limits(sides(position)[0])
        if position.turn < limits.least:
            found.append(self(f"needs.{limits.hurdle}", more=limits.least - position.turn))
        finish = "needs.exact" if rules.exact_finish else "needs.open"
        return [*found, self(finish, more=rules.target - position.me - position.turn)]

    def ending(self, game: Game, names: Sequence[str]) -> str:
        if game.winner is None:
            return self("end.draw")
        scores = game.position.scores
        return self("end.won", name=names[game.winner], high=max(scores), low=min(scores))

    def unfinished(self, record: Record) -> str:
        pairs = zip(record.players, record.replay().position.scores, strict=True)
        return self("unfinished", scores=", ".join(f"{p.name}: {score}" for p, score in pairs))
