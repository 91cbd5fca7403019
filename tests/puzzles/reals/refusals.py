# What has no exact answer is an error that names its line, and no `except` hides it.
# Values of the estimates: pi / 4, 2 / pi, 2 / 3, the normal distribution, and 1 / 2.
import heapq
import math
import random

from ways import decide, mean


# case real mean:dart => exit 2 --estimate
# case real mean:dart --estimate --runs 200000 => about 0.785398
def dart():
    x, y = random.random(), random.random()
    return x * x + y * y < 1


# case real mean:needle => exit 2 --estimate
# case real mean:needle --estimate --runs 200000 => about 0.636620
def needle():
    angle = random.uniform(0, math.pi)
    return random.uniform(0, 0.5) < math.sin(angle) / 2


# case real mean:root => exit 2 --estimate
# case real mean:root --estimate --runs 200000 => about 2/3
def root():
    try:
        return math.sqrt(random.random())
    except Exception:
        return 0


# case real mean:bell => exit 2 random.gauss
# case real mean:bell --estimate --runs 200000 => about 0.682689
def bell():
    return abs(random.gauss(100, 15) - 100) < 15


# case real mean:first_arrival => exit 2 --estimate
# case real mean:first_arrival --estimate --runs 400000 => about 1/2
def first_arrival():
    return min(random.expovariate(1), random.expovariate(1))


# case real tally:plain => exit 2 --estimate
# case real max:plain => exit 2 --estimate
# case real count:plain => exit 2 no count
# case real count:plain --estimate => exit 2 no count
def plain():
    return random.random()


# case real mean:misused how=0 => exit 2 dividing
# case real mean:misused how=1 => exit 2 the text of
# case real mean:misused how=2 => exit 2 keyed by
# case real mean:misused how=3 => exit 2 a weight
# case real mean:misused how=4 => exit 2 ordering
# case real mean:misused how=5 => exit 2 a question
# case real mean:misused how=6 => exit 2 no simple fraction
# case real mean:misused how=7 => exit 2 power
def misused(how=0):
    x, y = random.random(), random.random()
    uses = [
        lambda: x / y,
        lambda: len(str([x])),
        lambda: len({x, y}),
        lambda: random.choices([0, 1], [x, 1 - x])[0],
        lambda: heapq.heapify([x, y]),
        lambda: mean(lambda: x + random.randint(0, 1)),
        lambda: random.random() < math.exp(-1),
        lambda: x**0.5,
    ]
    try:
        return uses[how]()
    except Exception:
        return 0


# case real mean:keep_or_redraw => exit 2 decide
def keep_or_redraw():
    first = random.random()
    return first > 0.5 if decide([True, False], sees=all) else random.random() > 0.5
