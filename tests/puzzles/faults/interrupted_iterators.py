# What an iterator remembers after an exception is part of the state, across picks too.
# case plain tally:picks_inside => 11 1 ;; 106 1 ;; 108 1 ;; 204 1
# case plain tally:picks_between => 0 6 ;; 10 10 ;; 12 10 ;; 22 5 ;; 28 1
# case plain tally:ended_by_stop => 1 1 ;; 2 1
# case plain tally:ended_in_place => 0 9 ;; 1 3 ;; 2 4 ;; 3 3 ;; 4 4 ;; 5 3 ;; 6 1
# case plain count:ended_by_what_is_not_needed => 1
# case plain tally:leaked => -2 1 ;; 1 1 ;; 3 1
# case plain tally:live_counts => a 4 ;; ab 4 ;; abb 4
# case plain tally:listed_counts => 2 3 ;; 3 1
# case fault tally:listed_counts --method search => 2 3 ;; 3 1
# case plain tally:counts_changed_later => 3 4 ;; 4 4
# case plain tally:turned_ring => -6 2 ;; -4 1 ;; -3 2 ;; -1 1 ;; 6 2
# case plain tally:one_nan => (False, False) 2 ;; (False, True) 2 ;; (True, False) 2 ;; (True, True) 2
# case plain solve:emptied_set => True
# case fault count:leaked_uncaught => exit 2 generator raised StopIteration
# case fault solve:abstract_type => True
# case fault solve:feeds_itself => exit 2 takes items from itself
from collections import Counter, deque
from collections.abc import Sequence
from itertools import accumulate, chain

from ways import choose, puzzle, require


def total_of(iterator):
    total = 0
    while True:
        try:
            total += next(iterator)
        except ZeroDivisionError:
            total += 100
        except StopIteration:
            return total


@puzzle
def picks_inside():
    return total_of(accumulate(chain(map(lambda n: n // choose([0, 1]), [1, 2]), [4])))


@puzzle
def picks_between():
    numbers, total = enumerate(map(int, "1x2y3")), 0
    for _ in range(5):
        if choose([True, False]):
            try:
                place, number = next(numbers)
                total += place * number
            except ValueError:
                total += 10
    return total


@puzzle
def ended_by_stop():
    taken = 0
    for card in map(next, [iter([1]), iter([]), iter([3])]):
        taken += card * choose([1, 2])
    return taken


def first_of(row):
    return next(iter(row))


@puzzle
def ended_in_place():
    rows = [choose([(), (1,), (2,)]) for _ in range(3)]
    return sum(map(first_of, rows))


@puzzle
def ended_by_what_is_not_needed():
    first = choose([(), (1,)])
    second = choose([(), (1,)])
    seen = 0
    for _ in map(first_of, [first, second]):
        seen += 1
    require(seen == 2)


@puzzle
def leaked():
    cards = iter([1, 2])
    try:
        return sum(next(cards) for _ in range(choose([1, 2, 3])))
    except StopIteration:
        return -1
    except RuntimeError:
        return -2


@puzzle
def leaked_uncaught():
    cards = iter([1, 2])
    require(sum(next(cards) for _ in range(choose([1, 3]))))


@puzzle
def live_counts():
    bag = Counter("aab")
    items = bag.elements()
    next(items)
    bag["a"] += choose([0, 1])
    bag["b"] = choose([0, 1, 2])
    choose([0, 1])
    return "".join(items)


@puzzle
def listed_counts():
    bag = Counter(choose("ab") for _ in range(3))
    require(sorted(bag.elements())[1] == "a")
    return bag["a"]


@puzzle
def counts_changed_later():
    bag = Counter(["a", choose("ab"), choose("ab")])
    items = bag.elements()
    bag["a"] += choose([0, 1])
    size = len(list(items))
    require(size > 2)
    return size


@puzzle
def turned_ring():
    ring = deque([1, 2, 3])
    ring.rotate(choose([0, 1]))
    total = 0
    try:
        for item in ring:
            total += item
            if choose([False, True]):
                ring.rotate(3)
            choose([0])
    except RuntimeError:
        return -total
    return total


NAN = float("nan")


@puzzle
def one_nan():
    own = float("nan")
    first, second = choose([NAN, 1.0]), choose([own, 1.0])
    row = [second]
    choose([0, 1])
    return first in [NAN], own in row


@puzzle
def emptied_set():
    waiting, order = {n * 37 % 200 for n in range(200)}, []
    while waiting:
        least = min(waiting)
        order.append(waiting.pop() == least)
        if len(order) == 50:
            waiting.discard(choose([199, 60]))
        if len(order) < 300:
            waiting.add(len(order) * 53 % 500)
    return all(order)


@puzzle
def feeds_itself():
    sums = map(lambda n: n + next(sums, 0), [1, 2])
    return next(sums)


@puzzle
def abstract_type():
    return isinstance([], Sequence)
