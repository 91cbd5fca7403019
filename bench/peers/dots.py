"""A square of dots as Graphillion's universe, row by row. The dots are numbered from 0."""

import sys

from graphillion import GraphSet

n = int(sys.argv[1])
links = [(a, b) for a in range(n * n) for b in (a + 1, a + n) if b < n * n and (b == a + n or b % n)]
GraphSet.set_universe(links, traversal="as-is")
