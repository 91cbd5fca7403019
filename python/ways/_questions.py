"""The questions, asked of the engine in this process."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypedDict, TypeVar, Unpack

from ways import _engine, _program, _values
from ways._errors import make

P = ParamSpec("P")
T = TypeVar("T")


class Keywords(TypedDict, total=False):
    timeout: float
    memory: str
    threads: int
    method: Literal["brute", "walk", "search"]
    shard: str
    limit: int
    by: int
    seed: int
    different: bool
    tally: bool


@dataclass(frozen=True)
class Options:
    timeout: float | None = None
    memory: str | None = None
    threads: int | None = None
    method: str | None = None
    shard: str | None = None
    limit: int | None = None
    by: int | None = None
    seed: int = 0
    different: bool = False
    tally: bool = False

    def __post_init__(self) -> None:
        for name in "timeout", "threads", "limit":
            if (number := getattr(self, name)) is not None and not number > 0:
                raise ValueError(f"{name}={number!r}: write a number above 0")
        if not 0 <= self.seed < 2**64:
            raise ValueError(f"seed={self.seed!r}: write a whole number from 0 to 2**64 - 1")
        for name, example in ("memory", "500M"), ("shard", "3/8"):
            if not isinstance(text := getattr(self, name), str | None):
                raise TypeError(f'{name}={text!r}: write a string, such as "{example}"')


@dataclass(frozen=True)
class Call:
    """A function with its arguments, as they were when the question was asked."""

    program: _program.Program
    records: _values.Records

    @staticmethod
    def of(
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        keywords: Mapping[str, Any],
        picture: Any = None,
    ) -> Call:
        return Call(*_program.write(function, arguments, keywords, picture))

    def parts(self, verb: str, options: Options) -> Iterator[Any]:
        task = _engine.Task(self.program, verb, options, functools.partial(_values.rebuild, self.records))
        try:
            yield from task
        finally:
            task.close()

    def results(self, options: Options) -> Iterator[Any]:
        return itertools.islice(itertools.chain.from_iterable(self.parts("list", options)), options.limit)

    def answer(self, verb: str, options: Options) -> Any:
        return list(self.results(options)) if verb == "list" else next(self.parts(verb, options))


class Explanation(str):
    """Text that a notebook shows as it is."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self)


@dataclass(frozen=True, repr=False)
class Picture:
    """What `draw` gives. A notebook shows it."""

    svg: str
    html: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file whose name ends in `.svg` or `.html`."""
        documents, path = {".svg": self.svg, ".html": self.html}, Path(path)
        if path.suffix.lower() not in documents:
            raise ValueError(f"cannot write `{path}`: give it a name that ends in `.svg` or `.html`")
        _engine.save(path, documents[path.suffix.lower()])

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<ways.Picture>"


class Asker:
    """The questions, with options. `ways.using` and `ways.spread` make one."""

    def __init__(self, options: Options) -> None:
        self._options = options

    def _answer(self, verb: str, call: Call) -> Any:
        return call.answer(verb, self._options)

    def _results(self, call: Call) -> Iterator[Any]:
        return call.results(self._options)

    def count(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> int:
        """The number of ways. `OverflowError` if there are infinitely many."""
        ways: int | None = self._answer("count", Call.of(function, args, kwargs))
        if ways is None:
            raise make("OverflowError", False, "there are infinitely many ways, which no `int` can hold")
        return ways

    def solve(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        """The different results, sorted."""
        return list(self._answer("solve", Call.of(function, args, kwargs)))

    def tally(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> dict[Any, Any]:
        """Each result (lists as tuples, sets as frozensets) with its number of ways, or its probability."""
        totals: dict[Any, Any] = {}
        for result, weight in self._answer("tally", Call.of(function, args, kwargs)):
            key = _values.frozen(result)
            totals[key] = totals.get(key, 0) + weight
        return totals

    def minimum(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """The least result. `ValueError` if there is no way."""
        results: list[T] = self._answer("min", Call.of(function, args, kwargs))
        return _found(results)[0]

    def maximum(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """The greatest result. `ValueError` if there is no way."""
        results: list[T] = self._answer("max", Call.of(function, args, kwargs))
        return _found(results)[0]

    def mean(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> Fraction:
        """The exact average result. `ValueError` if there is no way."""
        mean: Fraction | None = self._answer("mean", Call.of(function, args, kwargs))
        return _found([] if mean is None else [mean])[0]

    def every(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        """The result of each way, found as the iterator is read."""
        return self._results(Call.of(function, args, kwargs))

    def sample(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        """The results of ways drawn evenly: one, or as many as `limit`. `ValueError` if there is no way."""
        results: list[T] = self._answer("sample", Call.of(function, args, kwargs))
        return _found(results)

    def explain(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> str:
        """Which method answers the puzzle, and what keeps a faster one from applying."""
        return Explanation(self._answer("explain", Call.of(function, args, kwargs)))

    def draw(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> Picture:
        """A picture of the different results, or of the tally. `ValueError` if there is no way."""
        call = Call.of(function, args, kwargs, getattr(function, "_ways_picture", None))
        return Picture(*_found(self._answer("draw", call)))


def _found(results: list[T]) -> list[T]:
    if not results:
        raise make("ValueError", False, "no way exists")
    return results


def using(**options: Unpack[Keywords]) -> Asker:
    """The questions with the options of the command line: `using(timeout=10, memory="2G").count(f, n=12)`."""
    return Asker(Options(**options))
