"""How short can a ruler with n marks be, if no two pairs of marks are the same distance apart?

Named after Solomon Golomb. The lengths are OEIS A003022.

    ways min golomb_ruler --by -1 --draw ruler.svg
    ways min golomb_ruler n=2..6 --by -1
"""

from itertools import combinations, pairwise

from ways import choose, distinct, label, line, picture, polygon, puzzle, require


@puzzle
def golomb_ruler(n=7):
    marks = [0] + [choose(range(1, n * n + 1)) for _ in range(n - 1)]
    require(all(a < b for a, b in pairwise(marks)))
    require(distinct(b - a for a, b in combinations(marks, 2)))
    return marks


@picture(golomb_ruler)
def ruler(result):
    end = result[-1] / 2 + 0.5
    yield polygon([(-0.5, 0), (end, 0), (end, -1.2), (-0.5, -1.2)], fill="wheat")
    for mark in result:
        yield line([(mark / 2, 0), (mark / 2, -0.45)], width=0.05), label((mark / 2, -0.8), mark, size=0.35)
