"""The questions, asked of the engine in this process."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ParamSpec, TypeVar, Unpack

from ways import _apart, _engine, _program, _values
from ways._errors import make
from ways._options import Keywords, Options, check_keywords
from ways._picture import Picture
from ways._strategy import Situation
from ways._tally import Tally

P = ParamSpec("P")
T = TypeVar("T")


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

    def results(self, options: Options) -> Iterator[Any]:
        job = functools.partial(_parts, self.program, "list", options)
        batches = _apart.run(job, self._rebuild) if _apart.system_limits() else job(self._rebuild)
        return _flattened(batches, options)

    def answer(self, verb: str, options: Options, is_apart: bool = False) -> Any:
        job = functools.partial(_whole, self.program, verb, options)
        [answer] = (
            _apart.run(job, self._rebuild) if is_apart or _apart.system_limits() else job(self._rebuild)
        )
        return answer

    def _rebuild(self, *parts: Any) -> Any:
        return _values.rebuild(self.records, *parts)


def _parts(program: _program.Program, verb: str, options: Options, rebuild: _apart.Rebuild) -> Iterator[Any]:
    task = _engine.Task(program, verb, options, rebuild)
    try:
        yield from task
    finally:
        task.close()
        if _apart.is_child:
            task.join()


def _whole(program: _program.Program, verb: str, options: Options, rebuild: _apart.Rebuild) -> Iterator[Any]:
    parts = _parts(program, verb, options, rebuild)
    yield list(_flattened(parts, options)) if verb == "list" else next(parts)


def _flattened(batches: Iterator[Any], options: Options) -> Iterator[Any]:
    return itertools.islice(itertools.chain.from_iterable(batches), options.limit)


class Explanation(str):
    """Text that a notebook shows as it is."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self)


class Asker:
    """The questions, with options. `ways.using` and `ways.spread` make one."""

    # How a call that gives it an option starts.
    _MAKER = "ways.using("

    def __init__(self, options: Options) -> None:
        self._options = options

    def _ask(self, question: str, function: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
        self._options.check_for(question)
        check_keywords(question, function, kwargs, self._MAKER)
        picture = getattr(function, "_ways_picture", None) if question == "draw" else None
        call = Call.of(function, args, kwargs, picture)
        if question == "every":
            return self._results(call)
        return self._answer({"minimum": "min", "maximum": "max"}.get(question, question), call)

    def _answer(self, verb: str, call: Call) -> Any:
        return call.answer(verb, self._options)

    def _results(self, call: Call) -> Iterator[Any]:
        return call.results(self._options)

    def count(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> int:
        """The number of ways. `OverflowError` if there are infinitely many."""
        ways: int | None = self._ask("count", function, args, kwargs)
        if ways is None:
            raise make("OverflowError", False, "there are infinitely many ways, which no `int` can hold")
        return ways

    def solve(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        """The different results, sorted."""
        return list(self._ask("solve", function, args, kwargs))

    def tally(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> Tally:
        """Each result (lists as tuples, sets as frozensets) with its number of ways, or its probability."""
        rows, survival, rest = self._ask("tally", function, args, kwargs)
        totals = Tally()
        totals.survival, totals.rest = survival, math.inf if rest is None else rest
        for result, weight in rows:
            key = _values.frozen(result)
            totals[key] = totals.get(key, 0) + weight
        return totals

    def minimum(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """The least result. `ValueError` if there is no way."""
        results: list[T] = self._ask("minimum", function, args, kwargs)
        return _found(results)[0]

    def maximum(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """The greatest result. `ValueError` if there is no way."""
        results: list[T] = self._ask("maximum", function, args, kwargs)
        return _found(results)[0]

    def mean(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> Fraction:
        """The exact average result. `ValueError` if there is no way."""
        mean: Fraction | None = self._ask("mean", function, args, kwargs)
        return _found([] if mean is None else [mean])[0]

    def strategy(
        self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[Situation]:
        """The situations that best play can meet in a game, each with the option to take."""
        return [Situation(*fields) for fields in self._ask("strategy", function, args, kwargs)]

    def every(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        """The result of each way, found as the iterator is read."""
        results: Iterator[T] = self._ask("every", function, args, kwargs)
        return results

    def sample(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        """The results of ways drawn evenly: one, or as many as `limit`. `ValueError` if there is no way."""
        results: list[T] = self._ask("sample", function, args, kwargs)
        return _found(results)

    def explain(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> str:
        """Which method answers `count`, or the option `question`, and what keeps a faster one out."""
        return Explanation(self._ask("explain", function, args, kwargs))

    def draw(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> Picture:
        """A picture of the different results, the tally or the strategy. `ValueError` if there is no way."""
        return Picture(*_found(self._ask("draw", function, args, kwargs)))


def _found(results: list[T]) -> list[T]:
    if not results:
        raise make("ValueError", False, "no way exists")
    return results


def using(**options: Unpack[Keywords]) -> Asker:
    """The questions with the options of the command line: `using(timeout=10, memory="2G").count(f, n=12)`."""
    return Asker(Options.of(options))
