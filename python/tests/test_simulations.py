"""Functions that use `random`, asked exactly and by estimates."""

import math
import random
from fractions import Fraction
from random import uniform

import pytest

import ways

DECK = [1, 2, 3, 4]
RNG = random.Random()
ROLL = RNG.randint


def top():
    return DECK[0]


def deal():
    random.shuffle(DECK)
    return DECK[0] == top(), DECK[1]


def stick():
    x, y = sorted([uniform(0, 1), random.random()])
    return max(x, y - x, 1 - y) < 0.5


def dart():
    return math.hypot(random.random(), random.random()) < 1


def test_a_trial_gets_its_exact_answer():
    assert ways.mean(stick) == Fraction(1, 4)
    assert ways.mean(random.randint, 1, 6) == Fraction(7, 2)
    assert ways.mean(lambda: RNG.randint(1, 6) + ROLL(1, 4)) == 6


def test_a_run_shuffles_a_deck_for_itself_alone():
    assert ways.tally(deal) == {(True, card): Fraction(1, 4) for card in [1, 2, 3, 4]}
    assert DECK == [1, 2, 3, 4]


def test_what_has_no_exact_answer_has_an_estimate():
    with pytest.raises(ways.PuzzleError, match=r"ways\.estimate\(\)"):
        ways.mean(dart)
    found = ways.estimate(20_000, seed=1).mean(dart)
    assert abs(float(found) - math.pi / 4) < 2 * found.margin < 0.015
    assert found.value in found and 1 not in found and (found.runs, found.ways) == (20_000, 20_000)
    assert repr(found).startswith("about 0.7")
    assert found == ways.estimate(20_000, seed=1, threads=1).mean(dart) != ways.estimate(20_000).mean(dart)


def test_counts_and_tallies_can_be_estimated():
    estimator = ways.estimate(1000)
    assert estimator.count(lambda: ways.choose(range(10**6))).value == pytest.approx(10**6)
    odds = estimator.tally(lambda n: [random.randrange(n)], n=2)
    assert list(odds) == [(0,), (1,)] and sum(map(float, odds.values())) == pytest.approx(1)


@pytest.mark.parametrize("runs", [0, 2.5, dart])
def test_runs_are_a_whole_number(runs):
    with pytest.raises((TypeError, ValueError), match="write"):
        ways.estimate(runs)
