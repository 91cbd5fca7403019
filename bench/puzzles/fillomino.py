"""Number the cells, up to the largest given, so that each patch of equal numbers has that many cells."""

from ways import choose, irange, puzzle, regions, require


def read(board):
    return {(r, c): word for r, line in enumerate(board.splitlines()) for c, word in enumerate(line.split())}


@puzzle
def fillomino(board=""):
    grid = read(board)
    top = max(int(word) for word in grid.values() if word != "-")
    value = {cell: choose(irange(1, top)) if word == "-" else int(word) for cell, word in grid.items()}
    for patch in regions(value):
        require(all(value[cell] == len(patch) for cell in patch))
    return list(value.values())
