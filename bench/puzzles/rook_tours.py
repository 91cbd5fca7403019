"""Visit each dot of a square once, in one closed loop."""

from ways import choose, is_loop, neighbours, puzzle, require


@puzzle
def rook_tours(n=12):
    dots = [(r, c) for r in range(n) for c in range(n)]
    links = [(a, b) for a in dots for b in neighbours(a, dots) if a < b]
    tour = [link for link in links if choose([False, True])]
    require(is_loop(tour), len(tour) == len(dots))
