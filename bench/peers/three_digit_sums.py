"""A count for each pair of last digits."""

import sys

n = int(sys.argv[1])
ways = [[int(a == 0 and b > 0) for b in range(10)] for a in range(10)]
for _ in range(n - 1):
    ways = [[sum(ways[a][b] for a in range(10 - b - c)) for c in range(10)] for b in range(10)]
print(sum(map(sum, ways)))
