"""Small puzzles in the forms that people write, for the tracer: text, sets, filters, counters and helpers.

The expected values are those of the reference, which makes every run in CPython.
"""

from collections import Counter
from functools import reduce
from itertools import combinations, pairwise, permutations, product

from ways import arrangements, choose, distinct, puzzle, require, subsets


@puzzle
def no_aa(n=5):
    s = "".join(choose("abc") for _ in range(n))
    require("aa" not in s, s.count("b") == n // 3, s != s[::-1])
    return s


@puzzle
def grown(n=5):
    s = ""
    for _ in range(n):
        if choose([True, False]):
            s += "H"
        else:
            s += "T"
    require("HHT" not in s, not s.endswith("TT"))
    return s.count("H")


@puzzle
def concat(n=3):
    ds = [choose(range(1, 10)) for _ in range(n)]
    require(distinct(ds))
    for k in range(1, n + 1):
        require(int("".join(map(str, ds[:k]))) % k == 0)
    return int("".join(map(str, ds)))


@puzzle
def bins(n=5):
    weights = [3, 5, 7, 2, 8, 4, 6, 9, 1, 5, 7, 3, 8, 2, 6, 4, 9, 1][:n]
    load = [0, 0, 0]
    for w in weights:
        load[choose(range(3))] += w
    require(max(load) - min(load) <= 2)
    return max(load)


@puzzle
def teams(n=5):
    side = {p: choose(["red", "blue", "green"]) for p in range(n)}
    sizes = Counter(side.values())
    require(all(sizes[c] >= 1 for c in ["red", "blue", "green"]), max(sizes.values()) <= n // 2)
    return sizes["red"]


@puzzle
def pool(n=5):
    left = list(range(n))
    order = []
    for _ in range(n):
        x = choose(left)
        left.remove(x)
        order.append(x)
    require(all(abs(a - b) != 1 for a, b in pairwise(order)))
    return order


@puzzle
def subset(n=6):
    s = choose(subsets(range(1, n + 1)))
    require(len(s) == n // 2, sum(s) % 5 == 0, all(x + 1 not in s for x in s if x % 3 == 0))
    return max(s)


@puzzle
def knights(n=3):
    cells = choose(combinations(list(product(range(n), repeat=2)), n))
    for (a, b), (c, d) in combinations(cells, 2):
        require({abs(a - c), abs(b - d)} != {1, 2})
    return cells


@puzzle
def digit_sum(n=3):
    x = choose(range(10 ** (n - 1), 10**n))
    require(sum(int(c) for c in str(x)) == 2 * n, str(x) == str(x)[::-1])
    return x


def collatz(x):
    steps = 0
    while x != 1:
        x = 3 * x + 1 if x % 2 else x // 2
        steps += 1
    return steps


@puzzle
def steps(n=2):
    xs = [choose(range(1, 20)) for _ in range(n)]
    require(sum(collatz(x) for x in xs) == 10 * n)
    return xs[0]


@puzzle
def cycle_through(n=5):
    nxt = choose(permutations(range(n)))
    at, seen = 0, set()
    for _ in range(n):
        seen.add(at)
        at = nxt[at]
    require(len(seen) == n)
    return nxt


@puzzle
def word(n=2):
    w = choose(arrangements("MISSISSIPPI"[: 4 + n]))
    require(all(a != b for a, b in zip(w, w[1:])))
    return "".join(w)


@puzzle
def best_none(n=4):
    xs = [choose(range(5)) for _ in range(n)]
    best = None
    for i, x in enumerate(xs):
        if x % 2 and (best is None or x > xs[best]):
            best = i
    require(best is not None)
    return best


@puzzle
def poker(n=3):
    hand = choose(combinations([(r, s) for r in range(n + 1) for s in "SHD"], 4))
    require(sorted(Counter(r for r, _ in hand).values()) == [2, 2])
    return len({s for _, s in hand})


@puzzle
def inversions(n=5):
    p = choose(permutations(range(n)))
    require(sum(p[i] > p[j] for i, j in combinations(range(n), 2)) % 3 == 0, p.index(0) < p.index(1))
    return sum(1 for i, x in enumerate(p) if x == i)


@puzzle
def ops(n=3):
    total = 1
    for k in range(2, n + 3):
        op = choose("+-*")
        total = total + k if op == "+" else total - k if op == "-" else total * k
    require(total > 0)
    return total


@puzzle
def lights(n=2):
    press = {(r, c): choose([0, 1]) for r in range(n) for c in range(n)}
    for r, c in press:
        require(
            reduce(
                lambda a, b: a ^ b,
                (press.get(p, 0) for p in [(r, c), (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]),
            )
            == 1
        )
    return sum(press.values())


@puzzle
def groups(n=4):
    boxes = [[] for _ in range(3)]
    for x in range(1, n + 1):
        boxes[choose(range(3))].append(x)
    require(all(a + b not in box for box in boxes for a in box for b in box if a < b))
    return [len(b) for b in boxes]


@puzzle
def unused(n=4):
    used = []
    for _ in range(n):
        used.append(choose([d for d in range(1, 2 * n, 2) if d not in used]))
    a = choose(set(range(n + 2)) - {used[0], used[1]})
    require(used[0] < used[-1])
    return a


@puzzle
def shapes(n=4):
    dice = [choose(range(1, 5)) for _ in range(n)]
    shape = sorted(Counter(dice).values(), reverse=True)
    require(shape != [2, 2], sum(set(dice)) > 3, shape[0] > 1)
    return [x for x in set(dice)], shape[-1]


@puzzle
def by_key(n=3):
    worth = {"ab": 3, "ba": 1, "bb": 3, "ca": 2}
    words = [choose("abc") + choose("ab") for _ in range(n)]
    require(all(word in worth for word in words))
    require(words[::-1] != sorted(words, key=worth.get, reverse=True))
    return sorted(words, key=worth.get)[0]


@puzzle
def updates(n=3):
    house = {"owl": 0}
    house.update(zip("abc", choose(permutations(range(3)))))
    house |= {"owl": choose(range(2))}
    votes, queue = Counter(), [1, 2, 3]
    for _ in range(n):
        votes.update(choose(["a", "bb", "ac"]))
    if house["a"] > house["owl"]:
        queue.reverse()
        house.update([("b", 7)])
    if votes["a"] == 2:
        queue.pop(0)
    require(house["b"] + votes["b"] != queue[0])
    return len(queue) + house["c"]


# case plain count:no_aa => 42
# case plain count:grown => 15
# case plain tally:grown => 1 2 ;; 2 6 ;; 3 4 ;; 4 2 ;; 5 1
# case plain count:concat => 80
# case plain count:bins => 6
# case plain tally:bins => 9 6
# case plain count:teams => 90
# case plain tally:teams => 1 30 ;; 2 60
# case plain count:pool => 14
# case plain count:subset => 4
# case plain tally:subset => 5 2 ;; 6 2
# case plain count:knights => 36
# case plain count:digit_sum => 3
# case plain tally:digit_sum => 141 1 ;; 222 1 ;; 303 1
# case plain count:steps => 16
# case plain count:cycle_through => 24
# case plain count:word => 10
# case plain count:best_none => 544
# case plain tally:best_none => 0 189 ;; 1 148 ;; 2 116 ;; 3 91
# case plain count:poker => 54
# case plain tally:poker => 2 18 ;; 3 36
# case plain count:inversions => 20
# case plain tally:inversions => 0 7 ;; 1 9 ;; 2 1 ;; 3 2 ;; 5 1
# case plain count:ops => 49
# case plain count:lights => 1
# case plain tally:lights => 4 1
# case plain count:groups => 66
# case plain count:unused => 51
# case plain tally:unused => 0 12 ;; 1 3 ;; 2 12 ;; 3 5 ;; 4 12 ;; 5 7
# case plain count:shapes => 185
# case plain count:by_key => 46
# case plain tally:by_key => ab 2 ;; ba 28 ;; bb 2 ;; ca 14
# case plain count:updates => 296
# case plain tally:updates => 2 48 ;; 3 108 ;; 4 96 ;; 5 44
