# Pools of like picks in many spellings. Values: `--method brute`, which makes every run.
# case alike tally:best_by_helper n=5 keep=2 => sha256 56e6e39b39d750a7
# case alike tally:best_by_heap n=5 keep=3 => sha256 d52a0c72ec80d027
# case alike tally:median n=3 => sha256 a86e6745a3d0b3ef
# case alike tally:trimmed n=5 => sha256 dcca025bfd0eb24d
# case alike tally:loaded n=7 => sha256 b97622b6c2b5fefa
# case alike tally:alone n=5 days=12 => 0 37/6912 ;; 1 1705/20736 ;; 2 275/5184 ;; 3 275/576 ;; 5 55/144
# case alike tally:sharing_pairs n=6 days=7 => sha256 e97ef87007f8d5ce
# case alike mean:any_triple n=6 days=8 => 473/2048
# case alike tally:commonest n=4 => 1 1725/2197 ;; 2 3675/17576 ;; 3 25/4394 ;; 4 1/17576
# case alike tally:floors n=6 floors=8 => sha256 ad898372fcfd5663
# case alike mean:no_collision n=5 slots=12 => 55/144
# case alike tally:shape n=5 => sha256 7fc0de46fe96adbf
# case alike mean:straight n=4 => 51/20000
# case alike tally:sixes_and_kinds n=5 => sha256 208df6f9b6f2af64
# case alike tally:fullest balls=8 size=5 => sha256 2639dc1b42de1302
# case alike mean:lottery balls=14 drawn=5 => 125/143
# case alike tally:ranks cards=4 => 1 2816/4165 ;; 2 936/2975 ;; 3 192/20825 ;; 4 1/20825
# case alike tally:duel attack=4 defence=2 => 0 9995/27648 ;; 1 15769/41472 ;; 2 21421/82944
# case alike count:odd_counts n=25 => 527
# case alike count:unequal_parts n=45 => 2048
# case alike tally:scoops n=8 flavours=10 => 3 360 ;; 4 3990 ;; 5 7560 ;; 6 4410 ;; 7 840 ;; 8 45
# case alike count:teams n=11 k=3 => 27951
# At size. Values: Q(200) from OEIS A000009, and a product of the chances of a free slot.
# case alike count:unequal_parts n=200 => 487067746
# case alike mean:no_collision => sha256 0750694907c6ab2a
import heapq
import random
from collections import Counter
from itertools import combinations, combinations_with_replacement, product

from ways import chance, choose, distinct, groupings, partitions, puzzle, require

PRICES = {"a": 1, "b": 0, "c": 5}


def roll(sides):
    return chance(range(sides)) + 1


@puzzle
def best_by_helper(n=30, keep=10):
    dice = []
    for _ in range(n):
        dice.append(roll(10))
    dice.sort(reverse=True)
    return sum(dice[:keep])


@puzzle
def best_by_heap(n=30, keep=10):
    return sum(heapq.nlargest(keep, [random.randint(1, 10) for _ in range(n)]))


@puzzle
def median(n=31):
    return sorted(chance(range(1, 21)) for _ in range(n))[n // 2]


@puzzle
def trimmed(n=20):
    return sum(sorted(choose(product(range(1, 11), repeat=n)))[2:-2])


@puzzle
def loaded(n=25):
    dice = random.choices(range(1, 7), weights=[1, 1, 1, 1, 2, 4], k=n)
    return max(Counter(dice).values())


@puzzle
def alone(n=40, days=365):
    born = [chance(range(days)) for _ in range(n)]
    return sum(born.count(day) == 1 for day in born)


@puzzle
def sharing_pairs(n=30, days=365):
    born = Counter(chance(range(days)) for _ in range(n))
    return sum(k * (k - 1) // 2 for k in born.values())


@puzzle
def any_triple(n=60, days=365):
    born = Counter()
    for _ in range(n):
        born[random.randrange(days)] += 1
    return any(k >= 3 for _, k in born.items())


@puzzle
def commonest(n=20):
    return Counter(chance("abcdefghijklmnopqrstuvwxyz") for _ in range(n)).most_common(1)[0][1]


@puzzle
def floors(n=40, floors=60):
    return len({chance(range(floors)) for _ in range(n)})


@puzzle
def no_collision(n=100, slots=10**6):
    return distinct([chance(range(slots)) for _ in range(n)])


@puzzle
def shape(n=12):
    dice = [chance(range(12)) for _ in range(n)]
    return sorted(Counter(dice).values())


@puzzle
def straight(n=12):
    faces = sorted({chance(range(1, 21)) for _ in range(n)})
    return any(b - a == 3 for a, b in zip(faces, faces[3:]))


@puzzle
def sixes_and_kinds(n=20):
    dice = [chance(range(1, 13)) for _ in range(n)]
    return len(set(dice)) + len([d for d in dice if d >= 6])


@puzzle
def fullest(balls=40, size=12):
    bins = [0] * size
    for _ in range(balls):
        bins[chance(range(size))] += 1
    return max(bins)


@puzzle
def lottery(balls=49, drawn=6):
    ticket = sorted(random.sample(range(1, balls + 1), drawn))
    return any(b - a == 1 for a, b in zip(ticket, ticket[1:]))


@puzzle
def ranks(cards=13):
    hand = chance(combinations(list(range(13)) * 4, cards))
    return max(Counter(hand).values())


@puzzle
def duel(attack=12, defence=10):
    mine = sorted((chance(range(1, 7)) for _ in range(attack)), reverse=True)
    yours = sorted((chance(range(1, 9)) for _ in range(defence)), reverse=True)
    return sum(a > b for a, b in zip(mine, yours))


@puzzle
def odd_counts(n=100):
    parts = choose(partitions(n))
    require(all(parts.count(part) % 2 for part in set(parts)))


@puzzle
def unequal_parts(n=200):
    parts = choose(partitions(n))
    require(len(set(parts)) == len(parts))


@puzzle
def scoops(n=30, flavours=25):
    cone = choose(combinations_with_replacement(range(flavours), n))
    require(max(Counter(cone).values()) <= 3)
    return len(set(cone))


@puzzle
def teams(n=30, k=6):
    blocks = choose(groupings(range(n), k))
    require(max(map(len, blocks)) <= 7)


# A dict's values are weights only to `chance`.
# case plain count:keys_of_a_dict => 6
def keys_of_a_dict():
    first, second = choose(PRICES), choose(PRICES)
    require(first != second)
