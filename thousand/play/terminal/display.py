"""What the terminal shows of a game."""

from thousand.core.game import Event
from thousand.core.scoring import keeps
from thousand.language.message import Message
from thousand.play.session import Session
from thousand.play.terminal import commands, track
from thousand.play.terminal.screen import Screen
from thousand.text.advice import advice_table
from thousand.text.rules import rules_table

_STYLES = {"bust": "red", "overshoot": "red", "banked": "green"}


class GameDisplay:
    """One game on the screen. With `advice`, each roll of real dice gets its best move."""

    def __init__(self, screen: Screen, session: Session, advice: bool) -> None:
        self.screen, self.say, self.session = screen, screen.say, session
        self.game, self.names = session.game, session.names(screen.say)
        self._advice = advice and session.record.real_dice
        self._told: str | None = None

    def introduce(self) -> None:
        screen, say, record = self.screen, self.say, self.session.record
        if not record.events:
            screen.show(say("new"), "bold")
        screen.show(say.rules(record.rules))
        if legend := track.legend(say, record.rules):
            screen.show(legend, "dim")
        for name, player in zip(self.names, record.players, strict=True):
            if player.bot and not name.startswith(bot := say.bot(player.bot)):
                screen.show(say("is_bot", name=name, bot=bot))
        if not all(self.session.bots):
            if record.real_dice:
                screen.show(say("help.real"), "dim")
            screen.show(say("help.short"), "dim")
        if not self.game.over:
            self.turn()
            if self.game.position.roll:
                self._roll(self.game.history[-1])

    def event(self, event: Event) -> None:
        session, screen = self.session, self.screen
        screen.idle = 0
        if session.trouble and session.trouble != self._told:
            screen.warn(Message("not_saved", cause=session.trouble))
        self._told = session.trouble
        if event.roll and event.move is None:
            self._roll(event)
        for place, text in enumerate(self.say.event(self.game.rules, event, self.names)):
            screen.show(text, "bold magenta" if place else _STYLES.get(event.outcome, ""))
        passed = event.after.to_move != event.player
        if session.bots[event.player] or (passed and event.roll and event.move is None):
            screen.pause()
        if passed and not self.game.over:
            self.turn()

    def turn(self) -> None:
        game, say, names = self.game, self.say, self.names
        now = game.position
        scores = [f"{name}: {score}" for name, score in zip(names, now.scores, strict=True)]
        self.screen.rule("  |  ".join([*scores, say("turn", name=names[now.to_move])]))
        for seat, line in enumerate(track.tracks(say, game.rules, now, names)):
            self.screen.show(line, "" if seat == now.to_move else "dim")
        if self.session.record.real_dice and not self.session.bot and not now.roll:
            needs = "; ".join(say.needs(game.rules, now))
            self.screen.show(f"{needs[0].upper()}{needs[1:]}.")

    def table(self) -> None:
        """The dice that wait for a person's move, what is needed, and the moves."""
        game, screen, say = self.game, self.screen, self.say
        now = game.position
        if not now.roll:
            return
        screen.draw(now.roll, keeps(game.rules.scoring, tuple(sorted(now.roll)))[0].faces)
        screen.show("; ".join([say("held", turn=now.turn), *say.needs(game.rules, now)]) + ".")
        menu = commands.menu(game)
        for number, move in menu.items():
            screen.show(f"{number:>3}) {say.offer(game.rules, now, move)}")
        if len(menu) == 1:
            screen.show(say("help.forced"), "dim")
        if self._advice:
            best = self.session.hint()[0]
            screen.show(say("best_move", move=say.move(best), win=best.win), "cyan")

    def hint(self) -> None:
        self.screen.show(advice_table(self.say, self.game.position.turn, self.session.hint()))
        self.screen.show(self.session.why(self.say), "cyan")

    def rules(self) -> None:
        self.screen.show(rules_table(self.game.rules, self.say.lang))
        if legend := track.legend(self.say, self.game.rules):
            self.screen.show(f"\n{legend}")

    def _roll(self, event: Event) -> None:
        if self.session.bots[event.player]:
            self.screen.show(" " + " ".join(f"[{face}]" for face in event.roll), "cyan")
        elif event.outcome == "scored":
            self.table()
        else:
            self.screen.draw(event.roll, ())
