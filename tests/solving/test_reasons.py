"""The cause that a hint names is checked against games that are solved without it."""

import collections
import dataclasses

import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK
from thousand.core.game import enter_turn
from thousand.core.positions import sides
from thousand.solving.reasons import reason_for
from thousand.solving.solution import advice_at
from thousand.text.advice import why
from thousand.text.words import Words

PLAIN = th.Rules(target=300)


def decisions(rules, games, seats=2):
    """The positions with a choice of moves in games of best play."""
    for seed in range(games):
        game = th.Game(rules, seed=seed, seats=seats)
        while not game.over:
            if game.roll().outcome == "scored":
                advice = advice_at(th.solve(rules), game.position)
                if len(advice) > 1:
                    yield game.position
                game.play(advice[0])


def margin(rules, position, reason):
    """The best move's lead over its rival under other rules, less the counters that those lack."""
    standings = [s if rules.bolt_fine else s._replace(bolts=0) for s in position.standings]
    advice = advice_at(th.solve(rules), dataclasses.replace(position, scores=standings))
    wins = {move: move.win for move in advice}
    return wins.get(reason.best, 0) - wins.get(reason.rival, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "without"),
    [
        (
            SMALL_FOLK,
            {
                "truck": {"dump_truck": 0},
                "overtake": {"overtake_fine": 0},
                "push": {"barrel_push": False},
                "threat": {"barrel_push": False},
                "fine": {"bolt_fine": 0},
            },
        ),
        (PLAIN, {"finish": {"exact_finish": False}}),
    ],
)
def test_the_margin_goes_when_the_game_is_solved_without_the_cause(rules, without):
    held = collections.defaultdict(list)
    for position in decisions(rules, 150):
        reason = reason_for(th.solve(rules), position)
        if (cause := reason.cause.partition(".")[0]) in without:
            left = margin(rules.replace(**without[cause]), position, reason)
            held[cause].append(left < reason.rival.loss / 2)
    assert held.keys() == without.keys()
    # A rule that is switched off changes later turns too, which a hint leaves as they are.
    assert all(sum(each) >= 0.75 * len(each) for each in held.values())


@pytest.mark.parametrize("rules", [SMALL_FOLK, PLAIN])
def test_the_margin_goes_if_a_bad_score_were_as_good_as_the_other_one_named(rules):
    solution, checked = th.solve(rules), 0
    for position in decisions(rules, 40):
        cause, best, rival, facts = reason_for(solution, position)
        if cause == "landing.bad":
            game = th.Game(
                rules, position=dataclasses.replace(position, turn=0, dice_left=0, roll=())
            )
            after = enter_turn(game, facts["other"] - position.me).after
            better = 1 - solution.win_probability(*sides(after))
            assert best.win - better < rival.loss / 2
            checked += 1
    assert checked > 5


@pytest.mark.parametrize("rules", [SMALL_FOLK, PLAIN])
def test_the_totals_that_a_hint_says_to_bank_are_those_of_the_advice(rules):
    solution, checked = th.solve(rules), 0
    for position in decisions(rules, 6, seats=3):
        cause, best, rival, facts = reason_for(solution, position)
        if cause in ("risk", "gain") and facts["low"]:
            points = (best if best.bank else rival).points
            starts = filter(None, (facts["low"], facts["again"]))
            claims = [(start - short, not short) for start in starts for short in (rules.step, 0)]
            for total, banks in claims:
                if total >= points:
                    there = dataclasses.replace(position, turn=total - points)
                    assert advice_at(solution, there)[0].bank == banks
                    checked += 1
    assert checked > 20


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_every_reason_is_a_sentence(lang):
    for rules in (SMALL_FOLK, PLAIN):
        for position in decisions(rules, 15):
            for played in advice_at(th.solve(rules), position):
                assert why(Words(lang), th.solve(rules), position, played).endswith(".")


def reason_at(rules, scores, roll, turn=0, played=None):
    game = th.Game(rules, position=th.Position(scores=scores, turn=turn, roll=roll))
    return why(Words("en"), th.solve(rules), game.position, played and game.check(played))


def test_a_rival_that_is_not_the_second_best_move_is_named():
    assert reason_at(PLAIN, (0, 0), "51542").endswith("The other move is: keep 1 5, roll 3 dice.")
    assert "other move" not in reason_at(PLAIN, (0, 0), "51542", played="keep 1 5")
    assert "other move" not in reason_at(PLAIN, (0, 0), "12334")


def test_a_range_that_ends_names_the_next_one():
    told = reason_at(th.Rules(target=300, dump_truck=125), (60, 0), "12", 45)
    assert told.endswith("bank from 20 to 60 here. A bank is next right at 70.")  # 65 is the truck.


def test_a_forced_keep_says_why_the_bank_is_refused():
    assert reason_at(PLAIN, (290, 0), "15233").endswith("that makes 305, and you need exactly 300.")


def test_a_bad_score_is_named():
    told = reason_at(None, (970, 0), "2125", 10, "bank")
    assert "995, which is a bad score" in told
    assert "7.6 more turns to finish on average, and from 980 it takes 2.4" in told


@pytest.mark.slow
def test_reasons_under_the_folk_rules():
    assert "push you off" in reason_at("folk", (860, 870), "12334")
    assert "gain" in reason_at("folk", ("505,bolts=2", 530), "33654")
