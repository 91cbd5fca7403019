"""The best pay for each last six days."""

import sys

n = int(sys.argv[1])
best = {"": 0}
for day in range(n):
    pay, after = 10 + day * day % 7, {}
    for last, earned in best.items():
        for shift, gain in ("D", pay), ("N", pay * 3 // 2), ("-", 0):
            week = last + shift
            if week.endswith(("ND", "DDDD", "NNNN")) or len(week) == 7 and week.count("-") < 2:
                continue
            after[week[-6:]] = max(after.get(week[-6:], 0), earned + gain)
    best = after
print(max(best.values()))
