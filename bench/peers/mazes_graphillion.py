"""Spanning trees."""

from dots import GraphSet

print(GraphSet.trees(is_spanning=True).len())
