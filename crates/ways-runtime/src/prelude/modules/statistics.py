"""`statistics`. Sums are made in fractions, and the answer is rounded once, to the type of the data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import exp, fsum, isfinite, isqrt, log, sqrt
from typing import Any

from _native import _refuse


class StatisticsError(ValueError):
    pass


def _listed_data(data: Iterable[Any], least: int, name: str) -> list[Any]:
    items = list(data)
    if len(items) < least:
        raise StatisticsError(
            f"{name} requires at least {'one data point' if least == 1 else 'two data points'}"
        )
    return items


def _exact(x: Any) -> Any:
    if isinstance(x, str):
        raise TypeError("can't convert type 'str' to numerator/denominator")
    return x if isinstance(x, int) or isinstance(x, float) and not isfinite(x) else Fraction(x)


def _exact_mean(items: list[Any]) -> Any:
    return sum(map(_exact, items)) / Fraction(len(items))


def _like(x: Any, items: list[Any]) -> Any:
    """The exact number `x` in the widest type among the items."""
    kinds = {type(item) for item in items} - {int, bool}
    if len(kinds) > 1 and kinds != {float, Fraction}:
        raise TypeError("don't know how to coerce these types of number")
    if float in kinds:
        return float(x)
    if not kinds:
        return x.numerator if x.denominator == 1 else float(x)
    kind = kinds.pop()
    return kind(x.numerator) / kind(x.denominator)


def mean(data: Iterable[Any]) -> Any:
    items = _listed_data(data, 1, "mean")
    return _like(_exact_mean(items), items)


def fmean(data: Iterable[Any], weights: Any = None) -> float:
    items = _listed_data(data, 1, "fmean")
    if weights is None:
        return fsum(items) / len(items)
    weights = list(weights)
    if len(weights) != len(items) or not fsum(weights):
        raise StatisticsError("there must be a weight for each item, and their sum must be non-zero")
    return fsum([item * weight for item, weight in zip(items, weights)]) / fsum(weights)


def geometric_mean(data: Iterable[Any]) -> float:
    items = list(data)
    if not items or min(items) <= 0:
        raise StatisticsError("geometric mean requires a non-empty dataset containing positive numbers")
    return exp(fmean(map(log, items)))


def harmonic_mean(data: Iterable[Any]) -> Any:
    items = _listed_data(data, 1, "harmonic_mean")
    if min(items) < 0:
        raise StatisticsError("harmonic mean does not support negative values")
    if len(items) == 1 or 0 in items:
        return items[0] if len(items) == 1 else 0
    reciprocals = [1 / item for item in items]
    return _like(1 / _exact_mean(reciprocals), reciprocals)


def _middle_two(data: Iterable[Any]) -> list[Any]:
    items = sorted(data)
    if not items:
        raise StatisticsError("no median for empty data")
    return items[(len(items) - 1) // 2 : len(items) // 2 + 1]


def median(data: Iterable[Any]) -> Any:
    middle = _middle_two(data)
    return middle[0] if len(middle) == 1 else (middle[0] + middle[1]) / 2


def median_low(data: Iterable[Any]) -> Any:
    return _middle_two(data)[0]


def median_high(data: Iterable[Any]) -> Any:
    return _middle_two(data)[-1]


def multimode(data: Iterable[Any]) -> list[Any]:
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [item for item, count in counts.items() if count == most]


def mode(data: Iterable[Any]) -> Any:
    for item in multimode(data):
        return item
    raise StatisticsError("no mode for empty data")


def _spread(items: list[Any], centre: Any, lost: int) -> Any:
    if any(isinstance(item, float) and not isfinite(item) for item in items):
        _refuse("the spread of data with an infinity or a NaN", "leave those out")
    if centre is not None:
        return (
            _exact_mean([(item - centre) * (item - centre) for item in items])
            * len(items)
            / (len(items) - lost)
        )
    centre = _exact_mean(items)
    return sum([(_exact(item) - centre) ** 2 for item in items]) / (len(items) - lost)


def variance(data: Iterable[Any], xbar: Any = None) -> Any:
    items = _listed_data(data, 2, "variance")
    return _like(_spread(items, xbar, 1), [*items, xbar or 0, *[xbar] * isinstance(xbar, float)])


def pvariance(data: Iterable[Any], mu: Any = None) -> Any:
    items = _listed_data(data, 1, "pvariance")
    return _like(_spread(items, mu, 0), [*items, mu or 0, *[mu] * isinstance(mu, float)])


def _root(x: Any, items: list[Any]) -> Any:
    """The nearest float, or `Decimal`. A last bit marks a root that was cut short, so that it is no false
    tie.
    """
    bits = 1200 + x.denominator.bit_length()
    scaled = x * 4**bits
    whole = isqrt(scaled.numerator // scaled.denominator)
    root = Fraction(2 * whole + (whole * whole != scaled), 2 ** (bits + 1))
    if all(isinstance(item, (int, float, Fraction)) for item in items):
        return float(root)
    return _like(root, items) or type(_like(root, items))("0.0")


def stdev(data: Iterable[Any], xbar: Any = None) -> Any:
    items = _listed_data(data, 2, "stdev")
    return _root(_spread(items, xbar, 1), items)


def pstdev(data: Iterable[Any], mu: Any = None) -> Any:
    items = _listed_data(data, 1, "pstdev")
    return _root(_spread(items, mu, 0), items)


def quantiles(data: Iterable[Any], *, n: int = 4, method: str = "exclusive") -> list[Any]:
    if n < 1:
        raise StatisticsError("n must be at least 1")
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    items, cuts = sorted(_listed_data(data, 2, "quantiles")), []
    for step in range(1, n):
        # The place of the cut among the items, in n-ths.
        place = step * (len(items) - 1) if method == "inclusive" else step * (len(items) + 1) - n
        below = min(max(place // n, 0), len(items) - 2)
        share = place - below * n
        cuts.append((items[below] * (n - share) + items[below + 1] * share) / n)
    return cuts


def _joint_spread(xs: list[Any], ys: list[Any]) -> float:
    if len(xs) != len(ys) or len(xs) < 2:
        raise StatisticsError("this requires two inputs with the same number of data points, at least two")
    x_centre, y_centre = fmean(xs), fmean(ys)
    return fsum([(x - x_centre) * (y - y_centre) for x, y in zip(xs, ys)])


def covariance(x: list[Any], y: list[Any], /) -> float:
    return _joint_spread(x, y) / (len(x) - 1)


def correlation(x: list[Any], y: list[Any], /) -> float:
    joint, scale = _joint_spread(x, y), sqrt(_joint_spread(x, x) * _joint_spread(y, y))
    if not scale:
        raise StatisticsError("at least one of the inputs is constant")
    return joint / scale
