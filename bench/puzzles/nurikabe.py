"""Shade a connected sea with no 2 by 2 block. Each island holds one number, which is its size."""

from ways import choose, connected, puzzle, regions, require


def read(board):
    return {(r, c): word for r, line in enumerate(board.splitlines()) for c, word in enumerate(line.split())}


@puzzle
def nurikabe(board=""):
    grid = read(board)
    clues = {cell: int(word) for cell, word in grid.items() if word != "-"}
    wet = {cell: 0 if cell in clues else choose([0, 1]) for cell in grid}
    for r, c in grid:
        if (r + 1, c + 1) in grid:
            require(not all(wet[r + down, c + right] for down in (0, 1) for right in (0, 1)))
    require(connected(cell for cell in grid if wet[cell]))
    for island in regions(cell for cell in grid if not wet[cell]):
        require([size for cell, size in clues.items() if cell in island] == [len(island)])
    return list(wet.values())
