"""Alice scores for each HH and Bob for each HT. Who ends ahead? Litt's coin puzzle."""

from ways import chance, puzzle


@puzzle
def hh_against_ht(n=10):
    tosses = "".join(chance("HT") for _ in range(n))
    pairs = [a + b for a, b in zip(tosses, tosses[1:])]
    alice, bob = pairs.count("HH"), pairs.count("HT")
    return "Alice" if alice > bob else "Bob" if bob > alice else "tie"
