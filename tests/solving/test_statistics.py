"""The statistics of saved games, against the reviews of the same games."""

import dataclasses
import os
import zipfile

import pandas as pd
import pytest
from matplotlib.figure import Figure

import thousand as th
from tests.helpers.games import SHORT, SMALL_FOLK, played
from thousand.cli.app import app
from thousand.solving import performances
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


def test_a_bot_with_a_person_s_name_is_marked(cli, tmp_path):
    for name, ben in (("a", th.Player("Ben")), ("b", th.Player("Ben", bot="easy"))):
        record = th.Record(rules=SHORT, players=(th.Player("Ann"), ben), events=["roll 2 2 3 4 6"])
        record.save(tmp_path / f"{name}.json")
    told = cli.text("stats", tmp_path, "--no-errors")
    assert "Ann: 0, Ben: 0" in told
    assert "Ann: 0, Ben (bot): 0" in told


def test_with_no_games(cli):
    assert cli.json("stats") == {
        "games": 0,
        "players": [],
        "history": [],
        "skipped": [],
        "estimated": False,
    }
    assert "no game has been saved" in cli.error("review")


@pytest.fixture
def family(tmp_path):
    """Games of typed totals under the folk rules. The last is between two people called Cy."""
    folder = tmp_path / "home" / "games"
    folder.mkdir(parents=True)
    games = [
        (["Ann", "Ben", "=Cy"], [500, 520, 880], ["+55", "bust", "+125"]),
        (["ann", "Ben", "=Cy"], [860, 880, 870], ["+30", "bust", "bust", "+200"]),
        (["Ben", "Ann"], [880, 0], ["+120"]),
        (["Cy", "Cy"], [880, 0], ["+120"]),
    ]
    for number, (names, scores, events) in enumerate(games):
        record = th.Record(rules="folk", players=names, scores=scores, events=events)
        dataclasses.replace(record, undos=3 if number == 2 else 0).save(folder / f"{number}.json")
        os.utime(folder / f"{number}.json", (1e9 + number, 1e9 + number))


@pytest.fixture
def no_solve(monkeypatch):
    monkeypatch.setattr(performances, "solve", lambda rules: pytest.fail("a solve was begun"))


def test_a_family_s_figures_need_no_solve(family, no_solve):
    players = {player.name: player for player in th.stats().players}
    assert list(players) == ["Ann", "Ben", "=Cy", "Cy 1", "Cy 2"]
    ann, ben = players["Ann"], players["Ben"]
    assert (ann.games, ann.wins, ann.losses, ann.best_turn, ann.undos) == (3, 1, 2, 200, 3)
    assert (ann.bolts, ann.trucks, ann.overtakes, ann.falls) == (0, 1, 1, 0)
    assert (ben.bolts, ben.trucks, ben.overtakes, ben.falls) == (2, 0, 0, 1)
    assert ann.against_people == (("Ben", 3, 1, 1), ("=Cy", 2, 1, 1))


def test_the_wins_are_printed_before_a_solve(games, no_solve, capsys):
    with pytest.raises(pytest.fail.Exception, match="a solve was begun"):
        app(["stats"], standalone_mode=False)
    assert "Against each opponent" in capsys.readouterr().out
    assert th.stats(errors=False).players[0].games == 6


def test_names_stay_text_in_a_spreadsheet(family, capsys):
    for name in ("family.csv", "family.xlsx"):
        app(["stats", "--out", name], standalone_mode=False)
    assert max(map(len, capsys.readouterr().out.splitlines())) <= 80
    table = pd.read_csv("family.csv")
    assert (list(table.name[:3]), list(table.wins[:3])) == (["Ann", "Ben", "'=Cy"], [1, 1, 1])
    with zipfile.ZipFile("family.xlsx") as book:
        assert b"<t>=Cy</t>" in book.read("xl/sharedStrings.xml")
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_errors_at_a_larger_table_are_those_of_the_review_and_called_estimates(tmp_path):
    game = th.Game(SHORT, seats=3, dice=["15233"])
    game.roll()
    game.play("keep 5")
    th.Record.of(game).save(tmp_path / "game.json")
    found = th.stats(tmp_path)
    assert found.estimated
    assert found.players[0].error == pytest.approx(th.review(game).players[0].error)
    assert found.players[0].error > 0
