"""Five neighbours differ in house, nation, drink, smoke and pet. Who owns the zebra?

Each word stands for the number of its house, from left to right.

The zebra puzzle, from Life International of December 1962.

    ways solve zebra
    ways solve zebra --show
"""

from itertools import permutations

from ways import choose, puzzle, require

NATIONS = ["English", "Spanish", "Ukrainian", "Norwegian", "Japanese"]


def houses():
    return choose(permutations([1, 2, 3, 4, 5]))


def beside(a, b):
    return abs(a - b) == 1


@puzzle
def who_owns_the_zebra():
    red, green, ivory, yellow, blue = houses()
    english, spanish, ukrainian, norwegian, japanese = people = houses()
    coffee, tea, milk, juice, water = houses()
    old_gold, kools, chesterfield, lucky_strike, parliament = houses()
    dog, snails, fox, horse, zebra = houses()
    require(english == red)
    require(spanish == dog)
    require(coffee == green)
    require(ukrainian == tea)
    require(green == ivory + 1)
    require(old_gold == snails)
    require(kools == yellow)
    require(milk == 3)
    require(norwegian == 1)
    require(beside(chesterfield, fox))
    require(beside(kools, horse))
    require(lucky_strike == juice)
    require(japanese == parliament)
    require(beside(norwegian, blue))
    return NATIONS[people.index(zebra)]
