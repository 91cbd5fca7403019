"""A chess king starts in the corner of a quarter plane, and is back after n moves without visiting (1, 1).

Values: by a table of positions, in CPython.
"""

from dataclasses import dataclass

from ways import choose, puzzle, require


@dataclass(frozen=True)
class Square:
    x: int
    y: int

    def __add__(self, step):
        return Square(self.x + step.x, self.y + step.y)


STEPS = [Square(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


@puzzle
def king_tour(n=4):
    at = Square(0, 0)
    for _ in range(n):
        at += choose(STEPS)
        require(at.x >= 0, at.y >= 0, at != Square(1, 1))
    require(at == Square(0, 0))


# case plain count n=4 => 10
# case python count n=40 => 1363162138530835382142167971752
