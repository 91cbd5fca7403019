"""A mirror makes two entries one, so a clue about them comes out as `x and not x`."""

# case plain count => 2

from ways import choose, mirror, puzzle, require, turn, up_to


@puzzle
def diagonal():
    a = choose(range(3))
    require(a != 2)
    up_to([[a, 2], [1, a]], turn, mirror)
