"""Walk from one corner of a square of dots to the opposite one, and meet no dot twice.

The result is the length of the walk. The counts are A007764 in the OEIS.

    ways count rook_paths n=1..10
    ways tally rook_paths --draw lengths.svg
"""

from ways import choose, is_path, neighbours, puzzle, require


@puzzle
def rook_paths(n=6):
    dots = [(r, c) for r in range(n) for c in range(n)]
    links = [(a, b) for a in dots for b in neighbours(a, dots) if a < b]
    path = [link for link in links if choose([False, True])]
    require(is_path(path, dots[0], dots[-1]))
    return len(path)
