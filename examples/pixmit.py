"""How many different triangular cards have a digit on each side, if a card may be rotated?

No digit is on a card twice, unless repeats are allowed.

The pixmit deck, from FiveThirtyEight's Riddler Classic.

    ways count pixmit
    ways count pixmit repeats=True
    ways list pixmit sides=4 symbols=2 repeats=True
"""

from itertools import product

from ways import choose, distinct, puzzle, require, rotate, up_to


@puzzle
def pixmit(sides=3, symbols=10, repeats=False):
    card = choose(product(range(symbols), repeat=sides))
    require(repeats or distinct(card))
    up_to(card, rotate)
    return card
