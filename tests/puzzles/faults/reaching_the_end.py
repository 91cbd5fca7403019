# A run that reaches the end of a puzzle which returns a value, however rare, and ends that no run reaches.
# Values: by hand.
# case fault count:last_run n=6 --method brute => exit 2 reaches the end
# case fault count:last_run --method walk => exit 2 reaches the end
# case fault count:last_run --method search => exit 2 reaches the end
# case fault count:last_run => exit 2 reaches the end
# case fault solve:last_run => exit 2 reaches the end
# case fault list:last_run --limit 1 => exit 2 reaches the end
# case fault min:last_run => exit 2 reaches the end
# case fault sample:last_run => exit 2 reaches the end
# case fault solve:calls_it => exit 2 reaches the end
# case fault solve:counts_it => exit 2 reaches the end
# case fault solve:constant => exit 2 reaches the end
# case fault count:constant --different => exit 2 reaches the end
# case fault count:orders => exit 2 reaches the end
# case fault count:forgotten --method walk => exit 2 reaches the end
# case fault count:opaque --method search => exit 2 reaches the end
# case fault mean:lucky => exit 2 reaches the end
# case fault sample:lucky => exit 2 reaches the end
# case plain tally:exhaustive => even 4 ;; odd 4
# case plain solve:exhaustive => even ;; odd
# case plain count:always_found => 20
# case plain min:ruled_out => 3
from itertools import permutations

from ways import chance, choose, count, puzzle, require


@puzzle
def last_run(n=40):
    total = sum(choose([0, 1]) for _ in range(n))
    if total < n:
        return total


@puzzle
def calls_it():
    first = choose(range(100))
    return first, last_run(8)


@puzzle
def counts_it():
    return count(last_run)


@puzzle
def constant():
    if choose(range(1000)) < 999:
        return "found"


@puzzle
def orders():
    row = choose(permutations(range(20)))
    if row[0] + row[1] < 37:
        return row


@puzzle
def forgotten():
    word = ""
    for _ in range(8):
        word += choose("ab")
    if word != "bbbbbbbb":
        return word


@puzzle
def opaque():
    n = choose(range(1, 30)) + 30 * choose(range(3))
    while n % 2 == 0:
        n //= 2
    for digit in str(n):
        if digit != "7":
            return digit


@puzzle
def lucky():
    if chance(range(1000)):
        return 1


@puzzle
def exhaustive():
    x = sum(choose([0, 1]) for _ in range(3))
    if x % 2 == 0:
        return "even"
    elif x % 2 == 1:
        return "odd"


@puzzle
def always_found():
    n = choose(range(2, 22))
    for divisor in range(2, n + 1):
        if n % divisor == 0:
            return divisor


@puzzle
def ruled_out():
    x = choose(range(6))
    if x > 2:
        return x
    require(False)
