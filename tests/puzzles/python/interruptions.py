# Iterators that go on after an exception, or whose container changes. The output is CPython's.
# case plain run => file interruptions.out
import calendar
import math
from collections import Counter, deque
from functools import lru_cache
from itertools import (
    accumulate,
    chain,
    compress,
    cycle,
    dropwhile,
    filterfalse,
    groupby,
    islice,
    pairwise,
    starmap,
    takewhile,
    tee,
    zip_longest,
)


def steps(iterator, how_many=9):
    seen = []
    for _ in range(how_many):
        try:
            seen.append(next(iterator))
        except StopIteration:
            seen.append("end")
        except Exception as error:
            seen.append(type(error).__name__[:3])
    return seen


def attempt(function):
    try:
        return function()
    except Exception as error:
        return type(error).__name__


def read(text):
    if text == "s":
        raise StopIteration
    return int(text)


def spoiled():
    """A source with an exception of its own, and no Python code in it."""
    return chain([1, 2], zip([], [0], strict=True), [3, 4])


WRAPPERS = [
    lambda it: it,
    lambda it: map(str, it),
    lambda it: map(max, it, range(20)),
    lambda it: filter(None, it),
    lambda it: filter(lambda n: n % 2, it),
    lambda it: filterfalse(None, it),
    lambda it: enumerate(it, 5),
    lambda it: zip(range(20), it),
    lambda it: zip(it, range(20), "abcdefghijk"),
    lambda it: zip_longest(it, "abcd"),
    lambda it: accumulate(it),
    lambda it: accumulate(it, max, initial=2),
    lambda it: chain([7], it, "ab"),
    lambda it: chain(it, 5, "ab"),
    lambda it: chain.from_iterable(map(range, it)),
    lambda it: compress(range(20), it),
    lambda it: cycle(it),
    lambda it: dropwhile(lambda n: n < 2, it),
    lambda it: takewhile(lambda n: n < 4, it),
    lambda it: map(lambda pair: pair[0], groupby(it)),
    lambda it: next(groupby(chain([0], it), lambda n: n > 3))[1],
    lambda it: islice(it, 7),
    lambda it: islice(it, 1, None, 2),
    lambda it: pairwise(it),
    lambda it: tee(it)[1],
    lambda it: iter(lambda: next(it), 4),
    lambda it: (n for n in it),
]
for wrap in WRAPPERS:
    for source in [map(read, "1x0s341"), map(read, "x12x45"), spoiled()]:
        print(*steps(wrap(source)), "|", *steps(source, 2))

for make in [
    lambda: filter(read, "1x0s3"),
    lambda: filterfalse(read, "1x0s0"),
    lambda: starmap(read, ["1", "x", "12", "s", "3"]),
    lambda: accumulate("12x3s4", lambda total, text: total + str(read(text))),
    lambda: takewhile(read, "1x2s301"),
    lambda: dropwhile(read, "1xs20x1"),
    lambda: map(lambda pair: pair[0], groupby("11x1s22", read)),
    lambda: Counter(a=1, b=0.5, c=1).elements(),
]:
    print(*steps(make()))

cards = iter(range(9))
pairs = zip(cards, "ab")
print(list(pairs), list(pairs), list(cards))
cards = (card for card in range(6))
try:
    first, second = cards
except ValueError:
    print(list(cards))


def relay(source):
    result = yield from source
    yield result


print(list(relay(map(abs, [-1]))))

for consume in [list, tuple, set, sum, min, max, all, sorted, lambda it: [*it]]:
    print(attempt(lambda: consume(map(read, "21s3"))), attempt(lambda: consume(read(c) for c in "21s3")))
for inlined in [
    lambda: list(map(read, "21s3")),
    lambda: sum(map(read, "21s3")),
    lambda: max(map(read, "s3")),
    lambda: all(map(read, "2s0")),
    lambda: sum(sum(map(read, word)) for word in ["1s1", "22"]),
    lambda: list(map(lambda word: sum(read(c) for c in word), ["1", "s"])),
    lambda: tuple(read(c) for c in "1s"),
    lambda: sum(read(c) for c in "1s"),
    lambda: any(c for c in "0s" if read(c)),
    lambda: min(n for c in "1s" for n in range(read(c))),
    lambda: "".join(str(read(c)) for c in "1s"),
    lambda: sum(n for n in range(read("s"))),
    lambda: [read(c) for c in "1s"],
    lambda: {c: read(c) for c in "1s"},
    lambda: list([read(c) for c in word] for word in "1s"),
    lambda: sorted("1s", key=read),
]:
    print(attempt(inlined))

bag = Counter("aabc")
items = bag.elements()
print(next(items))
bag["a"] += 5
bag["b"] += 1
bag["c"] = -1
print(list(items))
items = bag.elements()
bag["z"] = 1
print(*steps(items, 2))

for change in [
    lambda ring: ring.rotate(),
    lambda ring: ring.rotate(0),
    lambda ring: ring.reverse(),
    lambda ring: ring.append(ring.popleft()),
    lambda ring: ring.extend([]),
    lambda ring: ring.count(1),
]:
    for ring in [deque([1]), deque([1, 2, 3])]:
        forward, backward = iter(ring), reversed(ring)
        change(ring)
        print(*steps(forward, 2), *steps(backward, 2), list(iter(ring)))


def name_after(how):
    for _ in range(1):
        try:
            try:
                int("x")
            except ValueError as error:
                if how == "break":
                    break
                if how == "continue":
                    continue
                if how == "return":
                    return error.args[0][:7]
                raise KeyError
        except KeyError:
            pass
    return error


print([attempt(lambda: name_after(how)) for how in ["break", "continue", "return", "raise"]])

Number = int | float
print(Number, Number | None, int | int, Number == float | int, Number == (int, float), callable(Number))
print(isinstance(1.0, Number), isinstance(None, (str, None | Number)), attempt(lambda: len(Number)))
try:
    calendar.monthrange(2024, 13)
except calendar.IllegalMonthError as error:
    print(error, repr(error), error.month, isinstance(error, ValueError))

missing = float("nan")
print(missing in [1, missing], len({missing, missing}), math.nan in [math.nan], [missing] == [missing])
print(math.gamma(0.5), math.gamma(-2.5), math.lgamma(10), math.lgamma(-0.5))

calls = []


@lru_cache(maxsize=2)
def logged(n):
    calls.append(n)
    return n


print([logged(n) for n in [1, 2, 1, 3, 1, 2, 3]], calls)
scale = 1


@lru_cache(1)
def scaled(n):
    return n * scale


print(scaled(1), scaled(2))
scale = 10
print(scaled(2), scaled(1), scaled(2))
called = lru_cache(1)(lambda function: function and function())
cards = iter(range(9))


def draw():
    return next(cards)


print(called(0), called(draw), called(draw), called(None), called(draw))
