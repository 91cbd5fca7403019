"""Row by row, remembering only the sorted needs of the columns."""

import sys
from functools import cache
from itertools import combinations

n, k = map(int, sys.argv[1:])


@cache
def fill(needs: tuple[int, ...]) -> int:
    if not any(needs):
        return 1
    rows = combinations([c for c in range(n) if needs[c]], k)
    return sum(fill(tuple(sorted(need - (c in row) for c, need in enumerate(needs)))) for row in rows)


print(fill((k,) * n))
