"""The staircase for any n: when does each block get its turn?

The example `staircase` builds it block by block. Here the whole timetable is chosen at once, and each
block comes after the one beneath it and the one behind it. The engine finds a Young diagram in those
clues, and uses the hook length formula.

    ways count timetable n=1..12
    ways explain timetable
    ways sample timetable n=8
"""

from itertools import permutations

from ways import choose, puzzle, require


@puzzle
def timetable(n=4):
    blocks = [(r, c) for r in range(n) for c in range(n - r)]
    when = dict(zip(blocks, choose(permutations(range(1, len(blocks) + 1)))))
    for r, c in blocks:
        if r > 0:
            require(when[r - 1, c] < when[r, c])
        if c > 0:
            require(when[r, c - 1] < when[r, c])
    return [[when[r, c] for c in range(n - r)] for r in range(n)]
