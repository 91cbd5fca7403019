"""A dynamic program over shapes, one layer for each block, four bits a row."""

import sys
from collections import defaultdict


def staircase(n: int) -> int:
    layer = {0: 1}
    for _ in range(n * (n + 1) // 2):
        after = defaultdict(int)
        for shape, ways in layer.items():
            below = n
            for r in range(n):
                length = shape >> 4 * r & 15
                if length < below and length < n - r:
                    after[shape + (1 << 4 * r)] += ways
                below = length
        layer = after
    return sum(layer.values())


print(staircase(int(sys.argv[1])))
