"""Icepool's own pairing of two sorted pools."""

import sys

from icepool import d

attack, defence, sides = map(int, sys.argv[1:])
answer = d(sides).pool(attack).sort_pair(">", d(sides).pool(defence)).size()
for result, odds in zip(answer.outcomes(), answer.probabilities()):
    print(result, odds, sep="\t")
