"""Code that the search leaves to the interpreter changes a list, which later clues read."""

# case plain count:copied_row => 16
# case plain count:through_type => 3

from ways import choose, puzzle, require

ROWS = {(a, b): [a, b] for a in range(4) for b in range(4)}


@puzzle
def copied_row():
    a, b = choose(range(4)), choose(range(4))
    row = ROWS[a, b][:]
    row.append(5)
    require(len(row) == 3)


@puzzle
def through_type():
    n = choose(range(4))
    steps = []
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        list.append(steps, n)
    require(len(steps) < 2)
