import io
import itertools

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.text import Text

import thousand as th
from tests.helpers.games import SAMPLE, SMALL_FOLK, played

matplotlib.use("agg")

SHORT = th.Rules(target=150)
ODD = r"_$\x$"  # as a formula it cannot be drawn, and a legend would leave it out


def odd():
    return th.strategy("easy", name=ODD)


def folder_of(record):
    record.save("game.json")
    return "."


FIGURES = {
    "chances": lambda: [SHORT],
    "banking": lambda: [odd(), SHORT],
    "difference": lambda: [odd(), "optimal", SHORT],
    "matrix": lambda: [th.tournament([odd(), "hard", "random"], SHORT, games=1000)],
    "ranking": lambda: [th.tournament([odd(), "hard", "random"], SHORT, games=1000)],
    "seats": lambda: [th.group_match([odd(), "by-dice", "random"], SHORT, games=300, seed=1)],
    "thresholds": lambda: [odd(), SHORT],
    "lengths": lambda: [odd(), "hard", SHORT],
    "mistakes": lambda: [odd(), SHORT],
    "stats": lambda: [folder_of(th.Record.of(played(1), [ODD, "B"]))],
    "game": lambda: [th.Record.of(played(1), [ODD, "B"])],
}


@pytest.fixture(autouse=True)
def never_shown(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pyplot, "show", lambda: pytest.fail("show() was called"))
    pyplot.close("all")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        yield


@pytest.mark.parametrize("name", th.plots.__all__)
def test_a_figure_returns_its_axes_and_keeps_names_as_text(name):
    figure, (other, ax) = pyplot.subplots(2)
    assert getattr(th.plots, name)(*FIGURES[name](), ax=ax) is ax
    assert pyplot.get_fignums() == [figure.number]
    assert not other.has_data()
    figure.savefig(drawn := io.StringIO(), format="svg")
    assert name == "chances" or ODD in drawn.getvalue()


def cell(ax, me, opponent):
    """The value that the map shows at these scores, by its own axes."""
    (image,) = ax.images
    left, right, bottom, top = image.get_extent()
    rows, columns = image.get_array().shape
    row, column = (
        (opponent - bottom) / (top - bottom) * rows,
        (me - left) / (right - left) * columns,
    )
    return image.get_array()[int(row), int(column)]


def test_the_maps_show_the_right_figure_at_the_right_scores():
    solution = th.solve(SHORT)
    assert cell(th.plots.chances(solution), 100, 35) == solution.win_probability(100, 35)

    def chase(me, opponent, turn):
        return turn >= (50 if opponent > me else 30)

    ax = th.plots.banking(chase, SHORT, dice_left=1)
    assert (cell(ax, 20, 25), cell(ax, 25, 20)) == (50, 30)
    assert cell(ax, 120, 0) is np.ma.masked
    ax = th.plots.difference(chase, "threshold:40", SHORT, dice_left=1)
    assert (cell(ax, 20, 25), cell(ax, 25, 20)) == (10, -10)


def test_the_lines_show_the_results():
    (line,) = th.plots.thresholds("easy", SHORT, points=[20, 30]).lines
    assert line.get_ydata()[1] == th.match("threshold:30", "easy", SHORT).overall
    (line,) = th.plots.lengths("easy", "hard", SHORT).lines
    assert line.get_ydata().sum() == pytest.approx(1)
    review = th.review(played(1))
    marks = sum(len(group.get_offsets()) for group in th.plots.game(review).collections)
    assert marks == sum(step.error > 0 for step in review.steps) > 0


@pytest.mark.parametrize("draw", [th.plots.matrix, th.plots.ranking])
def test_a_hundred_names_do_not_overlap(draw):
    ax = draw(th.tournament(["threshold:5..500"], SHORT))
    ax.figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
    assert len(boxes) == 100
    assert not any(box.overlaps(below) for box, below in itertools.pairwise(boxes))


def test_the_command(cli):
    cli.text("plot", "banking", "hard", "--dice-left", 2, "--target", 100, "--out", "a.png")
    cli.text("plot", "game", SAMPLE, "--out", "b.svg")
    cli.text("plot", "ranking", SAMPLE.with_name("tournament-v1.json"), "--out", "c.pdf")
    starts = [(cli.folder / name).read_bytes()[:4] for name in ("a.png", "b.svg", "c.pdf")]
    assert starts == [b"\x89PNG", b"<?xm", b"%PDF"]
    assert "two strategies" in cli.error("plot", "difference", "easy", "--out", "d.png")
    assert ".png, .svg or .pdf" in cli.error("plot", "chances", "--out", "d.txt")


def words_in(ax):
    return " ".join(" ".join(t.get_text() for t in ax.figure.findobj(Text)).split())


@pytest.mark.parametrize("name", [name for name in FIGURES if name not in ("game", "stats")])
def test_a_figure_names_its_rules(name):
    assert "to exactly 150" in words_in(getattr(th.plots, name)(*FIGURES[name]()))


def test_a_folk_map_marks_its_rules_and_says_what_it_shows():
    words = words_in(ax := th.plots.chances(SMALL_FOLK))
    marks = [label.get_text() for label in ax.child_axes[0].get_yticklabels()]
    assert marks == ["pit", "barrel", "truck"]
    assert "even" not in words
    assert "no bolts, tries or falls" in words
    assert cell(ax, 130, 60) == th.solve(SMALL_FOLK).win_probability(130, 60)
    plain = th.plots.chances(SHORT.replace(traps=[(50, 80)]))
    assert [label.get_text() for label in plain.child_axes[0].get_yticklabels()] == ["Trap"]


def test_panels_share_one_colour_scale():
    panels = th.plots.banking("by-dice", SHORT).figure.axes
    images = [image for panel in panels for image in panel.images]
    assert len(images) == 5
    assert len({image.get_clim() for image in images}) == 1
    assert sum(image.colorbar is not None for image in images) == 1


def test_a_ranking_shows_intervals_on_an_axis_that_shows_the_differences():
    result = th.tournament(["threshold:20..30", "random"], SHORT, games=2000, seed=1)
    table, ax = result.ranking, th.plots.ranking(result)
    assert list(ax.lines[0].get_xdata()) == list(table.overall)
    ends = [segment[:, 0].tolist() for segment in ax.collections[0].get_segments()]
    assert ends == table[["low", "high"]].to_numpy().tolist()
    left, right = th.plots.ranking(th.tournament(["threshold:20..30"], SHORT)).get_xlim()
    assert 0.4 < left < 0.5 < right < 0.6


def test_only_the_phases_that_the_rules_have_are_drawn():
    def phases(rules):
        ax = th.plots.mistakes("threshold:30", rules, by="phase")
        return [label.get_text() for label in ax.get_yticklabels()]

    assert phases(SHORT) == ["the finish", "the rest"]
    assert phases(SMALL_FOLK) == ["Start", "a pit", "the barrel", "the rest"]


def test_a_larger_table_has_a_line_for_each_player():
    result = th.group_match(["by-dice", "threshold:20", "by-dice"], SHORT)
    drawn = [line.get_ydata() for line in th.plots.seats(result).lines[1::2]]
    assert np.array_equal(drawn, result.by_seat)
    game = th.Game(SHORT, seats=8, seed=1)
    while not game.over:
        if game.roll().outcome == "scored":
            game.play(game.legal_moves()[0])
    chances = np.array([line.get_ydata() for line in th.plots.game(game).lines[1:]])
    assert chances.sum(axis=0) == pytest.approx(1)
    assert chances[:, -1].tolist() == [seat == game.winner for seat in range(8)]
    assert (np.diff(chances[:, 0]) < 0).all()


def test_a_long_title_stays_clear_of_the_colour_bar():
    player = th.strategy("easy", name="a strategy with a long name")
    ax = th.plots.difference(player, "by-dice:10,20,30,40,50", SHORT, dice_left=2)
    ax.figure.draw_without_rendering()
    assert ax.title.get_window_extent().x1 < ax.figure.axes[1].get_window_extent().x0


def test_names_keep_their_parameters_and_a_matrix_the_field_s_order():
    long = "hold_until_enough(many=120, few=20, late=35, early=45)"
    result = th.tournament({long: "easy", "best": "optimal"}, SHORT)
    assert long in words_in(th.plots.ranking(result))
    labels = th.plots.matrix(result, sort=False).get_yticklabels()
    assert [label.get_text() for label in labels] == [long, "best"]


def test_lengths_are_exact_unless_games_are_given():
    exact, sampled = (th.plots.lengths("easy", "hard", SHORT, games=n) for n in (None, 50_000))
    assert "exact)" in words_in(exact)
    assert "sampled from 50,000" in words_in(sampled)
    shares = [ax.lines[0].get_ydata()[:15] for ax in (exact, sampled)]
    assert shares[0] == pytest.approx(shares[1], abs=0.006)


def test_every_person_has_a_line_of_their_own():
    game = played(1)
    for n in range(5):
        th.Record.of(game, [f"A{n}", f"B{n}"]).save(f"{n}.json")
    lines = th.plots.stats(".").lines
    assert len({(line.get_color(), line.get_linestyle()) for line in lines}) == 10


def test_a_wrong_argument_is_named():
    with pytest.raises(th.InvalidInputError, match=r"of group_match\(\), not a Tournament"):
        th.plots.seats(th.tournament(["easy", "hard"], SHORT))
    with pytest.raises(th.InvalidInputError, match=r"of tournament\(\), not a str"):
        th.plots.matrix("result.json")
    for draw in (th.plots.mistakes, th.plots.banking):
        with pytest.raises(th.InvalidInputError, match="second argument is the rules"):
            draw("easy", "optimal")
