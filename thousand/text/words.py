"""`Words`, which puts moves, events and players' names into English or Russian.

The texts are in `language/catalogue`. Each has a key, and named values to fill in, its "facts". By
convention a `Words` object is called `say`. An "effect" is what the end of a turn does besides
adding its points, such as a fine. An event whose outcome is "set" is a standing set by hand.
"""

import re
from collections.abc import Iterable, Sequence

from thousand.core.compiled import compile_rules
from thousand.core.game import Event, Game, turn_end
from thousand.core.moves import Move, wins
from thousand.core.positions import Position, own_standing
from thousand.core.records import MAX_PLAYER_NAME, Player, Record
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.core.standings import Effect, Standing
from thousand.errors import IllegalMoveError
from thousand.language.catalogue import TEXTS
from thousand.language.message import Message, translated
from thousand.language.message import say as say_in
from thousand.system.text import language, numbered
from thousand.text import effects
from thousand.text.rules import rules_line


class Words:
    """One language. Call it with a key and the facts to fill in."""

    def __init__(self, lang: str | None = None) -> None:
        self.lang = language(lang)

    def __call__(self, key: str, /, **facts: object) -> str:
        return say_in(self.lang, key, **facts)

    def each(self, texts: Iterable[str]) -> list[str]:
        """Return the texts, with each one that is a `Message` put into this language."""
        return [translated(text, self.lang) for text in texts]

    def sentences(self, texts: Iterable[str]) -> str:
        """Join the texts in this language, each with a capital letter and a full stop."""
        return " ".join(
            text[0].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")
            for text in self.each(texts)
        )

    def bot(self, name: str) -> str:
        """Return a built-in strategy's name in this language. Any other name stays as it is."""
        family, colon, numbers = name.partition(":")  # A name may be like "threshold:20".
        key = f"bot.{family}{colon}"
        return self(key, numbers=numbers) if key in TEXTS else name

    def name(self, player: Player) -> str:
        """Return a player's name. A default name, such as "Player 2", is put into this language."""
        stem = re.sub(r" [1-8]$", "", player.name)
        number = player.name.removeprefix(stem)  # This is " 2", or empty.
        # The prefix "python:" marks a user's own function, whose name is never translated.
        if player.bot and not player.bot.startswith("python:"):
            return self.bot(stem) + number
        is_default = not player.bot and stem in TEXTS["player"]  # "Player" in any language
        return self("player") + number if is_default else player.name

    def names(self, players: Sequence[Player]) -> list[str]:
        """Return the players' names, with equal names numbered."""
        return numbered([self.name(player) for player in players], MAX_PLAYER_NAME)

    def refusal(self, rules: Rules, error: IllegalMoveError) -> str:
        return self.sentences([refusal_under(rules, error)])

    def move(self, move: Move) -> str:
        key = "move.bank" if move.bank else "move.keep"
        return self(key, keep=write_dice(move.keep), left=move.dice_left)

    def entry(self, rules: Rules, event: Event) -> str:
        """Describe what was typed for an event: a roll, a move, a whole turn or a standing."""
        if event.outcome == "set":
            return self("entry.set", standing=self.standing(rules, event.effects[0].standing))
        if event.roll and event.move:
            return self.move(event.move)
        if event.roll:
            return self("entry.roll", roll=write_dice(event.roll))
        return f"+{event.move.points}" if event.move else self("entry.bust")

    def standing(self, rules: Rules, standing: Standing) -> str:
        """Return a score, followed by the bolts, tries and falls if there are any."""
        if not (standing.bolts or standing.tries or standing.falls):
            return str(standing.score)
        return f"{standing.score} ({', '.join(self.each(effects.counters(rules, standing)))})"

    def bank_effects(self, rules: Rules, position: Position, banked_points: int) -> str:
        """Describe a bank's effects, and any trap that it lands in. The text may be empty."""
        return "; ".join(self.each(effects.of_bank(rules, position, banked_points)))

    def offer(self, rules: Rules, position: Position, move: Move) -> str:
        """Describe a legal move for a list of choices, with the points and effects it leads to."""
        turn = position.turn + move.points
        if not move.bank:
            return self("offer.keep", move=self.move(move), turn=turn)
        if wins(compile_rules(rules), position, move):
            return self("offer.win", turn=turn)
        after, turn_effects = turn_end(rules, position, turn)
        with_score = self("offer.bank", turn=turn, total=after.scores[position.to_move])
        consequences = self.bank_effects(rules, position, turn)
        if not consequences:
            return with_score
        only_enters_trap = not turn_effects  # Every consequence but a trap comes from an `Effect`.
        if only_enters_trap or _lands_on_barrel_or_truck(turn_effects):
            # These consequences state the new score themselves, so it is not repeated.
            return self("offer.effects", turn=turn, effects=consequences)
        return f"{with_score}; {consequences}"

    def rules(self, rules: Rules) -> str:
        """Return the rules in one line."""
        return rules_line(rules, self.lang)

    def event(self, rules: Rules, event: Event, names: Sequence[str]) -> list[str]:
        """Return a sentence for an event and one for each effect; none for a roll that scores."""
        if event.outcome == "scored":
            return []
        if event.outcome == "set":
            effect = event.effects[0]
            standing = self.standing(rules, effect.standing)
            return [self("event.set", name=names[effect.player], standing=standing)]
        move = event.move or Move(bank=True)  # A lost turn counts as a move of no dice or points.
        turn, key = event.before.turn + move.points, f"event.{event.outcome}"
        if event.outcome in ("bust", "overshoot") and not turn:
            key += ".empty"  # The player had no points to lose.
        elif event.outcome == "hot dice" and move.dice_left == 1:
            key = "event.kept"  # In a game of one die, such as Pig, every keep is hot dice.
        elif _lands_on_barrel_or_truck(event.effects):
            key = "event.banked.only"  # The effect's own sentence will give the new score.
        text = self(
            key,
            name=names[event.player],
            keep=write_dice(move.keep),
            left=move.dice_left,
            turn=turn,
            total=event.after.scores[event.player],
        )
        return [text, *self.each(effects.happened(rules, event, names))]

    def obstacles(self, rules: Rules, position: Position) -> list[str]:
        """Return a phrase on what still forbids the mover to bank, or none if nothing does."""
        limits = compile_rules(rules).limits(own_standing(position))
        # `limits.least` is the smallest bank allowed, and `limits.hurdle` is the rule behind that.
        if limits.hurdle == "barrel":
            return [self("needs.sitting")]
        if position.turn >= limits.least:
            return []
        hurdle = effects.pit_if_folk(rules, limits.hurdle)
        return [self(f"needs.{hurdle}", more=limits.least - position.turn)]

    def needs(self, rules: Rules, position: Position) -> list[str]:
        """Return the `obstacles`, and then a phrase on the points to the barrel or to the win."""
        limits = compile_rules(rules).limits(own_standing(position))
        goal_is_target = limits.wins
        target_key = "needs.exact" if limits.exact else "needs.open"
        goal_key = target_key if goal_is_target else "needs.barrel"
        goal = self(goal_key, more=limits.need - position.turn)
        to_barrel = rules.barrel - position.me - position.turn
        if goal_is_target and to_barrel > 0:  # Under `barrel_jump`, both goals matter.
            goal = f"{self('needs.barrel', more=to_barrel)}, {goal}"
        return [*self.obstacles(rules, position), goal]

    def ending(self, game: Game, names: Sequence[str]) -> str:
        """Return the sentence that announces the winner and the final scores, or a draw."""
        if game.winner is None:
            return self("end.draw")
        scores = game.position.scores
        if len(scores) == 2:
            return self("end.won", name=names[game.winner], high=max(scores), low=min(scores))
        others = sorted(set(range(len(scores))) - {game.winner}, key=lambda seat: -scores[seat])
        text = ", ".join(f"{names[seat]}: {scores[seat]}" for seat in others)
        return self("end.won.several", name=names[game.winner], high=max(scores), others=text)

    def scores(self, record: Record, game: Game) -> str:
        pairs = zip(self.names(record.players), game.position.scores, strict=True)
        return ", ".join(f"{name}: {score}" for name, score in pairs)


def refusal_under(rules: Rules, error: IllegalMoveError) -> Message:
    """Return why a move was refused. Under the folk rules the message calls a trap a pit."""
    reason = effects.pit_if_folk(rules, error.reason)
    return Message(f"refused.{reason}", **error.facts)


def _lands_on_barrel_or_truck(turn_effects: Sequence[Effect]) -> bool:
    return bool(turn_effects) and turn_effects[0].kind in ("sit", "truck")
