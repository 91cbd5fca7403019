"""In how many ways can n queens stand on an n by n board, with none attacking another?

Posed for eight queens by Max Bezzel in 1848.

    ways count queens n=1..8
    ways list queens alike=True --draw queens.svg
"""

from ways import choose, disc, distinct, picture, puzzle, require, reverse, tile, up_to


def transpose(columns):
    return tuple(columns.index(c) for c in range(len(columns)))


@puzzle
def queens(n=8, alike=False):
    """With `alike`, a board counts as one with its turns and mirror images."""
    columns = [choose(range(n)) for _ in range(n)]
    require(distinct(columns))
    require(distinct(c + r for r, c in enumerate(columns)))
    require(distinct(c - r for r, c in enumerate(columns)))
    if alike:
        up_to(columns, reverse, transpose)
    return columns


@picture(queens)
def board(result, n):
    yield [tile((x, y), fill=["burlywood", "cornsilk"][(x + y) % 2]) for x in range(n) for y in range(n)]
    yield [disc((x, y), "♛", fill="black") for y, x in enumerate(result)]
