"""An even `chance` among selections does not list them."""

# case chance sample:bridge --seed 1 => 13
# case chance mean:records n=6 => 49/20
# case chance mean:records n=0 => 0

from itertools import combinations, permutations

from ways import chance, puzzle


@puzzle
def bridge():
    return len(set(chance(combinations(range(52), 13))))


@puzzle
def records(n=6):
    order = chance(permutations(range(n)))
    return sum(order[i] == max(order[: i + 1]) for i in range(n))
