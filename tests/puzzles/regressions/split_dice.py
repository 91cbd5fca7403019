"""All the luck lies above the cut, so no piece has a `chance` of its own."""

# case error tally --shard 1/2 => exit 2 cannot be split
# case error tally --shard 1/2 --method search => exit 2 cannot be split
# case error count --shard 1/2 --method search => exit 2 chance

from ways import chance, puzzle


@puzzle
def dice():
    return chance(range(6)) + chance(range(6))
