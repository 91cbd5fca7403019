"""Running out of memory is an exception, and the next question is answered."""

import os
import select
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps these limits")

PRELUDE = """
import collections, os, resource, sys
from fractions import Fraction
import ways
from ways import choose
from puzzles import *

def limit(kind=resource.RLIMIT_AS, megabytes=2000):
    resource.setrlimit(kind, (megabytes << 20, megabytes << 20))

def raises(kind, ask, *arguments):
    try:
        ask(*arguments)
    except kind as error:
        assert isinstance(error, ways.Error), error
    else:
        raise AssertionError("there was an answer")
    assert ways.count(staircase) == 768
"""


def start(folder, script):
    """In a process of its own, since a limit cannot be lifted again."""
    (folder / "script.py").write_text(PRELUDE + textwrap.dedent(script))
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    command = [sys.executable, folder / "script.py"]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def passes(folder, script):
    process = start(folder, script)
    assert (process.communicate(timeout=120)[1].decode(), process.returncode) == ("", 0)


@pytest.mark.parametrize("kind", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_memory_that_the_system_refuses(tmp_path, kind):
    script = f"""
        limit(resource.{kind}, 1500)
        plenty = ways.using(memory="100G")
        for _ in range(2):
            raises(MemoryError, plenty.count, hoards)
            raises(MemoryError, plenty.solve, lambda: len([0] * 10**9))
        raises(MemoryError, list, plenty.every(bursts))
        raises(MemoryError, ways.count, hoards)
        raises(MemoryError, ways.primes, 10**11)
        assert len(bytearray(100 << 20))
    """
    passes(tmp_path, script)


@pytest.mark.parametrize("megabytes", [500, 1100, 1200])
def test_a_small_question_needs_little_address_space(tmp_path, megabytes):
    script = f"""
        # As under `ulimit`, the limit holds from the start.
        if len(sys.argv) == 1:
            limit(megabytes={megabytes})
            os.execv(sys.executable, [sys.executable, __file__, "limited"])
        assert [ways.count(queens, 4) for _ in range(5)] == [2] * 5
    """
    passes(tmp_path, script)


def test_one_allocation_that_no_machine_grants(tmp_path):
    script = """
        # The limit is hidden from the package, to stand for a machine that is too small.
        limit(megabytes=4000)
        ways._apart.system_limits = list
        for _ in range(2):
            raises(MemoryError, ways.using(memory="1T").solve, lambda: len([0] * 10**9))
    """
    passes(tmp_path, script)


def test_a_limit_of_the_system_changes_no_answer(tmp_path):
    script = """
        Card = collections.namedtuple("Card", "rank suits")

        def hand():
            deep = ()
            for _ in range(50):
                deep = (deep,)
            card = Card(choose([1, 2]), frozenset([Card(0, "a")]))
            return {card: collections.Counter("aab")}, Fraction(10**50, 3), range(3), deep

        def answers():
            every = [ways.solve(hand), list(ways.every(hand)), ways.tally(dice), ways.draw(queens, 4).svg]
            return every + [ways.primes(20), ways.tile((0, 0)), next(ways.every(staircase, 9))]

        before = answers()
        limit()
        assert answers() == before and type(*ways.solve(hand)[0][0]) is Card
        raises(ZeroDivisionError, ways.solve, divides_by_a_pick)
        raises(TimeoutError, ways.using(timeout=0.05).count, never_ends)
        raises(TypeError, ways.solve, lambda: len)
        if (child := os.fork()) == 0:
            os._exit(ways.count(queens, 6))
        assert ways.count(queens, 5) == 10 and os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 4
    """
    passes(tmp_path, script)


def test_the_work_ends_with_the_process_that_asked(tmp_path):
    script = """
        limit()
        ways.count(staircase)
        print(ways._apart._idle[0].process.pid, flush=True)
        ways.count(never_ends)
    """
    for stop in signal.SIGINT, signal.SIGKILL:
        with start(tmp_path, script) as process:
            worker = os.pidfd_open(int(process.stdout.readline()))
            process.send_signal(stop)
            assert select.select([worker], [], [], 60)[0]
            os.close(worker)
