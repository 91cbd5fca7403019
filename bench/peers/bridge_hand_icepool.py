"""Icepool's deck, whose cards are their points."""

import sys

from icepool import Deck

answer = Deck({0: 36, 1: 4, 2: 4, 3: 4, 4: 4}).deal(int(sys.argv[1])).sum()
for result, odds in zip(answer.outcomes(), answer.probabilities()):
    print(result, odds, sep="\t")
