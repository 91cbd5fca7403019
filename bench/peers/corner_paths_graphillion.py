"""Paths between opposite corners."""

from dots import GraphSet, n

print(GraphSet.paths(0, n * n - 1).len())
