"""Saying things in one language."""

import re
from collections.abc import Iterable, Sequence

from thousand.core.compiled import compile_rules
from thousand.core.game import Event, Game, turn_end
from thousand.core.moves import Move, wins
from thousand.core.positions import Position, sides
from thousand.core.records import Player, Record
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.errors import IllegalMoveError
from thousand.language.catalogue import TEXTS
from thousand.language.message import say, translated
from thousand.system.text import language
from thousand.text import effects
from thousand.text.rules import rules_line


class Words:
    """One language. Call it with a key and the facts to fill in."""

    def __init__(self, lang: str | None = None) -> None:
        self.lang = language(lang)

    def __call__(self, key: str, /, **facts: object) -> str:
        return say(self.lang, key, **facts)

    def each(self, texts: Iterable[str]) -> list[str]:
        return [translated(text, self.lang) for text in texts]

    def bot(self, name: str) -> str:
        """A built-in strategy's name in this language. Any other name stays as it is."""
        family, colon, numbers = name.partition(":")
        key = f"bot.{family}{colon}"
        return self(key, numbers=numbers) if key in TEXTS else name

    def name(self, player: Player) -> str:
        """A player's name. One that nobody chose is said in this language."""
        found = re.fullmatch(r"(.*?)( [12])?", player.name)
        name, seat = found.groups("") if found else (player.name, "")
        if player.bot:
            return player.name if player.bot.startswith("python:") else self.bot(name) + seat
        return self("player") + seat if name in TEXTS["player"] else player.name

    def refusal(self, rules: Rules, error: IllegalMoveError) -> str:
        reason = effects.trap_word(rules) if error.reason == "trap" else error.reason
        return self(f"refused.{reason}", **error.facts) + "."

    def move(self, move: Move) -> str:
        key = "move.bank" if move.bank else "move.keep"
        return self(key, keep=write_dice(move.keep), left=move.dice_left)

    def bank_effects(self, rules: Rules, position: Position, banked_points: int) -> str:
        """What a bank of the whole turn would do besides adding its points; often nothing."""
        return "; ".join(self.each(effects.of_bank(rules, position, banked_points)))

    def offer(self, rules: Rules, position: Position, move: Move) -> str:
        """A legal move, with what it comes to."""
        turn = position.turn + move.points
        if not move.bank:
            return self("offer.keep", move=self.move(move), turn=turn)
        if wins(compile_rules(rules), position, move):
            return self("offer.win", turn=turn)
        after, changes = turn_end(rules, position, turn)
        told, total = self.bank_effects(rules, position, turn), after.scores[position.to_move]
        if told and (not changes or changes[0].kind != "overtake"):  # it names the new score
            return self("offer.effects", turn=turn, effects=told)
        plain = self("offer.bank", turn=turn, total=total)
        return f"{plain}; {told}" if told else plain

    def rules(self, rules: Rules) -> str:
        """The rules in one line."""
        return rules_line(rules, self.lang)

    def event(self, rules: Rules, event: Event, names: Sequence[str]) -> list[str]:
        """What came of a roll or a move, and each effect; nothing for a roll that waits."""
        if event.outcome == "scored":
            return []
        before, move = event.before, event.move or Move(bank=True)
        turn, key = before.turn + move.points, f"event.{event.outcome}"
        if event.outcome in ("bust", "overshoot") and not turn:
            key += ".empty"
        elif event.outcome == "hot dice" and move.dice_left == 1:  # no news, in Pig
            key = "event.kept"
        elif any(effect.kind in ("sit", "truck") for effect in event.effects[:1]):
            key = "event.banked.only"  # the effect names the new score
        told = self(
            key,
            name=names[event.player],
            keep=write_dice(move.keep),
            left=move.dice_left,
            turn=turn,
            total=event.after.scores[event.player],
        )
        return [told, *self.each(effects.happened(rules, event, names))]

    def needs(self, rules: Rules, position: Position) -> list[str]:
        """What the player to move still needs in order to bank, and last for the goal."""
        limits, turn = compile_rules(rules).limits(sides(position)[0]), position.turn
        goal = "barrel" if not limits.wins else "exact" if limits.exact else "open"
        found = [self(f"needs.{goal}", more=limits.need - turn)]
        if limits.hurdle == "barrel":
            return [self("needs.sitting"), *found]
        if turn < limits.least:
            hurdle = effects.trap_word(rules) if limits.hurdle == "trap" else limits.hurdle
            return [self(f"needs.{hurdle}", more=limits.least - turn), *found]
        return found

    def ending(self, game: Game, names: Sequence[str]) -> str:
        if game.winner is None:
            return self("end.draw")
        scores = game.position.scores
        return self("end.won", name=names[game.winner], high=max(scores), low=min(scores))

    def scores(self, record: Record, game: Game) -> str:
        pairs = zip(record.players, game.position.scores, strict=True)
        return ", ".join(f"{self.name(player)}: {score}" for player, score in pairs)
