# The walker of endless_runs_counted.py, in other spellings. With 4 signposts he gets home in 104 of the 256 ways:
# 64 at once, 32 in two steps and 8 in three. `direct` counts them without a loop that could go on for ever.
# case plain count:direct => 104
import itertools
from functools import cache

from ways import chance, choose, count, puzzle, require

N = 4


def signs():
    return [choose(range(N)) for _ in range(N)]


@puzzle
def direct():
    after = signs()
    require(0 in (after[1], after[after[1]], after[after[after[1]]]))
    return after


def steps_home(after):
    at, steps = 1, 0
    while at:
        at, steps = after[at], steps + 1
    return steps


# case plain count:in_a_helper => 104
# case plain tally:in_a_helper => 1 64 ;; 2 32 ;; 3 8
@puzzle
def in_a_helper():
    return steps_home(signs())


# case plain count:cached => 104
@puzzle
def cached():
    return known_steps(tuple(signs()))


known_steps = cache(steps_home)


# case plain count:in_a_clue => 40
@puzzle
def in_a_clue():
    require(not steps_home(signs()) == 1)


# case plain count:as_a_key => 104
@puzzle
def as_a_key():
    return max([signs()], key=steps_home)


# case plain count:with_a_route => 104
@puzzle
def with_a_route():
    after, at, route, text, visits, farthest = signs(), 1, [], "", [0] * N, 0
    while at:
        at = after[at]
        route.append((at, len(route)))
        text += f"{at}"
        visits[at] += 1
        farthest = max(farthest, len(route))
    return route, text, visits, farthest


# case plain count:counting => 104
@puzzle
def counting():
    after, at = signs(), 1
    for steps in itertools.count():
        if at == 0:
            return steps
        at = after[at]


def stops(after):
    at = 1
    while True:
        at = after[at]
        yield at


# case plain count:by_a_generator => 104
@puzzle
def by_a_generator():
    return sum(1 for _ in itertools.takewhile(bool, stops(signs())))


# case plain count:by_a_sentinel => 104
@puzzle
def by_a_sentinel():
    after, place = signs(), [1]

    def step():
        place[0] = after[place[0]]
        return place[0]

    return sum(1 for _ in iter(step, 0))


# case plain count:by_turns => 104
@puzzle
def by_turns():
    after, at = signs(), 1
    for foot in itertools.cycle("LR"):
        at = after[at]
        if at == 0:
            return foot


# case plain count:nested => 104
@puzzle
def nested():
    choose(range(count(in_a_helper)))


# case plain count:at_once => 0
@puzzle
def at_once():
    choose(range(3))
    while True:
        pass


# case fault mean:stuck => 0
@puzzle
def stuck():
    x = chance([0, 1])
    while x:
        pass
    return x


# Endless recursion is an error, also where only the result needs it.
# case fault count:recursive => exit 2 RecursionError
# case fault count:recursive --method walk => exit 2 RecursionError
# case fault count:handed_itself --method walk => exit 2 RecursionError
@puzzle
def recursive():
    return depth(signs(), 1)


def depth(after, at):
    return 1 + depth(after, after[at]) if at else 0


def relay(again, after, at):
    return 1 + again(again, after, after[at]) if at else 0


@puzzle
def handed_itself():
    return relay(relay, signs(), 1)


# These never come back to a state, so nothing shows that they are endless. They must not be counted.
# case fault count:feeds_itself --method walk --memory 100M => exit 3
# case fault count:fed_by_a_helper --method walk --memory 100M => exit 3
@puzzle
def feeds_itself():
    after, route = signs(), [1]
    for at in route:
        if at:
            route.append(after[at])
    return route


def extend(route, after, at):
    route += [after[at]] if at else []


@puzzle
def fed_by_a_helper():
    after, route = signs(), [1]
    for _, at in enumerate(route):
        extend(route, after, at)
    return route


# A loop that only seems to repeat.
# case fault count:runs_off_the_end => exit 2 IndexError
# case fault count:runs_off_the_end --method walk => exit 2 IndexError
@puzzle
def runs_off_the_end():
    prices, i, total = [1] * 100_000, choose(range(2)), 0
    choose(range(2))
    while True:
        total += prices[i]
        i += 1


# case plain tally:gets_out_late => 100000 2
@puzzle
def gets_out_late():
    at, steps = choose(range(2)), 0
    while steps < 100_000:
        at, steps = 1 - at, steps + 1
    return steps


# Code that is known to end is still left out, or these would take for ever.
# case fault count:sorts_into_groups --method walk => 12157665459056928801
# case fault count:sorts_into_groups --method search => 12157665459056928801
# case fault count:shown_by_a_helper --method walk => 12157665459056928801
@puzzle
def sorts_into_groups():
    choices = []
    for _ in range(40):
        choices.append(choose(range(3)))
    groups = [[] for _ in range(3)]
    for i, g in enumerate(choices):
        groups[g].append(i)
    return sorted(groups, key=lambda group: len(group))


def shown(choices):
    lines = []
    for choice in choices:
        lines.append(name_of(choice))
    return "".join(map(str, lines))


def name_of(choice):
    return "abc"[choice]


@puzzle
def shown_by_a_helper():
    choices = []
    for _ in range(40):
        choices.append(choose(range(3)))
    return shown(choices)


# case fault count:wide => 10000000000000000000
@puzzle
def wide():
    return choose(range(10**19))


# The first walk ends, and a clue needs its count. That must not hide that the second one goes round for ever.
# case plain count:after_one_that_ends => 104
@puzzle
def after_one_that_ends():
    after = signs()
    require(sum(1 for _ in itertools.takewhile(bool, stops([0, 2, 3, 0]))) == 2)
    require(sum(1 for _ in itertools.takewhile(bool, stops(after))) < 9)


# Each lap goes through a function that was closed over at the top level.
# case plain count:through_a_cache => 104
@puzzle
def through_a_cache():
    after, at = tuple(signs()), 1
    while at:
        at = follow(after, at)


@cache
def follow(after, at):
    return after[at]


# A counter that only grows must not hide the laps of a loop inside `try`.
# case fault count:inside_try --method brute => 104
# case fault count:inside_try --method walk => 104
@puzzle
def inside_try():
    after = signs()
    try:
        return steps_home(after)
    except ZeroDivisionError:
        return -1


# An exception that is caught on each lap does lead out of this one.
# case fault solve:caught_each_lap => 50000
@puzzle
def caught_each_lap():
    laps, total = choose([0]), 0
    while laps < 50000:
        try:
            total += "one"
        except TypeError:
            laps += 1
    return laps
