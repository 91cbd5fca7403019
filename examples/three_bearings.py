"""Three compass bearings, none prime, lie in different quadrants and use the digits 1 to 9. Which?

Told just one of them at random, you could probably, but not certainly, deduce the others.

Sunday Times Teaser 3125, by Stephen Hogg.

    ways solve three_bearings
"""

from collections import Counter
from itertools import combinations

from ways import choose, distinct, is_prime, puzzle, require, solve

BEARINGS = [b for b in range(360) if not is_prime(b) and len(set(f"{b:03}") - {"0"}) == 3]


def possible():
    trio = choose(combinations(BEARINGS, 3))
    require(distinct(b // 90 for b in trio))
    require(distinct("".join(map(str, trio))))
    return trio


TRIOS = solve(possible)
SEEN = Counter(b for trio in TRIOS for b in trio)


@puzzle
def three_bearings():
    trio = choose(TRIOS)
    require(sum(SEEN[b] == 1 for b in trio) == 2)
    return trio
