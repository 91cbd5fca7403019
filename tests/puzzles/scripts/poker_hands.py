"""How many of these deals does the first player win?"""
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import total_ordering


class Suit(Enum):
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"


class Kind(IntEnum):
    HIGH = auto()
    PAIR = auto()
    TWO_PAIRS = auto()
    THREE = auto()
    STRAIGHT = auto()
    FLUSH = auto()
    FULL_HOUSE = auto()
    FOUR = auto()
    STRAIGHT_FLUSH = auto()


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: Suit = field(compare=False)

    @classmethod
    def parse(cls, text):
        return cls("23456789TJQKA".index(text[0]) + 2, Suit(text[1]))


@total_ordering
class Hand:
    def __init__(self, cards):
        self.cards = sorted(map(Card.parse, cards), reverse=True)

    @property
    def score(self):
        groups = sorted(((n, r) for r, n in Counter(c.rank for c in self.cards).items()), reverse=True)
        shape, ranks = zip(*groups)
        flush = len({c.suit for c in self.cards}) == 1
        straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
        match shape:
            case (4, 1): kind = Kind.FOUR
            case (3, 2): kind = Kind.FULL_HOUSE
            case (3, *_): kind = Kind.THREE
            case (2, 2, 1): kind = Kind.TWO_PAIRS
            case (2, *rest) if len(rest) == 3: kind = Kind.PAIR
            case _ if flush and straight: kind = Kind.STRAIGHT_FLUSH
            case _: kind = Kind.FLUSH if flush else Kind.STRAIGHT if straight else Kind.HIGH
        return kind, ranks

    def __eq__(self, other):
        return self.score == other.score

    def __lt__(self, other):
        return self.score < other.score

    def __str__(self):
        return f"{self.score[0].name.lower()} {self.cards[0]}"


deck = [r + s for r in "23456789TJQKA" for s in "CDHS"]
seed, wins, hands = 7, 0, []
for deal in range(300):
    for i in range(10):
        seed = (seed * 1103515245 + 12345) % 2**31
        j = i + (seed >> 8) % (52 - i)
        deck[i], deck[j] = deck[j], deck[i]
    a, b = Hand(deck[:5]), Hand(deck[5:10])
    wins += a > b
    hands += a, b
print(wins, max(hands), min(hands), sep="\n")
print(Counter(h.score[0] for h in hands).most_common(3))

# case python run => file poker_hands.out
