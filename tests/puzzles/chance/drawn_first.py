"""Games of chance that draw everything first, and look at it afterwards.

The values come from inclusion and exclusion, the sum of the means, and the harmonic numbers.
"""

from itertools import permutations

from ways import chance, puzzle


@puzzle
def bingo(n=3):
    """Is a row or a column full, if two squares in three are marked?"""
    card = [[chance([0, 1], [1, 2]) for _ in range(n)] for _ in range(n)]
    return any(all(row) for row in card) or any(all(column) for column in zip(*card))


@puzzle
def duel(n=2):
    """Two players roll n dice each, and compare them in order. How many does the first win?"""
    mine = [chance(range(6)) for _ in range(n)]
    yours = [chance(range(6)) for _ in range(n)]
    return sum(a > b for a, b in zip(mine, yours))


@puzzle
def second_try(n=2):
    """Each die that shows less than 4 is rolled once more."""
    dice = [chance(range(1, 7)) for _ in range(n)]
    return sum([die if die > 3 else chance(range(1, 7)) for die in dice])


@puzzle
def records(n=4):
    """How many cards of a shuffled deck are higher than all before them?"""
    deck = chance(permutations(range(n)))
    return sum(all(other < card for other in deck[:place]) for place, card in enumerate(deck))


# case plain mean:bingo => 15632/19683
# case clues mean:bingo n=7 => 127884606772165551095552/239299329230617529590083
# case clues mean:duel n=60 => 25
# case clues mean:second_try n=40 => 170
# case clues mean:records n=30 => 9304682830147/2329089562800
