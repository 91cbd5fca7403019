"""Where a slow question leads: `explain` for that question, and what is known at a limit."""

import pickle

import pytest

import ways
from ways import choose


def too_greedy():
    x = choose([5, 3, 8, 0])
    return x, len([0] * (10**12 if x == 0 else 10 - x))


def digits_in_a_row(n=30):
    total = 0
    for _ in range(n):
        total += choose(range(10))
    return total


def test_a_limit_carries_what_was_found():
    for ask, found in (ways.minimum, [(3, 7)]), (ways.tally, [(5, 5), (3, 7), (8, 2)]), (ways.count, []):
        with pytest.raises(ways.LimitError) as caught:
            ask(too_greedy) if found else ways.using(method="brute").count(too_greedy)
        assert caught.value.so_far == found
        assert pickle.loads(pickle.dumps(caught.value)).so_far == found
        assert any("not final" in note for note in getattr(caught.value, "__notes__", [])) == bool(found)


def test_explain_takes_the_question():
    explained = ways.using(question="maximum", method="walk").explain(digits_in_a_row)
    assert "`total` is a running total" in explained
    with pytest.raises(TypeError, match="`mean` does not take the option `by`"):
        ways.using(question="mean", by=0).explain(digits_in_a_row)
    with pytest.raises(ValueError, match="write one of"):
        ways.using(question="min")
