"""The pocket card, held against a player who has nothing but its printed text."""

import random
import re

import numpy as np
import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK, asked_and_compiled
from thousand.pocket import search

PIG = th.Rules.load("pig")
TINY_FOLK = SMALL_FOLK.replace(
    target=110, barrel=90, barrel_tries=1, barrel_falls=0, dump_truck=65, partial_keep=True
)
RULES = [
    pytest.param(th.Rules(), marks=pytest.mark.slow),
    th.Rules(target=200, opening=50, partial_bank=True, must_roll_hot_dice=True),
    th.Rules(target=400, traps=[(100, 200)]),
    th.Rules(target=150, partial_keep=False),
    th.Rules.load("farkle", target=1500),
    PIG,
]


class Reader(th.Strategy):
    """Plays from the English text, and counts the numbers in it that it has understood."""

    def __init__(self, text):
        self.text, self.understood = " ".join(text.split()), 0
        self.bonus = self.row("Bonus")
        self.close_bonus = self.row("Bonus when close")
        self.limit = self.row("Limit")
        (self.close,) = self.line("you need # or less.") or [0]
        (self.finish,) = self.line("Roll if you began the turn needing # or less.") or [0]
        (self.awkward,) = self.line("Roll if the bank would leave a need of # or less.") or [0]
        (self.handy,) = self.line("Bank if that leaves a need of # or less.") or [0]
        self.shunned = self.line("would make your score anything from # to #.") or [0, 0]
        self.threat, self.behind, self.dare = self.line(
            "If the opponent needs # or less, and you began the turn needing more than #, "
            "every limit is # higher."
        ) or [0, 0, 0]
        changes = re.findall(r"leaves a need of exactly (\d+) rates (\d+) (more|less)", self.text)
        self.leaving = {int(n): int(by) * (1 if way == "more" else -1) for n, by, way in changes}
        self.understood += 2 * len(changes)

    def read(self, pattern):
        found = re.search(pattern, self.text)
        numbers = [int(word) for word in " ".join(found.groups()).split()] if found else []
        self.understood += len(numbers)
        return numbers

    def row(self, label):
        return dict(enumerate(self.read(label + r"((?: \d+)+)"), 1))

    def line(self, sentence):
        return self.read(sentence.replace("#", r"(\d+)"))

    def choose(self, game, rng):
        now, moves, target = game.position, game.legal_moves(), game.rules.target
        began = target - now.me
        need = began - now.turn
        for move in moves:
            if move.bank and move.points >= need:
                return move

        bonus = self.close_bonus if need <= self.close else self.bonus

        def rating(move):
            extra = bonus.get(move.dice_left, 0) + self.leaving.get(need - move.points, 0)
            return move.points + extra, move.points, -len(move.keep)

        pick = max((move for move in moves if not move.bank), key=rating)
        scored = th.score(now.roll, game.rules)
        bank = next((move for move in moves if move.bank and move.points == scored), None)
        if bank is None or began <= self.finish or need - scored <= self.awkward:
            return pick
        if self.shunned[0] <= now.me + now.turn + scored <= self.shunned[1]:
            return pick
        if need - scored <= self.handy:
            return bank
        daring = target - now.opponent <= self.threat and began > self.behind
        enough = now.turn + scored >= self.limit[pick.dice_left] + self.dare * daring
        return bank if enough else pick


@pytest.mark.slow
def test_the_default_card_is_small_and_strong():
    card = th.card()
    assert card.numbers <= 30
    assert card.overall >= 0.49
    assert th.match("card", "optimal").overall == pytest.approx(card.overall, abs=1e-12)


@pytest.mark.parametrize("rules", RULES, ids=range(len(RULES)))
def test_the_card_plays_what_its_text_says(rules):
    card, chance = th.card(rules), random.Random(1)
    reader = Reader(card.text)
    assert reader.understood == card.numbers <= 30
    assert any(reader.shunned) == bool(rules.traps)

    scores = range(0, rules.target, rules.step)
    for _ in range(4000):
        me = chance.choice(scores[-40:] if chance.random() < 0.5 else scores)
        turn = chance.choice(range(0, rules.target - me, rules.step)[:60])
        roll = chance.choices(range(1, 7), k=chance.randint(1, rules.dice))
        position = th.Position(scores=(me, chance.choice(scores)), turn=turn, roll=roll)
        game = th.Game(rules, position=position)
        if game.legal_moves():
            assert card.choose(game, None) == reader.choose(game, None), position

    # The table, which gives `overall`, plays the reader's games roll for roll.
    by_text, by_table = (
        th.simulate(player, "by-dice", rules, games=50, seed=1, per_game=True).per_game
        for player in (reader, card)
    )
    assert by_text.equals(by_table)


@pytest.mark.slow
def test_both_languages_hold_the_same_numbers_on_one_page():
    english, russian = th.card().text, th.card(lang="ru").text
    assert re.findall(r"\d+", english) == re.findall(r"\d+", russian)
    for lines in (english.splitlines(), russian.splitlines()):
        assert len(lines) <= 45
        assert max(map(len, lines)) <= 80


def test_the_command(cli):
    card = th.card(PIG)
    assert cli.json("card", "--rules", "pig") == {
        "overall": pytest.approx(card.overall),
        "numbers": card.numbers,
        "text": card.text,
        "exact": True,
        "games": None,
    }
    assert "ПОБЕДА" in cli.text("card", "--target", 50, "--lang", "ru")


class WordsReader(Reader):
    """Plays a card that has no ratings."""

    def __init__(self, text):
        self.text, self.understood = " ".join(text.split()), 0
        counts = ["one", "two", "three", "four", "five", "six"]
        heading = re.search(r"Dice left to roll (.*?) Limit", self.text)[1]
        runs = re.findall(r"(\w+)(?: to (\w+))?", heading)
        self.limit = {
            dice + 1: limit
            for (first, last), limit in zip(runs, self.row("Limit").values(), strict=True)
            for dice in range(counts.index(first), counts.index(last or first) + 1)
        }
        never = [10**9]
        (self.close,) = self.line("if you stand on # or more") or never
        (self.take_all,) = self.line("all that scores if it is worth #") or never
        (self.finish,) = self.line("began the turn on # or more") or never
        (self.awkward,) = self.line("would make your score # or more") or never
        (self.handy,) = self.line("Bank if that makes your score # or more") or never
        (self.wary,) = self.line("With two bolts, bank from #") or never
        (self.overtake,) = self.line("overtakes the opponent, bank from #") or never
        self.threat, self.dare = self.line("opponent has # or more, every limit is #") or [0, 0]
        self.shunned = re.findall(r"anything from (\d+) to (\d+)", self.text)
        self.understood += 2 * len(self.shunned)

    def choose(self, game, rng):
        now, moves, rules = game.position, game.legal_moves(), game.rules
        goal = rules.barrel if now.me < rules.barrel else rules.target
        if now.me + now.turn + moves[0].points >= goal:
            return moves[0]
        keeps = [move for move in moves if not move.bank]
        pick = max(keeps, key=lambda move: (move.dice_left, move.points))
        takes_all = self.take_all <= keeps[0].points == th.score(now.roll, rules)
        if takes_all or now.me + now.turn >= self.close:
            pick = keeps[0]
        points = now.turn + th.score(now.roll, rules)
        total = now.me + points
        if not moves[0].bank or now.me >= self.finish or total >= self.awkward:
            return pick
        if total == rules.dump_truck or any(int(a) <= total <= int(b) for a, b in self.shunned):
            return pick
        wary = now.standings[now.to_move].bolts == 2 and points >= self.wary
        overtakes = now.me < now.opponent < total and points >= self.overtake
        limit = self.limit[pick.dice_left] + (self.dare if now.opponent >= self.threat else 0)
        return moves[0] if total >= self.handy or wary or overtakes or points >= limit else pick


@pytest.mark.parametrize(
    ("rules", "most", "at_least"),
    [
        pytest.param(th.Rules(), 10, 0.48, marks=pytest.mark.slow),
        (RULES[2], 4, 0.4),
        (RULES[3], 1, 0.4),
        (TINY_FOLK, 30, 0.48),
    ],
    ids=["ten", "four", "one", "folk"],
)
def test_a_card_in_words_plays_what_it_says(rules, most, at_least):
    card = th.card(rules, numbers=most)
    reader = WordsReader(card.text)
    assert reader.understood == card.numbers <= most
    assert "EXAMPLE" in card.text
    assert card.overall == pytest.approx(th.match(card, "optimal", rules).overall, abs=1e-9)
    assert card.overall >= at_least
    read, compiled = asked_and_compiled(rules, (card, "by-dice"), 60)
    assert np.array_equal(read, compiled)
    games = th.simulate(reader, "by-dice", rules, games=60, seed=7, per_game=True).per_game
    assert np.array_equal(games.iloc[:, 2:], read[:, 1:])


@pytest.mark.slow
def test_the_folk_card_speaks_of_its_rules_and_beats_by_dice():
    card = th.card(SMALL_FOLK)
    assert all(word in card.text for word in ("barrel", "bolts", "truck", "overtakes"))
    assert th.match(card, "by-dice", SMALL_FOLK).overall > 0.5


def test_the_russian_cards_fit_an_old_console():
    for card in (th.card(RULES[2], lang="ru"), th.card(TINY_FOLK, lang="ru")):
        assert card.text.encode("cp866").decode("cp866") == card.text
        assert not re.search("[a-zA-Z]", card.text)


def test_a_searched_card_is_kept(monkeypatch):
    monkeypatch.setattr(search, "LONG", 0.0)
    found = search._find.__wrapped__(RULES[3], 5, True)
    monkeypatch.setattr(search, "Judge", None)
    again = search._find.__wrapped__(RULES[3], 5, True)
    assert th.Card(RULES[3], again).text == th.Card(RULES[3], found).text
    assert again.overall == found.overall


@pytest.mark.slow
def test_the_card_of_the_full_folk_game_beats_by_dice():
    card = th.card("folk")
    assert (card.exact, card.games) == (False, 1_000_000)
    assert th.match(card, "by-dice", "folk", seed=1).ci95[0] > 0.5
