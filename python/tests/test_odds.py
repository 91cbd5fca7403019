"""What a tally can do, and formulas."""

import math
import pickle
from fractions import Fraction

import pytest

import ways
from ways import chance, choose, require


def two_dice():
    return chance(range(1, 7)) + chance(range(1, 7))


def until_six():
    rolls = 1
    while chance(range(6)):
        rolls += 1
    return rolls


def deuce(p, lead=2):
    ahead = 0
    while abs(ahead) < lead:
        ahead += chance([1, -1], [p, 1 - p])
    return ahead > 0


def test_a_tally_is_a_dict_with_more():
    odds = ways.tally(two_dice)
    assert odds == {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}
    assert (odds.at_most()[3], odds.at_least()[3]) == (Fraction(1, 12), Fraction(35, 36))
    assert [odds.quantile(share) for share in (0, Fraction(1, 12), 0.09, 0.5, 1)] == [2, 3, 4, 7, 12]
    assert (odds.mean(), odds.variance(), odds.stdev()) == (7, Fraction(35, 6), math.sqrt(35 / 6))
    assert str(odds).splitlines()[5] == " 7   16.67%  1/6"
    assert repr(odds) == repr(dict(odds))
    assert pickle.loads(pickle.dumps(odds)).survival == 1
    assert ways.mean(chance, odds) == 7
    assert ">probability<" in odds.draw().svg


def test_a_tally_knows_how_likely_a_way_is():
    def even():
        die = chance(range(6))
        require(die % 2 == 0)
        return die

    assert ways.tally(even).survival == Fraction(1, 2)
    assert ways.tally(choose, "aab").survival is None


def test_the_least_of_endless_results():
    odds = ways.using(limit=2).tally(until_six)
    assert (odds, odds.rest) == ({1: Fraction(1, 6), 2: Fraction(5, 36)}, Fraction(25, 36))
    assert odds.at_least() == {1: 1, 2: Fraction(5, 6)}
    with pytest.raises(ValueError, match="raise `limit`"):
        odds.median()
    with pytest.raises(ValueError, match="left out"):
        odds.mean()


def test_a_result_stays_text_in_a_notebook():
    table = ways.tally(choose, ["<b>", "a"])._repr_html_()
    assert "&lt;b&gt;" in table and "<b>" not in table


def test_a_formula_is_called_and_solved():
    wins = ways.formula("p").mean(deuce)
    assert repr(wins) == "p**2/(2*p**2 - 2*p + 1)"
    assert (wins(Fraction(1, 3)), wins(0.5)) == (Fraction(1, 5), 0.5)
    assert wins.solve(0.2) == [Fraction(1, 3)]
    assert wins.solve(Fraction(1, 3)) == [pytest.approx(math.sqrt(2) - 1, abs=1e-15)]
    assert {result: str(odds) for result, odds in ways.formula("p").tally(deuce, lead=1).items()} == {
        False: "1 - p",
        True: "p",
    }


def test_a_formula_keeps_to_its_values():
    def rare(p):
        return chance([1, 0], [2 * p, 1 - 2 * p])

    mean = ways.formula("p").mean(rare)
    assert mean.solve(1.5) == []
    with pytest.raises(ValueError, match="negative"):
        mean(0.75)
    with pytest.raises(TypeError, match="has a value"):
        ways.formula("p").mean(rare, p=0.5)


def test_sympy_reads_a_formula():
    import sympy

    p = sympy.Symbol("p")
    assert sympy.simplify(sympy.sympify(ways.formula("p").mean(deuce)) - p**2 / (p**2 + (1 - p) ** 2)) == 0
