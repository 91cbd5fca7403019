"""Shards add up to the whole, on any executor."""

import collections
import multiprocessing
import os
import re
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


def test_stop_iteration_in_a_shard_cuts_nothing_short(executor):
    spread = ways.spread(executor, 3)
    for ask in spread.every, spread.solve, spread.tally:
        with pytest.raises(ways.PuzzleError, match="next"):
            list(ask(puzzles.least_factor))


def test_mistaken_calls(executor):
    with pytest.raises(TypeError, match="does not take the option `limit`"):
        ways.spread(executor, limit=5).count(queens)
    with pytest.raises(TypeError, match=r"ways\.spread\(executor, limit=3\)\.solve"):
        ways.spread(executor).solve(queens, limit=3)
    for no_executor in queens, ThreadPoolExecutor, 4:
        with pytest.raises(TypeError, match="needs an executor"):
            ways.spread(no_executor)


def test_the_shards_of_a_pool_share_the_memory(executor, monkeypatch):
    monkeypatch.setattr(ways._engine, "default_memory", lambda: 200 << 20)
    for shards, share in (4, "100 MB"), (1, "200 MB"):
        with pytest.raises(MemoryError, match=share):
            ways.spread(executor, shards).count(puzzles.hoards)
    with pytest.raises(MemoryError, match="memory limit of 300 MB"):
        ways.spread(executor, 1, memory="300M").count(puzzles.hoards)
    with pytest.raises(MemoryError, match="100 MB"):
        list(ways.spread(executor, 2).every(lambda: [choose(range(10**9))] * 1000))


def local_cluster(**size):
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(worker_dashboard_address="127.0.0.1:0", **loopback, **size)


def test_shards_keep_within_the_memory_of_a_dask_worker():
    cluster = local_cluster(n_workers=1, threads_per_worker=2, memory_limit="500MiB")
    with cluster, Client(cluster) as client:
        with pytest.raises(TypeError, match=r"ways\.spread\(client\.get_executor\(\)\)"):
            ways.spread(client)
        workers = client.run(os.getpid)
        for function, options in (puzzles.hoards, {}), (puzzles.bursts, {"memory": "9G"}):
            with pytest.raises(MemoryError, match="share of memory") as caught:
                ways.spread(client.get_executor(), 2, **options).solve(function)
            assert int(re.search(r"(\d+) MB", str(caught.value))[1]) < 200
        assert ways.spread(client.get_executor(), 4).count(queens) == 92
        assert client.run(os.getpid) == workers


def test_a_dask_cluster_survives_the_death_of_a_worker():
    cluster = local_cluster(n_workers=2, threads_per_worker=1)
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
