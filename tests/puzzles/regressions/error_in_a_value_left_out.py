"""One branch works a value out, and another condition decides whether a clue reads it."""

# case error count --method search => exit 2 ValueError

from ways import choose, puzzle, require


@puzzle
def left_out():
    a, b, c = (choose(range(3)) for _ in range(3))
    parts = ()
    if b:
        parts = divmod(1.5, int(repr([a, c]).replace("0]", "x")[4]))
    if c == 0:
        parts = (1, 2, 3)
    require("5" in repr([parts, a]))
