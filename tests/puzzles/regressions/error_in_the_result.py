"""What builds the result raises an exception, and the question or a clue needs its value."""

# case error tally:inverse --method search => exit 2 ValueError
# case error min:inverse --method search => exit 2 ValueError
# case error count:quotient --method search => exit 2 ZeroDivisionError

from ways import choose, puzzle, require


@puzzle
def inverse():
    a, b = choose(range(1, 6)), choose(range(2, 7))
    return pow(a, -1, b)


@puzzle
def quotient():
    a, b = choose(range(5)), choose(range(5))
    q = a / b
    require(q == 2)
    return q
