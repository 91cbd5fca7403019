"""A loop that never ends reads a list which the walk has taken apart, through the dict that holds it."""

from ways import choose, puzzle

# case fault max => 2


@puzzle
def stuck():
    a = 0
    xs = [a, 1]
    grid = {0: [1], 1: xs}
    for _ in range(14):
        xs.append(choose([2, 1, 0]))
    while sum(v + a for v in grid[1]) >= 12:
        a %= 4
    return sum(xs) % 3
