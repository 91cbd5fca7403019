"""How many mountain ranges of n up strokes and n down strokes never dip below the horizon?

These are the Catalan numbers, OEIS A000108. The result is the area under the range.

    ways count mountains n=0..12
    ways tally mountains n=20 --draw areas.svg
    ways list mountains --draw ranges.svg
"""

from itertools import accumulate

from ways import choose, picture, polygon, puzzle, require


@puzzle
def mountains(n=4):
    strokes = [choose([1, -1]) for _ in range(2 * n)]
    skyline = list(accumulate(strokes, initial=0))
    require(min(skyline) == 0, skyline[-1] == 0)
    return sum(skyline)


@picture(mountains)
def outline(skyline):
    yield polygon([(x / 2, y / 2) for x, y in enumerate(skyline)], fill=2)
