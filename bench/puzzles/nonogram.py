"""Shade cells so that each row, and then each column, has stretches of the given lengths."""

from ways import choose, puzzle, require, stretches


def read(lines):
    return [[int(word) for word in line.split()] for line in lines.splitlines()]


@puzzle
def nonogram(board=""):
    across, down = map(read, board.split("\n\n"))
    grid = [[choose([0, 1]) for _ in down] for _ in across]
    for line, clue in zip(grid + list(zip(*grid)), across + down):
        require(stretches(line) == clue)
    return [cell for row in grid for cell in row]
