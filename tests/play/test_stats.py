"""The statistics of saved games, against the reviews of the same games."""

import dataclasses
import os

import pytest
from matplotlib.figure import Figure

import thousand as th
from tests.helpers.games import SHORT, SMALL_FOLK, played
from thousand.solving.coach import kind_of


@pytest.fixture
def games(tmp_path):
    folder, found = tmp_path / "home" / "games", []
    folder.mkdir(parents=True)
    for seed in range(6):
        game = played(seed, SMALL_FOLK if seed == 3 else SHORT, ("random", "threshold:15"))
        bot = "easy" if seed < 4 else "hard"
        players = ["Игрок" if seed == 0 else "Player", th.Player(bot, bot)]
        dataclasses.replace(th.Record.of(game), players=players).save(folder / f"{9 - seed}.json")
        os.utime(folder / f"{9 - seed}.json", (1e9 + seed, 1e9 + seed))
        found.append(game)
    return found


def test_the_figures_are_those_of_the_reviews(games):
    found, reviews = th.stats(), list(map(th.review, games))
    me, accounts = found.players[0], [review.players[0] for review in reviews]
    won = [game.winner == 0 for game in games]
    assert (found.games, me.name, me.games, me.wins) == (6, "Player", 6, sum(won))
    assert me.error == pytest.approx(
        sum(a.error for a in accounts) / sum(a.decisions for a in accounts)
    )
    assert [part.loss for part in me.history] == pytest.approx([a.error for a in accounts])
    assert [versus[:3] for versus in me.against] == [
        ("easy", 4, sum(won[:4])),
        ("hard", 2, sum(won[4:])),
    ]
    mistakes = [s for r in reviews for s in r.steps if s.error and s.event.player == 0]
    kinds = [kind_of(step.event.move, step.better) for step in mistakes]
    assert {habit.kind: habit.times for habit in me.mistakes} == {k: kinds.count(k) for k in kinds}
    assert list(found.to_frame().query("result == 'won'").score >= 100) == [True] * 6
    (line,) = th.plots.stats(found, ax=Figure().subplots()).lines
    assert line.get_ydata()[-1] == pytest.approx(me.error)


def test_a_damaged_record_is_named_and_skipped(cli, games):
    (cli.folder / "home" / "games" / "torn.json").write_text('{"format": "thousand-game"')
    with pytest.warns(UserWarning, match="torn.json: damaged"):
        assert th.stats().games == 6
    done = cli("stats", "--target", 100)
    assert (done.returncode, "torn.json" in done.stderr) == (0, True)
    assert done.stdout.startswith("5 games:")


def test_with_no_games(cli):
    assert cli.json("stats") == {"games": 0, "players": [], "history": [], "skipped": []}
    assert "no game has been saved" in cli.error("review")
