"""Colour each cell 0 or 1. Each colour is connected, and no 2 by 2 block has only one."""

from ways import choose, connected, puzzle, require


def read(board):
    return {(r, c): word for r, line in enumerate(board.splitlines()) for c, word in enumerate(line.split())}


@puzzle
def yin_yang(board=""):
    colour = {cell: choose([0, 1]) if word == "-" else int(word) for cell, word in read(board).items()}
    for r, c in colour:
        if (r + 1, c + 1) in colour:
            require(0 < sum(colour[r + down, c + right] for down in (0, 1) for right in (0, 1)) < 4)
    for side in 0, 1:
        require(connected(cell for cell in colour if colour[cell] == side))
    return list(colour.values())
