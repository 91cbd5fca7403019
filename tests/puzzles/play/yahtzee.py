# Solitaire Yahtzee, with the upper bonus but no jokers or extra Yahtzees. The best mean score? The published figure
# is 245.87. `first` leaves only the boxes from that one on: 12 is Chance alone (70/3, by hand), 6 the lower half.
# Values: an independent table in whole numbers, which one in doubles confirms (245.870774514).
# case play mean first=12 => 70/3
# case play mean first=11 => 1167963082189405/42845606719488
# Out of reach: `mean first=6` is sha256 17bc68d0a1e45dcd.
# Out of reach: `mean` is sha256 aea8f111a7a186e4.
from ways import chance, decide, irange, puzzle, subsets

def score(box, hand):
    counts = sorted(hand.count(face) for face in set(hand))
    def run(length):
        return any(all(start + i in hand for i in range(length)) for start in (1, 2, 3))
    if box < 6:
        return (box + 1) * hand.count(box + 1)
    return [sum(hand) * (counts[-1] >= 3), sum(hand) * (counts[-1] >= 4), 25 * (counts == [2, 3]),
            30 * run(4), 40 * run(5), 50 * (counts == [5]), sum(hand)][box - 6]

@puzzle
def yahtzee(first=0):
    boxes = set(range(first, 13))
    upper = lower = 0
    while boxes:
        kept = ()
        for roll in range(3):
            hand = sorted(list(kept) + [chance(irange(1, 6)) for _ in range(5 - len(kept))])
            if roll < 2:
                kept = decide(subsets(hand), sees=all)
        box = decide(boxes, sees=all)
        boxes.remove(box)
        if box < 6:
            upper += score(box, hand)
        else:
            lower += score(box, hand)
    return upper + lower + 35 * (upper >= 63)
