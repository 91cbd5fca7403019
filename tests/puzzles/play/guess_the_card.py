# Before each card of a shuffled deck is turned, guess its suit (or its rank). The best mean number of right guesses?
# A classic (Diaconis and Graham). Values: an independent recursion over sorted counts.
# `told` shuffles first, and shows the guesser the cards that were turned. `drawn` draws after each guess.
# With 13 ranks there are 5^13 lists of counts, but only 2,380 up to the order of the ranks.
# case play mean:told kinds=2 each=2 => 17/6
# Out of reach: `mean:told kinds=4 each=13` is 59553955444965917/3236505359891300.
# case play mean:drawn kinds=2 each=2 => 17/6
# case play mean:drawn kinds=4 each=13 => 59553955444965917/3236505359891300
# case play mean:drawn kinds=13 each=4 => 2374397378694122517149/258253708687166392200
from itertools import permutations
from ways import chance, decide, puzzle

@puzzle
def told(kinds=4, each=13):
    deck = chance(permutations(list(range(kinds)) * each))
    right = 0
    for i in range(len(deck)):
        right += decide(range(kinds), sees=deck[:i]) == deck[i]
    return right

@puzzle
def drawn(kinds=4, each=13):
    left = [each] * kinds
    right = 0
    while any(left):
        guess = decide(range(kinds), sees=all)
        card = chance(range(kinds), left)
        left[card] -= 1
        right += guess == card
    return right
