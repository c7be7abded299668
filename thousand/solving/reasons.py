"""Finding the reason why the best move beats another move, its *rival*.

`worths[n]` is the mover's chance to win after banking n scoring steps, and `worths[0]` after a lost
turn. The *margin* is the best move's lead over the rival. Each possible cause, such as the truck or
an overtake, is tested by changing the worths to what they would be without that cause. The cause is
named only if the margin then falls below half. If no cause passes, the reason is the plain trade of
risk against gain, or of points against dice.

The result is the name of a cause, whose sentence is `why.<cause>` in the catalogue, and the facts
that fill that sentence in.
"""

import dataclasses
import itertools
from typing import Any, NamedTuple

import numpy as np

from solvers.estimate import value_ends
from solvers.model import TIE, Floats
from solvers.scoreboard import limits_at
from thousand.core.game import turn_end
from thousand.core.moves import Move, legal_moves, wins
from thousand.core.positions import Position, other_seats, own_standing
from thousand.core.standings import has_folk_rules, on_barrel
from thousand.solving.compute import turns_to_finish
from thousand.solving.solution import Advice, Solution, advice_at, risk_of_roll, values_of
from thousand.solving.values import best_of, gains_in

_FAR_BEHIND = 0.6  # A chance of at most this share of an even one (1 / seats) is far behind.
_FAR_AHEAD = 0.7  # This chance, or more, counts as far ahead.
_CLOSE_SHARE = 0.1  # In a close game the scores differ by at most this share of the target.
_ENDLESS_TURNS = 1e6  # This many turns to finish, or more, means that the game may never end.

# Each rule acts through one array of the `Scoreboard`, which maps an old standing to a new one.
_ARRAY_OF_RULE = {"truck": "landing", "push": "pushed", "overtake": "overtaken", "fine": "lost"}

Cause = tuple[str, dict[str, Any]]  # the name of a cause, and the facts for its sentence


class Reason(NamedTuple):
    """Why `best` beats `rival`: the name of a `cause`, and the `facts` that its sentence needs."""

    cause: str
    best: Advice
    rival: Advice | None
    facts: dict[str, Any]


def reason_for(solution: Solution, position: Position, played: Move | None = None) -> Reason:
    """Explain why the best move beats the one `played`, or else the next best move.

    If possible, that next move differs from the best in whether it banks or in the dice it leaves.
    If the position has no roll, the choice is between banking the turn's points and rolling on.
    """
    advice = advice_at(solution, position) if position.roll else _bank_and_roll(solution, position)
    best, *others = advice
    if wins(values_of(solution).compiled, position, best):
        return Reason("wins", best, None, {})
    if not others:
        return Reason("forced", best, None, {})
    alternatives = [m for m in others if (m.bank, m.dice_left) != (best.bank, best.dice_left)]
    played_moves = [move for move in others if move == played]
    rival = (played_moves or alternatives or others)[0]
    if not rival.loss:
        return Reason("tie", best, rival, {})
    cause, facts = _Comparison(solution, position, best, rival).cause()
    return Reason(cause, best, rival, facts)


def _bank_and_roll(solution: Solution, position: Position) -> list[Advice]:
    """Return the answer of `stop_or_roll` as moves that add no points, the best first."""
    mine, dice = own_standing(position), position.dice_left
    answer = solution.stop_or_roll(mine, position.others, position.turn, dice_left=dice)
    # The 1 is a placeholder: a keep must name a face, but no reason looks at the face.
    roll = Advice(keep=(1,), dice_left=dice, win=answer.roll, loss=0.0)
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
        self.position, self.best, self.rival = position, best, rival
        self.rules, self.values = solution.rules, values_of(solution)
        self.margin = rival.loss
        self.compiled, self.turn_values = self.values.compiled, self.values.turn(position)
        self.mine = own_standing(position)
        self.my_index = self.values.index_of(self.mine)
        self.limits = self.compiled.limits(self.mine)
        self.limits_in_steps = limits_at(self.compiled.board, self.my_index)
        # This is the largest difference of scores, in points, at which a game counts as close.
        self.close_gap = round(_CLOSE_SHARE * self.rules.target / self.rules.step) * self.rules.step
        # These are the scores below the barrel or the target, without the truck's.
        scores = range(0, self.rules.barrel or self.rules.target, self.rules.step)
        self.ordinary_scores = [n for n in scores if n == 0 or n != self.rules.dump_truck]

    def cause(self) -> Cause:
        """Return the first cause that passes its test. The folk rules are tested first."""
        return (
            self.truck_cause()
            or self.setback_cause("push")
            or self.overtake_cause()
            or self.push_threat_cause()
            or self.fine_cause()
            or self.finish_cause()
            or self.bad_score_cause()
            or self.good_score_cause()
            or self.lead_cause()
            or self.risk_against_gain()
            or self.points_against_dice()
        )

    def points(self, move: Move) -> int:
        """Return the turn's points after a move."""
        return self.position.turn + move.points

    def steps(self, move: Move) -> int:
        """Return the turn's points after a move in scoring steps, capped at the goal."""
        return min(self.points(move) // self.rules.step, int(self.limits_in_steps.need))

    def score_after(self, banked: int) -> int:
        """Return the mover's score after a bank of so many points; 0 is a lost turn."""
        after, _ = turn_end(self.rules, self.position, banked)
        return after.scores[self.position.to_move]

    def risk(self, move: Move) -> float:
        """Return the chance that the roll after this keep loses the turn."""
        return risk_of_roll(self.compiled, self.mine, self.points(move), move.dice_left)

    def margin_halves(self, worths: Floats, *, may_pass_target: bool = False) -> bool:
        """Return whether the margin falls below half if the turn is valued with these worths."""
        limits = self.limits_in_steps
        if may_pass_target:
            limits = limits._replace(exact=False)
        turn = self.values.turn_for(limits, worths)
        best, rival = gains_in(turn, self.position.turn, [self.best, self.rival], self.rules.step)
        return best - rival < self.margin / 2

    def margin_halves_without(self, rule: str) -> bool:
        """Return whether the margin falls below half if a rule is off for this one turn."""
        board, array = self.compiled.board, _ARRAY_OF_RULE[rule]
        # An array that maps every entry to itself turns the rule off.
        turned_off: dict[str, Any] = {array: np.arange(len(getattr(board, array)))}
        valuation = self.values.valuation._replace(board=board._replace(**turned_off))
        worths, scratch = np.zeros((2, len(self.turn_values.worths)))
        others = self.values.places(self.position.others)
        value_ends(valuation, self.my_index, others, worths, scratch)  # This fills `worths`.
        return self.margin_halves(worths)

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

    def rival_is_better_against(self, score: int) -> bool:
        return self.margin_against(score) < -TIE

    def truck_cause(self) -> Cause | None:
        """Test whether the rival is worse because it banks on the truck, or a later bank may."""
        points_to_truck = self.rules.dump_truck - self.mine.score - self.points(self.rival)
        can_hit_truck = points_to_truck == 0 if self.rival.bank else points_to_truck >= 0
        if not (self.rules.dump_truck and can_hit_truck and self.margin_halves_without("truck")):
            return None
        facts = {"truck": self.rules.dump_truck, "dice": self.rival.dice_left}
        return "truck.bank" if self.rival.bank else "truck.roll", facts

    def overtake_cause(self) -> Cause | None:
        """Test whether the best move is better because it can overtake a player.

        The test of `setback_cause` is not enough, as the opponent can overtake back in later turns.
        So the margin must also halve when the opponents are moved out of reach. One trial puts them
        behind the mover. If the best move is a bank, a second trial puts them far ahead.
        """
        if not self.rules.overtake_fine:
            return None
        behind = self.mine.score - self.close_gap
        far_ahead = self.position.opponent + 2 * self.close_gap
        for score in [behind, far_ahead] if self.best.bank else [behind]:
            nearest = min(self.ordinary_scores, key=lambda each: abs(each - score))
            if self.margin_against(nearest) >= self.margin / 2:
                return None
        return self.setback_cause("overtake")

    def setback_cause(self, rule: str) -> Cause | None:
        """Test whether the cause is a "push" or an "overtake", made now or later in this turn.

        The facts name the smallest bank that hits an opponent whom the rival move would not hit.
        """
        if not (has_folk_rules(self.rules) and self.margin_halves_without(rule)):
            return None
        step, points = self.rules.step, self.points(self.best)
        later_banks = range(max(points + step, self.limits.least), self.limits.need + 1, step)
        banks = [points] if self.best.bank else later_banks
        hit_by_rival_too = self.victims(self.points(self.rival), rule) if self.rival.bank else {}
        for bank in banks:
            for seat, score in self.victims(bank, rule).items():
                if seat not in hit_by_rival_too:
                    facts = {"points": bank, "old": self.position.scores[seat], "new": score}
                    return f"{rule}.bank" if self.best.bank else f"{rule}.roll", facts
        return None

    def victims(self, banked: int, rule: str) -> dict[int, int]:
        """Return the new scores, by seat, of those whom a bank hits by a "push" or "overtake"."""
        after, effects = turn_end(self.rules, self.position, banked)
        pushed = {effect.player for effect in effects if effect.kind == "fall"}
        overtaken = {effect.player for effect in effects} - {self.position.to_move} - pushed
        return {seat: after.scores[seat] for seat in (pushed if rule == "push" else overtaken)}

    def push_threat_cause(self) -> Cause | None:
        """Test whether the mover banks short of the empty barrel for fear of being pushed off it.

        With `barrel_jump` this cause is never named, as the mover may stay below in order to jump.
        """
        rules, worths, banked = self.rules, self.turn_values.worths, self.steps(self.best)
        if not (self.best.bank and rules.barrel_push) or rules.barrel_jump:
            return None
        if any(on_barrel(rules, other) for other in self.position.others):
            return None
        to_barrel = (rules.barrel - self.mine.score) // rules.step
        barrel_is_worse = banked < to_barrel and worths[to_barrel] < worths[banked]
        if not (barrel_is_worse and self.margin_halves(_raised_from(worths, banked))):
            return None
        # The rival move would be better if the opponent had any score from 0 to `against`.
        scores = [score for score in self.ordinary_scores if score < self.position.opponent]
        against = max(itertools.takewhile(self.rival_is_better_against, scores), default=None)
        return "threat", {"against": against if len(self.position.others) == 1 else None}

    def fine_cause(self) -> Cause | None:
        """Test whether the third bolt's fine makes the safer move the best."""
        score = self.score_after(banked=0)
        # On the barrel, a lost turn lowers the score by a fall and not by a bolt.
        bolt_is_fined = score != self.mine.score and not on_barrel(self.rules, self.mine)
        if self.rival.bank or not (bolt_is_fined and self.margin_halves_without("fine")):
            return None
        return "fine", {"score": score, "dice": self.rival.dice_left, "risk": self.risk(self.rival)}

    def bankable_worths(self) -> Floats:
        """Return the worths of the ends, with 0 for the banks that are too small to be allowed."""
        worths = self.turn_values.worths.copy()
        worths[1 : self.limits_in_steps.least] = 0.0
        return worths

    def finish_cause(self) -> Cause | None:
        """Test whether the best keep beats another keep because the finish must be exact."""
        if self.best.bank or self.rival.bank or not self.limits.exact:
            return None
        # To imitate a game with no exact finish, make no score worth less than a lower one.
        never_falling = np.maximum.accumulate(self.bankable_worths())
        if not self.margin_halves(never_falling, may_pass_target=True):
            return None
        need = self.rules.target - self.mine.score
        return "finish", {
            "more": need - self.points(self.best),
            "other": need - self.points(self.rival),
            "dice": self.best.dice_left,
            "other_dice": self.rival.dice_left,
        }

    def bad_score_cause(self) -> Cause | None:
        """Test whether the rival banks a score that is worse than some lower one."""
        if not self.rival.bank:
            return None
        worths, banked = self.bankable_worths(), self.steps(self.rival)
        better_end = int(worths[: banked + 1].argmax())  # This is a smaller bank, or a lost turn.
        raised = worths.copy()
        raised[banked] = worths[better_end]
        if better_end == banked or not self.margin_halves(raised):
            return None
        cause = "landing.lost" if better_end == 0 else "landing.bad"
        return cause, self.facts_of_ends(worths, banked, better_end)

    def good_score_cause(self) -> Cause | None:
        """Test whether the best move banks a score that is better than some higher ones."""
        if not self.best.bank or self.rival.bank:
            return None
        worths, banked = self.bankable_worths(), self.steps(self.best)
        raised = _raised_from(worths, banked)
        worse_banks = np.flatnonzero(raised > worths)
        if not (len(worse_banks) and self.margin_halves(raised)):
            return None
        return "landing.good", self.facts_of_ends(worths, banked, int(worse_banks[0]))

    def facts_of_ends(self, worths: Floats, steps: int, other_steps: int) -> dict[str, Any]:
        """Return the facts that compare two ends of this turn, given by their steps.

        The facts are both scores, and the mean turns to finish from each. If those turns do not
        show which end is better, the chances to win are given instead.
        """
        ends = steps, other_steps
        score, other_score = (self.score_after(end * self.rules.step) for end in ends)
        facts = {"score": score, "other": other_score}
        if not has_folk_rules(self.rules):
            # Without folk rules, a bank of n steps leads to the standing n places further on.
            turns = turns_to_finish(self.rules)[[self.my_index + n for n in ends]].round(1)
            turns_saved, worth_gained = turns[1] - turns[0], worths[steps] - worths[other_steps]
            better_is_quicker = turns_saved * worth_gained > 0  # Both have the same sign.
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
        nearby = self.mine.score - gap, self.mine.score, self.mine.score + gap
        close_scores = [score for score in nearby if score in self.ordinary_scores]
        if is_far and close_scores and all(map(self.rival_is_better_against, close_scores)):
            return "ahead" if self.best.bank else "behind", {}
        return None

    def risk_against_gain(self) -> Cause | None:
        """Explain any choice between banking and rolling by the risk and the points at stake."""
        if self.best.bank == self.rival.bank:
            return None
        bank, roll = (self.best, self.rival) if self.best.bank else (self.rival, self.best)
        risk = self.risk(roll)
        facts = {"risk": risk, "safe": 1 - risk, "dice": roll.dice_left, "stake": self.points(bank)}
        return "risk" if self.best.bank else "gain", facts | self.banking_range(bank, roll)

    def banking_range(self, bank: Move, roll: Move) -> dict[str, Any]:
        """Return the facts for "bank if the turn makes `low` to `high`", with the present dice.

        Banking may be best in several ranges of the turn's points. This is the first one that the
        turn has not yet passed, and `again` is where the next begins. `high` is None if it is too
        far off to mention. If no range is left, `low` is None, and the advice is to roll to `need`.
        """
        should_bank, stake = self.should_bank_by_points(bank, roll), self.points(bank)
        for is_bank, group in itertools.groupby(should_bank, key=should_bank.get):
            totals = list(group)
            low, high = totals[0], totals[-1]
            if is_bank and high >= stake:
                lasts_to_goal = high == max(should_bank)
                ends_soon = high - max(low, stake) < self.close_gap and not lasts_to_goal
                again = next((n for n in should_bank if n > high and should_bank[n]), None)
                return {"low": low, "high": high if ends_soon else None, "again": again}
        return {"low": None, "high": None, "need": self.limits.need}

    def should_bank_by_points(self, bank: Move, roll: Move) -> dict[int, bool]:
        """Map the points that a bank would make to whether banking is best.

        The same roll is tried with every amount `held` before it. If the position has no roll, the
        only moves are `bank` and `roll`, so amounts that are too small to bank are left out.
        """
        step, faces = self.rules.step, self.position.roll
        least_held = 0 if faces else max(self.limits.least, step)
        should_bank = {}
        for held in range(least_held, self.limits.need, step):
            moves = legal_moves(self.compiled, self.mine, held, faces) if faces else (bank, roll)
            if any(not move.bank for move in moves):  # Skip points at which nobody may roll on.
                best = moves[best_of(gains_in(self.turn_values, held, moves, step))]
                should_bank[held + bank.points] = best.bank
        return should_bank

    def points_against_dice(self) -> Cause:
        """Explain a choice between two keeps, or two banks, by their points and their dice left.

        The dice are the cause if rolling the best move's dice in place of the rival's, with the
        rival's points in hand, would gain at least half the margin.
        """
        best, rival, extra_points = self.best, self.rival, self.best.points - self.rival.points
        facts: dict[str, Any] = {"points": abs(extra_points)}
        if not best.bank:
            facts |= {"dice": best.dice_left, "other_dice": rival.dice_left}
            facts |= {"risk": self.risk(best), "other_risk": self.risk(rival)}
            gain_by_dice = self.turn_values.gain[self.steps(rival)]
            if gain_by_dice[best.dice_left] - gain_by_dice[rival.dice_left] >= self.margin / 2:
                if best.dice_left < rival.dice_left:
                    return "dice.fewer", facts
                # "dice.hot" is for any keep that leaves more dice and gives up no points.
                return "dice.more" if extra_points < 0 else "dice.hot", facts
        if extra_points < 0:
            return "points.fewer", facts
        costs_dice = not best.bank and best.dice_left < rival.dice_left
        return "points.more" if costs_dice else "points.only", facts


def _raised_from(worths: Floats, steps: int) -> Floats:
    """Return the worths, with each bank above `steps` raised to at least the worth of `steps`."""
    return np.concatenate([worths[:steps], np.maximum(worths[steps:], worths[steps])])
