"""Join dots into one loop, so that each number says how many sides of its cell the loop takes.

A board is written row by row, with a dash for no number: `board=@today.txt` reads one from a file.
The kind is Nikoli's; this board is our own.

    ways solve slitherlink --draw loop.svg
    ways count slitherlink board=-
"""

from ways import choose, is_loop, label, line, neighbours, picture, puzzle, require

BOARD = """
    - 3 - 2 3 2 -
    - - 1 2 2 - -
    1 - 3 - - - -
    - - - - - - -
    - 2 - - - - 0
    - 0 - - - - -
    - 2 - 0 - 2 -
"""


def read(board):
    rows = [row.split() for row in board.strip().splitlines()]
    return {(r, c): word for r, row in enumerate(rows) for c, word in enumerate(row)}


def corners(cell):
    r, c = cell
    return [(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)]


@puzzle
def slitherlink(board=BOARD):
    grid = read(board)
    dots = {dot for cell in grid for dot in corners(cell)}
    on = {(a, b): choose([False, True]) for a in sorted(dots) for b in neighbours(a, dots) if a < b}
    for cell, clue in grid.items():
        if clue != "-":
            a, b, c, d = corners(cell)
            require(on[a, b] + on[a, c] + on[b, d] + on[c, d] == int(clue))
    loop = [link for link in on if on[link]]
    require(is_loop(loop))
    return loop


@picture(slitherlink)
def drawn(result, board):
    for (r, c), clue in read(board).items():
        yield label((c + 0.5, -r - 0.5), clue.strip("-"))
        yield [label((x, -y), "·") for y, x in corners((r, c))]
    yield [line([(c, -r) for r, c in link], ink=0) for link in result]
