"""How many mountain ranges of n up strokes and n down strokes never dip below the horizon?

These are the Catalan numbers, OEIS A000108. The result is the area under the range.

    ways count mountains n=0..12
    ways tally mountains n=20 --draw areas.svg
    ways list mountains --draw ranges.svg
"""

from ways import choose, picture, polygon, puzzle, require


@puzzle
def mountains(n=4):
    height = area = 0
    skyline = [0]
    for strokes_left in reversed(range(2 * n)):
        height += choose([1, -1])
        require(0 <= height <= strokes_left)
        area += height
        skyline.append(height)
    return area


@picture(mountains)
def outline(skyline):
    yield polygon([(x / 2, y / 2) for x, y in enumerate(skyline)], fill=2)
