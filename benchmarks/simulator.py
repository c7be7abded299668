"""The simulator's speed for two and four players, beside `Game` and OpenSpiel's C++."""

import functools
import importlib.util
from collections.abc import Iterator

import thousand as th
from benchmarks.measure import Figure, side_by_side

_RATE = "{:.1f} M/s"


def figures() -> Iterator[Figure]:
    def compiled(a: str, b: str, rules: th.Rules, games: int, workers: int | None = None) -> float:
        play = functools.partial(th.simulate, a, b, rules, seed=1, workers=workers)
        play(games=1)
        return games / side_by_side(lambda: play(games=games), rounds=3)[0]

    rules, pig = th.Rules(), th.Rules.load("pig")
    rate = compiled("threshold:30", "threshold:40", rules, 10_000_000)
    one = compiled("threshold:30", "threshold:40", rules, 3_000_000, workers=1)
    ratio = one * side_by_side(lambda: _through_game(100), rounds=3)[0] / 100
    beside = f"one thread is {ratio:,.0f}× as fast as `Game`"
    yield Figure("games of `threshold:30` against `threshold:40`", rate / 1e6, _RATE, beside)
    best = compiled("optimal", "optimal", rules, 5_000_000)
    beside = f"{best / rate:.0%} of the rate above"
    yield Figure("games of `optimal` against itself", best / 1e6, _RATE, beside)
    thresholds, by_dice = [f"threshold:{n}" for n in (30, 40, 50, 60)], ["by-dice"] * 3
    for name, players, preset, games in (
        ("games of four thresholds under `folk`", thresholds, "folk", 1_000_000),
        ("games of `optimal` and three `by-dice`", ["optimal", *by_dice], "thousand", 30_000),
        ("the same under `folk`", ["optimal", *by_dice], "folk", 30_000),
    ):
        play = functools.partial(th.group_match, players, th.Rules.load(preset), seed=1)
        play(games=1)
        (seconds,) = side_by_side(functools.partial(play, games=games), rounds=3)
        yield Figure(name, games / seconds, "{:,.0f}/s")
    if importlib.util.find_spec("pyspiel"):
        rate = compiled("random", "random", pig, 1_000_000, workers=1)
        ratio = rate * side_by_side(lambda: _open_spiel(5000), rounds=3)[0] / 5000
        beside = f"{ratio:.0f}× as fast as OpenSpiel"
        yield Figure("games of random Pig, on one thread", rate / 1e6, _RATE, beside)


def _through_game(games: int) -> None:
    """The thresholds are written out, so that this times `Game` and no strategy's overhead."""
    for number in range(games):
        game = th.Game(seed=number, first=number % 2)
        while not game.over:
            if game.roll().outcome == "scored":
                now, moves = game.position, game.legal_moves()
                gained = now.turn + moves[0].points
                enough = gained >= (30, 40)[now.to_move] or now.me + gained == game.rules.target
                game.play(moves[0] if enough else next(move for move in moves if not move.bank))


def _open_spiel(games: int) -> None:
    """Each game runs wholly in C++."""
    import pyspiel

    game = pyspiel.load_game("pig", {"winscore": 100, "horizon": 10_000})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
    for number in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, number)
