# Estimates of puzzles that `choose`. Values: 10 ways for five queens, 52!, and binomial coefficients.
from itertools import combinations, combinations_with_replacement, permutations, product

from ways import arrangements, chance, choose, count, decide, require, rotate, subsets, up_to


# case real count:queens n=5 --estimate --runs 200000 => about 10
# case real count:queens n=3 --estimate --runs 100 => exit 3 none of the 100
def queens(n=8):
    columns = []
    for row in range(n):
        free = [c for c in range(n) if all(c != d and abs(c - d) != row - r for r, d in enumerate(columns))]
        columns.append(choose(free))


# Half of the orders
# case real count:orders --estimate --runs 200000 => about 4.03290876e67
def orders():
    deck = choose(permutations(range(52)))
    require(deck[0] < deck[51])


# Each mean is that of the whole pool, or half of its sum.
# case real mean:picked kind=0 --estimate --runs 20000 => about 1485
# case real mean:picked kind=1 --estimate --runs 20000 => about 1485
# case real mean:picked kind=2 --estimate --runs 20000 => about 1485
# case real mean:picked kind=3 --estimate --runs 20000 => about 2475
def picked(kind=0):
    pool = range(100)
    kinds = [combinations(pool, 30), combinations_with_replacement(pool, 30), product(pool, repeat=30), subsets(pool)]
    return sum(chance(kinds[kind]))


# case real mean:arranged --estimate --runs 100000 => about 3/4
def arranged():
    return chance(arrangements([0] * 20 + [1] * 60))[7]


# The mean is over the ways, of which the larger numbers have more: (1 + 4 + 9) / 6.
# case real mean:uneven --estimate --runs 100000 => about 7/3
def uneven():
    n = choose([1, 2, 3])
    choose(range(n))
    return n


# A question inside a run stays exact.
# case real mean:asks --estimate --runs 2000 => about 6
def asks():
    return count(uneven)


# case real count:necklace --estimate => exit 2 up_to
def necklace():
    up_to([choose("ab") for _ in range(3)], rotate)


# case real mean:game --estimate => exit 2 no estimate
def game():
    return decide([1, 2])


# case real solve:uneven --estimate => exit 2 does not take
# case real mean:uneven --runs 5 => exit 2 --estimate
# case real mean:uneven --estimate --runs 0 => exit 2 whole number
