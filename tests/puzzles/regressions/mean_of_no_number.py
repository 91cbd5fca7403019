"""Whichever method meets a result that is no number, the error stands where it is returned."""

from ways import choose, puzzle, require

# case fault mean --method search => exit 2 return "many"
# case fault mean => exit 2 return "many"


@puzzle
def pair():
    a, b = choose(range(9)), choose(range(9))
    require(a + b == 9)
    return "many"
