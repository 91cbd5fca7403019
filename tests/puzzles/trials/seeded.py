"""Outside a run, a seeded `random` gives CPython's numbers. The tests run this under both, and compare."""

import random
from fractions import Fraction

for seed in 0, 1, -7, 2**32, 2**70 + 3, True:
    random.seed(seed)
    print(random.random(), random.uniform(2, 5), random.uniform(a=1.5, b=-1))
    print([random.randint(1, n) for n in (1, 2, 6, 2**31, 2**32, 2**33 + 5, 2**62, 10**30)])
    print(random.randrange(10), random.randrange(-5, 5), random.randrange(0, 100, 7), random.randrange(9, 0, -2))
    print([random.getrandbits(k) for k in (0, 1, 31, 32, 33, 64, 65, 200)])
    print(random.choice("abcdé"), random.choice([1, 2, 3]), random.choice(range(5, 10**12)), random.choice({0: "x"}))
    print(random.choices("abc", k=5), random.choices("abc", [1, 0.5, Fraction(1, 3)], k=5))
    print(random.choices(range(3), cum_weights=[1, 1, 4], k=5), random.choices("ab", (w for w in (1, 2))))
    print([random.sample(range(n), k) for n, k in ((5, 5), (21, 3), (22, 3), (85, 6), (86, 6), (277, 22), (278, 22))])
    print(random.sample("rb", counts=[4, 30], k=5), random.sample([], 0))
    deck = list(range(20))
    random.shuffle(deck)
    print(deck, [random.random() < 0.5 for _ in range(5)], [Fraction(1, 3) >= random.random() for _ in range(5)])
    print([random.random() < random.random() for _ in range(9)], [random.random() > 0 for _ in range(2)])
    print([random.gauss(1, 2) for _ in range(3)], random.normalvariate(), random.lognormvariate(0, 1))
    print(random.expovariate(3), random.paretovariate(2), random.weibullvariate(1, 2))
    print(random.triangular(), random.triangular(1, 5, 2), random.triangular(1, 1, 1))
    print([random.gammavariate(a, 2) for a in (0.3, 0.9, 1, 1.5, 40)], random.betavariate(2, 0.5))
    print(random.vonmisesvariate(1, 4), random.vonmisesvariate(0, 0), list(map(random.choice, ["ab", "cd"])))

for mistake in (
    lambda: random.choice([]),
    lambda: random.choice({1, 2}),
    lambda: random.randint(3, 2),
    lambda: random.randrange(0),
    lambda: random.sample([1], 2),
    lambda: random.sample({1}, 1),
    lambda: random.choices("ab", [1]),
    lambda: random.choices("ab", [0, 0]),
    lambda: random.choices("ab", 2),
    lambda: random.shuffle((1, 2)),
    lambda: random.getrandbits(-1),
    lambda: random.expovariate(0),
    lambda: random.gammavariate(0, 1),
):
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__)
