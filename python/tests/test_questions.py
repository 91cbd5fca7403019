"""The package behaves like a Python library."""

import collections
import functools
import itertools
import pickle
import signal
import subprocess
import sys
import threading
import time
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import puzzles
import pytest
from puzzles import dice, necklace, never_ends, queens, staircase

import ways
from ways import choose, require


def test_each_question():
    assert ways.count(staircase, n=8) == 29258366996258488320
    assert ways.count(necklace) == 14
    assert ways.solve(queens, 4) == [[1, 3, 0, 2], [2, 0, 3, 1]]
    assert ways.tally(queens, 4) == {(1, 3, 0, 2): 1, (2, 0, 3, 1): 1}
    assert ways.tally(dice)[7] == Fraction(1, 6)
    assert (ways.minimum(dice), ways.maximum(dice, 3), ways.mean(dice, 1)) == (2, 18, Fraction(7, 2))
    assert sorted(ways.every(staircase, 2)) == ["AAB", "ABA"]
    assert ways.sample(queens, 4)[0] in ways.solve(queens, 4)
    assert ways.explain(staircase, 6) == ways.explain(staircase, n=6) != ways.explain(dice)


def test_options():
    def pair():
        x = choose([1, 1, 2, 3])
        return x, -x

    assert ways.using(different=True).count(pair) == 3
    assert ways.using(by=1).minimum(pair) == (3, -3)
    assert len(ways.using(limit=2).solve(pair)) == len(list(ways.using(limit=2).every(pair))) == 2
    assert ways.using(method="brute", threads=2).count(staircase) == 768
    draws = [ways.using(limit=5, seed=seed).sample(staircase) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2] and set(draws[0]) <= set(ways.every(staircase))


@pytest.mark.parametrize(
    "options", [{"memory": "lots"}, {"method": "luck"}, {"shard": "0/2"}, {"timeout": 0}, {"seed": -1}]
)
def test_a_senseless_option_is_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}="):
        ways.using(**options).count(staircase)


@pytest.mark.parametrize(
    "option, value, suited",
    [
        ("limit", 5, "solve tally every sample draw"),
        ("by", 0, "minimum maximum"),
        ("seed", 0, "sample"),
        ("different", True, "count"),
        ("tally", True, "draw"),
        ("shard", "1/1", "count solve every tally minimum maximum"),
    ],
)
def test_an_option_is_taken_only_where_it_suits(option, value, suited):
    for question in "count solve tally minimum maximum mean every sample explain draw".split():
        ask = getattr(ways.using(**{option: value}), question)
        if question in suited.split():
            assert ask(queens, 4)
        else:
            with pytest.raises(TypeError, match=f"`{question}` does not take the option `{option}`"):
                ask(queens, 4)


def test_a_misplaced_option_gets_its_cure():
    for function in staircase, functools.cache(staircase), functools.partial(staircase, 3):
        with pytest.raises(TypeError, match=r"write `ways\.using\(limit=3\)\.solve\(f"):
            ways.solve(function, limit=3)
    assert ways.solve(lambda limit: choose(range(limit)), limit=3) == [0, 1, 2]
    assert ways.solve(lambda **all: all["limit"], limit=3) == [3]
    with pytest.raises(TypeError, match="did you mean `timeout`"):
        ways.using(timout=3)
    with pytest.raises(TypeError, match="whole tally"):
        ways.using(tally=True, limit=3).draw(dice)
    with pytest.raises(ValueError, match="from 1 to 1024"):
        ways.using(threads=1025)


def test_stop_iteration_in_a_run_cuts_nothing_short():
    for results in ways.every(puzzles.least_factor), map(ways.solve, [puzzles.least_factor] * 2, [4, 7]):
        with pytest.raises(RuntimeError, match=r"next\(d for d") as caught:
            list(results)
        assert isinstance(caught.value, ways.PuzzleError) and type(caught.value).__name__ == "StopIteration"


@pytest.mark.parametrize(
    "kind", [StopIteration, StopAsyncIteration, GeneratorExit, SystemExit, KeyboardInterrupt, BaseException]
)
def test_no_error_of_a_puzzle_is_a_signal_to_python(kind):
    def fails():
        if choose([0, 1]):
            raise kind

    signals = StopIteration, StopAsyncIteration, GeneratorExit, SystemExit, KeyboardInterrupt
    for results in ways.every(fails), map(ways.count, [fails]):
        with pytest.raises(ways.PuzzleError) as caught:
            list(results)
        assert not isinstance(caught.value, signals)
    assert not isinstance(ways._errors.make(kind.__name__, False, ""), signals)


@pytest.mark.parametrize("ask", [ways.minimum, ways.maximum, ways.mean, ways.sample, ways.draw])
def test_no_way(ask):
    with pytest.raises(ValueError, match="no way exists"):
        ask(queens, 3)


def test_mistaken_calls():
    with pytest.raises(TypeError, match=r"staircase\(n=4\): .* 'm'"):
        ways.count(staircase, m=3)
    with pytest.raises(TypeError, match="needs a function"):
        ways.count(5)
    with pytest.raises(RuntimeError, match="only for use inside a puzzle"):
        staircase()


def test_an_error_shows_its_line_and_its_choices():
    with pytest.raises(ZeroDivisionError) as caught:
        ways.solve(puzzles.divides_by_a_pick)
    line = puzzles.divides_by_a_pick.__code__.co_firstlineno + 2
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert isinstance(error, ways.PuzzleError) and isinstance(error, ZeroDivisionError)
        assert (error.file, error.line) == (puzzles.__file__, line)
        assert f"{line} |     return 6 // x" in str(error) and "gave 0" in str(error)


def test_a_message_of_several_lines_is_given_once():
    def fails():
        raise ValueError("one\n" + "two".upper())

    with pytest.raises(ValueError) as caught:
        ways.count(fails)
    assert str(caught.value).count("TWO") == 1


def test_python_outside_the_subset_is_refused_with_its_line():
    def identifies():
        return id(choose([1, 2]))

    with pytest.raises(ways.PuzzleError, match="`id`") as caught:
        ways.count(identifies)
    assert caught.value.line == identifies.__code__.co_firstlineno + 1


def test_every_is_lazy_and_gives_what_came_before_an_error():
    assert len(list(itertools.islice(ways.every(staircase, 12), 3))) == 3
    results = ways.using(method="brute").every(puzzles.divides_by_a_pick)
    assert (next(results), next(results)) == (3, 6)
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_limits():
    with pytest.raises(TimeoutError) as caught:
        ways.using(timeout=0.05).count(never_ends)
    assert isinstance(caught.value, ways.LimitError)
    with pytest.raises(MemoryError):
        ways.using(memory="50M", timeout=60).count(puzzles.hoards)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_abandoned_questions_leave_no_threads():
    with pytest.raises(TimeoutError):
        ways.using(timeout=0.05).count(never_ends)
    next(ways.every(staircase, 12))
    for _ in range(3000):
        found = subprocess.run(
            "grep -lx ways /proc/$PPID/task/*/comm", shell=True, capture_output=True
        ).stdout
        if not found:
            break
        time.sleep(0.01)
    assert not found


def test_other_threads_run_meanwhile_and_ctrl_c_interrupts():
    # The timer is Python code, so it fires only if the question has released the interpreter lock.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ways.using(timeout=60).count(never_ends)
    assert ways.count(staircase) == 768


Pair = collections.namedtuple("Pair", "a b")

HELPER_CALLS = """
digits(2**70, 7, 40); number(d for d in [1, 2]); irange(9, 1, -2); is_prime(2**89 - 1); is_square(49)
is_cube(-8); primes(10, 30); divisors(36); factors(2**64 + 1); distinct(1, 2, True)
distinct(n % 3 for n in range(3))
distinct([Fraction(1, 2), 0.5]); rotate("abc"); reverse([1, 2]); turn(((1, 2), (3, 4))); mirror(["ab", "cd"])
list(arrangements("aba")); list(subsets({3, 1})); list(subsets([Fraction(1, 2)])); list(partitions(6, 2))
list(groupings(range(3))); list(arrangements([Pair(2, 1), Pair(1, 2)])); unique_by(range(-2, 4), abs)
ambiguous_by([1, 2, 3], lambda n: [n % 2]); tile((1, 2), 3); line(iter([(0, 0), (1, 1)])); disc((0, 1))
label((0, 1), "a"); polygon([(0, 1)]); neighbours((1, 1), {(0, 1), (2, 2)}, corners=True)
regions({(0, 0): "a", (0, 1): "b", (1, 1): "b"}); regions(range(5), lambda n: [n + 2])
connected("ab", ["ba"]); stretches([1, 1, 0, 2])
connected(iter([(0, 0), (1, 1)])); is_loop(zip("abc", "bca")); is_path([{1, 2}], 2, 1)
"""


@pytest.mark.parametrize("call", HELPER_CALLS.strip().replace("\n", "; ").split("; "))
def test_a_helper_gives_the_same_in_python_as_in_the_engine(call, tmp_path):
    script = tmp_path / "call.py"
    imports = "from ways import *\nfrom fractions import Fraction\nfrom collections import namedtuple\n"
    script.write_text(f"{imports}Pair = namedtuple('Pair', 'a b')\nprint(repr({call}))\n")
    names = vars(ways) | {"Fraction": Fraction, "Pair": Pair}
    assert repr(eval(call, names)) + "\n" == command("run", script).stdout


def test_helpers_are_lazy_and_raise_plain_errors():
    assert next(ways.partitions(10_000)) == (10_000,)
    assert sum(1 for _ in ways.subsets(range(17))) == 2**17
    with pytest.raises(ValueError, match="not negative"):
        ways.digits(-1)
    with pytest.raises(TypeError, match="values"):
        ways.distinct({1: 2})


def command(*words):
    return subprocess.run([Path(sys.executable).with_name("ways"), *words], capture_output=True, text=True)


def test_the_command_is_installed():
    assert command("count", "staircase", "n=5").stdout == "292864\n"
    assert command("count", "no_such_file.py").returncode == 2


def test_the_installed_command_watches(tmp_path):
    (tmp_path / "script.py").write_text("print('first')")
    (tmp_path / "inspect.py").write_text("raise SystemExit('this is not the module of that name')")
    words = [Path(sys.executable).with_name("ways"), "run", "script.py", "--watch"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as watcher:
        try:
            assert watcher.stdout.readline() == b"first\n"
        finally:
            watcher.terminate()


def test_the_package_has_every_word_of_the_language(tmp_path):
    (tmp_path / "words.py").write_text("from ways import zzzzzzzz\n")
    words = command("run", tmp_path / "words.py").stderr.split("a puzzle can use ")[1].strip().split(", ")
    assert "choose" in words and set(words) <= set(ways.__all__)


def test_pictures(tmp_path):
    def hop(n=3):
        steps = [choose([1, 2]) for _ in range(n)]
        require(sum(steps) == 4)
        return len(steps), steps[0]

    @ways.picture(hop)
    def stones(steps, n):
        for x, step in enumerate(steps):
            yield ways.disc((x, 0), f"<{step * n}>")

    picture = ways.draw(hop, n=2)
    assert [text for text in ElementTree.fromstring(picture._repr_svg_()).itertext() if "<" in text] == [
        "<4>"
    ] * 2
    picture.save(tmp_path / "hop.html")
    assert (tmp_path / "hop.html").read_text() == picture.html
    assert "&lt;4&gt;" not in ways.using(tally=True).draw(hop, n=2).svg
    assert "probability" in ways.using(tally=True).draw(dice).svg
    with pytest.raises(ValueError, match=r"\.svg"):
        picture.save(tmp_path / "hop.png")
