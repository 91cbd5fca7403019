"""The keys of a frozen dict give a new set, which the run may change."""

# case plain count => 4

from ways import choose, puzzle, require

PRICES = {1: 2, 3: 4}


@puzzle
def left_over():
    a, b = choose(range(4)), choose(range(4))
    rest = PRICES.keys() - (a, b)
    rest.add(9)
    require(len(rest) == 3)
