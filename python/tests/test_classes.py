"""Classes and their objects cross to the engine as they are now, and come back as the caller's own."""

import abc
import dataclasses
import enum
import functools
import pickle
import typing

import numpy
import pytest

import ways
from ways import choose, require

BONUS = 1


class Suit(enum.Enum):
    HEARTS = enum.auto()
    SPADES = enum.auto()

    @property
    def is_red(self):
        return self is Suit.HEARTS


@dataclasses.dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: Suit = dataclasses.field(default=Suit.SPADES, compare=False)


class Pile(abc.ABC):
    limit = 2

    @abc.abstractmethod
    def worth(self): ...


@functools.total_ordering
class Hand(Pile):
    def __init__(self, *cards, extra=BONUS):
        super().__init__()
        self.cards, self.__extra = list(cards), extra

    def worth(self):
        return sum(card.rank for card in self.cards) + self.__extra + BONUS

    def __add__(self, card):
        return Hand(*self.cards, card)

    __radd__ = __add__

    def __lt__(self, other):
        return self.worth() < other.worth()

    @staticmethod
    def broken():
        return 1 // 0


class Step(typing.NamedTuple):
    x: int
    y: int = 0

    def turned(self):
        return Step(-self.y, self.x)


class Room:
    __slots__ = ("doors", "name")


DECK = [Card(rank, suit) for rank in (1, 2, 3) for suit in Suit]


def deal(start):
    hand = start
    for _ in range(Hand.limit):
        card = choose(DECK)
        require(card.suit.is_red)
        hand = card + hand
    require(hand >= start)
    return hand


def test_objects_go_and_come_back():
    best = ways.maximum(deal, Hand(Card(9)))
    assert (type(best), best.cards, best.worth()) == (Hand, [Card(9), Card(3), Card(3)], 17)
    assert best.cards[1].suit is Suit.HEARTS
    assert ways.tally(lambda: choose(DECK).suit) == {Suit.HEARTS: 3, Suit.SPADES: 3}
    assert ways.solve(lambda: Step(choose([1, 2])).turned()) == [Step(0, 1), Step(0, 2)]
    assert pickle.loads(pickle.dumps(best)).worth() == 17


def test_a_class_is_taken_as_it_is_now(monkeypatch):
    monkeypatch.setattr(Pile, "limit", 3)
    monkeypatch.setitem(globals(), "BONUS", 10)
    assert ways.count(deal, Hand()) == 27
    assert ways.minimum(lambda: Hand().worth()) == Hand().worth() == 11


def test_objects_may_hold_each_other():
    rooms = [Room() for _ in range(3000)]
    for number, room in enumerate(rooms):
        room.name, room.doors = number, [rooms[number - 1], rooms[(number + 1) % len(rooms)]]
    assert ways.solve(lambda: choose(choose(rooms[0].doors).doors).name) == [0, 2, 2998]


def test_an_error_in_a_method_has_its_line():
    with pytest.raises(ZeroDivisionError) as caught:
        ways.count(lambda: Hand.broken())
    assert caught.value.line == Hand.broken.__code__.co_firstlineno + 2


def test_an_object_of_a_class_that_the_caller_lacks_stays_inside():
    def puzzle():
        class Inner:
            pass

        return Inner()

    with pytest.raises(TypeError, match="define its class outside"):
        ways.solve(puzzle)


def test_numpy_numbers_and_arrays():
    costs = numpy.array([[4, 1, 3], [2, 0, 5]])

    def route(n, extras):
        i, j = choose(range(len(costs))), choose(range(n))
        return costs[i, j] + costs[i][0] * choose(extras) + costs[:, j].sum()

    rows = [(i, j, extra) for i in range(2) for j in range(3) for extra in range(2)]
    wanted = {int(costs[i, j] + costs[i][0] * extra + costs[:, j].sum()) for i, j, extra in rows}
    assert ways.solve(route, numpy.int64(3), numpy.arange(2)) == sorted(wanted)
    assert ways.minimum(lambda: costs[1:]).tolist() == [[2, 0, 5]]
    with pytest.raises(TypeError):
        ways.count(lambda: 2 * costs)


def test_floats_are_summed_as_the_host_sums_them():
    def total():
        return sum(choose([0.1]) for _ in range(10)), sum([1e100, 1.0, -1e100, 1])

    wanted = sum(0.1 for _ in range(10)), sum([1e100, 1.0, -1e100, 1])
    assert ways.solve(total) == list(ways.every(total)) == [wanted]
