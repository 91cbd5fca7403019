"""Shards add up to the whole, on any executor."""

import collections
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import puzzles
import pytest
from distributed import Client, LocalCluster
from puzzles import dice, necklace, queens, staircase

import ways
from ways import choose

Hand = collections.namedtuple("Hand", "total cards")


def hand():
    cards = [choose([1, 2, 2, 5]) for _ in range(4)]
    return Hand(sum(cards), set(cards))


def total():
    return hand().total / 4


@pytest.fixture(scope="module", params=["threads", "processes"])
def executor(request):
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(2) if request.param == "threads" else ProcessPoolExecutor(2, spawn) as pool:
        yield pool


@pytest.mark.parametrize("shards", [1, 3, 50])
def test_the_answers_are_those_of_one_machine(executor, shards):
    spread = ways.spread(executor, shards)
    for verb in "count", "solve", "tally", "minimum", "maximum":
        assert repr(getattr(spread, verb)(hand)) == repr(getattr(ways, verb)(hand))
    assert type(spread.minimum(hand)) is Hand
    assert spread.mean(total) == ways.mean(total)
    assert sorted(spread.every(queens, 6)) == ways.solve(queens, 6)
    assert (spread.count(queens, 3), spread.tally(queens, 3), spread.maximum(dice)) == (0, {}, 12)


def test_options(executor):
    assert ways.spread(executor, 4, different=True).count(hand) == len(ways.solve(hand))
    assert ways.spread(executor, 4, by=-1).maximum(queens) == ways.using(by=-1).maximum(queens)
    assert len(ways.spread(executor, 4, limit=5).solve(queens)) == 5


def test_every_shard_gets_some_of_the_work():
    counts = [ways.using(shard=f"{number}/4").count(queens) for number in (1, 2, 3, 4)]
    assert sum(counts) == 92 and min(counts) > 0


def test_what_cannot_be_split_is_refused(executor):
    spread = ways.spread(executor, 4)
    for ask, function in (spread.count, necklace), (spread.tally, dice), (spread.sample, staircase):
        with pytest.raises(ValueError, match="cannot be split"):
            ask(function)
    assert spread.solve(lambda: ways.count(necklace, choose([3, 6]))) == [4, 14]


def test_an_error_comes_back_from_its_shard(executor):
    with pytest.raises(ZeroDivisionError, match="6 // x"):
        ways.spread(executor, 4).solve(puzzles.divides_by_a_pick)
    with pytest.raises(ValueError, match="no way exists"):
        ways.spread(executor, 4).mean(queens, 3)


def test_a_dask_cluster_survives_the_death_of_a_worker():
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, worker_dashboard_address="127.0.0.1:0", **loopback
    )
    with cluster, Client(cluster) as client:
        (victim, pid), _ = client.run(os.getpid).items()
        done, killed = threading.Event(), []

        def kill_midway():
            """As soon as one shard is finished, and the victim is at work on another."""
            while not done.wait(0.01):
                if any(client.has_what().values()) and client.processing().get(victim):
                    os.kill(pid, signal.SIGKILL)
                    return killed.append(pid)

        killer = threading.Thread(target=kill_midway)
        killer.start()
        try:
            found = ways.spread(client.get_executor(), 16, method="brute", timeout=120).count(queens, 11)
        finally:
            done.set()
            killer.join()
        assert (found, killed) == (2680, [pid])
