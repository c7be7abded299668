import functools

import numpy as np
import pytest

import thousand as th
from tests.helpers.games import asked_and_compiled
from thousand.roster.names import BUILT_IN
from thousand.strategies import user_full
from thousand.strategies.tabulating import table_of

SHORT = th.Rules(target=150, opening=20, traps=[(50, 80)])
TINY = th.Rules(target=50)
TWO_HUNDRED = th.Rules(target=200)
PIG = th.Rules.load("pig")


def choice(player, roll, me=0, opponent=0, turn=0, rules=None):
    position = th.Position(scores=(me, opponent), turn=turn, roll=roll)
    return str(th.strategy(player).choose(th.Game(rules, position=position), None))


@pytest.mark.parametrize("name", [*BUILT_IN, "threshold:30"])
@pytest.mark.parametrize("rules", [SHORT, PIG.replace(target=30)], ids=["thousand", "pig"])
def test_contract(name, rules):
    """A strategy plays legal moves, its table holds the same ones, and it does not beat optimal."""
    player = th.strategy(name)
    assert player.name == name
    players = player, th.strategy("threshold:15")
    asked, compiled = asked_and_compiled(rules, players, 40)
    assert name == "random" or np.array_equal(asked, compiled)
    assert th.match(player, "optimal", rules, seed=1).overall <= 0.5 + 1e-9


def test_threshold_follows_the_specification():
    assert choice("threshold:15", "15233") == "bank 1 5"
    assert choice("threshold:20", "15233") == "keep 1 5"
    assert choice("threshold:500", "15233", me=985) == "bank 1 5"
    assert choice("threshold:5", "15233", me=990) == "keep 5"
    assert choice("threshold:20", "15233", me=980) == "keep 1 5"
    assert choice("threshold:5", "15233", rules=th.Rules(opening=50)) == "keep 1 5"


def test_max_points_takes_a_win_over_a_higher_mean():
    rules = th.Rules(exact_finish=False)
    assert choice("max-points", "15233", me=985, rules=rules) == "bank 1 5"


def test_catch_up_risks_more_when_behind():
    assert choice("catch-up", "52", turn=15) == "bank 5"
    assert choice("catch-up", "52", turn=15, opponent=950) == "keep 5"


@pytest.mark.parametrize(("name", "about"), [("easy", 0.20), ("medium", 0.35), ("hard", 0.45)])
def test_levels(name, about):
    assert th.match(name, "optimal").overall == pytest.approx(about, abs=0.01)


class Limit:
    def __call__(self, turn):
        return turn >= 30


def hold(turn, *, limit):
    return turn >= limit


def full(position, moves):
    keep = next((move for move in moves if not move.bank), moves[0])
    bank = th.Move(keep=keep.keep, bank=True)
    if position.me + position.turn + moves[0].points == 150:
        return moves[0]
    return bank if bank in moves and position.turn + keep.points >= 30 else keep


def on_arrays(positions, moves):
    wins = positions.me + positions.turn + moves[0].points == 150
    nowhere = th.Position(turn=positions.turn)
    return np.where(wins, 0, moves.index(full(nowhere, moves)))


@pytest.mark.parametrize(
    "written",
    [
        lambda me, opponent, turn, dice_left: turn >= 30,
        lambda dice_left, turn: turn >= 30,
        lambda *args: args[2] >= 30,
        lambda **given: given["turn"] >= 30,
        lambda *, turn, rules: np.int64(turn) >= rules.target // 5,
        lambda turn, table={n: n >= 30 for n in range(150)}: table[turn],
        functools.partial(hold, limit=30),
        th.strategy(hold, limit=30),
        Limit(),
        "by-dice:30,30,30,30,30",
        " Threshold: 30",
        on_arrays,
    ],
)
def test_many_ways_to_write_one_strategy(written):
    result = th.match(written, "threshold:20", SHORT)
    assert result.exact
    assert result.first == pytest.approx(th.match("threshold:30", "threshold:20", SHORT).first)


def test_a_stop_rule_is_asked_only_when_both_moves_are_legal():
    asked = []

    def rule(me, opponent, turn, dice_left):
        asked.append((me, turn, dice_left))
        return turn >= 60

    th.match(rule, "threshold:20", SHORT.replace(must_roll_hot_dice=True))
    assert {left for _, _, left in asked} == {1, 2, 3, 4}
    assert all(me + turn < 150 for me, turn, _ in asked)
    assert min(turn for me, turn, _ in asked if me == 0) == 20
    assert min(me + turn for me, turn, _ in asked if 50 <= me <= 80) == 85


def test_a_changed_function_is_asked_afresh():
    limit = 20
    player = th.strategy(lambda turn: turn >= limit)
    assert th.match(player, "threshold:20", SHORT).overall == pytest.approx(0.5)
    limit = 90
    assert th.match(player, "threshold:20", SHORT).overall < 0.48


def test_the_keeps_of_fewest_turns_are_better():
    better = th.strategy(hold, limit=25, keeps="fewest-turns")
    assert choice(better, "15233") == "keep 1"
    assert th.match(better, "threshold:25").overall > 0.55


def test_when_a_full_strategy_is_exact(monkeypatch):
    def peeking(position, moves):
        return moves[0] if position.opponent < 30 else moves[-1]

    assert th.match(peeking, "threshold:20", TINY).exact
    monkeypatch.setattr(user_full, "MAX_POSITIONS", 0)
    assert not th.match(peeking, "threshold:20", TINY, games=10).exact
    blind = th.match(full, "threshold:30", SHORT)
    assert (blind.exact, blind.overall) == (True, pytest.approx(0.5))


def test_a_full_strategy_may_look_at_dice_that_do_not_score():
    def superstitious(position, moves):
        return moves[0] if 6 in position.roll else moves[-1]

    players = th.strategy(superstitious), th.strategy("threshold:15")
    assert np.array_equal(*asked_and_compiled(TINY, players, 100))


class Grudge(th.Strategy):
    _table = _check = "a user's own names"

    def choose(self, game, rng):
        burnt = any(event.outcome == "bust" for event in game.history)
        return game.legal_moves()[0 if burnt or rng.random() < 0.5 else -1]


@pytest.mark.parametrize(
    "player",
    [Grudge(), lambda turn, rng: turn >= rng.integers(50), lambda game: game.legal_moves()[0]],
)
def test_memory_and_chance_are_sampled_and_seeded(player):
    result = th.match(player, "threshold:20", TINY, games=60, seed=5)
    assert (result.exact, result.games, result.seed) == (False, 60, 5)
    assert result == th.match(player, "threshold:20", TINY, games=60, seed=5)
    with pytest.raises(th.InvalidInputError, match="only be sampled"):
        th.best_response(player, TINY)


def test_a_solution_plays_its_best_legal_move_under_other_rules():
    plain, trap = th.Rules(target=300), th.Rules(target=300, traps=[(100, 200)])
    naive = th.strategy("optimal", solved_for=plain)
    assert choice(naive, "11123", me=100, rules=plain) == "bank 1 1 1"
    assert choice(naive, "11123", me=100, rules=trap) == "keep 1 1 1"
    cost = th.match(naive, "optimal", trap).overall
    assert 0.4 < cost < 0.499
    assert th.match(th.solve(plain), "optimal", trap).overall == cost
    with pytest.raises(th.InvalidInputError, match="solved for 5 dice and a target of 300"):
        th.match(naive, "optimal", TINY)


def test_a_solution_plays_a_game_with_a_coarser_step():
    coarse = th.Rules(target=100, scoring={"1": 10, "222": 20})
    players = th.strategy(th.solve(th.Rules(target=100))), th.strategy("threshold:20")
    assert np.array_equal(*asked_and_compiled(coarse, players, 50))


def meddler(game):
    game.play(game.legal_moves()[0])


@pytest.mark.parametrize(
    ("player", "complaint"),
    [
        (lambda me, turn: 1 / (me - 25) > turn, "me=25, .*raised ZeroDivisionError"),
        (lambda turn: next(iter(())), "raised StopIteration"),
        (lambda turn: None, "returned None"),
        (lambda turn: 1, "returned 1"),
        (lambda moves: "bank", "roll=.*not a Move"),
        (lambda moves: th.Move(keep=(6,)), "illegal 'keep 6'"),
        (lambda positions: positions.me * 0 + 99, "place 99"),
        (lambda positions: positions.me * 0.5, "places in moves"),
        (lambda moves, rng: moves[99], "raised IndexError"),
        (meddler, "changed the game"),
    ],
)
def test_a_faulty_strategy_is_named_with_the_position(player, complaint):
    with pytest.raises(th.StrategyError, match=f"'mine', at (?=me=).*{complaint}"):
        th.match(th.strategy(player, name="mine"), "threshold:20", TINY)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("optimla", {}, "did you mean 'optimal'"),
        ("threshold:x", {}, "whole numbers"),
        ("threshold:5..50", {}, "family"),
        (42, {}, "no strategy"),
        (hold, {}, "no value for its argument 'limit'"),
        (lambda observations, masks: 0, {}, "from_policy"),
        (hold, {"limt": 5}, "did you mean 'limit'"),
        ("optimal", {"keeps": "fewest-turns"}, "for stop rules"),
        ("absent.py:f", {}, "cannot read"),
    ],
)
def test_bad_strategies(source, options, cause):
    with pytest.raises(th.InvalidInputError, match=cause):
        th.strategy(source, **options)


def test_a_table_too_large_for_memory_is_refused_with_the_estimate():
    with pytest.raises(th.LimitError, match=r"needs about [\d,.]+ GB"):
        table_of(th.strategy(lambda opponent: opponent > 0), th.Rules(target=10_000))


def test_a_response_plays_what_it_claims_where_turns_seldom_count():
    rules = th.Rules(
        dice=3,
        target=3750,
        exact_finish=False,
        traps=[(984, 2694)],
        partial_keep=False,
        must_roll_hot_dice=True,
        scoring={"345": 150, "33": 100},
    )
    reply = th.best_response("easy", rules)
    assert th.match(reply, "easy", rules).overall == pytest.approx(reply.overall, abs=1e-8)
    assert th.match("optimal", "easy", rules).overall >= 0.5


def test_solved_for_holds_for_a_solution_too():
    trap = TWO_HUNDRED.replace(traps=[(50, 150)])
    players = (
        th.strategy(source, solved_for=trap) for source in (th.solve(TWO_HUNDRED), "optimal")
    )
    assert th.match(*players, TWO_HUNDRED).overall == pytest.approx(0.5, abs=1e-12)
    assert (
        th.match(
            th.strategy(th.solve(TWO_HUNDRED), solved_for=trap), "optimal", TWO_HUNDRED
        ).overall
        < 0.499
    )
    with pytest.raises(th.InvalidInputError, match="its own rules"):
        th.strategy(th.best_response("easy", TWO_HUNDRED), solved_for=trap)


def test_strategies_that_play_alike_have_the_same_mistakes():
    def as_threshold(position, moves):
        if position.me + position.turn + moves[0].points == 50:
            return moves[0]
        keep = next(move for move in moves if not move.bank)
        bank = th.Move(keep=keep.keep, bank=True)
        return bank if bank in moves and position.turn + keep.points >= 30 else keep

    own, built_in = (th.mistakes(p, TINY, top=8) for p in (as_threshold, "threshold:30"))
    words = ["turn", "roll", "played", "better", "me", "opponent"]
    assert own[words].equals(built_in[words])
    assert own.loss.tolist() == pytest.approx(built_in.loss.tolist())


def test_one_game_is_said_plainly():
    said = str(th.match("random", "easy", TINY, games=1))
    assert "from 1 game with" in said
    assert "nan" not in said
