"""Numbers of n digits in which neighbours differ by at least 3. The least and the greatest are greedy."""

from ways import choose, number, puzzle, require


@puzzle
def long_number(n=4):
    row = [choose(range(10)) for _ in range(n)]
    require(row[0] > 0, all(abs(a - b) >= 3 for a, b in zip(row, row[1:])))
    return number(row)


# case plain min => 1403
# case clues min n=30 --method search => 140303030303030303030303030303
# case clues max n=30 --method search => 969696969696969696969696969696
