"""The puzzle's own checks in a plain loop."""

import sys
from itertools import permutations


def count(digits: str) -> int:
    wanted, found = sorted(digits), 0
    for order in permutations(digits):
        if order[0] != "0" and sorted(str(2 * int("".join(order)))) == wanted:
            found += 1
    return found


print(count(sys.argv[1]))
