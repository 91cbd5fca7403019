"""The ways in which people write a game that can go on for ever, and the questions that they ask about it."""

from fractions import Fraction
from itertools import count

from ways import chance, choose, maximum, mean, minimum, puzzle, require, tally


@puzzle
def coupons(kinds=6):
    """The collector needs kinds * (1 + 1/2 + ... + 1/kinds) packets."""
    owned = set()
    for packets in count(1):
        owned.add(chance(range(kinds)))
        if len(owned) == kinds:
            return packets


@puzzle
def rolls():
    return 1 if chance(range(6)) == 0 else 1 + rolls()


def pips():
    face = chance(range(1, 7))
    if face == 6:
        return face
    return pips() + face


@puzzle
def pips_until_a_six():
    return pips()


def rally(lead):
    if abs(lead) == 2:
        return "server" if lead > 0 else "receiver"
    return rally(lead + chance([1, -1], [3, 2]))


@puzzle
def deuce():
    return rally(0)


@puzzle
def craps():
    def roll():
        return chance(range(1, 7)) + chance(range(1, 7))

    point = roll()
    if point in (2, 3, 7, 11, 12):
        return point in (7, 11)
    while True:
        total = roll()
        if total in (7, point):
            return total == point


@puzzle
def ant():
    """An ant wanders along the edges of a cube, a third of a minute each, to the opposite corner."""
    corner, minutes = 0, 0
    while corner != 7:
        corner ^= 1 << chance(range(3))
        minutes += Fraction(1, 3)
    return minutes


@puzzle
def whirlpool():
    """Half of the boats never get out."""
    place, hours = chance(["river", "pool"]), 0
    while place != "sea":
        place = chance(["river", "sea"]) if place == "river" else chance(["pool"])
        hours += 1
    return hours


@puzzle
def winnings():
    """The loops add up to nothing, so there are only two results."""
    purse, won = 1, 0
    while 0 < purse < 4:
        bet = chance([1, -1])
        purse += bet
        won += bet
    return won


@puzzle
def asks_about_loops():
    kinds = choose(range(1, 5))
    require(mean(coupons, kinds) > 2 * kinds)
    return kinds, minimum(coupons, kinds), maximum(coupons, kinds), tally(deuce)["server"]


@puzzle
def broken_calculator(goal=100):
    """The states never run out."""
    shown, presses, keys = 1, 0, ""
    while shown != goal:
        key = choose("xm")
        shown = shown * 2 if key == "x" else shown - 3
        presses += 1
        keys += key
    return presses, keys


@puzzle
def knight(x=7, y=7):
    """On a board without edges."""
    at, moves = (0, 0), 0
    while at != (x, y):
        dx, dy = choose([(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)])
        at = (at[0] + dx, at[1] + dy)
        moves += 1
    return moves


FARES = {"walk": 2, "tram": 5}


@puzzle
def magic_tram(goal=1000):
    block, paid = 1, 0
    while block != goal:
        how = choose(FARES)
        block = block + 1 if how == "walk" else 2 * block
        paid += FARES[how]
    return paid


@puzzle
def refund():
    """The first way found costs 1, but a longer one earns it back."""
    step, paid = 0, 0
    while step < 50:
        if choose(["stop", "go"]) == "stop":
            return paid + 1
        step += 1
        paid += 1 if step < 50 else -100
    return paid


@puzzle
def drunkard():
    place, steps = 1, 0
    while place != 0:
        place += chance([-1, 1], [2, 1])
        steps += 1
    return steps


@puzzle
def is_odd():
    """The counter is read, so it is a part of the state."""
    flips = 1
    while chance("HT") == "T":
        flips += 1
    return flips % 2


# case loops mean:coupons => 147/10
# case loops min:coupons => 6
# case loops max:coupons => infinite
# case loops tally:coupons => exit 2 mean
# case loops count:coupons --different => infinite
# case loops solve:coupons kinds=2 --limit 3 => 2 ;; 3 ;; 4
# case loops solve:coupons --all => exit 2 infinitely many results
# case loops mean:rolls => 6
# case loops mean:pips_until_a_six => 21
# case loops min:pips_until_a_six => 6
# case loops tally:deuce => receiver 4/13 ;; server 9/13
# case loops solve:deuce => receiver ;; server
# case loops tally:craps => False 251/495 ;; True 244/495
# case loops mean:ant => 10/3
# case loops mean:whirlpool => 2
# case loops tally:winnings => -1 3/4 ;; 3 1/4
# case loops max:winnings => 3
# case loops solve:asks_about_loops => (4, 4, inf, Fraction(9, 13))
# case loops min:broken_calculator --by 0 goal=10 => (5, 'xxxmx')
# case loops min:knight => 6
# case loops min:knight x=100 y=0 => 50
# case loops min:magic_tram => 52
# case loops min:refund => -51
# case loops min:drunkard => 1
# case loops mean:drunkard --memory 90M => exit 3 `place` keeps growing
# case loops count:knight --memory 60M => exit 3 `at` keeps growing
# case loops tally:is_odd => 0 1/3 ;; 1 2/3
