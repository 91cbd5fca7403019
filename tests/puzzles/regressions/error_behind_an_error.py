# The walk leaves `prices` out, and so passes over the KeyError. No run gets as far as the assert.
# case plain solve --limit 2 => exit 2 KeyError
# case plain list => exit 2 KeyError
from ways import choose, puzzle


@puzzle
def lookup():
    a = b = 1
    first = choose([0])
    prices = {}
    total = 0
    total += choose(range(b % 2 + 1))
    total = prices[a]
    size = choose([1, 1, 2])
    assert size > 2
    return total
