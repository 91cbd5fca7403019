"""Hamiltonian cycles."""

from dots import GraphSet

print(GraphSet.cycles(is_hamilton=True).len())
