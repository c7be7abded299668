"""`thousand practice`."""

import shutil

import pytest

import thousand as th
from tests.helpers.games import SAMPLE, SHORT
from thousand.core.saved_games import games_folder
from thousand.play.practice import Answers, instructive, own_mistakes

EVENTS = [
    *("roll 1 5 2 3 3", "keep 5", "roll 2 3 4 6"),  # Ann gives up a little.
    *("roll 1 1 1 2 3", "keep 1", "roll 2 3 4 6"),  # The bot passes up a win.
    *("roll 1 1 1 4 6", "keep 1 1"),  # So does Ann.
]


@pytest.fixture
def saved():
    games_folder().mkdir(parents=True)
    players = [th.Player("Ann"), th.Player("easy", "easy")]
    th.Record(rules=SHORT, players=players, events=EVENTS).save(games_folder() / "game.json")


def test_only_people_s_mistakes_are_set_and_the_costliest_comes_first(saved):
    found = own_mistakes(lambda rules: True, "ann")
    assert [str(exercise.played) for exercise in found] == ["keep 1 1", "keep 5"]
    with pytest.raises(th.InvalidInputError, match="called 'Ben'"):
        own_mistakes(lambda rules: True, "Ben")


def test_a_miss_is_explained_and_comes_back_now_and_next_time(cli, saved):
    told = " ".join(cli.text("practice", typed="bakn\n\nkeep 1\nkeep 1\nbank\n").split())
    lost = th.solve(SHORT).advise(roll="11146")[-1].loss
    assert f"That loses {lost:.2%} of the chance to win" in told
    assert "Why: it wins the game." in told
    assert "Did you mean" in told
    assert "Position 1 again" in told
    assert told.endswith("Right at the first try: 1 of 2.")
    due = Answers.load().due(own_mistakes(lambda rules: True, None))
    assert [exercise.position.roll for exercise in due] == [(1, 1, 1, 4, 6)]


def test_without_saved_games_the_positions_are_real_mistakes():
    exercises = instructive(SHORT)
    assert len(exercises) > 5
    for _, now, played, loss in exercises:
        advice = th.solve(SHORT).advise(now.me, now.opponent, now.turn, roll=now.roll)
        assert advice[advice.index(played)].loss == loss > 0


def test_the_sample_of_version_1_still_names_the_same_positions(saved):
    shutil.copy(SAMPLE.with_name("practice-v1.json"), Answers.path())
    missed, learnt = own_mistakes(lambda rules: True, None)
    assert Answers.load() == Answers(learnt={learnt.key}, missed={missed.key})
