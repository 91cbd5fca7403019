"""Each stone of a pyramid bears the total of the two under it. Which number is at the top?

There are six rows, and the stones bear different numbers from 1 to 99.

New Scientist Enigma 1631, by Bob Walker.

    ways solve pyramid --draw pyramid.svg
    ways min pyramid height=1..5
"""

from itertools import pairwise

from ways import choose, distinct, picture, puzzle, require, tile


@puzzle
def pyramid(height=6, limit=99):
    rows = [[choose(range(1, limit + 1)) for _ in range(height)]]
    while len(rows) < height:
        rows.append([a + b for a, b in pairwise(rows[-1])])
    stones = [stone for row in rows for stone in row]
    require(distinct(stones), max(stones) <= limit)
    return stones[-1]


@picture(pyramid)
def stacked(rows):
    return [tile((x + y / 2, y), stone, fill=1) for y, row in enumerate(rows) for x, stone in enumerate(row)]
