# What may be done with a parameter that is left open. Values: by hand.
# case open mean:ruin --formula p => p**3/(3*p**2 - 3*p + 1)
# case open mean:ruin --formula p --equals 1/9 => 1/3
# case open mean:ruin --formula p --equals 0.25 goal=6..6 => 6 about 0.409458563186
# case open mean:ruin --formula p --equals 2 =>
# case open mean:fair --formula p => 1/2
# case open mean:fair --formula p --equals 1/2 => any
# case open tally:three_ways --formula p => a p ;; b p ;; c 1 - 2*p
# case open tally:three_ways --formula p --at-most => a p ;; b 2*p ;; c 1
# case open tally:payout --formula p => 0 1 - p ;; 1/p p
# case open mean:payout --formula p => 1
# case open mean:given --formula p => p/(2 - p)
# case open mean:compared --formula p => exit 2 p == 0.5
# case open mean:tested --formula p => exit 2 a test of the open parameter
# case open mean:rounded --formula p => exit 2 int(10 * p)
# case open mean:rooted --formula p => exit 2 p**0.5
# case open mean:asked --formula p => exit 2 open parameter
# case open mean:played --formula p => exit 2 no formula
# case open mean:torn --formula p => exit 2 no one formula
# case open mean:fair --formula q => exit 2 no parameter
# case open mean:fair p=1/2 --formula p => exit 2 has a value
# case open mean:fair --formula p --equals 1/0 => exit 2 fraction
# case open tally:waiting --formula p => exit 2 infinitely many
# case open mean:waiting --formula p => 1/p
import random

from ways import chance, decide, mean, require


def coin(p):
    return random.random() < p


def ruin(p, cash=3, goal=6):
    while 0 < cash < goal:
        cash += 1 if coin(p) else -1
    return cash == goal


def fair(p):
    while (first := coin(p)) == coin(p):
        pass
    return first


def three_ways(p):
    r = random.random()
    return "a" if r < p else "b" if r < 2 * p else "c"


def payout(p):
    return 1 / p if coin(p) else 0


def given(p):
    a, b = coin(p), coin(p)
    require(a or b)
    return a and b


def waiting(p):
    tosses = 1
    while not coin(p):
        tosses += 1
    return tosses


def compared(p):
    return coin(p) if p == 0.5 else 0


def tested(p):
    return coin(p) if 2 * p - 1 else 7


def rounded(p):
    return chance(range(10)) < int(10 * p)


def rooted(p):
    return coin(p**0.5)


def asked(p):
    return mean(coin, p)


def played(p):
    return decide([0, 1]) + coin(p)


def torn(p):
    r = random.random()
    return (r < p) + (r < 0.5)
