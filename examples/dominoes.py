"""In how many ways can dominoes tile a rectangle?

A classic. Two rows give the Fibonacci numbers, and squares of even side give OEIS A004003.

    ways count dominoes
    ways count dominoes height=2 width=1..12
    ways sample dominoes height=10 width=16 --draw floor.svg
"""

from itertools import product

from ways import choose, puzzle, require


@puzzle
def dominoes(height=8, width=8):
    ahead = set()  # The cells to come that an earlier domino reaches into.
    laid = []
    for x, y in product(range(width), range(height)):
        if (x, y) in ahead:
            ahead.remove((x, y))
            continue
        other = choose([(x + 1, y), (x, y + 1)])
        require(other[0] < width, other[1] < height, other not in ahead)
        ahead.add(other)
        laid.append(((x, y), other))
    return laid
