# Trials of simulations, in the many ways that they are written.
# Values: the closed form that stands above each function.
import random
import random as rnd
from collections import Counter
from random import choice, randrange, sample, shuffle

random.seed(42)
RNG = random.Random(1)


# 2/3 for a switch
# case trial mean:monty_hall => 2/3
# case trial mean:monty_hall switch=False => 1/3
def monty_hall(switch=True):
    doors = ["goat", "goat", "car"]
    shuffle(doors)
    pick = randrange(3)
    opened = choice([i for i in range(3) if i != pick and doors[i] != "car"])
    if switch:
        pick = next(i for i in range(3) if i not in (pick, opened))
    return doors[pick] == "car"


# 244/495
# case trial mean:craps => 244/495
# case trial mean:craps --estimate --runs 200000 => about 244/495
def craps():
    def roll():
        return rnd.randint(1, 6) + rnd.randint(1, 6)

    point = roll()
    if point in (7, 11):
        return 1
    if point in (2, 3, 12):
        return 0
    while (throw := roll()) != 7:
        if throw == point:
            return 1
    return 0


# (1 - (q / p) ** 3) / (1 - (q / p) ** 5)
# case trial mean:ruin => 171/211
def ruin(money=3, goal=5, p=0.6):
    while 0 < money < goal:
        money += 1 if random.random() < p else -1
    return money == goal


# 2 + 8, from the overlaps of HTH with itself
# case trial mean:pattern => 10
def pattern(wanted="HTH"):
    flips = ""
    while not flips.endswith(wanted):
        flips += random.choice("HT")
    return len(flips)


# 6 (1 + 1/2 + ... + 1/6)
# case trial mean:coupons => 147/10
def coupons(n=6):
    seen, boxes = set(), 0
    while len(seen) < n:
        seen.add(random.randrange(n))
        boxes += 1
    return boxes


# 1 - (7 * 6 * 5 * 4) / 7 ** 4
# case trial mean:same_weekday => 223/343
def same_weekday(people=4):
    days = random.choices(range(7), k=people)
    return len(set(days)) != len(days)


# 0.5 ** 2 + 0.3 ** 2 + 0.2 ** 2
# case trial mean:same_weather => 19/50
def same_weather():
    today = random.choices(["sun", "cloud", "rain"], weights=[0.5, 0.3, 0.2])[0]
    [tomorrow] = random.choices(["sun", "cloud", "rain"], cum_weights=(0.5, 0.8, 1.0))
    return today == tomorrow


# (10 + 3) / 28
# case trial mean:socks => 13/28
# case trial mean:socks_by_counts => 13/28
def socks():
    a, b = sample(["red"] * 5 + ["blue"] * 3, 2)
    return a == b


def socks_by_counts():
    return len(Counter(sample(["red", "blue"], counts=[5, 3], k=2))) == 1


# 1 - (1/4 + 1/5 + 1/6)
# case trial mean:prisoners => 23/60
def prisoners(n=6):
    boxes = list(range(n))
    random.shuffle(boxes)
    for prisoner in range(n):
        box = prisoner
        for _ in range(n // 2):
            box = boxes[box]
            if box == prisoner:
                break
        else:
            return False
    return True


# The number of steps
# case trial mean:drunkard => 12
def drunkard(steps=12):
    x, y = 0, 0
    for _ in range(steps):
        dx, dy = RNG.choice([(0, 1), (0, -1), (1, 0), (-1, 0)])
        x, y = x + dx, y + dy
    return x**2 + y**2


# Binomial odds
# case trial tally:bits => 0 1/8 ;; 1 3/8 ;; 2 3/8 ;; 3 1/8
# case trial tally:free_throws => 0 1/25 ;; 1 8/25 ;; 2 16/25
def bits():
    return bin(random.getrandbits(3)).count("1")


def free_throws():
    random.seed(7)
    return random.binomialvariate(2, 0.8)


# 1 - 1/3 to the fourth, from odds that are worked out and sometimes out of range
# case trial mean:any_hit => 65/81
def any_hit():
    misses = [random.random() > 1 / 3 and 1.5 > random.random() and not random.random() < -1 for _ in range(4)]
    return not all(misses)


# Pólya's urn: every number of red draws is as likely.
# case trial tally:urn => 1 1/4 ;; 2 1/4 ;; 3 1/4 ;; 4 1/4
def urn():
    red = blue = 1
    for _ in range(3):
        if random.random() < red / (red + blue):
            red += 1
        else:
            blue += 1
    return red


# 15869/1296
# case trial mean:ability_score => 15869/1296
def ability_score():
    import random as generator

    rolls = [generator.randint(1, 6) for _ in range(4)]
    rolls.remove(min(rolls))
    return sum(rolls)


# One draw in three finds the bag empty.
# case trial mean:empty_bag => 1/3
def empty_bag():
    try:
        choice(range(randrange(3)))
    except IndexError:
        return 1
    return 0


# A run with a very long loop is no endless run.
# case trial mean:patience => 50000
def patience():
    tries = 1
    while random.random() >= 0.00002:
        tries += 1
    return tries
