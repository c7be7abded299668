import pytest

import thousand as th
from thousand.cli.rule_flags import RuleFlags
from thousand.play.settings import Settings


def test_the_saved_rules_are_used_only_when_asked_for_and_else_mentioned():
    plain, saved = RuleFlags(), RuleFlags("settings", trap=True)
    assert plain.saved_rules_note(th.Rules(), "en") == ""
    Settings().apply(lambda settings: settings.set_rule("opening", "75"))
    assert plain.over(th.Rules()) == th.Rules()
    assert saved.over(th.Rules()) == th.Rules(opening=75, traps=[(500, 600)])
    assert "--rules settings" in plain.saved_rules_note(th.Rules(), "ru")
    assert plain.saved_rules_note(th.Rules(opening=75), "en") == ""


@pytest.mark.parametrize("setting", ["dump_truck=555,777", "barrel=300,600,880"])
def test_only_one_barrel_and_one_truck_are_modelled(setting):
    with pytest.raises(th.InvalidInputError, match=r"only one .* is modelled"):
        RuleFlags(switches=[setting]).over(th.Rules())
