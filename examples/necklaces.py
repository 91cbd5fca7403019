"""How many necklaces of n beads can be made in some colours, if a necklace may be turned?

A classic. Two colours give OEIS A000031.

    ways count necklaces n=1..12
    ways list necklaces flips=True --draw necklaces.svg
"""

from ways import choose, puzzle, reverse, rotate, up_to


@puzzle
def necklaces(n=6, colours=2, flips=False):
    beads = [choose(range(colours)) for _ in range(n)]
    moves = [rotate, reverse] if flips else [rotate]
    up_to(beads, *moves)
    return beads
