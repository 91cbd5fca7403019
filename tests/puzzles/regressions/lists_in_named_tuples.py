"""A list inside a named tuple is frozen as one inside a plain tuple is."""

# case plain count:changed_later => 4
# case plain count:apart => 2

from collections import namedtuple

from ways import choose, distinct, puzzle, require, up_to

Hand = namedtuple("Hand", "cards bid")


@puzzle
def changed_later():
    cards = [choose(range(2)) for _ in range(2)]
    up_to(Hand(cards, 0))
    cards[0] = 0


@puzzle
def apart():
    require(distinct(Hand([choose(range(3))], 0), Hand([0], 0)))
