# Classic problems of geometric probability, written as simulations usually are.
# Values: the closed form that stands above each function.
import math
import random
from random import uniform

from ways import require


# 1 - (1 - wait / 60) ** 2
# case real mean:meeting => 7/16
# case real mean:meeting wait=7.5 => 15/64
# case real tally:meeting wait=10 => False 25/36 ;; True 11/36
def meeting(wait=15):
    alice = random.uniform(0, 60)
    bob = random.uniform(0, 60)
    return abs(alice - bob) <= wait


# n / 2 ** (n - 1)
# case real mean:semicircle n=4 => 1/2
# case real mean:semicircle n=3..6 => 3 3/4 ;; 4 1/2 ;; 5 5/16 ;; 6 3/16
def semicircle(n=3):
    angles = sorted(random.random() * 360 for _ in range(n))
    gaps = [b - a for a, b in zip(angles, angles[1:])]
    gaps.append(360 - angles[-1] + angles[0])
    return max(gaps) >= 180


# case real mean:ducks n=4 => 1/2
# case real mean:ducks n=5 => 5/16
def ducks(n=4):
    points = [random.random() for _ in range(n)]
    for start in points:
        if all((other - start) % 1 < 0.5 for other in points):
            return 1
    return 0


def pieces(n):
    cuts = [0, 1]
    for _ in range(n - 1):
        cuts.append(random.random())
    cuts.sort()
    return [cuts[i + 1] - cuts[i] for i in range(n)]


# 1 - n / 2 ** (n - 1)
# case real mean:polygon n=4 => 1/2
# case real mean:polygon n=10 => 251/256
def polygon(n=4):
    return all(piece < 0.5 for piece in pieces(n))


# The k-th longest is (1 / k + ... + 1 / n) / n.
# case real mean:longest n=3 => 11/18
# case real mean:longest n=10 => 7381/25200
def longest(n=3):
    return max(pieces(n))


# case real mean:ranked n=3 k=3 => 1/9
# case real mean:ranked n=8 k=2 => 481/2240
def ranked(n=3, k=1):
    return sorted(pieces(n), reverse=True)[k - 1]


# No three pieces make a triangle: n! / ((F(3) - 1) ... (F(n + 2) - 1)), with Fibonacci numbers.
# case real mean:no_triangle n=4 => 3/7
# case real mean:no_triangle n=6 => 3/56
def no_triangle(n=4):
    sides = sorted(pieces(n))
    return not any(sides[i] + sides[i + 1] > sides[i + 2] for i in range(n - 2))


# k / (n + 1), and k (k + 1) / ((n + 1) (n + 2)) for the square
# case real mean:order_statistic n=10 k=3 => 3/11
# case real mean:order_statistic n=9 k=5 power=2 => 3/11
def order_statistic(n=5, k=1, power=1):
    xs = [random.random() for _ in range(n)]
    xs.sort()
    return xs[k - 1] ** power


# The Eulerian numbers over n!
# case real tally:whole_part n=4 => 0 1/24 ;; 1 11/24 ;; 2 11/24 ;; 3 1/24
# case real mean:whole_part n=12 => 11/2
def whole_part(n=3):
    total = 0.0
    for _ in range(n):
        total += random.random()
    return math.floor(total)


# The roundings' errors must add up to less than a half.
# case real mean:rounding n=2 => 3/4
# case real mean:rounding n=3 => 2/3
# case real mean:rounding n=6 => 5887/11520
def rounding(n=2):
    xs = [uniform(0, 1) for _ in range(n)]
    return round(sum(xs)) == sum(round(x) for x in xs)


# case real tally:die => 1 1/6 ;; 2 1/6 ;; 3 1/6 ;; 4 1/6 ;; 5 1/6 ;; 6 1/6
def die():
    return int(random.random() * 6) + 1


# case real mean:until_six => 6
# case real mean:dice n=20 => 70
def until_six():
    rolls = 1
    while die() != 6:
        rolls += 1
    return rolls


def dice(n=2):
    return sum(math.ceil(6 * random.random()) for _ in range(n))


# 1 + 1/2 + ... + 1/n
# case real mean:records n=4 => 25/12
# case real mean:records n=20 => 55835135/15519504
def records(n=4):
    best, count = -math.inf, 0
    for _ in range(n):
        x = random.random()
        if x > best:
            best = x
            count += 1
    return count


# (skip / n) (1 / skip + ... + 1 / (n - 1))
# case real mean:secretary => 3349/8400
def secretary(n=10, skip=3):
    scores = [random.random() for _ in range(n)]
    bar = max(scores[:skip])
    for score in scores[skip:]:
        if score > bar:
            return score == max(scores)
    return False


# Euler's zigzag numbers over n!
# case real mean:zigzag n=7 => 17/315
def zigzag(n=3):
    xs = [random.random() for _ in range(n)]
    return all((a < b) == (i % 2 == 0) for i, (a, b) in enumerate(zip(xs, xs[1:])))


# 1/3, and twice 1/6 for the square of a distance in the plane
# case real mean:distance => 1/3
# case real mean:squared_distance => 1/3
def distance():
    return math.fabs(random.random() - random.random())


def squared_distance():
    p, q = (random.random(), random.random()), (random.random(), random.random())
    return (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2


# The triangle of the two cuts has its centre of gravity at a third.
# case real mean:given_a_triangle => 1/3
def given_a_triangle():
    a, b, c = pieces(3)
    require(a < b + c and b < a + c and c < a + b)
    return a


# Laplace's rule of succession: every number of heads is as likely.
# case real tally:unknown_coin => 0 1/4 ;; 1 1/4 ;; 2 1/4 ;; 3 1/4
# case real mean:unknown_coin n=30 => 15
def unknown_coin(n=3):
    bias = random.random()
    return sum(random.random() < bias for _ in range(n))


# Each break halves the mean.
# case real mean:whittled => 1/8
def whittled(breaks=3):
    length = 1
    for _ in range(breaks):
        length = uniform(0, length)
    return length


# Half of the interval, and the mean of the longer of its two parts
# case real mean:bus => 5
# case real mean:nearest_light n=3 => 1/8
def bus():
    return 10 - uniform(0, 60) % 10


def nearest_light(n=3):
    lights = [uniform(0, 1) for _ in range(n)]
    return abs(min(lights, key=lambda x: abs(x - 0.5)) - 0.5)


# case real tally:cents => 0.0 1/6 ;; 0.1 1/3 ;; 0.2 1/3 ;; 0.3 1/6
# case real tally:toward_zero => -1 1/4 ;; 0 1/2 ;; 1 1/4
def cents():
    return round(uniform(0, 0.3), 1)


def toward_zero():
    return int(uniform(-2, 2))


# The winner of a race, by symmetry
# case real tally:race => a 1/3 ;; b 1/3 ;; c 1/3
def race():
    times = {name: uniform(9.5, 10.5) for name in "abc"}
    return sorted(zip(times.values(), times))[0][1]


# A draw is thrown away until it fits, so the loop comes back to its state.
# case real mean:rejection => 2/3
def rejection():
    while True:
        x, y = random.random(), random.random()
        if y < x:
            return x


# case real mean:by_recursion => 3/4
def by_recursion(n=3):
    return random.random() if n == 1 else max(random.random(), by_recursion(n - 1))
