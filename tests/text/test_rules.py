import pytest

import thousand as th
from thousand.text.rules import rules_line, rules_table


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("preset", ["thousand", "folk", "pig", "farkle"])
def test_the_rules_fit_a_screen(preset, lang):
    lines = rules_table(th.Rules.load(preset), lang).splitlines()
    assert len(lines) < 23
    assert max(map(len, lines)) < 80


def test_traps_are_pits_under_the_folk_rules_and_straights_are_named():
    folk = th.Rules.load("folk")
    assert "pits 200-295, 600-695" in rules_line(folk, "en")
    assert "straights 125 and 250" in rules_line(folk, "en")
    assert "Trap" not in rules_line(folk, "en") + rules_table(folk, "en")
    assert "Trap 500-600" in rules_line(th.Rules(traps=[(500, 600)]), "en")
    assert "other scoring" in rules_line(folk.replace(extra_scoring={"5": 10}), "en")
