"""Walk from one corner of a square of dots to the opposite one, and meet no dot twice."""

from ways import choose, is_path, neighbours, puzzle, require


@puzzle
def corner_paths(n=12):
    dots = [(r, c) for r in range(n) for c in range(n)]
    links = [(a, b) for a in dots for b in neighbours(a, dots) if a < b]
    require(is_path([link for link in links if choose([False, True])], dots[0], dots[-1]))
