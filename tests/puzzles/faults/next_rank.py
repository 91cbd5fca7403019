# Cards are numbered 1 to 52, and numbers 13 apart have the same rank. Ranks go round, so that the king is
# next to the ace. How many rows of k different cards have neighbouring ranks side by side throughout?
# After a report on google/or-tools (half the pairs lost: the remainder of a negative difference).
# Values: 416 for two cards is from the report; the others from a separate program.
# case plain count k=2 => 416
# case clues count k=5 => 128960
# With much memory, the frontier count must not keep the others waiting until it has filled it.
# case merge count k=10 --memory 16G => 961685504
from ways import choose, distinct, irange, puzzle, require


@puzzle
def next_rank(k=2):
    cards = [choose(irange(1, 52)) for _ in range(k)]
    require(distinct(cards))
    for a, b in zip(cards, cards[1:]):
        require(abs((a - b) % 13) in {1, 12})
    return cards
