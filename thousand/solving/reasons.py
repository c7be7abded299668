"""What decides between the best move and another.

A fact is named as the cause only if it passes a test: the turn is valued again without it, and the
best move must then lose most of its margin. If no fact passes, the cause is the plain trade of risk
against gain, or of points against dice.
"""

import dataclasses
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from solvers.estimate import value_ends
from solvers.model import TIE, Floats
from solvers.scoreboard import limits_at
from thousand.core.game import turn_end
from thousand.core.moves import Move, legal_moves, wins
from thousand.core.positions import Position, other_seats
from thousand.core.standings import has_folk_rules, on_barrel
from thousand.solving.coach import advice_at
from thousand.solving.compute import turns_to_finish
from thousand.solving.solution import Advice, Solution, values_of
from thousand.solving.values import best_of, gains_in

_FAR_BEHIND = 0.6  # This share of an even chance, or less, counts as far behind.
_FAR_AHEAD = 0.7  # This chance, or more, counts as far ahead.
_CLOSE = 0.1  # In a close game the scores differ by at most this share of the target.
_ENDLESS = 1e6  # Scores from which the target cannot be reached count more turns than this.

Cause = tuple[str, dict[str, Any]]


class Reason(NamedTuple):
    """Why `best` beats `rival`: the name of a `cause`, and the `facts` that its sentence needs."""

    cause: str
    best: Advice
    rival: Advice | None
    facts: dict[str, Any]


def reason_for(solution: Solution, position: Position, played: Move | None = None) -> Reason:
    """Compare the best move with the one `played`, or else with the next best.

    With no dice on the table, the choice is between banking the turn's points and rolling on.
    """
    best, *others = (advice_at if position.roll else _bank_and_roll)(solution, position)
    if wins(values_of(solution).compiled, position, best):
        return Reason("wins", best, None, {})
    if not others:
        return Reason("forced", best, None, {})
    # A keep that leaves as many dice as the best one is seldom what the player had in mind.
    rival = min(
        others, key=lambda m: (m != played, (m.bank, m.dice_left) == (best.bank, best.dice_left))
    )
    cause, facts = _Choice(solution, position, best, rival).cause() if rival.loss else ("tie", {})
    return Reason(cause, best, rival, facts)


def _bank_and_roll(solution: Solution, position: Position) -> list[Advice]:
    """The answer of `stop_or_roll` as moves that add no points, the best first."""
    mine, left = position.standings[position.to_move], position.dice_left
    answer = solution.stop_or_roll(mine, position.others, position.turn, dice_left=left)
    # A keep must name a face, although no reason looks at it.
    roll = Advice(keep=(1,), dice_left=left, win=answer.roll, loss=0.0)
    if answer.bank is None:
        return [roll]
    bank, margin = Advice(bank=True, win=answer.bank, loss=0.0), abs(answer.bank - answer.roll)
    best, other = (bank, roll) if answer.stop else (roll, bank)
    return [best, dataclasses.replace(other, loss=margin if margin > TIE else 0.0)]


class _Choice:
    """Two moves from one roll, and their values in games that differ from this one by a fact."""

    def __init__(self, solution: Solution, position: Position, best: Advice, rival: Advice) -> None:
        self.solution, self.now, self.best, self.rival = solution, position, best, rival
        self.rules, self.values = solution.rules, values_of(solution)
        self.board = self.values.compiled.board
        self.mine = position.standings[position.to_move]
        self.mover = self.values.place(self.mine)
        self.others = self.values.places(position.others)
        self.gap = round(_CLOSE * self.rules.target / self.rules.step) * self.rules.step
        self.unchanged = np.arange(len(self.board.score))

    def cause(self) -> Cause:
        """The first fact that decides. The rules that have names are tried before the rest."""
        tests: list[Callable[[], Cause | None]] = [
            self.truck,
            self.push,
            self.overtake,
            self.threat_of_push,
            self.fine,
            self.landing,
            self.lead,
        ]
        for test in tests:
            if found := test():
                return found
        if self.best.bank != self.rival.bank:
            return self.risk_against_gain()
        return self.points_against_dice()

    def points(self, move: Move) -> int:
        return self.now.turn + move.points

    def steps(self, move: Move) -> int:
        return min(self.points(move) // self.rules.step, int(self.board.need[self.mover]))

    def worths(self, **changes: Any) -> Floats:
        """The worths of this turn's ends on a scoreboard with some of its arrays changed."""
        valuation = self.values.valuation._replace(board=self.board._replace(**changes))
        worths, spare = np.zeros((2, self.board.need[self.mover] + 1))
        value_ends(valuation, self.mover, self.others, worths, spare)
        return np.asarray(worths)

    def decides(self, worths: Floats, *, exact: bool = True) -> bool:
        """Whether the best move loses most of its margin if the ends have these worths."""
        limits = limits_at(self.board, self.mover)
        turn = self.values.turn_for(limits._replace(exact=limits.exact and exact), worths)
        best, rival = gains_in(turn, self.now.turn, [self.best, self.rival], self.rules.step)
        return best - rival < self.rival.loss / 2

    def risk(self, move: Move) -> float:
        held, dice = self.points(move), move.dice_left
        return self.solution.stop_or_roll(self.mine, self.now.others, held, dice_left=dice).risk

    def truck(self) -> Cause | None:
        more = self.rules.dump_truck - self.mine.score - self.points(self.rival)
        if not self.rules.dump_truck or more < 0 or (self.rival.bank and more):
            return None
        landing = np.arange(len(self.board.landing))
        if not self.decides(self.worths(landing=landing)):
            return None
        facts = {"truck": self.rules.dump_truck, "left": self.rival.dice_left}
        return "truck.bank" if self.rival.bank else "truck.roll", facts

    def push(self) -> Cause | None:
        return self.knock("push", "fall", joined=self.unchanged) if self.rules.barrel else None

    def overtake(self) -> Cause | None:
        """Whoever overtakes can be overtaken back, which takes much of the gain away.

        So the margin must also go against opponents who are out of the way: behind the mover, and
        for a bank also well ahead.
        """
        if not self.rules.overtake_fine:
            return None
        scores = [self.mine.score - self.gap]
        if self.best.bank:
            scores.append(self.now.opponent + 2 * self.gap)
        real = [*filter(self.is_real, range(0, self.rules.target, self.rules.step))]
        nearest = (min(real, key=lambda each: abs(each - score)) for score in scores)
        if any(self.margin_against(score) >= self.rival.loss / 2 for score in nearest):
            return None
        return self.knock("overtake", "overtake", overtaken=self.unchanged)

    def knock(self, cause: str, effect: str, **without: Any) -> Cause | None:
        """A push or an overtake that the best move makes at once, or can go on to make."""
        if not self.decides(self.worths(**without)):
            return None
        step, limits = self.rules.step, self.values.compiled.limits(self.mine)
        least = self.points(self.best) if self.best.bank else self.points(self.best) + step
        last = least if self.best.bank else limits.need
        spared = self.knocked(self.points(self.rival), effect) if self.rival.bank else {}
        for points in range(max(least, limits.least), last + 1, step):
            for seat, score in self.knocked(points, effect).items():
                if seat not in spared:
                    facts = {"points": points, "old": self.now.scores[seat], "new": score}
                    return f"{cause}.{'bank' if self.best.bank else 'roll'}", facts
        return None

    def knocked(self, points: int, effect: str) -> dict[int, int]:
        """The new scores of the players whom a bank would push, or of those it would overtake."""
        after, effects = turn_end(self.rules, self.now, points)
        fallen = {each.player for each in effects if each.kind == "fall"}
        hit = {each.player for each in effects} - {self.now.to_move}
        return {seat: after.scores[seat] for seat in (fallen if effect == "fall" else hit - fallen)}

    def barrel_is_worse(self, worths: Floats, steps: int) -> bool:
        """Whether sitting on the empty barrel is worse than a bank of so many steps.

        Only the threat of a push makes it so, unless the barrel can be jumped.
        """
        if self.rules.barrel_jump or not self.rules.barrel_push:
            return False
        more = (self.rules.barrel - self.mine.score) // self.rules.step
        is_empty = not any(on_barrel(self.rules, other) for other in self.now.others)
        return is_empty and steps < more and worths[more] < worths[steps]

    def threat_of_push(self) -> Cause | None:
        """Whether the mover banks short of the barrel, because others could push there."""
        worths, banked = self.worths(), self.steps(self.best)
        if not (self.best.bank and self.barrel_is_worse(worths, banked)):
            return None
        if not self.decides(_none_worse_after(worths, banked)):
            return None
        scores = range(0, self.now.opponent, self.rules.step)
        against = max(
            itertools.takewhile(self.flips_against, filter(self.is_real, scores)), default=None
        )
        return "threat", {"against": against if len(self.others) == 1 else None}

    def is_real(self, score: int) -> bool:
        """Whether a player can have this score, and not be on the barrel."""
        on_truck = self.rules.dump_truck and score == self.rules.dump_truck
        return 0 <= score < (self.rules.barrel or self.rules.target) and not on_truck

    def flips_against(self, score: int) -> bool:
        return self.margin_against(score) < -TIE

    def margin_against(self, score: int) -> float:
        """The best move's lead over its rival if all the others were on this score."""
        standings = list(self.now.standings)
        for seat in other_seats(self.now):
            standings[seat] = standings[seat]._replace(score=score, tries=0)
        best, rival = self.values.gains(
            Position(standings=standings, to_move=self.now.to_move, turn=self.now.turn),
            [self.best, self.rival],
        )
        return best - rival

    def fine(self) -> Cause | None:
        """Whether the third bolt's fine makes the safer move the best."""
        score = turn_end(self.rules, self.now, 0)[0].scores[self.now.to_move]
        if self.rival.bank or score == self.mine.score or on_barrel(self.rules, self.mine):
            return None
        if not self.decides(self.worths(lost=self.unchanged)):
            return None
        return "fine", {"score": score, "left": self.rival.dice_left, "risk": self.risk(self.rival)}

    def landing(self) -> Cause | None:
        """Whether it matters that some scores are worse than lower ones, or can be overshot."""
        worths, limits = self.worths(), limits_at(self.board, self.mover)
        worths[1 : limits.least] = 0.0  # These banks are not allowed.
        rising = np.maximum.accumulate(worths)
        if not self.rival.bank and not self.best.bank:
            if limits.exact and self.decides(rising, exact=False):
                need = self.rules.target - self.mine.score
                more, other = need - self.points(self.best), need - self.points(self.rival)
                dice = {"left": self.best.dice_left, "other_left": self.rival.dice_left}
                return "finish", {"more": more, "other": other} | dice
            return None
        if self.rival.bank:
            bad = self.steps(self.rival)
            good = int(worths[: bad + 1].argmax())
            changed = worths.copy()
            changed[bad] = rising[bad]
            if good == bad or not self.decides(changed):
                return None
            return "landing.bad" if good else "landing.lost", self.compared(worths, bad, good)
        good = self.steps(self.best)
        changed = _none_worse_after(worths, good)
        worse = np.flatnonzero(changed > worths)
        if len(worse) and self.decides(changed):
            return "landing.good", self.compared(worths, good, int(worse[0]))
        return None

    def compared(self, worths: Floats, steps: int, other_steps: int) -> dict[str, Any]:
        """Two ends of this turn: their scores, their chances and, if these agree, their turns."""
        seat, ends = self.now.to_move, (steps, other_steps)
        mine, other = (turn_end(self.rules, self.now, n * self.rules.step)[0] for n in ends)
        facts = {"score": mine.scores[seat], "other": other.scores[seat]}
        if not has_folk_rules(self.rules):
            turns = turns_to_finish(self.rules)[[self.mover + n for n in ends]].round(1)
            if (turns[1] - turns[0]) * (worths[steps] - worths[other_steps]) > 0 and (
                turns.max() < _ENDLESS
            ):
                return facts | {"turns": turns[0], "other_turns": turns[1]}
        return facts | {"win": worths[steps], "other_win": worths[other_steps]}

    def lead(self) -> Cause | None:
        """Whether the other move would be better in every close game."""
        if self.best.bank == self.rival.bank:
            return None
        gap, lead = self.gap, self.mine.score - self.now.opponent
        if self.best.bank:
            is_far = lead > gap and self.best.win >= _FAR_AHEAD
        else:
            is_far = lead < -gap and self.best.win <= _FAR_BEHIND / len(self.now.scores)
        close = [*filter(self.is_real, (self.mine.score + more for more in (-gap, 0, gap)))]
        if is_far and close and all(map(self.flips_against, close)):
            return "ahead" if self.best.bank else "behind", {}
        return None

    def risk_against_gain(self) -> Cause:
        bank, roll = (self.best, self.rival) if self.best.bank else (self.rival, self.best)
        risk = self.risk(roll)
        facts = {"risk": risk, "safe": 1 - risk, "left": roll.dice_left, "stake": self.points(bank)}
        return "risk" if self.best.bank else "gain", facts | self.banking_range(bank)

    def banking_range(self, bank: Move) -> dict[str, Any]:
        """The totals at which this roll should be banked: those round this one, or the next ones.

        `low` is None if there are none, and `high` is None if they go on far or to the goal.
        """
        totals = [(held + bank.points, stops) for held, stops in self.decisions()]
        for stops, run in itertools.groupby(totals, key=lambda pair: pair[1]):
            points = [total for total, _ in run]
            low, high, stake = points[0], points[-1], self.points(bank)
            if stops and high >= stake:
                is_near = high - max(low, stake) < self.gap
                return {"low": low, "high": high if is_near and high < totals[-1][0] else None}
        return {"low": None, "high": None, "need": self.values.compiled.limits(self.mine).need}

    def decisions(self) -> Iterator[tuple[int, bool]]:
        """For each amount in hand with which this roll can be rolled on, whether to bank it."""
        compiled, step = self.values.compiled, self.rules.step
        turn, limits = self.values.turn(self.now), compiled.limits(self.mine)
        without_roll = sorted([self.best, self.rival], key=lambda move: not move.bank)
        for held in range(0 if self.now.roll else max(limits.least, step), limits.need, step):
            moves: Sequence[Move] = without_roll
            if self.now.roll:
                moves = legal_moves(compiled, self.mine, held, self.now.roll)
            if any(not move.bank for move in moves):
                yield held, moves[best_of(gains_in(turn, held, moves, step))].bank

    def points_against_dice(self) -> Cause:
        """Split the margin into what the dice left make, and what the points make."""
        best, rival, more = self.best, self.rival, self.best.points - self.rival.points
        facts: dict[str, Any] = {"points": abs(more)}
        if not best.bank:
            facts |= {"left": best.dice_left, "other_left": rival.dice_left}
            facts |= {"risk": self.risk(best), "other_risk": self.risk(rival)}
            gain = self.values.turn(self.now).gain[self.steps(rival)]
            if gain[best.dice_left] - gain[rival.dice_left] >= rival.loss / 2:
                if best.dice_left < rival.dice_left:
                    return "dice.fewer", facts
                return "dice.more" if more < 0 else "dice.hot", facts
        if more < 0:
            return "points.fewer", facts
        costs_dice = not best.bank and best.dice_left < rival.dice_left
        return "points.more" if costs_dice else "points.only", facts


def _none_worse_after(worths: Floats, steps: int) -> Floats:
    """The worths if no larger bank were worse than that of so many steps."""
    return np.concatenate([worths[:steps], np.maximum(worths[steps:], worths[steps])])
