"""Burnside's lemma by hand."""

import sys
from itertools import product
from math import factorial, gcd, prod


def fixed(counts: list[int], singles: int, length: int) -> int:
    """The rings kept by a move with `singles` beads in place and the rest in cycles of `length`."""
    total = 0
    for colours in product(range(len(counts)), repeat=singles):
        rest = [k - colours.count(colour) for colour, k in enumerate(counts)]
        if all(k >= 0 and k % length == 0 for k in rest):
            total += factorial(sum(rest) // length) // prod(factorial(k // length) for k in rest)
    return total


counts = list(map(int, sys.argv[1:]))
n = sum(counts)
rotations = sum(fixed(counts, 0, n // gcd(n, i)) for i in range(n))
flips = sum(fixed(counts, 1 if n % 2 else 2 * (i % 2), 2) for i in range(n))
print((rotations + flips) // (2 * n))
