# Ten cards from a deck numbered 1..100 are turned one at a time. Say stop on the highest of the ten. Your best chance?
# Riddler Classic. Values: an independent recursion over (cards seen, highest so far), about 0.621908.
# `told` keeps the set of cards left, C(100, 10) sets at the end. `lumped` treats all cards below the highest as one.
# case play mean:told deck=6 hand=3 => 23/30
# Out of reach: `mean:told` is 793241858169757/1275496486264000.
# case play mean:lumped deck=6 hand=3 => 23/30
# case play mean:lumped => 793241858169757/1275496486264000
from ways import chance, decide, irange, puzzle

@puzzle
def told(deck=100, hand=10):
    left = set(irange(1, deck))
    mine, top = None, 0
    for _ in range(hand):
        card = chance(left)
        left.remove(card)
        top = max(top, card)
        if mine is None and decide(["stop", "go"], sees=all) == "stop":
            mine = card
    return mine == top

@puzzle
def lumped(deck=100, hand=10):
    stopped, top = False, 0
    for seen in range(hand):
        if chance({"lower": top - seen, "higher": deck - top}) == "higher":
            if stopped:
                return False
            top = chance(irange(top + 1, deck))
            stopped = decide([True, False], sees=all)
    return stopped
