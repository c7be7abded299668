"""Names and parameters that cannot be made into a strategy."""

import pytest

import thousand as th


@pytest.mark.parametrize("typed", ["threshold 20", "threshold=20", "Threshold20"])
def test_a_mistyped_threshold_is_offered_back_with_its_own_number(typed):
    with pytest.raises(th.InvalidInputError, match="threshold:20"):
        th.strategy(typed)


def test_a_strategy_that_is_already_made_says_why_it_takes_no_parameter():
    made = th.strategy(lambda turn, *, limit=20: turn >= limit)
    with pytest.raises(th.InvalidInputError, match="already made; give its function"):
        th.strategy(made, limit=30)
