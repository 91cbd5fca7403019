"""Results that equality cannot tell apart are refused, and equal ranges are one value."""

# case error count:backwards --different => exit 2 list
# case error tally:backwards --method search => exit 2 list
# case error solve:closures => exit 2 function
# case plain count:backwards => 3
# case plain count:ranges => 4

from ways import choose, puzzle, up_to


@puzzle
def backwards():
    return reversed([choose(range(3))])


@puzzle
def closures():
    x = choose(range(3))
    return [lambda: x]


@puzzle
def ranges():
    up_to(range(choose(range(3)), choose(range(3))))
