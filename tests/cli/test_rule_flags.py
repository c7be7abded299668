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


@pytest.mark.parametrize("zones", ["[[500,600],[200,295]]", "200-295,500-600"])
def test_flags_that_give_the_same_traps_in_two_forms_agree(zones):
    flags = RuleFlags(trap=True, trap_zone=["200-295"], switches=[f"traps={zones}"])
    assert flags.over(th.Rules()).traps == ((200, 295), (500, 600))
    with pytest.raises(th.InvalidInputError, match="two different values"):
        RuleFlags(trap=True, switches=[f"traps={zones}"])


def test_a_flag_that_overrides_another_is_warned_of():
    with pytest.warns(UserWarning, match="'opening' two different values"):
        assert RuleFlags(start=True, opening=100).over(th.Rules()).opening == 100
    with pytest.warns(UserWarning, match="'12345' two different values"):
        flags = RuleFlags(switches=["extra_scoring.12345=125", "extra_scoring.12345=150"])
    assert flags.over(th.Rules()).scoring["12345"] == 150
