"""A table over the open boxes and the upper score, with 252 hands and 462 sets of kept dice for each."""

import sys
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement

KEPT = [kept for size in range(5, -1, -1) for kept in combinations_with_replacement(range(1, 7), size)]
PLACE = {kept: place for place, kept in enumerate(KEPT)}
HANDS = KEPT[:252]
ONE_MORE = [[PLACE[tuple(sorted((*kept, die)))] for die in range(1, 7)] for kept in KEPT[252:]]
PARTS = [{PLACE[part] for size in range(6) for part in combinations(hand, size)} for hand in HANDS]


def scores(hand):
    counts, total = sorted(hand.count(face) for face in set(hand)), sum(hand)
    run = max(n for start in range(1, 7) for n in range(6) if set(range(start, start + n)) <= set(hand))
    lower = [total * (counts[-1] >= 3), total * (counts[-1] >= 4), 25 * (counts == [2, 3])]
    lower += [30 * (run >= 4), 40 * (run == 5), 50 * (counts == [5]), total]
    return [face * hand.count(face) for face in range(1, 7)] + lower


SCORES = [scores(hand) for hand in HANDS]


@cache
def best(boxes, upper):
    if not boxes:
        return Fraction(35 * (upper >= 63))
    rests = [(box, tuple(other for other in boxes if other != box)) for box in boxes]
    values = [
        max(s[box] + best(rest, min(63, upper + s[box] * (box < 6))) for box, rest in rests) for s in SCORES
    ]
    for roll in range(3):
        for places in ONE_MORE:
            values.append(sum(values[place] for place in places) / 6)
        if roll < 2:
            values = [max(values[place] for place in parts) for parts in PARTS]
    return values[-1]


print(best(tuple(range(int(sys.argv[1]), 13)), 0))
