# The walk leaves `prices` out, and so passes over the KeyError. No run gets as far as the assert.
# case plain solve --limit 2 => exit 2 KeyError
# case plain list => exit 2 KeyError
from ways import choose, puzzle


@puzzle
def lookup():
    prices, item = {}, 1
    first = choose([0])
    total = choose(range(2))
    total = prices[item]
    size = choose([1, 1, 2])
    assert size > 2
    return total
