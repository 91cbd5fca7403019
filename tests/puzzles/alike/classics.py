# Classics as a simulation would tell them. Values: their well-known closed forms.
# case alike mean:bday_sim => sha256 4a0e93890a3754b0
# case alike mean:bday_comb => sha256 0821bc9fa7827929
# case alike mean:coupons_list => 15117092380124150817026911/53837289804317953893960
# case alike mean:coupons_missing => 2078178381193813/12143026038780
# case alike mean:coupons_hist n=30 => 9304682830147/77636318760
# case alike mean:flush => 33/16660
# case alike mean:two_pair => 198/4165
# case alike mean:aces_step => 2197/20825
# case alike mean:colour_runs => 27
# case alike mean:boarding => 1/2
# case alike mean:pills => 13943237577224054960759/3099044504245996706400
# case alike mean:keep_dice => 347897/7558272
# case alike mean:santa => 4282366656425369/11640679464960000
# Values: `--method brute`, and a sum over the clues before the double.
# case alike count:signposts => 5380736
# case alike mean:daily_double => 29750/9
import random
from itertools import combinations, permutations, product

from ways import chance, choose, decide, subsets

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "SHDC"]
CARDS = list(product(range(13), range(4)))


def bday_sim(n=40):
    seen = []
    for _ in range(n):
        day = random.randint(1, 365)
        if day in seen:
            return True
        seen.append(day)
    return False


def bday_comb(n=23):
    b = [random.randrange(365) for _ in range(n)]
    return any(x == y for x, y in combinations(b, 2))


def coupons_list(n=60):
    have = [False] * n
    t = 0
    while not all(have):
        have[random.randrange(n)] = True
        t += 1
    return t


def coupons_missing(n=40):
    missing, t = set(range(n)), 0
    while missing:
        missing.discard(random.randrange(n))
        t += 1
    return t


def coupons_hist(n=12):
    got = []
    while len(set(got)) < n:
        got.append(random.randint(1, n))
    return len(got)


def flush():
    hand = random.sample(DECK, 5)
    return len({c[1] for c in hand}) == 1


def two_pair():
    deck = list(CARDS)
    random.shuffle(deck)
    hand = [deck.pop() for _ in range(5)]
    ranks = [r for r, s in hand]
    return sorted(ranks.count(r) for r in set(ranks)) == [1, 2, 2]


def aces_step():
    deck = list(DECK)
    random.shuffle(deck)
    hands = [deck[i::4] for i in range(4)]
    return all(sum(c[0] == "A" for c in h) == 1 for h in hands)


def colour_runs():
    d = ["R"] * 26 + ["B"] * 26
    random.shuffle(d)
    return 1 + sum(d[i] != d[i - 1] for i in range(1, 52))


def boarding(n=100):
    free = list(range(n))
    free.remove(random.choice(free))
    for p in range(1, n - 1):
        free.remove(p if p in free else random.choice(free))
    return free == [n - 1]


def pills(n=50):
    bottle = ["whole"] * n
    while "whole" in bottle:
        pill = bottle.pop(random.randrange(len(bottle)))
        if pill == "whole":
            bottle.append("half")
    return len(bottle)


def keep_dice(n=5):
    dice = [chance(range(1, 7)) for _ in range(n)]
    for _ in range(2):
        kept = decide(subsets(dice), sees=all)
        dice = list(kept) + [chance(range(1, 7)) for _ in range(n - len(kept))]
    return len(set(dice)) == 1


def santa(n=20):
    p = random.sample(range(n), n)
    return all(p[i] != i for i in range(n))


def signposts(n=8):
    after = [choose(range(n)) for _ in range(n)]
    at = 1
    while at != 0:
        at = after[at]


def daily_double(columns=2, rows=3):
    values = [200 * (row + 1) for row in range(rows) for _ in range(columns)]
    double, money = chance(range(len(values))), 0
    for clue in chance(permutations(range(len(values)))):
        money += max(money, 1000) if clue == double else values[clue]
    return money
