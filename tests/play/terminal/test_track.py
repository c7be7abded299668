import thousand as th
from thousand.play.terminal import track


def test_the_player_is_drawn_on_a_mark_only_when_standing_there():
    rules = th.Rules.load("folk")
    empty, places = track.draw(rules, rules.target), []
    for score in range(0, 885, 5):
        places.append(track.draw(rules, score).index("@"))
        in_pit = 200 <= score <= 295 or 600 <= score <= 695
        assert empty[places[-1]] == ("_" if in_pit else {555: "!", 880: "#"}.get(score, "."))
    assert places == sorted(places)
