"""A count for each longest run so far and each present run."""

import sys
from fractions import Fraction

n = int(sys.argv[1])
ways = [[], [0, 1]]
for tosses in range(2, n + 1):
    after = [[0] * (best + 1) for best in range(tosses + 1)]
    for best, runs in enumerate(ways):
        for run in range(1, len(runs)):
            after[best][1] += runs[run]
            after[max(best, run + 1)][run + 1] += runs[run]
    ways = after
for best in range(1, n + 1):
    print(best, Fraction(sum(ways[best]), 2 ** (n - 1)), sep="\t")
