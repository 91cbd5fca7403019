"""Cubes are piled into the corner of a room, so that no stack is higher than one nearer the walls.

MacMahon counted the piles that fit in a box.
"""

from itertools import pairwise

from ways import choose, irange, puzzle, require


@puzzle
def corner_piles(length=2, width=3, height=2):
    floor = [[choose(irange(0, height)) for _ in range(width)] for _ in range(length)]
    for line in [*floor, *zip(*floor)]:
        for near, far in pairwise(line):
            require(near >= far)
    return floor


# case plain count => 50
# case formula count length=10 width=10 height=10 => 9265037718181937012241727284450000
# case formula count length=30 width=40 height=50 => sha256 08562a7b5bc214fe
