"""Finding the reason why the best move beats another move, its *rival*.

The *margin* is the best move's lead over the rival in chance to win. Each possible cause, such as
the truck or an overtake, is tested by valuing the turn again without it. It is named only if the
margin then falls below half. If no cause passes, the reason is the plain trade of risk against
gain, or of points against dice.

The result is the name of a cause, whose sentence is `why.<cause>` in the catalogue, and the facts
that fill that sentence in. `values` defines the *ends* of a turn and their *worths*.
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
_CLOSE_SHARE = 0.1  # In a close game the scores differ by at most this share of the target.
_ENDLESS_TURNS = 1e6  # Scores from which the target cannot be reached count more turns than this.

Cause = tuple[str, dict[str, Any]]  # the name of a cause, and the facts for its sentence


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

    def rank_as_rival(move: Advice) -> tuple[bool, bool]:
        """Rank the played move first. Moves that differ from the best only in points go last."""
        is_like_best = (move.bank, move.dice_left) == (best.bank, best.dice_left)
        return move != played, is_like_best

    rival = min(others, key=rank_as_rival)
    if not rival.loss:
        return Reason("tie", best, rival, {})
    cause, facts = _Comparison(solution, position, best, rival).cause()
    return Reason(cause, best, rival, facts)


def _bank_and_roll(solution: Solution, position: Position) -> list[Advice]:
    """Return the answer of `stop_or_roll` as moves that add no points, the best first."""
    mine, left = position.standings[position.to_move], position.dice_left
    answer = solution.stop_or_roll(mine, position.others, position.turn, dice_left=left)
    # The 1 is a placeholder: a keep must name a face, but no reason looks at the face.
    roll = Advice(keep=(1,), dice_left=left, win=answer.roll, loss=0.0)
    if answer.bank is None:
        return [roll]
    bank, margin = Advice(bank=True, win=answer.bank, loss=0.0), abs(answer.bank - answer.roll)
    best, other = (bank, roll) if answer.stop else (roll, bank)
    return [best, dataclasses.replace(other, loss=margin if margin > TIE else 0.0)]


class _Comparison:
    """The best move and its rival, with a test for each cause that could explain the margin.

    Each `*_cause` method returns its cause if the cause explains the margin, and otherwise None.
    """

    def __init__(self, solution: Solution, position: Position, best: Advice, rival: Advice) -> None:
        self.solution, self.position, self.best, self.rival = solution, position, best, rival
        self.rules, self.values = solution.rules, values_of(solution)
        self.board = self.values.compiled.board
        self.mine = position.standings[position.to_move]
        self.mover = self.values.place(self.mine)
        self.others = self.values.places(position.others)
        # This is the largest difference of scores, in points, at which a game counts as close.
        self.close_gap = round(_CLOSE_SHARE * self.rules.target / self.rules.step) * self.rules.step
        # This array maps each standing to itself. Passing it to `worths` in place of a scoreboard
        # array, such as `overtaken`, turns that array's rule off.
        self.unchanged = np.arange(len(self.board.score))

    def cause(self) -> Cause:
        """Return the first cause that decides. The game's named rules are tested first."""
        tests: list[Callable[[], Cause | None]] = [
            self.truck_cause,
            self.push_cause,
            self.overtake_cause,
            self.push_threat_cause,
            self.fine_cause,
            self.landing_cause,
            self.lead_cause,
        ]
        for test in tests:
            if found := test():
                return found
        if self.best.bank != self.rival.bank:
            return self.risk_against_gain()
        return self.points_against_dice()

    def points(self, move: Move) -> int:
        """Return the turn's points after a move."""
        return self.position.turn + move.points

    def steps(self, move: Move) -> int:
        """Return the turn's points after a move in scoring steps, capped at the goal."""
        return min(self.points(move) // self.rules.step, int(self.board.need[self.mover]))

    def score_after(self, banked: int) -> int:
        """Return the mover's score after a bank of so many points; 0 is a lost turn."""
        after, _ = turn_end(self.rules, self.position, banked)
        return after.scores[self.position.to_move]

    def worths(self, **changes: Any) -> Floats:
        """Return the worths of this turn's ends, with some arrays of the scoreboard replaced."""
        valuation = self.values.valuation._replace(board=self.board._replace(**changes))
        worths, spare = np.zeros((2, self.board.need[self.mover] + 1))
        value_ends(valuation, self.mover, self.others, worths, spare)
        return np.asarray(worths)

    def margin_halves(self, worths: Floats, *, exact: bool = True) -> bool:
        """Return whether the margin falls below half if the ends have these worths.

        With `exact=False`, passing the target counts as a win too.
        """
        limits = limits_at(self.board, self.mover)
        turn = self.values.turn_for(limits._replace(exact=limits.exact and exact), worths)
        best, rival = gains_in(turn, self.position.turn, [self.best, self.rival], self.rules.step)
        return best - rival < self.rival.loss / 2

    def risk(self, move: Move) -> float:
        """Return the chance that the roll after this keep loses the turn."""
        held, dice = self.points(move), move.dice_left
        answer = self.solution.stop_or_roll(self.mine, self.position.others, held, dice_left=dice)
        return answer.risk

    def truck_cause(self) -> Cause | None:
        """Test whether the rival is worse because it banks on the truck, or a later bank may."""
        points_to_truck = self.rules.dump_truck - self.mine.score - self.points(self.rival)
        can_hit_truck = points_to_truck == 0 if self.rival.bank else points_to_truck >= 0
        if not (self.rules.dump_truck and can_hit_truck):
            return None
        without_truck = np.arange(len(self.board.landing))
        if not self.margin_halves(self.worths(landing=without_truck)):
            return None
        facts = {"truck": self.rules.dump_truck, "left": self.rival.dice_left}
        return "truck.bank" if self.rival.bank else "truck.roll", facts

    def push_cause(self) -> Cause | None:
        """Test whether the best move is better because it can push a player off the barrel."""
        return self.setback("push", "fall", joined=self.unchanged) if self.rules.barrel else None

    def overtake_cause(self) -> Cause | None:
        """Test whether the best move is better because it can overtake a player.

        Turning the rule off proves too little, because whoever overtakes can be overtaken back. So
        the margin must also halve against opponents who cannot be overtaken: ones behind the mover
        and, for a bank, also ones far ahead.
        """
        if not self.rules.overtake_fine:
            return None
        scores = [self.mine.score - self.close_gap]
        if self.best.bank:
            scores.append(self.position.opponent + 2 * self.close_gap)
        all_scores = range(0, self.rules.target, self.rules.step)
        possible_scores = list(filter(self.is_ordinary_score, all_scores))
        nearest = (min(possible_scores, key=lambda each: abs(each - score)) for score in scores)
        if any(self.margin_against(score) >= self.rival.loss / 2 for score in nearest):
            return None
        return self.setback("overtake", "overtake", overtaken=self.unchanged)

    def setback(self, cause: str, effect: str, **without: Any) -> Cause | None:
        """Test a push or an overtake that the best move makes at once, or can go on to make.

        `without` holds the scoreboard arrays that turn that rule off.
        """
        if not self.margin_halves(self.worths(**without)):
            return None
        step, limits = self.rules.step, self.values.compiled.limits(self.mine)
        lowest_bank = self.points(self.best) if self.best.bank else self.points(self.best) + step
        highest_bank = lowest_bank if self.best.bank else limits.need
        hit_by_rival_too = (
            self.scores_after_setback(self.points(self.rival), effect) if self.rival.bank else {}
        )
        for points in range(max(lowest_bank, limits.least), highest_bank + 1, step):
            for seat, score in self.scores_after_setback(points, effect).items():
                if seat not in hit_by_rival_too:
                    facts = {"points": points, "old": self.position.scores[seat], "new": score}
                    return f"{cause}.{'bank' if self.best.bank else 'roll'}", facts
        return None

    def scores_after_setback(self, points: int, effect: str) -> dict[int, int]:
        """Return the new scores, by seat, of those whom a bank pushes ("fall") or overtakes."""
        after, effects = turn_end(self.rules, self.position, points)
        fallen = {each.player for each in effects if each.kind == "fall"}
        hit = {each.player for each in effects} - {self.position.to_move}
        return {seat: after.scores[seat] for seat in (fallen if effect == "fall" else hit - fallen)}

    def barrel_is_worse(self, worths: Floats, steps: int) -> bool:
        """Return whether getting onto the empty barrel is worse than a bank of `steps` steps.

        The caller blames the threat of a push. So the answer is False if there are no pushes, or if
        the barrel can be jumped, which is another reason to stay below it.
        """
        if self.rules.barrel_jump or not self.rules.barrel_push:
            return False
        steps_to_barrel = (self.rules.barrel - self.mine.score) // self.rules.step
        is_empty = not any(on_barrel(self.rules, other) for other in self.position.others)
        return is_empty and steps < steps_to_barrel and worths[steps_to_barrel] < worths[steps]

    def push_threat_cause(self) -> Cause | None:
        """Test whether the mover banks short of the barrel for fear of being pushed off it."""
        worths, banked = self.worths(), self.steps(self.best)
        if not (self.best.bank and self.barrel_is_worse(worths, banked)):
            return None
        if not self.margin_halves(_raised_from(worths, banked)):
            return None
        # Find the opponent's score up to which the rival would be the better move.
        scores = filter(self.is_ordinary_score, range(0, self.position.opponent, self.rules.step))
        against = max(itertools.takewhile(self.rival_is_better_against, scores), default=None)
        return "threat", {"against": against if len(self.others) == 1 else None}

    def is_ordinary_score(self, score: int) -> bool:
        """Return whether a player who is not on the barrel can have this score."""
        on_truck = self.rules.dump_truck and score == self.rules.dump_truck
        return 0 <= score < (self.rules.barrel or self.rules.target) and not on_truck

    def rival_is_better_against(self, score: int) -> bool:
        return self.margin_against(score) < -TIE

    def margin_against(self, score: int) -> float:
        """Return the margin if all the other players were on this score."""
        standings = list(self.position.standings)
        for seat in other_seats(self.position):
            standings[seat] = standings[seat]._replace(score=score, tries=0)
        best, rival = self.values.gains(
            Position(standings=standings, to_move=self.position.to_move, turn=self.position.turn),
            [self.best, self.rival],
        )
        return best - rival

    def fine_cause(self) -> Cause | None:
        """Test whether the third bolt's fine makes the safer move the best."""
        score = self.score_after(0)
        # The rival must risk a lost turn that lowers the score. On the barrel, such a loss comes
        # from a fall and not from a bolt.
        if self.rival.bank or score == self.mine.score or on_barrel(self.rules, self.mine):
            return None
        if not self.margin_halves(self.worths(lost=self.unchanged)):
            return None
        return "fine", {"score": score, "left": self.rival.dice_left, "risk": self.risk(self.rival)}

    def landing_cause(self) -> Cause | None:
        """Test whether the margin comes from a higher score being worse than a lower one.

        Between two keeps, the only such cause is an exact finish. Otherwise the rival banks a bad
        score, or the best move banks a good one that rolling on would pass.
        """
        worths, limits = self.worths(), limits_at(self.board, self.mover)
        worths[1 : limits.least] = 0.0  # These banks are not allowed.
        rising = np.maximum.accumulate(worths)  # the worths if more points were never worse
        if not self.rival.bank and not self.best.bank:
            if limits.exact and self.margin_halves(rising, exact=False):
                need = self.rules.target - self.mine.score
                best_needs = need - self.points(self.best)
                rival_needs = need - self.points(self.rival)
                dice = {"left": self.best.dice_left, "other_left": self.rival.dice_left}
                return "finish", {"more": best_needs, "other": rival_needs} | dice
            return None
        if self.rival.bank:
            bad = self.steps(self.rival)
            good = int(worths[: bad + 1].argmax())
            changed = worths.copy()
            changed[bad] = rising[bad]
            if good == bad or not self.margin_halves(changed):
                return None
            # If `good` is 0, even losing the turn is better than the rival's bank.
            return "landing.bad" if good else "landing.lost", self.facts_of_ends(worths, bad, good)
        good = self.steps(self.best)
        changed = _raised_from(worths, good)
        worse = np.flatnonzero(changed > worths)
        if len(worse) and self.margin_halves(changed):
            return "landing.good", self.facts_of_ends(worths, good, int(worse[0]))
        return None

    def facts_of_ends(self, worths: Floats, steps: int, other_steps: int) -> dict[str, Any]:
        """Return the facts that compare two ends of this turn.

        These are the scores, and the mean turns to finish if they show which end is better, or else
        the chances to win.
        """
        ends = steps, other_steps
        score, other_score = (self.score_after(end * self.rules.step) for end in ends)
        facts = {"score": score, "other": other_score}
        if not has_folk_rules(self.rules):
            turns = turns_to_finish(self.rules)[[self.mover + n for n in ends]].round(1)
            # The product is positive if the end that is worth more also needs fewer turns.
            better_is_quicker = (turns[1] - turns[0]) * (worths[steps] - worths[other_steps]) > 0
            if better_is_quicker and turns.max() < _ENDLESS_TURNS:
                return facts | {"turns": turns[0], "other_turns": turns[1]}
        return facts | {"win": worths[steps], "other_win": worths[other_steps]}

    def lead_cause(self) -> Cause | None:
        """Test whether being far ahead or behind decides: in a close game, the rival is better."""
        if self.best.bank == self.rival.bank:
            return None
        gap, lead = self.close_gap, self.mine.score - self.position.opponent
        if self.best.bank:
            is_far = lead > gap and self.best.win >= _FAR_AHEAD
        else:
            is_far = lead < -gap and self.best.win <= _FAR_BEHIND / len(self.position.scores)
        close_scores = [
            *filter(self.is_ordinary_score, (self.mine.score + offset for offset in (-gap, 0, gap)))
        ]
        if is_far and close_scores and all(map(self.rival_is_better_against, close_scores)):
            return "ahead" if self.best.bank else "behind", {}
        return None

    def risk_against_gain(self) -> Cause:
        """Explain a choice between banking and rolling by the risk and the points at stake."""
        bank, roll = (self.best, self.rival) if self.best.bank else (self.rival, self.best)
        risk = self.risk(roll)
        facts = {"risk": risk, "safe": 1 - risk, "left": roll.dice_left, "stake": self.points(bank)}
        return "risk" if self.best.bank else "gain", facts | self.banking_range(bank)

    def banking_range(self, bank: Move) -> dict[str, Any]:
        """Return the range of turn totals, `low` to `high`, at which this roll should be banked.

        It is the range that holds the present total, or else the next one above. `low` is None if
        there is none, and `high` is None if the range goes on far, or to the goal.
        """
        totals = [(held + bank.points, should_bank) for held, should_bank in self.bank_decisions()]
        for should_bank, run in itertools.groupby(totals, key=lambda pair: pair[1]):
            points = [total for total, _ in run]
            low, high, stake = points[0], points[-1], self.points(bank)
            if should_bank and high >= stake:
                is_near = high - max(low, stake) < self.close_gap
                return {"low": low, "high": high if is_near and high < totals[-1][0] else None}
        return {"low": None, "high": None, "need": self.values.compiled.limits(self.mine).need}

    def bank_decisions(self) -> Iterator[tuple[int, bool]]:
        """Yield (points in hand, whether to bank), for each amount that allows rolling on."""
        compiled, step = self.values.compiled, self.rules.step
        turn, limits = self.values.turn(self.position), compiled.limits(self.mine)
        # With no dice on the table, these two are the only moves. The bank goes first to win ties.
        without_roll = sorted([self.best, self.rival], key=lambda move: not move.bank)
        for held in range(0 if self.position.roll else max(limits.least, step), limits.need, step):
            moves: Sequence[Move] = without_roll
            if self.position.roll:
                moves = legal_moves(compiled, self.mine, held, self.position.roll)
            if any(not move.bank for move in moves):
                yield held, moves[best_of(gains_in(turn, held, moves, step))].bank

    def points_against_dice(self) -> Cause:
        """Explain a choice between two keeps, or two banks, by their points and their dice left.

        The dice are the cause if they make half the margin when the points are held equal.
        """
        best, rival, extra_points = self.best, self.rival, self.best.points - self.rival.points
        facts: dict[str, Any] = {"points": abs(extra_points)}
        if not best.bank:
            facts |= {"left": best.dice_left, "other_left": rival.dice_left}
            facts |= {"risk": self.risk(best), "other_risk": self.risk(rival)}
            gain = self.values.turn(self.position).gain[self.steps(rival)]
            if gain[best.dice_left] - gain[rival.dice_left] >= rival.loss / 2:
                if best.dice_left < rival.dice_left:
                    return "dice.fewer", facts
                return "dice.more" if extra_points < 0 else "dice.hot", facts
        if extra_points < 0:
            return "points.fewer", facts
        costs_dice = not best.bank and best.dice_left < rival.dice_left
        return "points.more" if costs_dice else "points.only", facts


def _raised_from(worths: Floats, steps: int) -> Floats:
    """Return the worths, with each bank above `steps` raised to at least the worth of `steps`."""
    return np.concatenate([worths[:steps], np.maximum(worths[steps:], worths[steps])])
