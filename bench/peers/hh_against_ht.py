"""A count for each last toss and each lead."""

import sys
from fractions import Fraction

n = int(sys.argv[1])
heads, tails = ([int(lead == n) for lead in range(2 * n + 1)] for _ in range(2))
for _ in range(n - 1):
    ahead, behind = [0, *heads[:-1]], [*heads[1:], 0]
    heads, tails = [a + t for a, t in zip(ahead, tails)], [b + t for b, t in zip(behind, tails)]
ways = [h + t for h, t in zip(heads, tails)]
for winner, k in ("Alice", sum(ways[n + 1 :])), ("Bob", sum(ways[:n])), ("tie", ways[n]):
    print(winner, Fraction(k, 2**n), sep="\t")
