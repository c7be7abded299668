"""The solution's advice as text."""

from collections.abc import Sequence

from thousand.solving.solution import Advice, StopOrRoll
from thousand.system.text import columns
from thousand.text.words import Words


def advice_rows(say: Words, turn: int, advice: Sequence[Advice]) -> list[list[str]]:
    """A heading, and for each move its sum, its chance to win and its loss against the best."""
    return [[say(f"column.{name}") for name in ("move", "turn", "win", "loss")]] + [
        [
            say.move(move),
            f"{turn} + {move.points} = {turn + move.points}",
            f"{move.win:.2%}",
            f"{move.loss:.2%}" if move.loss else say("best"),
        ]
        for move in advice
    ]


def advice_table(say: Words, turn: int, advice: Sequence[Advice]) -> str:
    return columns(advice_rows(say, turn, advice), "<>>>")


def stop_or_roll_table(say: Words, answer: StopOrRoll) -> str:
    best = max(answer.bank or 0.0, answer.roll)

    def row(key: str, win: float | None, is_best: bool) -> list[str]:
        if win is None:
            return [say(key), "-", say("advice.no_bank")]
        return [say(key), f"{win:.2%}", say("best") if is_best else f"{best - win:.2%}"]

    rows = [
        row("advice.bank", answer.bank, answer.stop),
        row("advice.roll_on", answer.roll, not answer.stop),
    ]
    heading = [say(f"column.{name}") for name in ("move", "win", "loss")]
    table = columns([heading, *(rows if answer.stop else reversed(rows))], "<>>")
    return f"{table}\n\n{say('advice.risk', risk=answer.risk)}"
