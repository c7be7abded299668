"""Games and comparisons that several tests share."""

import math
from pathlib import Path

import thousand as th
from thousand.arena import runner
from thousand.arena.lineups import Lineup, line_up, read_settings
from thousand.strategies.base import strategy_rng

SAMPLE = Path(__file__).parent.parent / "samples" / "game-v1.json"
SHORT = th.Rules(target=100, opening=20, traps=[(40, 60)])


def played(seed, rules=SHORT, names=("threshold:15", "random"), rolls=10_000):
    game, rng = th.Game(rules, seed=seed, first=seed % 2), strategy_rng(seed)
    players = [th.strategy(name) for name in names]
    for _ in range(rolls):
        if game.over:
            break
        if game.roll().outcome == "scored":
            game.play(players[game.position.to_move].choose(game, rng))
    return game


def close(sampled, exact, games):
    return abs(sampled - exact) < 4 * math.sqrt(exact * (1 - exact) / games)


def asked_and_compiled(rules, players, games, start=None, turns=1000):
    """A row for each game, when it is played through `Game` and when it is played from tables."""
    players = [th.strategy(player) for player in players]
    settings = read_settings(rules, None, 7, start, always_sample=True, seats=len(players))
    settings = settings._replace(max_turns=turns, per_game=True)
    compiled = line_up(players, settings)
    assert compiled.is_compiled
    return [runner.play(each, range(games)).rows for each in (Lineup(players, settings), compiled)]


SMALL_FOLK = th.Rules.load(
    "folk",
    target=200,
    opening=20,
    traps=[(40, 55)],
    barrel=130,
    barrel_fine=40,
    barrel_falls=2,
    bolt_fine=30,
    overtake_fine=15,
    dump_truck=85,
)


def write_files(folder, files):
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(code, encoding="utf-8")
