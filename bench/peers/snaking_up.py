"""For each root, a dynamic program over the same states as the puzzle's, one layer for each step.

This measures the merging of states. Joining one forward and one backward sweep at the root is faster.
"""

import sys
from collections import defaultdict


def routes(n: int, root: int) -> int:
    label = [[n * y + (n - x if y % 2 else x + 1) for x in range(n)] for y in range(n)]
    goal = root * root
    layer = {(1, False, False): {3: 1}}  # (x, came up, passed) -> total -> ways
    for step in range(1, 2 * n - 2):
        after = defaultdict(lambda: defaultdict(int))
        for (x, came_up, passed), totals in layer.items():
            y = step - x
            for up, to_x, to_y in (False, x + 1, y), (True, x, y + 1):
                if to_x < n and to_y < n:
                    into = after[to_x, up, passed or (label[y][x] == root and up == came_up)]
                    more = label[to_y][to_x]
                    for total, ways in totals.items():
                        if total + more <= goal:
                            into[total + more] += ways
        layer = after
    return sum(totals.get(goal, 0) for (_, _, passed), totals in layer.items() if passed)


n = int(sys.argv[1])
for root in range(2, n * n):
    if ways := routes(n, root):
        print(root * root, ways, sep="\t")
