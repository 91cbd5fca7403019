"""How many squares of the numbers 1 to n * n have the same sum in every row, column and diagonal?

A square counts as one with its turns and mirror images.

The 880 squares of four rows were listed by Frénicle de Bessy, and published in 1693.

    ways solve magic_square --draw square.svg
"""

from ways import choose, distinct, mirror, puzzle, require, turn, up_to


@puzzle
def magic_square(n=3):
    square = [[choose(range(1, n * n + 1)) for _ in range(n)] for _ in range(n)]
    require(distinct(cell for row in square for cell in row))
    diagonals = [[square[i][i] for i in range(n)], [square[i][n - 1 - i] for i in range(n)]]
    for line in [*square, *zip(*square), *diagonals]:
        require(sum(line) == n * (n * n + 1) // 2)
    up_to(square, turn, mirror)
    return square
