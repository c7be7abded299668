from thousand.play.terminal.screen import Screen
from thousand.text.words import Words


def test_paging_no_lines_shows_nothing(capsys):
    Screen(Words("en"), pause=0).page([])
    assert capsys.readouterr().out == ""
