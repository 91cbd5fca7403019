"""Answers puzzles by the reference, for the tests of random puzzles.

Each puzzle arrives as its length in bytes, on a line, and then its source. The answer is one line: the
results of all ways and the weights of the tally, or the name of an exception. It is empty if that takes
too long.
"""

import functools
import random
import re
import signal
import sys

import ways

PATIENCE_IN_SECONDS = 5
MOST_LAPS = 500


class TooSlow(BaseException):
    """The reference lists whole orbits, and those of `reorder` can be huge."""


def give_up(*_: object) -> None:
    raise TooSlow


def lap() -> None:
    """The reference would never leave an endless loop. No loop that ends makes so many laps."""
    run = ways._runs[-1]
    run.laps = getattr(run, "laps", 0) + 1
    if run.laps > MOST_LAPS:
        run.drop()


def answer(source: str) -> str:
    names: dict = {"lap": lap}
    try:
        exec(re.sub(r"^( *).*# a lap$", r"\1lap()\n\g<0>", source, flags=re.MULTILINE), names)
        found = list(ways._ways(names["p"], (), {}))
        weights = ways._added_up(found)
    except Exception as error:
        return type(error).__name__
    texts = sorted(ways._written(result) for result, _ in found)
    return f"{'; '.join(texts)} weighing {'; '.join(str(weight) for _, weight in weights)}"


functools.lru_cache = ways._policed(functools.lru_cache)
for name, exact in ways._DRAWS.items():
    setattr(random, name, ways._exact_in_runs(getattr(random, name), exact))
signal.signal(signal.SIGALRM, give_up)
while length := sys.stdin.buffer.readline():
    source = sys.stdin.buffer.read(int(length)).decode()
    try:
        signal.alarm(PATIENCE_IN_SECONDS)
        line = answer(source)
        signal.alarm(0)
    except TooSlow:
        line = ""
    print(line, flush=True)
