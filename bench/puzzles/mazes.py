"""Join a square of dots so that there is exactly one route between any two."""

from ways import choose, connected, neighbours, puzzle, require


@puzzle
def mazes(n=10):
    dots = [(r, c) for r in range(n) for c in range(n)]
    links = [(a, b) for a in dots for b in neighbours(a, dots) if a < b]
    doors = [link for link in links if choose([False, True])]
    require(connected(dots, doors), len(doors) == len(dots) - 1)
