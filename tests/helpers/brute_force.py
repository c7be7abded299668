"""Slow, plain answers that use nothing but `Game`, and rule sets small enough for them."""

import functools
import itertools
from collections import Counter

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

import thousand as th


@st.composite
def small_rules(draw, dice=3, steps=7, groups=5):
    unit = draw(st.sampled_from([1, 5]))
    faces = st.sampled_from([*"123456", "11", "22", "12", "34", "111", "123"])
    points = st.integers(1, 4).map(unit.__mul__)
    zones = st.tuples(st.integers(0, 6 * unit), st.integers(0, 3 * unit))
    try:
        rules = th.Rules(
            dice=draw(st.integers(1, dice)),
            target=draw(st.integers(3, steps)) * unit,
            exact_finish=draw(st.booleans()),
            opening=draw(st.integers(0, 4 * unit)),
            traps=[(low, low + width) for low, width in draw(st.lists(zones, max_size=2))],
            partial_keep=draw(st.booleans()),
            partial_bank=draw(st.booleans()),
            must_roll_hot_dice=draw(st.booleans()),
            scoring=draw(st.dictionaries(faces, points, min_size=2, max_size=groups)),
        )
        th.Game(rules)
    except th.InvalidInputError:
        reject()
    return rules


@functools.cache
def rolls(dice):
    counts = Counter(tuple(sorted(r)) for r in itertools.product(range(1, 7), repeat=dice))
    return [(roll, ways / 6**dice) for roll, ways in counts.items()]


def game_at(rules, me, opponent, turn, dice):
    return th.Game(rules, position=th.Position(scores=(me, opponent), turn=turn, dice_left=dice))


def value_iteration(rules, players=(None, None)):
    """Player 0's chance at every turn start, as `[to move, mover's score, other's score]`.

    A player is a function from a game to its move, or None for best play. The iteration starts
    from a half everywhere, which is what endless play is worth.
    """
    scores = range(0, rules.target, rules.step)
    states = [
        (seat, me, other, turn, dice)
        for seat, me, other, turn in itertools.product((0, 1), scores, scores, scores)
        for dice in range(1, rules.dice + 1)
        if me + turn < rules.target
    ]
    number = {state: n for n, state in enumerate(states)}
    won_by = {1: len(states), 0: len(states) + 1}

    @functools.cache
    def options(player, me, other, turn, dice):
        """For each roll: its chance, and where each of the player's moves leads."""
        game, found = game_at(rules, me, other, turn, dice), []
        if game.over:
            return [(1.0, [game.position])]
        for roll, chance in rolls(dice):
            game.roll(roll)
            moves = game.legal_moves()
            ends = [] if moves else [game.position]
            for move in [player(game)] if player and moves else moves:
                game.play(move)
                ends.append(None if game.winner is not None else game.position)
                game.undo()
            game.undo()
            found.append((chance, ends))
        return found

    def index(seat, end):
        if end is None:
            return won_by[seat]
        return number[seat ^ end.to_move, end.me, end.opponent, end.turn, end.dice_left]

    owner, chances, starts, targets = [], [], [], []
    for n, (seat, *position) in enumerate(states):
        for chance, ends in options(players[seat], *position):
            owner.append(n)
            chances.append(chance)
            starts.append(len(targets))
            targets += [index(seat, end) for end in ends]
    owner, chances, starts, targets = map(np.array, (owner, chances, starts, targets))
    maximises = np.array([states[n][0] == 0 for n in owner])

    value = np.array([0.5] * len(states) + [0.0, 1.0])
    for _ in range(4000):
        reached = value[targets]
        best = np.where(
            maximises, np.maximum.reduceat(reached, starts), np.minimum.reduceat(reached, starts)
        )
        new = np.bincount(owner, chances * best)
        change, value[:-2] = abs(new - value[:-2]).max(), new
        if change < 1e-14:
            break
    else:
        reject()  # a game whose turns count too seldom for this method
    starts = itertools.product((0, 1), scores, scores)
    found = [value[number[*start, 0, rules.dice]] for start in starts]
    return np.reshape(found, (2, len(scores), len(scores)))
