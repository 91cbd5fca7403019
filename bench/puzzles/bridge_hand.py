"""The high-card points of a hand: 4 for an ace, 3 for a king, 2 for a queen and 1 for a jack."""

from itertools import combinations

from ways import chance, puzzle

POINTS = {"A": 4, "K": 3, "Q": 2, "J": 1}


@puzzle
def bridge_hand(cards=13):
    deck = [rank + suit for rank in "AKQJT98765432" for suit in "SHDC"]
    hand = chance(combinations(deck, cards))
    return sum(POINTS.get(card[0], 0) for card in hand)
