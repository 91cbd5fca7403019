"""The longest run of equal faces in n tosses."""

from itertools import groupby

from ways import chance, puzzle


@puzzle
def longest_run(n=10):
    tosses = [chance("HT") for _ in range(n)]
    return max(len(list(run)) for _, run in groupby(tosses))
