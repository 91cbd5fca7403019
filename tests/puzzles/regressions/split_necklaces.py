"""A class has ways in several shards, so no method may count the classes of one shard."""

# case error count --shard 1/2 => exit 2 cannot be split
# case error count --shard 1/2 --method search => exit 2 cannot be split
# case error count n=40 --shard 1/2 => exit 2 cannot be split

from ways import choose, puzzle, rotate, up_to


@puzzle
def necklaces(n=8):
    up_to([choose(range(3)) for _ in range(n)], rotate)
