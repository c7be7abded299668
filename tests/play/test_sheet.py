import pytest

import thousand as th
from thousand.play import sheet
from thousand.text.words import Words


def lines_of(record):
    names = [player.name for player in record.players]
    heading, lines = sheet.write_sheet(Words("en"), record.replay(), names)
    return [heading, *lines]


def test_the_sheet_has_a_row_for_each_round_with_the_marks():
    record = th.Record(
        rules="folk",
        players=["Ann", "Ben", "Cy"],
        scores=[500, "520,bolts=2", "880,tries=2"],
        events=["+55", "bust", "bust", "+50", "set 1 770", "+150"],
    )
    assert [line.split() for line in lines_of(record)[:4]] == [
        ["Ann", "Ben", "Cy"],
        ["0", "500", "520", "880"],
        ["1", "+55", "0!", "-", "420/*", "-", "780\\*"],
        ["2", "+50", "50", "+150", "880=#", "730*"],
    ]


def test_eight_long_names_fit_and_stay_distinct():
    names = [f"Alexandra Smith-{letter}" for letter in "ABCDEFGH"]
    record = th.Record(rules="folk", players=names, events=["+150"] * 8 + ["bust"] * 24)
    heading, *lines = lines_of(record)
    assert len(set(heading.split())) == 8
    assert max(map(len, [heading, *lines])) < 80
    assert all(name in "".join(lines) for name in names)


def test_a_fix_is_refused_if_a_later_roll_would_end_otherwise():
    record = th.Record(rules=th.Rules(target=100), events=["+50", "bust", "roll 1 2 3 3 4"])
    with pytest.raises(th.InvalidInputError, match=r"round 2, A\. One of its rolls"):
        sheet.corrected_events(record, "AB", 1, 0, 95)
