"""Readers take turns at a shelf of three books, and no one takes the book that was just put back.

In how many ways can n visits leave every book borrowed an even number of times?
Values: by a transfer matrix, and by Burnside's lemma.
"""

from dataclasses import dataclass, field
from enum import Enum

from ways import choose, puzzle, require, rotate, up_to


class Book(Enum):
    ATLAS = 1
    BESTIARY = 2
    CODEX = 3


@dataclass
class Shelf:
    last: Book | None = None
    odd: set = field(default_factory=set)
    ledger: list = field(default_factory=list)

    def lend(self, book):
        require(book is not self.last)
        self.last = book
        self.odd ^= {book}
        self.ledger.append(book.name)


@puzzle
def visits(n=8):
    shelf = Shelf()
    for _ in range(n):
        shelf.lend(choose(Book))
    require(not shelf.odd)
    return shelf.ledger


@puzzle
def carousel(n=6):
    up_to([choose(Book) for _ in range(n)], rotate)


@puzzle
def mirrors():
    """An object that may hold itself, where a pick says whether it does."""
    one, other = Shelf(), Shelf()
    one.last = choose([one, other])
    return len(repr(one.last))


# case python count:visits n=8 => 78
# case python count:visits n=60 => 432345563030564718
# case python count:carousel n=30 => 6863038218842
# case plain count:mirrors => 2
