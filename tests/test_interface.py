"""The public names, arguments, flags and JSON keys, which every later release must keep.

`interface-1.0.txt` is what that release had, and `interface-1.1.txt` is what the next one added.
Neither is ever edited. What has come since is pinned in `interface-added.txt`; run this file as a
script to write it.
"""

import ast
import inspect
import json
import re
import shutil
import tempfile
from pathlib import Path

import pytest
import typer

import thousand as th
from tests.helpers.games import SMALL_FOLK
from thousand.cli.app import app
from thousand.strategies.base import Bot

SAMPLES = Path(__file__).parent / "samples"
RELEASED = [
    line
    for release in ("1.0", "1.1")
    for line in (SAMPLES / f"interface-{release}.txt").read_text().splitlines()
]
ADDED = SAMPLES / "interface-added.txt"


def arguments(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def members(kind):
    if kind in (th.Rules, th.Position, th.Move, th.Game, th.Record, th.Player):  # users make these
        yield f"{kind.__name__}{arguments(kind)}"
    own = [name for base in kind.__mro__ if "thousand" in base.__module__ for name in vars(base)]
    own += [name for base in kind.__mro__ for name in inspect.get_annotations(base)]
    internal = {*dir(Bot)} - {*dir(th.Strategy)} if issubclass(kind, Bot) else set()
    for name in sorted(set(own) - internal):
        if not name.startswith("_") and (kind, name) != (th.Advice, "parse"):
            member = getattr(kind, name, None)
            method = inspect.isfunction(member) or inspect.ismethod(member)
            yield f"{kind.__name__}.{name}{arguments(member) if method else ''}"


def results():
    """What is reached only through the public functions: classes, columns, and actions."""
    rules, game = th.Rules(target=50), th.Game(dice=["15233"])
    game.roll()
    solution, review = th.solve(rules), th.review(game)
    data, result = th.dataset(solution, 50, seed=1), th.tournament(["easy", "hard"], rules)
    folk = th.Game(rules.replace(bolt_fine=5), dice=["22346"])
    tuned = th.tune(lambda turn, n: turn >= n, {"n": (20, 20)}, rules)
    with tempfile.TemporaryDirectory() as folder:
        stats = th.stats(Path(shutil.copy(SAMPLES / "game-v1.json", folder)).parent)
    reached = review.steps[0], review.players[0], data.grade("easy"), folk.roll().effects[0]
    for found in (*reached, tuned, stats, stats.players[0]):
        yield from members(type(found))
    yield from members(type(th.game_facts("easy", "hard", rules)).__base__)
    frames = {
        "Solution.summary": solution.summary(),
        "Solution.to_frame": solution.to_frame(),
        "Solution.stop_table": solution.stop_table(),
        "Solution.stop_table under folk rules": th.solve(SMALL_FOLK).stop_table(),
        "Tuning.trials": tuned.trials,
        "compare_rules": th.compare_rules({"short": rules}),
        "mistakes by kind": th.mistakes("easy", rules, by="kind"),
        "Review.to_frame": review.to_frame(),
        "Dataset.to_frame": data.to_frame(),
        "Tournament.ranking": result.ranking,
        "Tournament.to_frame": result.to_frame(),
        "Simulation.per_game": th.simulate("easy", "hard", rules, games=1, per_game=True).per_game,
        "mistakes": th.mistakes("easy", rules),
        "sweep": th.sweep(lambda turn, n: turn >= n, {"n": [20]}, rules),
    }
    yield from (f"{name}: {' '.join(frame.keys())}" for name, frame in frames.items())
    yield f"actions: {', '.join(map(str, th.gymnasium_env().moves))}"


def interface():
    for name in th.__all__:
        found = getattr(th, name)
        if inspect.isclass(found):
            yield f"class {name}"
            yield from members(found)
        elif inspect.ismodule(found):
            yield from (f"{name}.{f}{arguments(getattr(found, f))}" for f in found.__all__)
        else:
            yield f"{name}{arguments(found)}"
    yield from results()
    for name, command in typer.main.get_command(app).commands.items():
        flags = (flag for p in command.params for flag in (*p.opts, *p.secondary_opts))
        yield f"thousand {name} {' '.join(flags)}"


def read(line):
    """A line's subject, what it lists in order, and what it lists in any order."""
    if call := re.fullmatch(r"([\w.]+)(\(.*\))", line):
        found = ast.parse(f"def f{call[2]}: pass").body[0].args
        by_place = [*found.posonlyargs, *found.args]
        defaults = [*[None] * (len(by_place) - len(found.defaults)), *found.defaults]
        given = zip([*by_place, *found.kwonlyargs], [*defaults, *found.kw_defaults], strict=True)
        names = [f"{a.arg}={ast.unparse(value)}" if value else a.arg for a, value in given]
        rest = {f"**{found.kwarg.arg}"} if found.kwarg else set()
        return f"{call[1]}()", names[: len(by_place)], {*names[len(by_place) :], *rest}
    if line.startswith("thousand "):
        _, command, *words = line.split()
        flags = {word for word in words if word.startswith("-")}
        return f"thousand {command}", [word for word in words if word not in flags], flags
    subject, _, columns = line.partition(": ")
    return subject, columns.split(), set()


def broken(released, current):
    """The released lines that the current ones no longer accept."""
    now = {subject: lists for subject, *lists in map(read, current)}

    def kept(line):
        subject, in_order, by_name = read(line)
        if subject not in now:
            return False
        new_order, new_names = now[subject]
        more = {*new_order[len(in_order) :], *new_names} - by_name
        required = subject.endswith("()") and any(word.isidentifier() for word in more)
        same_start = new_order[: len(in_order)] == in_order
        return same_start and by_name <= {*new_order, *new_names} and not required

    return [line for line in released if not kept(line)]


def added():
    return [line for line in interface() if line not in RELEASED]


def test_all_that_was_released_is_still_accepted():
    assert broken(RELEASED, interface()) == []


def test_new_names_are_pinned():
    assert added() == ADDED.read_text().splitlines()


@pytest.mark.parametrize(
    ("now", "breaks"),
    [
        ("f(a, b=1, c=2, *, d=3, e=4)", False),
        ("f(a, b=1, d=3)", False),
        ("f(a, c=2, b=1, *, d=3)", True),
        ("f(a, b=2, *, d=3)", True),
        ("f(a, b=1)", True),
        ("f(a, b=1, *, d=3, e)", True),
        ("g(a, b=1, *, d=3)", True),
    ],
)
def test_a_break_is_told_from_an_addition(now, breaks):
    assert bool(broken(["f(a, b=1, *, d=3)"], [now])) == breaks


CHANCES = "first second overall"
ADDED_KEYS = {
    "card": "exact games",
    "review game-v1.json": "passed_over passed_over_change estimated",
    "advise 1": "estimated",
    "advise --dice-left 1": "estimated",
}


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        (
            "rules",
            "version dice target exact_finish opening traps partial_keep partial_bank "
            "must_roll_hot_dice scoring",
        ),
        ("solve", "first_player_wins fewest_turns best_turn_points residual"),
        ("advise 1", "moves moves.keep moves.points moves.bank moves.win moves.loss"),
        ("advise --dice-left 1", "bank roll risk"),
        ("advise --dice-left 1 --why", "bank roll risk estimated why"),
        ("strategies", "strategies"),
        ("group-match easy hard easy", "names overall by_seat exact ci95 games unfinished seed"),
        ("match easy hard", f"names {CHANCES} exact ci95 games unfinished seed"),
        (
            "exploit easy",
            f"{CHANCES} mistakes mistakes.turn mistakes.roll mistakes.played mistakes.better "
            "mistakes.per_game mistakes.cost mistakes.loss mistakes.me mistakes.opponent",
        ),
        (
            "simulate easy hard",
            "names games wins losses draws unfinished win_rate ci95 first second seed",
        ),
        (
            "tournament easy random",
            "format version made_by rules seed names ranking win first sampled sampled.row "
            "sampled.column sampled.games sampled.unfinished sampled.low sampled.high",
        ),
        (
            "review game-v1.json",
            "players players.name players.decisions players.error players.luck start result steps "
            "steps.player steps.me steps.opponent steps.turn steps.event steps.luck steps.error "
            "steps.better steps.chance",
        ),
        ("card", "overall numbers text"),
        ("export stops --out {folder}/stops.csv", "file rows columns"),
    ],
)
def test_json_keys(words, keys, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(SAMPLES)
    app(
        [*words.format(folder=tmp_path).split(), "--target", "100", "--json"], standalone_mode=False
    )
    found = json.loads(capsys.readouterr().out)
    lists = {key: items[0] for key, items in found.items() if isinstance(items, list) and items}
    inner = [f"{key}.{k}" for key, item in lists.items() if isinstance(item, dict) for k in item]
    assert {*found, *inner} == {*keys.split(), *ADDED_KEYS.get(words, "").split()}


if __name__ == "__main__":
    ADDED.write_text("".join(f"{line}\n" for line in added()))
