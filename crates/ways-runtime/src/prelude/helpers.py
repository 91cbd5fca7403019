"""The helpers of the vocabulary that pick, or that call back into the puzzle."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import permutations
from typing import Any

from _native import _connected, _frozen, _not_a_word, _regions

from ways import choose, require


def letters(text: str) -> tuple[int, ...]:
    words = text.split()
    for word in words:
        if not word.isalpha():
            _not_a_word(word)
    names = sorted(set("".join(words)))
    digit_of = dict(zip(names, choose(permutations(range(10), len(names)))))
    for word in words:
        require(digit_of[word[0]] != 0)
    numbers = []
    for word in words:
        total = 0
        for name in word:
            total = total * 10 + digit_of[name]
        numbers.append(total)
    return tuple(numbers)


def unique_by(items: Iterable[Any], told: Callable[[Any], Any], asked: Any = None) -> list[Any]:
    return _told_apart(list(items), told, asked, True)


def ambiguous_by(items: Iterable[Any], told: Callable[[Any], Any], asked: Any = None) -> list[Any]:
    return _told_apart(list(items), told, asked, False)


def _told_apart(items: list[Any], told: Callable[[Any], Any], asked: Any, settled: bool) -> list[Any]:
    answers: dict[Any, set[Any]] = {}
    for item in items:
        answers.setdefault(_frozen(told(item)), set()).add(_frozen(asked(item) if asked else item))
    return [item for item in items if (len(answers.get(_frozen(told(item)), ())) == 1) == settled]


def regions(nodes: Iterable[Any], links: Any = None) -> list[frozenset[Any]]:
    if callable(links):
        nodes, links = _linked(nodes, links)
    return _regions(nodes, links)


def connected(nodes: Iterable[Any], links: Any = None) -> bool:
    if callable(links):
        nodes, links = _linked(nodes, links)
    return _connected(nodes, links)


def _linked(nodes: Iterable[Any], near: Callable[[Any], Iterable[Any]]) -> tuple[Iterable[Any], list[Any]]:
    if not isinstance(nodes, dict):
        nodes = frozenset(nodes)
    return nodes, [(node, other) for node in nodes for other in near(node)]
