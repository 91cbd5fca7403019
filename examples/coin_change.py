"""In how many ways can a dollar be changed, and how many coins does it take?

A classic: there are 292 ways.

    ways count coin_change
    ways tally coin_change --draw coins.svg
    ways min coin_change amount=63 coins=1,5,10,21,25
"""

from ways import choose, puzzle, require


@puzzle
def coin_change(amount=100, coins=(1, 5, 10, 25, 50)):
    used = 0
    for coin in sorted(coins, reverse=True):
        how_many = choose(range(amount // coin + 1))
        amount -= how_many * coin
        used += how_many
    require(amount == 0)
    return used
