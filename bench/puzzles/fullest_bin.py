"""Throw balls into bins at random. How many are in the fullest?"""

from ways import chance, puzzle


@puzzle
def fullest_bin(balls=10, size=4):
    bins = [0] * size
    for _ in range(balls):
        bins[chance(range(size))] += 1
    return max(bins)
