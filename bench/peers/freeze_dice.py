"""A recursion over sorted rolls, in which only the highest dice are ever frozen."""

import sys
from collections import Counter
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement
from math import factorial, prod

best = [Fraction(0)]
for n in range(1, int(sys.argv[1]) + 1):
    total = Fraction(0)
    for roll in combinations_with_replacement(range(6, 0, -1), n):
        orders = factorial(n) // prod(map(factorial, Counter(roll).values()))
        total += orders * max(kept + best[n - k] for k, kept in enumerate(accumulate(roll), 1))
    best.append(total / 6**n)
print(best[-1])
