"""Games, asked from Python."""

import math
from fractions import Fraction

import pytest

import ways
from ways import chance, decide


def second_roll():
    die = chance(range(1, 7))
    if decide(["keep", "again"], sees=all) == "keep":
        return die
    return chance(range(1, 7))


def laps():
    done = 0
    while decide([False, True]):
        done += 1
    return done


def test_a_game_has_a_mean_and_a_tally():
    assert ways.mean(second_roll) == Fraction(17, 4)
    assert ways.tally(second_roll)[1] == Fraction(1, 12)
    assert ways.mean(laps) == math.inf


def test_a_strategy_is_data():
    rows = ways.using(others=True).strategy(second_roll)
    assert [(row.variables, row.option) for row in rows] == [
        ({"die": die}, "keep" if die > 3 else "again") for die in range(1, 7)
    ]
    line = second_roll.__code__.co_firstlineno + 2
    assert rows[5] == ways.Situation(line, {"die": 6}, "keep", 6, None, [("again", Fraction(7, 2))])
    assert ways.strategy(laps)[0].worth == math.inf


def test_a_strategy_is_drawn():
    assert ">again<" in ways.using(strategy=True).draw(second_roll).svg


def test_decide_explains_itself_outside_a_question():
    with pytest.raises(RuntimeError, match="decide is only for use inside a puzzle"):
        decide(["keep", "again"])
