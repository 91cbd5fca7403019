"""Shade cells so that the runs of shaded cells in each row and column have the given lengths.

Commas part the lines, and spaces part the runs of a line. The kind is a newspaper favourite; this
picture is our own.

    ways solve nonogram --draw nonogram.svg
    ways count nonogram rows=1,1,1 columns=1,1,1
"""

from itertools import groupby

from ways import choose, puzzle, require


def read(clues):
    return [[int(run) for run in line.split() if run != "0"] for line in clues.split(",")]


def runs(line):
    return [len(list(cells)) for shaded, cells in groupby(line) if shaded]


@puzzle
def nonogram(rows="1,2,1 3,2 4,3 5,1,10,8,6", columns="1,1 2,2 3,3 3,3,9,4 3,3 3,2 2,1 1"):
    across, down = read(rows), read(columns)
    grid = [[choose([False, True]) for _ in down] for _ in across]
    for line, clue in zip(grid, across):
        require(runs(line) == clue)
    for line, clue in zip(zip(*grid), down):
        require(runs(line) == clue)
    return "\n".join("".join("#" if cell else "." for cell in line) for line in grid)
