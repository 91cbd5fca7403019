"""Three draws at a party, each with far too many outcomes to list."""

from itertools import combinations, pairwise, permutations

from ways import choose, puzzle, require


@puzzle
def secret_santa(couples=3):
    """Nobody draws their own name, or their partner's."""
    drawn = choose(permutations(range(2 * couples)))
    for giver, receiver in enumerate(drawn):
        require(giver // 2 != receiver // 2)
    return drawn


@puzzle
def raffle(tickets=10, prizes=3):
    """No two winning tickets are neighbours."""
    winners = choose(combinations(range(tickets), prizes))
    require(all(b - a > 1 for a, b in pairwise(winners)))
    return winners


@puzzle
def bonuses(people=4, pot=9, most=4):
    shares = [choose(range(1, most + 1)) for _ in range(people)]
    require(sum(shares) == pot)
    return shares


# case plain count:secret_santa couples=1..4 => 1 0 ;; 2 4 ;; 3 80 ;; 4 4752
# case plain count:raffle => 56
# case plain count:bonuses => 40
# case formula count:secret_santa couples=25 => 4032984936166068813588502508333345657791768924929620701958111232
# case formula count:raffle tickets=1000 prizes=40 => sha256 3de8650d631b6fc4
# case formula count:bonuses people=30 pot=2000 most=150 => 173623520437928817830665700126251298561303223076480760467247865
