"""In how many ways can 1 to n fill a binary heap, where each number is above its parent?"""

from itertools import permutations

from ways import choose, puzzle, require


@puzzle
def heaps(n=6):
    heap = choose(permutations(range(1, n + 1)))
    require(all(heap[(child - 1) // 2] < heap[child] for child in range(1, n)))
    return heap


# case plain count n=1..7 => 1 1 ;; 2 1 ;; 3 2 ;; 4 3 ;; 5 8 ;; 6 20 ;; 7 80
# case formula count n=1000 => sha256 3072b909c06e9315
