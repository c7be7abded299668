"""The pocket card, held against a player who has nothing but its printed text."""

import random
import re

import numpy as np
import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK
from thousand.pocket import climb, search
from thousand.pocket.judge import Judge

PIG = th.Rules.load("pig")
TRAP = th.Rules(target=250, traps=[(100, 150)])
TINY_FOLK = SMALL_FOLK.replace(
    target=110, barrel=90, barrel_tries=1, barrel_falls=0, dump_truck=65, partial_keep=True
)
COUNTS = ["one", "two", "three", "four", "five", "six"]


def dice_in(words):
    return [COUNTS.index(word) + 1 for word in re.findall("|".join(COUNTS), words)]


class Reader(th.Strategy):
    """Follows the English text line by line, and fails on a line that it does not know."""

    def __init__(self, text):
        self.advice = text[text.index("Go through") :].partition("EXAMPLE")[0]
        self.sections = {}
        for paragraph in self.advice.split("\n\n"):
            heading, *lines = (" ".join(part.split()) for part in paragraph.split("\n  - "))
            self.sections[heading.split()[0] if heading else ""] = heading, lines
        rows = re.findall(r"^    (\D+ (?:die|dice)) +(\d+)(?: +\(but (\d+))?", self.advice, re.M)
        self.limits = {
            dice: (int(limit), int(partial or limit))
            for words, limit, partial in rows
            for dice in dice_in(words)
        }

    def choose(self, game, rng):
        now, moves, rules = game.position, game.legal_moves(), game.rules
        keeps, scored = [move for move in moves if not move.bank], th.score(now.roll, rules)
        wins = now.me + now.turn + moves[0].points >= rules.target
        if not keeps or wins or (not rules.barrel_jump and moves[0].points >= self.need(game)):
            return moves[0]
        choice = self.choice(now, keeps) if "CHOOSE" in self.sections else keeps[0]
        bank = next((move for move in moves if move.bank and move.points == scored), None)
        for line in self.sections["DECIDE"][1]:
            verb, condition = line.split(" if ", 1)
            if self.holds(condition, game, choice, bank):
                return bank if verb == "Bank" else choice
        return choice

    def need(self, game):
        now, barrel = game.position, game.rules.barrel
        return (barrel if now.me < barrel else game.rules.target) - now.me - now.turn

    def choice(self, now, keeps):
        for line in self.sections["CHOOSE"][1]:
            n, held = int(re.search(r"\d+|$", line)[0] or 0), now.me + now.turn
            fewest = min(keeps, key=lambda move: (len(move.keep), -move.points))
            if line.startswith("Cross out"):
                keeps, found = [move for move in keeps if held + move.points < n] or keeps, []
            elif "add up to exactly" in line:
                found = [move for move in keeps if held + move.points == n]
            elif "every die that you rolled" in line:
                found = [move for move in keeps if len(move.keep) == len(now.roll)]
            elif "choose the one worth most" in line:
                found = keeps if keeps[0].points >= fewest.points + n else []
            else:
                assert line.startswith("Otherwise choose as few dice")
                found = [fewest]
            if found:
                return found[0]

    def holds(self, condition, game, choice, bank):
        now, rules = game.position, game.rules
        if condition == "the rules forbid the bank.":
            return bank is None
        if condition.startswith("your choice leaves"):
            return choice.dice_left in dice_in(condition)
        if condition.startswith("the turn's points are at least the limit"):
            limit = self.limits[choice.dice_left][choice.points < bank.points]
            for name, sign in (("ADD", 1), ("SUBTRACT", -1)):
                heading, lines = self.sections.get(name, ("0", []))
                count = sum(self.holds(line, game, choice, bank) for line in lines)
                limit += sign * count * int(re.search(r"\d+", heading)[0])
            return now.turn + bank.points >= limit
        n, new = int(re.search(r"\d+|$", condition)[0] or 0), now.me + now.turn + bank.points
        lead, zones = now.me - now.opponent, re.findall(r"(\d+)-(\d+)", condition)
        if ", and you began" in condition:
            threat, own = condition.split(", and you began")
            began_on = int(re.search(r"\d+", own)[0])
            return now.me >= began_on and self.holds(threat, game, choice, bank)
        meanings = {
            "puts you on the barrel": new >= rules.barrel,
            "that of the dump truck": new == rules.dump_truck,
            "would be exactly": new == n,
            "(that is": any(int(a) <= new <= int(b) for a, b in zones),
            "score before this turn was": now.me >= n,
            f"new score would be {n} or more": new >= n,
            "not behind the opponent, and your lead": 0 <= lead < n,
            "the opponent led by": -lead >= n,
            "this turn you led by": lead >= n,
            "opponent has": now.opponent >= n,
            "opponent is on the barrel": now.opponent == rules.barrel,
            "You have two bolts": now.standings[now.to_move].bolts == 2,
        }
        [meaning] = [value for words, value in meanings.items() if words in condition]
        return meaning


def random_card(rules, seed):
    """A card with about half of the lines that the search could give it."""
    chance, card = random.Random(seed), climb.first_guess(rules)
    most = climb._small_turn(rules) * 3
    lines = {n: chance.choice(values) for n, values in climb._lines_to_try(rules).items()}
    card = card._replace(
        limits=np.array([limit and chance.randrange(most) for limit in card.limits]),
        partial_limits=np.array([chance.randrange(3) * rules.partial_keep for _ in card.limits]),
        rush_against=card.barrel or rules.target // rules.step // 2,
        more=2,
        less=1,
        **{name: max(value, 0) for name, value in lines.items() if chance.random() < 0.5},
    )
    return climb._without_unused(card)


@pytest.mark.parametrize(
    "rules",
    [
        TRAP,
        th.Rules(target=200, opening=50, partial_bank=True, must_roll_hot_dice=True),
        th.Rules.load("farkle", target=1500),
        SMALL_FOLK,
        SMALL_FOLK.replace(barrel_jump=True, overtake_from_level=True, partial_keep=True),
        SMALL_FOLK.replace(barrel_jump=True, exact_finish=True),
    ],
    ids=["trap", "banks", "farkle", "folk", "variants", "exact jump"],
)
def test_any_card_plays_what_its_text_says(rules):
    for seed in range(8):
        numbers = random_card(rules, seed)
        card, russian = (th.Card(rules, numbers, 0.0, lang) for lang in ("en", "ru"))
        reader = Reader(card.text)
        advice = re.sub(r"\(that\s+is[^)]*\)", "", reader.advice)
        assert len(re.findall(r"\d+", advice)) == card.numbers
        assert re.findall(r"\d+", card.text) == re.findall(r"\d+", russian.text)
        assert not re.search("[a-zA-Z]", russian.text.encode("cp866").decode("cp866"))
        assert max(map(len, (card.text + "\n" + russian.text).splitlines())) <= 80

        def checked(game, rng, card=card, reader=reader):
            move = reader.choose(game, rng)
            assert card.choose(game, rng) == move, game.position
            return move

        # The table, which gives `overall`, plays the reader's games roll for roll.
        by_text, by_table = (
            th.simulate(player, "by-dice", rules, games=10, seed=1, per_game=True).per_game
            for player in (checked, card)
        )
        assert by_text.equals(by_table)


@pytest.mark.parametrize(("rules", "most"), [(TRAP, 4), (PIG, 1), (TINY_FOLK, 6)])
def test_a_short_card_is_graded_exactly_and_beats_the_simple_rule(rules, most):
    card = th.card(rules, numbers=most)
    assert card.numbers <= most
    assert card.overall == pytest.approx(th.match(card, "optimal", rules).overall, abs=1e-9)
    assert card.overall > th.match("by-dice", "optimal", rules).overall


def test_the_example_is_a_move_that_the_card_makes():
    card = th.card(TRAP, numbers=4)
    example = " ".join(card.text.partition("EXAMPLE")[2].split())
    found = re.search(r"score is (\d+).*aside (\d+).*now roll ([\d ]+)\.", example)
    position = th.Position(scores=(int(found[1]), 0), turn=int(found[2]), roll=found[3].split())
    move = card.choose(th.Game(TRAP, position=position), None)
    said = f"bank {position.turn + move.points}" if move.bank else f"{str(move)[5:]} and roll"
    assert example.endswith(f"{said}.")
    assert "1 1 1 = 100" in card.text


def test_the_estimate_for_falling_scores_is_near_the_exact_chance():
    guess = climb.first_guess(TINY_FOLK)
    judge = Judge(TINY_FOLK, guess)
    for card in (guess, guess._replace(more=4, more_if_threatened=10)):
        assert 0.5 - judge.chances([card])[0] == pytest.approx(0.5 - judge.grade(card), rel=0.15)


def test_the_command(cli):
    card = th.card(PIG, numbers=1)
    assert cli.json("card", "--rules", "pig", "--numbers", 1) == {
        "overall": pytest.approx(card.overall),
        "numbers": card.numbers,
        "text": card.text,
        "exact": True,
        "games": None,
    }
    assert "В памятке" in cli.text("card", "--target", 50, "--lang", "ru")


def test_a_card_is_kept_only_for_the_search_that_made_it(monkeypatch):
    monkeypatch.setattr(search, "STORE_AFTER_SECONDS", 0.0)
    found = search._find.__wrapped__(PIG, 2)
    monkeypatch.setattr(search, "_search", None)
    again = search._find.__wrapped__(PIG, 2)
    assert (th.Card(PIG, *again).text, again[1]) == (th.Card(PIG, *found).text, found[1])
    monkeypatch.setattr(search, "SEARCH_VERSION", search.SEARCH_VERSION + 1)
    with pytest.raises(TypeError, match="not callable"):
        search._find.__wrapped__(PIG, 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "most", "at_least"),
    [("thousand", 30, 0.4908), ("thousand", 10, 0.49), ("folk", 10, 0.492)],
)
def test_the_cards_of_the_real_games_are_strong(rules, most, at_least):
    card = th.card(rules, numbers=most)
    assert card.numbers <= most
    assert card.overall >= at_least
    assert "EXAMPLE" in card.text
