"""The drawing vocabulary. A shape is a tuple that starts with its name, and `ways-pictures` reads it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any


def picture(puzzle: Callable[..., Any]) -> Any:
    if not callable(puzzle):
        raise TypeError("@picture needs the puzzle that it draws, as in @picture(staircase)")

    # The engine knows these two functions by their private parameters.
    def mark(function: Callable[..., Any], _unused_picture: None = None) -> Any:
        def shapes(*arguments: Any, _picture_of: Any = puzzle, _by: Any = function, **keywords: Any) -> Any:
            given = _by(*arguments, **keywords)
            if given is None:
                raise TypeError("a picture must yield its shapes, or return a list of them")
            return list(given)

        return shapes

    return mark


def tile(at: Any, text: Any = "", fill: Any = "white") -> Any:
    return "tile", _point(at), str(text), fill


def disc(at: Any, text: Any = "", fill: Any = "white", size: Any = 0.8) -> Any:
    return "disc", _point(at), str(text), fill, float(size)


def label(at: Any, text: Any, ink: Any = "#22272e", size: Any = 0.5) -> Any:
    return "label", _point(at), str(text), ink, float(size)


def line(points: Iterable[Any], ink: Any = "#22272e", width: Any = 0.08) -> Any:
    return "line", [_point(at) for at in points], ink, float(width)


def polygon(points: Iterable[Any], fill: Any = "white") -> Any:
    return "polygon", [_point(at) for at in points], fill


def _point(at: Any) -> tuple[float, float]:
    if not isinstance(at, (tuple, list)) or len(at) != 2:
        raise TypeError(f"{at!r} is not a point: write it as (x, y), in brackets of its own")
    return float(at[0]), float(at[1])
