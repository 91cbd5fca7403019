"""The mark of `@puzzle` crosses to the engine, and with it the errors for slips."""

import functools

import pytest

import ways
from ways import choose, puzzle, require


@puzzle
def no_results(*sizes):
    choose(range(sum(sizes)))


def test_a_puzzle_without_results_has_only_a_count():
    assert ways.count(no_results, 1, 2) == 3
    with pytest.raises(TypeError, match="no results"):
        ways.solve(no_results, 1, 2)


def test_only_a_marked_function_may_not_reach_its_end():
    def root():
        x = choose(range(6))
        if x * x == 9:
            return x

    assert ways.solve(root) == [None, 3]
    with pytest.raises(RuntimeError, match="reaches the end") as raised:
        ways.count(puzzle(root))
    assert raised.value.line == root.__code__.co_firstlineno + 2


def test_a_slip_shows_through_a_wrapper_and_a_nested_question():
    def logged(function):
        @functools.wraps(function)
        def wrapper():
            return function()

        return wrapper

    @ways.puzzle
    @logged
    def pets():
        require(choose(["cat", "dog"]) == "cat" or "fish")  # noqa: SIM222

    with pytest.raises(SyntaxError, match="constant after"):
        ways.solve(lambda: ways.count(pets))


def test_puzzle_takes_no_brackets():
    with pytest.raises(TypeError, match="without brackets"):
        puzzle()
