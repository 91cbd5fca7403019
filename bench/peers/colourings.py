"""A dynamic program over the latest colour in each column, cell by cell, two bits a column."""

import sys
from collections import defaultdict


def colourings(n: int) -> int:
    layer = {0: 1}
    for _ in range(n):
        for c in range(n):
            after = defaultdict(int)
            for front, ways in layer.items():
                above, left = front >> 2 * c & 3, front << 2 >> 2 * c & 3
                for colour in 1, 2, 3:
                    if colour != above and colour != left:
                        after[front ^ (above ^ colour) << 2 * c] += ways
            layer = after
    return sum(layer.values())


print(colourings(int(sys.argv[1])))
