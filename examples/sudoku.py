"""Fill a grid so that each row, each column and each box holds every digit once.

The givens are read row by row, with a dot or a 0 for a blank. Anything else, such as spaces and
ruled lines, is skipped, so `givens=@today.txt` reads a grid that was typed into a file.

The default grid is Arto Inkala's of 2012.

    ways solve sudoku --draw sudoku.svg
    ways count sudoku givens=................
"""

from math import isqrt

from ways import choose, distinct, line, picture, puzzle, require, tile

INKALA = """
    8.. ... ...
    ..3 6.. ...
    .7. .9. 2..
    .5. ..7 ...
    ... .45 7..
    ... 1.. .3.
    ..1 ... .68
    ..8 5.. .1.
    .9. ... 4..
"""


def read(givens):
    cells = [int(mark) for mark in givens.replace(".", "0") if mark in "0123456789"]
    if len(cells) not in (16, 81):
        raise ValueError(f"a grid has 81 cells, or 16, but this one has {len(cells)}")
    n = isqrt(len(cells))
    return [cells[r * n : (r + 1) * n] for r in range(n)]


@puzzle
def sudoku(givens=INKALA):
    start = read(givens)
    n, box = len(start), isqrt(len(start))
    require(all(given <= n for row in start for given in row))
    grid = [[given or choose(range(1, n + 1)) for given in row] for row in start]
    for row in grid:
        require(distinct(row))
    for column in zip(*grid):
        require(distinct(column))
    for top in range(0, n, box):
        for left in range(0, n, box):
            require(distinct(grid[top + r][left + c] for r in range(box) for c in range(box)))
    return grid


@picture(sudoku)
def filled(result, givens):
    n = len(result)
    for r, row in enumerate(read(givens)):
        yield [tile((c, -r), result[r][c], 0 if given else "white") for c, given in enumerate(row)]
    for k in range(0, n + 1, isqrt(n)):
        yield line([(k - 0.5, 0.5), (k - 0.5, 0.5 - n)]), line([(-0.5, 0.5 - k), (n - 0.5, 0.5 - k)])
