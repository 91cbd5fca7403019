"""A pick decides what a list holds, and the search must still see it as the run does."""

# case plain count:removed => 1
# case plain count:chained => 1
# case plain count:inside_itself => 1

from itertools import chain

from ways import choose, puzzle, require


@puzzle
def removed():
    cards = [5, choose(range(4)), choose(range(4))]
    cards.remove(5)
    require(cards == [1, 2])


@puzzle
def chained():
    grows = choose([False, True])
    scores = {"a": 1}
    both = chain(scores.values(), [4])
    if grows:
        scores["b"] = 2
    require(len(list(both)) == 3)


@puzzle
def inside_itself():
    nests = choose([False, True])
    items = [1, 2]
    if nests:
        items.insert(0, items)
        items[0].append(3)
    require(len(items) == 4)
