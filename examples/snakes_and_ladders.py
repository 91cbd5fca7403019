"""How many turns does a game of Snakes and Ladders take one player, on average?

The last square must be hit exactly: a roll that is too big is wasted, or else bounces back. A game can
go on for any number of turns, but there are only a hundred squares to be on.

    ways mean snakes_and_ladders
    ways mean snakes_and_ladders bounce=True
    ways min snakes_and_ladders
    ways sample snakes_and_ladders --limit 10
"""

from ways import chance, irange, puzzle

LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
JUMPS = LADDERS | SNAKES


@puzzle
def snakes_and_ladders(sides=6, bounce=False):
    square = turns = 0
    while square != 100:
        target = square + chance(irange(1, sides))
        if target > 100:
            target = 200 - target if bounce else square
        square = JUMPS.get(target, target)
        turns += 1
    return turns
