"""How many different triangular cards have a digit on each side, if a card may be rotated?

No digit is on a card twice, unless repeats are allowed.

The pixmit deck, from FiveThirtyEight's Riddler Classic.

    ways count pixmit
    ways count pixmit repeats=True
    ways list pixmit --draw deck.svg
    ways list pixmit sides=4 symbols=2 repeats=True
"""

from itertools import product
from math import cos, pi, sin

from ways import choose, disc, distinct, picture, polygon, puzzle, require, rotate, up_to


@puzzle
def pixmit(sides=3, symbols=10, repeats=False):
    card = choose(product(range(symbols), repeat=sides))
    require(repeats or distinct(card))
    up_to(card, rotate)
    return card


@picture(pixmit)
def face(result):
    """A polygon, with the digits clockwise from its bottom side."""
    half = pi / max(3, len(result))
    inner = 0.58 / sin(half)
    outer = (inner + 0.55) / cos(half)

    def spot(radius, angle):
        return -radius * sin(angle), -radius * cos(angle)

    yield polygon([spot(outer, (2 * side + 1) * half) for side in range(max(3, len(result)))], "ivory")
    for side, digit in enumerate(result):
        yield disc(spot(inner, 2 * side * half), digit, fill=digit, size=0.95)
