"""Icepool's largest set of matching dice."""

import sys

from icepool import d

balls, size = map(int, sys.argv[1:])
answer = d(size).pool(balls).largest_count()
for result, odds in zip(answer.outcomes(), answer.probabilities()):
    print(result, odds, sep="\t")
