"""Sums that each step compares with a bound. The values are from dynamic programs in CPython."""

from ways import choose, puzzle, require

# case merge count:knapsack => 146102966508964864553500647812
# case merge mean:purse => 2203771750870661223042976/7861452316587175887179


@puzzle
def knapsack(items=100, most=20000):
    weight = 0
    for item in range(items):
        if choose([False, True]):
            weight += (7 * item * item + 3) % 997
        require(weight <= most)


@puzzle
def purse(days=60):
    cash, last = 500, 0
    for day in range(days):
        deal = choose(range(3))
        require(deal == 0 or deal != last)
        cash, last = cash + [-37, 11, 29][deal] * (1 + day % 3), deal
        require(0 < cash <= 2000)
    return cash
