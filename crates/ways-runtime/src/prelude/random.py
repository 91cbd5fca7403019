"""The `random` module in a run, where each draw is a pick by `chance`.

At the top level and in an estimate, the interpreter calls a function's twin in `library/random/` instead.
"""

from __future__ import annotations

from itertools import permutations
from typing import Any

from _native import (
    _draw_real,
    _inexact,
    _is_formula,
    _is_real,
    _items_to_draw,
    _pool_to_sample,
    _probability,
    _span_to_draw,
    _weights_to_draw,
)

from ways import chance


def seed(a: Any = None, version: int = 2) -> None:
    pass


def randint(a: int, b: int) -> Any:
    return chance(_span_to_draw(a, b + 1, 1))


def randrange(start: int, stop: int | None = None, step: int = 1) -> Any:
    return chance(_span_to_draw(start, stop, step))


def getrandbits(k: int, /) -> Any:
    return chance(range(1 << k))


def choice(seq: Any) -> Any:
    return chance(_items_to_draw(seq))


def choices(population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
    weights = _weights_to_draw(population, weights, cum_weights)
    if k > 0:
        population = _items_to_draw(population)
    return [chance(population, weights) for _ in range(k)]


def sample(population: Any, k: int, *, counts: Any = None) -> list[Any]:
    return list(chance(permutations(_pool_to_sample(population, k, counts), k)))


def shuffle(x: list[Any]) -> None:
    x[:] = chance(permutations(x))


def binomialvariate(n: int = 1, p: Any = 0.5) -> int:
    if n < 0 or not (_is_formula(p) or 0 <= p <= 1):
        raise ValueError("n must be non-negative, and p must be from 0 to 1")
    successes = 0
    for _ in range(n):
        successes += _coin(p, 1)
    return successes


def _coin(bound: Any, test: int) -> Any:
    """What the compiler makes of `random() < bound`. A test from 4 on asks for a greater number."""
    if _is_real(bound):
        return (random() < bound) == (test < 4)
    p = _probability(bound)
    return chance((True, False) if test < 4 else (False, True), (p, 1 - p))


def random() -> Any:
    chance(("any real",))  # So this is a run of chance, and the runs can merge here.
    return _draw_real()


def uniform(a: Any, b: Any) -> Any:
    share = random()
    return a - a * share + b * share  # `b - a` would be rounded.


def Random(x: Any = None) -> Any:
    """All generators are the module's own."""
    import random as module

    seed(x)
    return module


def SystemRandom(x: Any = None) -> Any:
    return Random()


def triangular(low: float = 0.0, high: float = 1.0, mode: float | None = None) -> None:
    _inexact("triangular")


def gauss(mu: float = 0.0, sigma: float = 1.0) -> None:
    _inexact("gauss")


def normalvariate(mu: float = 0.0, sigma: float = 1.0) -> None:
    _inexact("normalvariate")


def lognormvariate(mu: float, sigma: float) -> None:
    _inexact("lognormvariate")


def expovariate(lambd: float = 1.0) -> None:
    _inexact("expovariate")


def gammavariate(alpha: float, beta: float) -> None:
    _inexact("gammavariate")


def betavariate(alpha: float, beta: float) -> None:
    _inexact("betavariate")


def paretovariate(alpha: float) -> None:
    _inexact("paretovariate")


def weibullvariate(alpha: float, beta: float) -> None:
    _inexact("weibullvariate")


def vonmisesvariate(mu: float, kappa: float) -> None:
    _inexact("vonmisesvariate")
