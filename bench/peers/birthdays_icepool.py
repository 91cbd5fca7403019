"""Icepool's largest set of matching dice."""

import sys

from icepool import d

people, sharing, days = map(int, sys.argv[1:])
answer = d(days).pool(people).largest_count() >= sharing
for result, odds in zip(answer.outcomes(), answer.probabilities()):
    print(result, odds, sep="\t")
