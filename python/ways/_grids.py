"""The words for grids and graphs, as Python sees them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, TypeVar

from ways._vocabulary import _call, _listed

T = TypeVar("T")
Cell = tuple[int, ...]
Links = Iterable[Iterable[T]] | Callable[[T], Iterable[T]] | None


def neighbours(cell: Cell, among: Container[Cell] | None = None, corners: bool = False) -> list[Cell]:
    """The cells that share a side with it, or with `corners` all that touch it. `among` says which count."""
    return [near for near in _call(neighbours, cell, None, bool(corners)) if among is None or near in among]


def _as_pairs(nodes: Any, links: Any) -> tuple[Any, Any]:
    """A function stays in Python, where it may be anything."""
    nodes = _listed(nodes)
    if callable(links):
        links = [(node, other) for node in nodes for other in links(node)]
    return nodes, links if links is None or isinstance(links, Mapping) else tuple(map(tuple, links))


def regions(nodes: Iterable[T], links: Links[T] = None) -> list[frozenset[T]]:
    """The connected pieces, by their least nodes. Keys of a dict join only if their values are equal."""
    return list(_call(regions, *_as_pairs(nodes, links)))


def connected(nodes: Iterable[T], links: Links[T] = None) -> bool:
    """Whether there is at most one region."""
    return bool(_call(connected, *_as_pairs(nodes, links)))


def is_loop(links: Iterable[Iterable[T]]) -> bool:
    """Whether the links make exactly one closed loop, which meets no node twice."""
    return bool(_call(is_loop, _as_pairs((), links)[1]))


def is_path(links: Iterable[Iterable[T]], start: T, end: T) -> bool:
    """Whether the links make exactly one path between those two, which meets no node twice."""
    return bool(_call(is_path, _as_pairs((), links)[1], start, end))


def stretches(line: Iterable[object]) -> list[int]:
    """The lengths of the whole stretches of equal, true items."""
    return list(_call(stretches, _listed(line)))
