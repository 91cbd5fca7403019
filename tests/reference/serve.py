"""Answers puzzles by the reference, for the tests of random puzzles.

Each puzzle arrives as its length in bytes, on a line, and then its source. The answer is one line: the
results of all ways and the weights of the tally, or the name of an exception.
"""

import functools
import sys

import ways


def answer(source: bytes) -> str:
    names: dict = {}
    try:
        exec(source, names)
        found = list(ways._ways(names["p"], (), {}))
        weights = ways._added_up(found)
    except Exception as error:
        return type(error).__name__
    texts = sorted(ways._written(result) for result, _ in found)
    return f"{'; '.join(texts)} weighing {'; '.join(str(weight) for _, weight in weights)}"


functools.lru_cache = ways._policed(functools.lru_cache)
while length := sys.stdin.buffer.readline():
    print(answer(sys.stdin.buffer.read(int(length))), flush=True)
