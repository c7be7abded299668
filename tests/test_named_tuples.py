"""Programs unpack and index the named tuples that they get, so their fields can never change."""

import inspect
from pathlib import Path

import thousand as th

SAMPLES = Path(__file__).parent / "samples"
RELEASED = {
    "Effect": "kind player standing",
    "Habit": "kind times loss",
    "Performance": "time path player opponent score result decisions mistakes",
    "Standing": "score opened bolts tries falls",
    "StandingArrays": "score opened bolts tries falls",
    "Versus": "bot games wins losses",
}
ADDED = {"Rivalry": "name games wins losses"}


def named_tuples(value, seen):
    """Yield each named tuple that can be reached through items and public attributes."""
    if id(value) in seen:
        return
    seen[id(value)] = value  # Holding the value keeps its id from being used again.
    inside = []
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        yield type(value).__name__, " ".join(value._fields)
    if isinstance(value, tuple | list | dict):
        inside = value.values() if isinstance(value, dict) else value
    elif type(value).__module__.startswith("thousand") and not inspect.isroutine(value):
        inside = [getattr(value, name) for name in dir(value) if not name.startswith("_")]
    for each in inside:
        yield from named_tuples(each, seen)


def public_results(folder):
    rules, shown = th.Rules(target=50), []

    def spy(positions, moves):
        shown.append(positions)
        return 0 * positions.me

    game = th.Game(rules.replace(bolt_fine=5), dice=["22346"])
    game.roll()
    for players in (["Ann", th.Player("easy", "easy")], ["Ann", "Ben"]):
        record = th.Record(rules=rules, players=players, events=["roll 1 5 2 3 3", "keep 5"])
        record.save(folder / f"{len(list(folder.iterdir()))}.json")
    solution = th.solve(rules)
    return [
        *(game, record, th.review(record), th.stats(folder), th.dataset(solution, 5, seed=1)),
        *(solution.advise(roll="15233"), solution.stop_or_roll(dice_left=1)),
        *(th.match(spy, "easy", rules), shown[0], th.facts("easy", rules)),
        *(th.game_facts("easy", "hard", rules), th.best_response("easy", rules)),
        th.simulate("easy", "hard", rules, games=1),
        *(th.Tournament.load(path) for path in SAMPLES.glob("tournament-v[12].json")),
    ]


def test_named_tuples_have_the_fields_with_which_they_were_released(tmp_path):
    folder = tmp_path / "games"
    folder.mkdir()
    assert dict(named_tuples(public_results(folder), {})) == RELEASED | ADDED
