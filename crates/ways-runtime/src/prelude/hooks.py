"""Calls the special methods that an operation has asked about: see `consult.rs`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from _native import (
    __endless__,
    __resumable__,
    _frozen,
    _member,
    _merged_by_comparison,
    _refuse,
)

from ways import chance, choose


def _drain_answers(answers: list[Any], facts: list[Any], queries: Any) -> tuple[list[Any], list[Any]]:
    """Answers the queries up to the first wrong guess. The instruction then runs again."""
    for function, arguments, topic, guess in queries:
        answer = function(*arguments)
        if topic is not None:
            facts += (topic, arguments[0], answer)
            continue
        answers.append(answer)
        if answer is not guess:
            break
    return answers, facts


def _compared(a: Any, b: Any, forward: Any, backward: Any, symbol: str, is_opposite: bool) -> bool:
    verdict = NotImplemented if forward is None else forward(a, b)
    if verdict is NotImplemented and backward is not None:
        verdict = backward(b, a)
    if verdict is NotImplemented:
        if symbol not in ("==", "!="):
            raise TypeError(
                f"'{symbol}' not supported between instances of '{type(a).__name__}' and '{type(b).__name__}'"
            )
        verdict = (a is b) == (symbol == "==")
    if verdict:
        return not is_opposite
    return is_opposite


def _combined(a: Any, b: Any, changing: Any, forward: Any, backward: Any, symbol: str) -> Any:
    if changing is not None and (value := changing(a, b)) is not NotImplemented:
        return value
    if forward is not None and (value := forward(a, b)) is not NotImplemented:
        return value
    if backward is not None and (value := backward(b, a)) is not NotImplemented:
        return value
    raise TypeError(
        f"unsupported operand type(s) for {symbol}: '{type(a).__name__}' and '{type(b).__name__}'"
    )


def _matmul(a: Any, b: Any, in_place: bool) -> Any:
    changing = _member(type(a), "__imatmul__") if in_place else None
    return _combined(a, b, changing, _member(type(a), "__matmul__"), _member(type(b), "__rmatmul__"), "@")


def _truth(value: Any, hook: Any) -> Any:
    truth = hook(value)
    if not isinstance(truth, bool):
        raise TypeError(f"__bool__ should return bool, returned {type(truth).__name__}")
    return truth


def _length(value: Any, hook: Any) -> Any:
    length = hook(value)
    if length < 0:
        raise ValueError("__len__() should return >= 0")
    return length | 0


def _has_length(value: Any, hook: Any) -> Any:
    return _length(value, hook) > 0


def _holds(container: Any, item: Any, hook: Any) -> bool:
    return bool(hook(container, item))


def _formatted(value: Any, hook: Any, *spec: str) -> Any:
    return hook(value, "".join(spec))


def _iterator_of(iterable: Any) -> Any:
    hook = _member(type(iterable), "__iter__")
    if hook is None:
        return _items_by_index(iterable)
    iterator = hook(iterable)
    if _member(type(iterator), "__next__") is not None:
        return _advanced(iterator)
    if not isinstance(iterator, Iterator):
        raise TypeError(f"iter() returned non-iterator of type '{type(iterator).__name__}'")
    return iterator


def _listed(iterable: Any) -> list[Any]:
    return [item for item in iterable]  # noqa: C416 (`list` would come back here)


@__endless__
@__resumable__
def _advanced(iterator: Any) -> Iterator[Any]:
    while True:
        yield iterator.__next__()


@__endless__
def _items_by_index(sequence: Any) -> Iterator[Any]:
    index = 0
    while True:
        try:
            item = sequence[index]
        except (IndexError, StopIteration):
            return
        yield item
        index += 1


def _next_of(iterator: Any, default: Any = ...) -> Any:
    if default is ...:
        return iterator.__next__()
    try:
        return iterator.__next__()
    except StopIteration:
        return default


def _reversed_by_index(sequence: Any) -> Iterator[Any]:
    return (sequence[index] for index in range(len(sequence) - 1, -1, -1))


def _sorted_stepwise(items: list[Any], keys: list[Any], reverse: bool) -> list[Any]:
    step = -1 if reverse else 1
    pairs = _merged_by_comparison(list(zip(keys, items))[::step], _by_key)
    return [item for _, item in pairs[::step]]


def _by_key(left: tuple[Any, Any], right: tuple[Any, Any]) -> int:
    return -1 if left[0] < right[0] else 0


def _choose_among(options: Any, _: Any) -> Any:
    return choose(list(options))


def _chance_among(options: Any, weights: Any) -> Any:
    return chance(list(options), weights)


def _decide_among(options: Any, _: Any) -> Any:
    _refuse("an object as the options of `decide`", "write `decide(list(...))`")


def _check_results(results: list[Any], copies: list[Any]) -> None:
    """The results differ in what they hold, and each copy holds what its result does."""
    try:
        agrees = len({_frozen(result) for result in results}) == len(results)
    except TypeError:
        if len(results) > 3000:
            _refuse(
                "comparing this many results by an `__eq__` without a `__hash__`", "define `__hash__` too"
            )
        agrees = all(result not in results[:index] for index, result in enumerate(results))
    if not agrees or results != copies:
        _refuse(
            "a result whose `__eq__` does not go by all its attributes",
            "return a tuple of what matters, or keep each value in one form, such as lowest terms",
        )
