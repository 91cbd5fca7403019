# A run may shuffle a list from the top level, and that run alone sees the new order.
# Values: counted by hand, from the 24 orders of four cards.
import random

from ways import mean

DECK = [1, 2, 3, 4]
ALIAS = DECK
TABLE = {"deck": DECK}
PACK = [rank for rank in range(13) for _ in range(4)]


# case trial mean:no_match => 3/8
def no_match():
    random.shuffle(DECK)
    return all(card != place for place, card in enumerate(DECK, 1))


def top():
    return DECK[0]


# case trial mean:read_by_a_helper => 1
# case trial mean:read_by_a_helper --method brute => 1
# case trial mean:read_by_a_helper --method walk => 1
# case trial mean:read_by_a_helper --estimate --runs 2000 => about 1
def read_by_a_helper():
    random.shuffle(DECK)
    first = DECK[0]
    random.randint(1, 2)
    return first == top() == ALIAS[0] == TABLE["deck"][0]


def deal():
    random.shuffle(DECK)
    return DECK[:2]


# case trial mean:dealt_twice => 1/12
def dealt_twice():
    return deal() == deal()


def shuffled():
    random.shuffle(DECK)
    return DECK


# Both are the one list.
# case trial mean:shuffled_twice --method walk => 1
def shuffled_twice():
    return shuffled() == shuffled()


# case trial mean:as_a_default --method walk => 5/2
def as_a_default(deck=DECK):
    random.shuffle(deck)
    return DECK[0]


# Every run starts from the order of the top level.
# case trial mean:before_and_after => 7/2
# case trial mean:before_and_after --estimate --runs 50000 => about 7/2
def before_and_after():
    before = DECK[0]
    random.shuffle(DECK)
    return before + DECK[0]


# case trial mean:tops --method walk => 15/2
def tops(n=3):
    if n == 0:
        return 0
    random.shuffle(ALIAS)
    return top() + tops(n - 1)


# case trial mean:after_a_question => 7/2
def after_a_question():
    return mean(as_a_default) + DECK[0]


# case trial mean:drawn_from => exit 2 top level
def drawn_from():
    random.shuffle(ALIAS)
    return DECK.pop()


# case trial mean:pair --estimate --runs 1000000 => about 1/17
def pair():
    random.shuffle(PACK)
    return PACK[0] == PACK[1]
