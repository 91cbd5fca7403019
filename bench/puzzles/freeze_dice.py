"""Roll the dice, freeze at least one, and roll the rest again, until all are frozen. The best mean total?"""

from ways import chance, decide, irange, puzzle, subsets


@puzzle
def freeze(n=4):
    total = 0
    while n:
        dice = [chance(irange(1, 6)) for _ in range(n)]
        frozen = decide([some for some in subsets(dice) if some], sees=all)
        total += sum(frozen)
        n -= len(frozen)
    return total
