# Well-known games in varied spellings. Values: the classic ones, the reference, or a separate recursion in CPython.
# case play mean:nim heaps=3,4,5 => 1
# case play mean:nim heaps=1,2,3 => 0
# case play mean:subtraction n=1..5 => 1 1 ;; 2 1 ;; 3 1 ;; 4 -1 ;; 5 1
# case play mean:subtraction n=400 => -1
# case play tally:noughts_and_crosses => draw 1
# case play mean:three_rolls => 14/3
# case play mean:red_and_black n=4 => 1
# case play mean:red_and_black => 41984711742427/15997372030584
# case play mean:paid_rolls => 3
# case play mean:paid_rolls fee=1/2 => 4
# case play mean:paid_rolls_by_recursion => 4
# case play mean:pig_alone goal=7 => 1296/863
# case play mean:twenty_one => -4270734816729607628605293193/91733330193268616658399616009
# case play mean:secretary n=10 => 3349/8400
# case play mean:monty_with_random => 2/3
# case play mean:unknown_coin => 414181042739079/38146972656250
# case play tally:truel => A 99/260 ;; B 7/26 ;; C 7/20
# case play mean:pig_by_wants goal=6 => 24/31
# case play mean:streak => 175261763741217450223259689117057071299889/5000000000000000000000000000000000000000
# case play max:best_handicap --by 0 => (Fraction(13, 4), 2)
import random
from fractions import Fraction

import ways
from ways import chance, choose, decide, irange, mean, puzzle, require


@puzzle
def nim(heaps=(3, 4, 5)):
    heaps, first = list(heaps), True
    while True:
        heap = decide(range(len(heaps)), max if first else min)
        require(heaps[heap] > 0)
        heaps[heap] = decide(range(heaps[heap]), max if first else min)
        if not any(heaps):
            return first
        first = not first


def take(n, sign):
    if n == 0:
        return -sign
    return take(n - decide(irange(1, min(3, n)), want=max if sign > 0 else min), -sign)


@puzzle
def subtraction(n=21):
    return take(n, 1)


LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@puzzle
def noughts_and_crosses():
    board = [" "] * 9
    for player in "XOXOXOXOX":
        free = (cell for cell in range(9) if board[cell] == " ")
        board[decide(free, lambda winner: {player: 1, "draw": 0}.get(winner, -1))] = player
        if any(all(board[cell] == player for cell in line) for line in LINES):
            return player
    return "draw"


@puzzle
def three_rolls(rolls=3):
    for roll in range(1, rolls):
        die = random.randint(1, 6)
        if ways.decide(["keep", "again"], sees=all) == "keep":
            return die
    return random.randint(1, 6)


@puzzle
def red_and_black(n=26):
    left, won = {"red": n, "black": n}, 0
    while any(left.values()) and decide([False, True], sees=all):
        card = chance(left)
        left[card] -= 1
        won += 1 if card == "red" else -1
    return won


@puzzle
def paid_rolls(fee=1):
    paid = 0
    while True:
        paid += fee
        die = chance(irange(1, 6))
        if decide(["stop", "roll"], sees=all) == "stop":
            return die - paid


@puzzle
def paid_rolls_by_recursion():
    die = chance(irange(1, 6))
    return die if decide([True, False], sees=all) else paid_rolls_by_recursion() - 1


@puzzle
def pig_alone(goal=100):
    score = turns = 0
    while score < goal:
        turns += 1
        turn = 0
        while score + turn < goal:
            die = chance(irange(1, 6))
            turn = 0 if die == 1 else turn + die
            if die == 1 or score + turn < goal and decide(["roll", "hold"], min, sees=all) == "hold":
                break
        score += turn
    return turns


def points(hand):
    total = sum(hand)
    return total + 10 if 1 in hand and total <= 11 else total


@puzzle
def twenty_one():
    def card():
        return min(chance(irange(1, 13)), 10)

    dealer, hand = [card()], [card(), card()]
    while points(hand) < 21 and decide(["stand", "hit"], sees=all) == "hit":
        hand = sorted(hand + [card()])
    mine = points(hand)
    if mine > 21:
        return -1
    while points(dealer) < 17:
        dealer.append(card())
    return 1 if points(dealer) > 21 else (mine > points(dealer)) - (mine < points(dealer))


@puzzle
def secretary(n=10):
    waiting, best = set(range(n)), -1
    while waiting:
        merit = chance(waiting)
        waiting.remove(merit)
        if decide(["next", "hire"], sees=merit > best) == "hire":
            return merit == n - 1
        best = max(best, merit)
    return False


def monty_with_random():
    doors = ["car", "goat", "goat"]
    random.shuffle(doors)
    mine = decide([0, 1, 2], sees=None)
    opened = random.choice([door for door in range(3) if door != mine and doors[door] == "goat"])
    if decide(["stay", "switch"], sees=opened) == "switch":
        mine = 3 - mine - opened
    return doors[mine] == "car"


@puzzle
def unknown_coin(tosses=20):
    """One of two coins favours heads. Which to toss each time, for the most heads?"""
    good, heads, last = chance("AB"), 0, None
    for _ in range(tosses):
        odds = 0.6 if decide("AB", sees=last) == good else 0.4
        last = chance([True, False], [odds, 1 - odds])
        heads += last
    return heads


@puzzle
def truel():
    aim, alive = {"A": Fraction(3, 10), "B": Fraction(1, 2), "C": 1}, ["A", "B", "C"]
    while len(alive) > 1:
        me = alive.pop(0)
        target = decide(alive + ["air"] * (me == "A"), lambda survivor: survivor == me, sees=all)
        if target != "air" and chance({True: aim[me], False: 1 - aim[me]}):
            alive.remove(target)
        alive.append(me)
    return alive[0]


@puzzle
def pig_by_wants(goal=100):
    scores = {"first": 0, "second": 0}
    while True:
        for player in scores:
            turn = 0
            while (die := chance(irange(1, 6))) > 1:
                turn += die
                if scores[player] + turn >= goal:
                    return player == "first"
                if decide(["roll", "hold"], lambda won: won == (player == "first"), sees=all) == "hold":
                    scores[player] += turn
                    break


@puzzle
def streak(n=40):
    """A safe coin or a bold one each time, for the most points. Three misses in a row lose all."""
    tosses = []
    for _ in range(n):
        bold = decide([False, True], sees=all)
        tosses.append(chance({2: 1, 0: 1}) if bold else chance({1: 9, 0: 1}))
    return 0 if any(a == b == c == 0 for a, b, c in zip(tosses, tosses[1:], tosses[2:])) else sum(tosses)


@puzzle
def best_handicap():
    rolls = choose(irange(1, 5))
    return mean(three_rolls, rolls) - Fraction(rolls, 2), rolls
