"""Compositions of n in which neighbouring parts differ. OEIS A003242."""

from ways import choose, puzzle, require


@puzzle
def carlitz(n=6):
    parts = []
    while sum(parts) < n:
        parts.append(choose(range(1, n - sum(parts) + 1)))
    require(all(a != b for a, b in zip(parts, parts[1:])))
