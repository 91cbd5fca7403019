"""Balls in urns, and coins in a purse: odds that cancel, odds that never do, and totals that lie far apart."""

from fractions import Fraction

from ways import chance, puzzle, require


@puzzle
def polya(draws=4):
    """Each ball goes back with another of its colour. Every number of red ones is equally likely."""
    red = blue = 1
    for _ in range(draws):
        if chance([True, False], [red, blue]):
            red += 1
        else:
            blue += 1
    return red


@puzzle
def records(years=4):
    """Year k sets a record with probability 1/k."""
    total = 0
    for year in range(1, years + 1):
        total += chance([1, 0], [Fraction(1, year), 1 - Fraction(1, year)])
    return total


@puzzle
def purse(coins=3):
    total = 0
    for _ in range(coins):
        coin = chance({1: 3, 2: 2, 1000: 1, -7: 1, Fraction(1, 2): 1})
        require(coin != 2)
        total += coin
    return total


@puzzle
def two_dice_pools(dice=3):
    return sum(chance(range(1, 7)) - chance(range(1, 5)) for _ in range(dice))


# case chance tally:polya => 1 1/5 ;; 2 1/5 ;; 3 1/5 ;; 4 1/5 ;; 5 1/5
# case chance mean:polya draws=600 => 301
# case chance tally:records => 1 1/4 ;; 2 11/24 ;; 3 1/4 ;; 4 1/24
# case chance mean:records years=10 => 7381/2520
# case chance mean:purse coins=60 => 9965
# case chance mean:two_dice_pools dice=500 => 500
# case chance min:two_dice_pools dice=500 => -1500
