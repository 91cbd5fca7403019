"""A count for each sum and each last part."""

import sys

n = int(sys.argv[1])
ending_in, totals = [[0] * (n + 1) for _ in range(n + 1)], [1] + [0] * n
for size in range(1, n + 1):
    for last in range(1, size + 1):
        ending_in[size][last] = totals[size - last] - ending_in[size - last][last]
    totals[size] = sum(ending_in[size])
print(totals[n])
