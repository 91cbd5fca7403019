"""Keeps each card that is the least of its rotations. Such a card starts with its least symbol."""

import sys
from collections.abc import Iterator
from itertools import product


def cards(sides: int, symbols: int) -> Iterator[tuple[int, ...]]:
    for first in range(symbols):
        for card in product([first], *[range(first, symbols)] * (sides - 1)):
            for i in range(1, sides):
                if card[i] == first and card[i:] + card[:i] < card:
                    break
            else:
                yield card


sides, symbols = map(int, sys.argv[1:])
line = "(" + ", ".join(["%d"] * sides) + ")\n"
sys.stdout.writelines(line % card for card in cards(sides, symbols))
