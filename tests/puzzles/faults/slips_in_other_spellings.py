# The slips under other names and in other places, and the correct programs that look like them. Values: by hand.
# case fault count:by_module => exit 2 pet in ("cat", "fish")
# case fault count:by_alias => exit 2 require(x < 1 and x > 5)
# case fault count:by_call => exit 2 cannot yield
# case fault count:wrapped_slip => exit 2 rules nothing out
# case fault count:unreached_slip => exit 2 rules nothing out
# case fault count:inner_slip => exit 2 constant after
# case fault count:own_import => exit 2 rules nothing out
# case fault count:spread_clues => exit 2 constant after
# case fault count:caught_slip => exit 2 rules nothing out
# case fault count:method_as_clue => exit 2 not a function
# case fault count:pair_of_clues --method search => exit 2 several
# case fault count:pair_of_clues --method walk => exit 2 several
# case fault count:sum_as_words => exit 2 not `+`
# case plain count:no_results => 3
# case fault list:no_results => exit 2 no results
# case fault tally:no_results => exit 2 no results
# case fault max:no_results => exit 2 no results
# case fault mean:no_results => exit 2 no results
# case fault sample:no_results => exit 2 no results
# case fault count:no_results --different => exit 2 no results
# case fault solve:asks_for_results => exit 2 no results
# case fault solve:hands_on => exit 2 no results
# case plain solve:asks_for_count => 3
# case plain solve:unmarked => None
# case plain solve:says_none => None
# case plain solve:look_alikes => (1, [1]) ;; (2, [2])
import functools

import ways
from ways import choose, count, is_prime, letters, puzzle, require, solve
from ways import distinct as differ
from ways import puzzle as riddle


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments)

    return wrapper


@ways.puzzle
def by_module():
    pet = ways.choose(["cat", "dog", "fish"])
    ways.require(pet != "", pet == "cat" or "fish")


@riddle
def by_alias():
    x = choose(range(3))
    x < 1 and x > 5


def by_call():
    yield from range(3)


by_call = puzzle(by_call)


@puzzle
@logged
def wrapped_slip():
    differ(choose(range(3)), 1)


@puzzle
def unreached_slip():
    x = choose(range(3))
    require(x > 5)
    x in (1, 2)


@puzzle
def inner_slip():
    def clue(x):
        require(x == 1 or (x == 2 or -3))

    clue(choose(range(5)))


@puzzle
def own_import():
    from ways import distinct

    distinct(choose(range(3)), 1)


@puzzle
def spread_clues():
    x = choose(range(3))
    require(*[x > 0], x == 1 or 2)


@puzzle
def caught_slip():
    try:
        by_alias()
    except BaseException:
        pass


@puzzle
def method_as_clue():
    require(choose(["a", "B"]).isupper)


@puzzle
def pair_of_clues():
    x, y = choose(range(1000)), choose(range(1000))
    require((x > 2, y < 5))


@puzzle
def sum_as_words():
    return letters("TO + GO")


@puzzle
def no_results():
    if choose(range(3)):
        return


@puzzle
def asks_for_results():
    return solve(no_results)


def hands_on():
    return no_results()


@puzzle
def asks_for_count():
    no_results()
    return count(no_results)


def unmarked():
    x = choose(range(3))
    x == 1
    if x > 5:
        return x


@puzzle
def says_none():
    choose(range(3))
    return None


@puzzle
def look_alikes(anything=False):
    def odds():
        yield from (1, 3)

    def is_ordered(a, b):
        try:
            a < b
        except TypeError:
            return False
        return True

    def distinct(x):
        require(x != 3)

    x, kept = choose(range(5)), []
    distinct(x)
    x > 0 and kept.append(x)
    require(x in odds() or is_prime(x) or anything, (x or 7) > 0, (x, 0), is_ordered(x, 1))
    return x, kept
