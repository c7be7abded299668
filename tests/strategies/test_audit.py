"""A table is exact only if the strategy really plays as it says, and no honest one is refused."""

import functools
import itertools
import math
import random
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import numba
import numpy as np
import pytest

import thousand as th
from thousand.strategies import audit, global_chance
from thousand.strategies.tabulating import table_of

RULES = th.Rules(target=100)


@pytest.fixture(autouse=True)
def only_the_first_round(monkeypatch):
    """Every audit plays its first round and no more, whatever the clock says."""
    monkeypatch.setattr(audit, "_SLOW_CPU_SECONDS", math.inf)
    monkeypatch.setattr(audit, "_SLOW_SECONDS", math.inf)
    monkeypatch.setattr(audit, "_MIN_BUDGET_SECONDS", 0)
    monkeypatch.setattr(audit, "_BUDGET_SHARE", 0)


def chance_of(player):
    found = th.match(player, "threshold:20", RULES)
    assert found.exact
    return found.overall


def assert_refused(player, cause):
    both_answers = r"differently twice: '.+' for its table of moves, and '.+' when"
    with pytest.raises(th.StrategyError, match=f"at me=.*{both_answers}.*{cause}"):
        chance_of(player)


def test_a_reduction_over_the_batch():
    def either(turn, dice_left, axis):
        return np.any([turn >= 50, dice_left <= 2], axis=axis)

    assert_refused(th.strategy(either, vectorized=True, axis=None), "axis=0")
    assert chance_of(th.strategy(either, vectorized=True, axis=0)) == pytest.approx(
        0.5122, abs=5e-5
    )


def test_a_maximum_over_the_positions():
    def chaser(positions, moves, lead, takes_wins=False):
        bold = next((place for place, move in enumerate(moves) if not move.bank), 0)
        turn = positions.turn + moves[0].points
        wins = takes_wins & (positions.me + turn == 100)
        return np.where(wins | (turn >= 20 + lead(positions.opponent - positions.me)), 0, bold)

    assert_refused(th.strategy(chaser, lead=lambda gap: np.max(gap, initial=0)), "np.maximum")
    right = functools.partial(chaser, lead=lambda gap: np.maximum(gap, 0))
    assert chance_of(right) == pytest.approx(0.4070, abs=5e-5)
    # A stop rule with the same limit wins more, because it always takes a win.
    as_stop_rule = chance_of(lambda me, opponent, turn: turn >= 20 + max(opponent - me, 0))
    assert as_stop_rule == pytest.approx(0.4643, abs=5e-5)
    assert chance_of(th.strategy(right, takes_wins=True)) == pytest.approx(as_stop_rule)


class Nervous:
    was_behind = False

    def __call__(self, me, opponent, turn):
        self.was_behind |= opponent - me >= 50
        return turn >= (60 if self.was_behind else 20)


def nervous_closure():
    own = Nervous()
    return lambda me, opponent, turn: own(me, opponent, turn)


def counter():
    calls = itertools.count()
    return lambda turn: next(calls) % 3 == 0


def own_chance():
    generator = random.Random(1)
    return lambda turn: turn >= 20 and generator.random() > 0.02


@pytest.mark.parametrize(
    "make",
    [
        lambda: Nervous,
        Nervous,
        lambda: Nervous().__call__,
        nervous_closure,
        counter,
        own_chance,
        lambda: lambda moves: random.choice(moves),
        lambda: lambda position, moves: random.choice(moves),
    ],
)
def test_memory_and_chance(make):
    assert_refused(make(), "rng or game")


def test_the_verdict_on_an_object_is_the_same_each_time():
    own = Nervous()
    for player in (own, own, own.__call__, *[th.strategy(Nervous)] * 2):
        assert_refused(player, "rng or game")
    assert not own.was_behind


WEIGHTS = np.array([0.1, 0.02, -0.3, -0.02])


def chance_with_ties(player):
    with pytest.warns(UserWarning, match=r"at me=\d+.*may be rounding.*np.sum"):
        return chance_of(player)


def test_a_sum_over_the_positions_in_a_rare_branch_is_warned_of():
    def rule(me, turn, dice_left, axis):
        late = np.sum([5 * dice_left, (1000 - me) // 10], axis=axis)
        return turn >= np.where(me >= 970, late, 30)

    with pytest.warns(UserWarning, match="np.sum without axis=0"):
        th.match(th.strategy(rule, vectorized=True, axis=None), "threshold:30")
    meant = th.match(th.strategy(rule, vectorized=True, axis=0), "threshold:30")
    assert meant.overall == pytest.approx(0.4811, abs=5e-5)


@pytest.mark.filterwarnings("ignore:.*may be rounding")  # That depends on the processor.
def test_a_matrix_product_may_round_a_tie_either_way():
    def linear(me, opponent, turn, dice_left):
        return np.stack([turn, me, dice_left * 5, opponent], 1) @ WEIGHTS >= 0

    assert chance_of(th.strategy(linear, vectorized=True)) == pytest.approx(0.5106, abs=2e-3)


def test_only_rare_and_repeatable_differences_pass_for_rounding(monkeypatch):
    # These differences are too rare for the first round to be sure of meeting them.
    monkeypatch.setattr(audit, "_MIN_BUDGET_SECONDS", math.inf)
    monkeypatch.setattr(audit, "_MAX_ROUNDS", 5)

    def rule(differs):
        def stops(me, opponent, turn):
            return (turn >= 20) ^ ((turn == 20) & differs(me, opponent))

        return th.strategy(stops, vectorized=True)

    chance = np.random.default_rng(1)
    rare = rule(lambda me, _: (me == 35) & (len(me) > 1))
    assert chance_with_ties(rare) == pytest.approx(0.5, abs=0.01)
    assert_refused(rule(lambda me, _: len(me) > 1), "frequent tie")
    assert_refused(rule(lambda me, _: (me == 35) & (chance.random(len(me)) < 0.5)), "chance")
    assert_refused(rule(lambda me, other: (me == 35) & (other < other.max())), "np.maximum")


def test_ties_are_not_refused_on_the_evidence_of_one_small_round():
    def stops(me, turn):
        """It differs in 1.3% of the first round's moves, and in 0.8% of a larger sample."""
        return (turn >= 20) ^ ((me == 30) & (turn == 20) & (len(me) > 1))

    assert chance_with_ties(th.strategy(stops, vectorized=True)) == pytest.approx(0.5, abs=0.01)


def test_only_a_rare_difference_passes_for_rounding_in_a_strategy_on_arrays():
    def last_in_batches(positions, moves, at):
        return at(positions) * (len(positions) > 1) * (len(moves) - 1)

    rare = th.strategy(last_in_batches, at=lambda p: (p.me == 15) & (p.opponent == 25))
    assert chance_with_ties(rare) > 0
    assert_refused(th.strategy(last_in_batches, at=lambda p: p.me >= 0), "frequent tie")


def test_compiled_code_that_reads_beyond_an_array():
    limits = np.array([15, 15, 25, 40])
    with pytest.raises(th.StrategyError, match="IndexError"):
        chance_of(numba.njit(lambda turn, dice_left: turn >= limits[dice_left]))


@pytest.mark.parametrize("stops", ["threshold:20", "threshold:30", "threshold:60"])
def test_keeps_that_use_a_generator_of_their_own(stops):
    generator = random.Random(1)

    def rate(points, turn):
        return points + (50 * generator.random() if turn >= 30 else 0)

    with pytest.raises(th.StrategyError, match=r"'turn': \d+.*differently twice.*chance"):
        chance_of(th.strategy(stops, keeps=rate))


def test_overflow_in_compiled_code():
    def rule(turn, dice_left):
        return 2**turn >= 2 ** (10 * dice_left + 20)

    assert_refused(numba.njit(rule), "64 bits")
    assert chance_of(rule) == pytest.approx(0.5027, abs=5e-5)


LIMIT = 20


def test_a_global_that_changed_after_compiling(monkeypatch):
    rule = numba.njit(lambda turn: turn >= LIMIT)
    assert chance_of(rule) == pytest.approx(0.5)
    monkeypatch.setitem(globals(), "LIMIT", 40)
    assert_refused(rule, "compile it again")
    assert_refused(functools.partial(rule), "compile it again")
    assert chance_of(numba.njit(rule.py_func)) == pytest.approx(0.4413, abs=5e-5)


def test_every_point_of_a_sweep_is_audited():
    generator = random.Random(1)

    def noisy(turn, p):
        return turn >= 20 and generator.random() >= p

    with pytest.raises(th.StrategyError, match="differently twice"):
        th.sweep(noisy, {"p": [0, 0.01]}, RULES, against="threshold:20")


def test_the_winner_of_a_search_is_audited_in_full():
    in_full = set()

    def hold(turn, limit):
        if not audit.is_brief.get():
            in_full.add(limit)
        return turn >= limit

    best = th.tune(hold, {"limit": (10, 90)}, RULES, against="threshold:20", guess={"limit": 90})
    assert in_full == {90, best.best["limit"]} != {90}


def test_how_many_questions_are_asked(monkeypatch):
    def count_questions(seconds, slow_seconds=math.inf):
        monkeypatch.setattr(audit, "_MIN_BUDGET_SECONDS", seconds)
        monkeypatch.setattr(audit, "_SLOW_CPU_SECONDS", slow_seconds)
        sizes = []
        rule = th.strategy(lambda turn: sizes.append(len(turn)) or turn >= 20, vectorized=True)
        table_of(rule, th.Rules())
        return sizes.count(1)

    assert 15_000 < count_questions(math.inf) < 30_000
    assert 800 < count_questions(0) == count_questions(0) < 1_500
    assert count_questions(0, slow_seconds=-1) < 500


@pytest.mark.parametrize(
    "player",
    [
        lambda turn: turn >= 20 or random.random() < 0,
        lambda turn: turn >= 20 or np.random.rand() < 0,
        lambda me, turn: turn >= 20 or (me == 35 and random.random() < 0),
        numba.njit(lambda turn: turn >= 20 or np.random.rand() < 0),
        lambda moves: moves[-(random.random() < 0)],
        th.strategy("threshold:20", keeps=lambda points: points + random.random() // 1),
    ],
)
@pytest.mark.parametrize("threads", [1, 2])
def test_a_draw_from_a_global_generator_is_noticed(monkeypatch, player, threads):
    monkeypatch.setattr(threading, "active_count", lambda: threads)
    with pytest.raises(th.StrategyError, match=r"draws random numbers.*rng"):
        chance_of(player)


class WaitingPool(ThreadPoolExecutor):
    """A pool whose thread never runs at the same time as its caller, so that no test can race."""

    def submit(self, *task):
        future = super().submit(*task)
        wait([future])
        return future


def test_a_sampled_strategy_that_bypasses_rng_is_warned_of():
    def at_random(game):
        return random.choice(game.legal_moves())

    with WaitingPool(1) as pool:
        for executor in (None, pool):
            with pytest.warns(UserWarning, match="seed does not fix"):
                th.simulate(at_random, "easy", RULES, games=5, seed=1, executor=executor)


@pytest.mark.parametrize("every", [1, 3, 1_000])
def test_draws_by_another_thread_are_not_blamed_on_the_strategy(monkeypatch, every):
    """The other thread draws before the second look at the generators, and `every` so often."""
    looks, look = itertools.count(), global_chance.global_generators

    def draw_and_look():
        if (next(looks) - 1) % every == 0:
            pool.submit(lambda: (random.random(), np.random.rand()))
        return look()

    for module in (audit, global_chance):
        monkeypatch.setattr(module, "global_generators", draw_and_look)
    monkeypatch.setattr(global_chance, "_PATIENCE_SECONDS", -1)
    with WaitingPool(1) as pool:
        assert chance_of(lambda turn: turn >= 20) == pytest.approx(0.5)
    assert next(looks) > 2  # The draws were noticed, and the strategy was replayed.


CAUTIOUS = object()
SMALL_NUMBERS = np.array([100], np.uint8)


class Honest:
    """It has what makes an object hard to copy, and it remembers only what changes no answer."""

    def __init__(self):
        self.style, self.lock, self.calls = CAUTIOUS, threading.Lock(), 0
        self.label = random.random()

    def __call__(self, turn):
        with self.lock:
            self.calls += 1
        return turn >= (20 if self.style is CAUTIOUS else 90)


class LooksUp(Honest):
    def __call__(self, turn):
        return turn >= {CAUTIOUS: 20}[self.style]


def trained_once():
    limit = functools.cache(lambda: 20 + int(random.random()))
    return lambda turn: turn >= limit()


@pytest.mark.parametrize(
    "make",
    [
        lambda: Honest,
        Honest,
        LooksUp,
        trained_once,
        lambda: functools.cache(lambda turn: turn >= 20),
        lambda: numba.njit(lambda turn: turn >= SMALL_NUMBERS[0] * 5 // 25),
    ],
)
def test_an_honest_strategy_is_not_refused(make):
    assert chance_of(make()) == pytest.approx(0.5)
