# Moves that never bring a value back, and long cycles and large orbits that do. Values: by hand.
# case fault count:shift => exit 2 bring a value back
# case fault count:shift --method search => exit 2 bring a value back
# case fault count:two_mirrors => exit 2 bring a value back
# case fault count:longer => exit 2 keeps growing
# case fault count:longer --method brute => exit 2 keeps growing
# case fault count:doubled --method walk => exit 2 keeps growing
# case fault count:squared --method search => exit 2 keeps growing
# case fault solve:nested => exit 2 keeps growing
# case plain count:clock => 2
# case plain count:bits => 2
# case plain count:all_orders => 2
from ways import choose, puzzle, up_to


@puzzle
def shift():
    up_to(choose(range(3)), lambda x: x + 1)


@puzzle
def two_mirrors():
    up_to(choose(range(3)), lambda x: -x, lambda x: 1 - x)


@puzzle
def longer():
    up_to(choose("ab"), lambda s: s + "x")


@puzzle
def doubled():
    up_to(choose(range(3)), lambda x: x * 2)


@puzzle
def squared():
    up_to(choose(range(3)), lambda x: x * x)


@puzzle
def nested():
    x = choose(range(3))
    up_to(x, lambda x: (x, x))
    return x


@puzzle
def clock():
    up_to(choose(range(4)), lambda x: (x + 2) % 100_000)


@puzzle
def bits():
    """A ring of 5000 bits, with one or two of them set."""
    up_to(choose([1, 2, 3]), lambda x: x * 2 % (2**5000 - 1))


@puzzle
def all_orders():
    up_to([choose([0, 7, 0]), 1, 2, 3, 4, 5, 6], lambda v: v[1:] + v[:1], lambda v: (v[1], v[0], *v[2:]))
