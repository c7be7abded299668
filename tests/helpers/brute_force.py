"""Slow, plain answers that use nothing but `Game`, and rule sets small enough for them."""

import functools
import itertools
from collections import Counter

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st
from scipy import sparse

import thousand as th


@st.composite
def small_rules(draw, dice=3, steps=7, groups=5, folk=False):
    unit = draw(st.sampled_from([1, 5]))
    faces = st.sampled_from([*"123456", "11", "22", "12", "34", "111", "123"])
    points = st.integers(1, 4).map(unit.__mul__)
    zones = st.tuples(st.integers(0, 6 * unit), st.integers(0, 3 * unit))
    keys = {
        "dice": draw(st.integers(1, dice)),
        "target": draw(st.integers(3, steps)) * unit,
        "exact_finish": draw(st.booleans()),
        "opening": draw(st.integers(0, 4 * unit)),
        "traps": [(low, low + width) for low, width in draw(st.lists(zones, max_size=2))],
        "partial_keep": draw(st.booleans()),
        "partial_bank": draw(st.booleans()),
        "must_roll_hot_dice": draw(st.booleans()),
        "scoring": draw(st.dictionaries(faces, points, min_size=2, max_size=groups)),
    }
    try:
        rules = th.Rules(**keys)
        if folk:
            rules = rules.replace(**draw(_folk_switches(rules)))
        th.Game(rules)
    except th.InvalidInputError:
        reject()
    return rules


@st.composite
def _folk_switches(draw, rules):
    def steps(most, least=0):
        return draw(st.integers(least, max(most, least))) * rules.step

    barrel = steps((rules.target - 1) // rules.step)
    return {
        "min_bank": steps(2),
        "barrel": barrel,
        "barrel_tries": draw(st.integers(0, 2)),
        "barrel_fine": steps(3, 1),
        "barrel_falls": draw(st.integers(0, 2)),
        "barrel_push": draw(st.booleans()),
        "bolt_fine": steps(2),
        "bolts_in_a_row": draw(st.booleans()),
        "bolts_when_stuck": draw(st.booleans()),
        "overtake_fine": steps(3),
        "barrel_jump": draw(st.booleans()),
        "overtake_from_level": draw(st.booleans()),
        "dump_truck": steps(((barrel or rules.target) - 1) // rules.step),
    }


@functools.cache
def rolls(dice):
    counts = Counter(tuple(sorted(r)) for r in itertools.product(range(1, 7), repeat=dice))
    return [(roll, ways / 6**dice) for roll, ways in counts.items()]


def _options(rules, player, position):
    """For each roll: its chance, and where each of the player's moves leads; None is a win."""
    game, found = th.Game(rules, position=position), []
    if game.over:
        return [(1.0, [game.position])]
    for roll, chance in rolls(position.dice_left):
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


def value_iteration(rules, players=(None, None), starts=((0, 0),)):
    """Player 0's chance at every turn start that can follow these, by `(to move, *standings)`.

    A player is a function from a game to its move, or None for best play.
    """

    @functools.cache
    def options(player, standings, turn, dice):
        return _options(rules, player, th.Position(scores=standings, turn=turn, dice_left=dice))

    def state_of(seat, position):
        mover = position.to_move
        sides = position.standings[mover], position.standings[1 - mover]
        return seat ^ mover, sides, position.turn, position.dice_left

    begun = (th.Game(rules, position=th.Position(scores=start)).position for start in starts)
    states = list({state_of(seat, at): None for at in begun for seat in (0, 1)})
    number = {state: n for n, state in enumerate(states)}
    owner, chances, firsts, targets = [], [], [], []
    for n, (seat, *position) in enumerate(states):  # it grows as new states are found
        for chance, ends in options(players[seat], *position):
            owner.append(n)
            chances.append(chance)
            firsts.append(len(targets))
            for state in (end and state_of(seat, end) for end in ends):
                if state and number.setdefault(state, len(states)) == len(states):
                    states.append(state)
                targets.append(number[state] if state else -1 - seat)
    maximises = np.array([states[n][0] == 0 for n in owner])
    value = _iterate(len(states), *map(np.array, (owner, chances, firsts, targets)), maximises)
    return {(s[0], *s[1]): value[n] for s, n in number.items() if not s[2]}


def _iterate(size, owner, chances, firsts, targets, maximises):
    """From a half everywhere, which is what endless play is worth. The last two values are ends."""
    value = np.array([0.5] * size + [0.0, 1.0])
    roll_of = np.searchsorted(firsts, np.arange(len(targets)), side="right") - 1
    sign = np.where(maximises, 1, -1)[roll_of]
    for _ in range(50):
        for _ in range(1000):
            best = sign[firsts] * np.maximum.reduceat(sign * value[targets], firsts)
            new = np.bincount(owner, chances * best)
            change, value[:size] = abs(new - value[:size]).max(), new
            if change < 1e-14:
                return value
        # Where turns seldom count that takes for ever, so follow the best moves so far to the end.
        chosen = np.lexsort((-sign * value[targets], roll_of))[firsts]
        steps = sparse.csr_array((chances, (owner, targets[chosen] % (size + 2))), (size, size + 2))
        ends = np.arange(size + 2) >= size
        while ends.sum() < (ends := ends | np.append(steps @ ends > 0, [True, True])).sum():
            pass
        live = np.flatnonzero(ends[:size])
        known = np.where(ends & (np.arange(size + 2) < size), 0.0, value)
        inner = sparse.eye_array(len(live)) - steps[live][:, live]
        value[live] = sparse.linalg.spsolve(inner.tocsc(), steps[live] @ known)
    raise AssertionError(f"value iteration did not converge: it still changes by {change}")


def from_the_start(rules, players=(None, None)):
    """Player 0's chance going first, and going second."""
    found, start = value_iteration(rules, players), th.Game(rules).position.standings
    return [found[seat, *start] for seat in (0, 1)]
