# One puzzle in several spellings, at a size that no enumeration reaches. The spellings of a group give one value, and
# each agrees with brute force at a small size. The generated families `rows` and `digits` have the near misses.
from collections import Counter
from itertools import accumulate, combinations, groupby, pairwise, permutations, product

from ways import arrangements, chance, choose, digits, number, partitions, puzzle, require, subsets


# case history count:no_two_ones_zip n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_zip(n):
    bits = [choose([0, 1]) for _ in range(n)]
    require(all(a + b < 2 for a, b in zip(bits, bits[1:])))


# case history count:no_two_ones_index n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_index(n):
    bits = []
    for _ in range(n):
        bits.append(choose([0, 1]))
    for i in range(n - 1):
        require(not (bits[i] and bits[i + 1]))


# case history count:no_two_ones_text n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_text(n):
    s = ""
    for _ in range(n):
        s += choose("01")
    require("11" not in s)


# case history count:no_two_ones_product n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_product(n):
    bits = choose(product((0, 1), repeat=n))
    require((1, 1) not in pairwise(bits))


# case history count:no_two_ones_bits n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_bits(n):
    x = choose(range(2**n))
    require(x & (x >> 1) == 0)


# case history count:no_two_ones_bin n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_bin(n):
    require("11" not in bin(choose(range(2**n))))


# case history count:no_two_ones_subset n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_subset(n):
    s = choose(subsets(range(n)))
    require(all(b - a > 1 for a, b in zip(s, s[1:])))


# case history count:no_two_ones_tuple n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_tuple(n):
    t = ()
    while len(t) < n:
        t = t + (choose([0, 1]),)
    require(not any(t[i - 1] == t[i] == 1 for i in range(1, len(t))))


# case history count:no_two_ones_early n=200 => 734544867157818093234908902110449296423351
@puzzle
def no_two_ones_early(n):
    bits = []
    for i in range(n):
        bits.append(choose([0, 1]))
        if i:
            require(bits[i] + bits[i - 1] < 2)


# case history count:ballot_accumulate n=100 => 1978261657756160653623774456
@puzzle
def ballot_accumulate(n):
    steps = [choose([1, -1]) for _ in range(n)]
    require(min(accumulate(steps)) >= 0, sum(steps) == 0)


# case history count:ballot_prefix n=100 => 1978261657756160653623774456
@puzzle
def ballot_prefix(n):
    steps = [choose([1, -1]) for _ in range(n)]
    require(all(sum(steps[:i]) >= 0 for i in range(n + 1)) and sum(steps) == 0)


def balanced(s):
    depth = 0
    for c in s:
        depth += 1 if c == "(" else -1
        if depth < 0:
            return False
    return depth == 0


# case history count:ballot_helper n=100 => 1978261657756160653623774456
@puzzle
def ballot_helper(n):
    s = "".join(choose("()") for _ in range(n))
    require(balanced(s))
    return s


# case history count:ballot_arrangements n=100 => 1978261657756160653623774456
@puzzle
def ballot_arrangements(n):
    s = choose(arrangements("(" * (n // 2) + ")" * (n // 2)))
    require(all(s[:i].count("(") >= s[:i].count(")") for i in range(n)))


# case history count:ballot_heights n=100 => 1978261657756160653623774456
@puzzle
def ballot_heights(n):
    path = [0]
    for _ in range(n):
        path.append(path[-1] + choose([1, -1]))
    require(min(path) == 0 == path[-1])


# case history count:ballot_combinations n=100 => 1978261657756160653623774456
@puzzle
def ballot_combinations(n):
    ups = choose(combinations(range(n), n // 2))
    require(all(u <= 2 * k for k, u in enumerate(ups)))


# case history mean:until_hth_text --method walk => 10
@puzzle
def until_hth_text():
    s = ""
    while not s.endswith("HTH"):
        s += chance("HT")
    return len(s)


# case history mean:until_hth_slice --method walk => 10
@puzzle
def until_hth_slice():
    t = []
    while t[-3:] != ["H", "T", "H"]:
        t.append(chance("HT"))
    return len(t)


# case history mean:until_hth_in --method walk => 10
@puzzle
def until_hth_in():
    t = []
    while "HTH" not in "".join(t):
        t.append(chance("HT"))
    return len(t)


# case history mean:until_hth_len --method walk => 10
@puzzle
def until_hth_len():
    t = []
    while len(t) < 3 or not (t[-1] == "H" and t[-2] == "T" and t[-3] == "H"):
        t += [chance("HT")]
    return len(t)


# case history mean:all_faces_set --method walk => 147/10
@puzzle
def all_faces_set():
    rolls = []
    while len(set(rolls)) < 6:
        rolls.append(chance(range(6)))
    return len(rolls)


# case history mean:all_faces_in --method walk => 147/10
@puzzle
def all_faces_in():
    rolls = []
    while not all(f in rolls for f in range(6)):
        rolls.append(chance(range(6)))
    return len(rolls)


# case history mean:all_faces_counts --method walk => 147/10
@puzzle
def all_faces_counts():
    seen, t = [0] * 6, 0
    while not all(c > 0 for c in seen):
        seen[chance(range(6))] += 1
        t += 1
    return t


# case history count:digit_sum_str n=40 => 8521851130247637
@puzzle
def digit_sum_str(n):
    x = choose(range(10**n))
    require(sum(map(int, str(x))) == 23, x % 7 == 0)


# case history count:digit_sum_digits n=40 => 8521851130247637
@puzzle
def digit_sum_digits(n):
    x = choose(range(10**n))
    require(x % 7 == 0 and sum(digits(x)) == 23)
    return x


def add_digits(x):
    s = 0
    while x:
        x, d = divmod(x, 10)
        s += d
    return s


# case history count:digit_sum_divmod n=40 => 8521851130247637
@puzzle
def digit_sum_divmod(n):
    x = choose(range(10**n))
    require(add_digits(x) == 23, x % 7 == 0)


# case history count:digit_sum_list n=40 => 8521851130247637
@puzzle
def digit_sum_list(n):
    ds = [choose(range(10)) for _ in range(n)]
    require(sum(ds) == 23, number(ds) % 7 == 0)


# case history count:digit_sum_join n=40 => 8521851130247637
@puzzle
def digit_sum_join(n):
    s = "".join(choose("0123456789") for _ in range(n))
    require(sum(int(c) for c in s) == 23, int(s) % 7 == 0)


# case history max:biggest_row n=25 => 9696969696969696969696960
@puzzle
def biggest_row(n):
    row = [choose(range(10)) for _ in range(n)]
    require(all(abs(a - b) >= 3 for a, b in pairwise(row)), sum(row) % 11 == 4)
    return number(row)


# case history tally:descents_zip n=15 => sha256 9013718cc0d79d89
@puzzle
def descents_zip(n):
    p = choose(permutations(range(n)))
    return sum(a > b for a, b in zip(p, p[1:]))


# case history tally:descents_index n=15 => sha256 9013718cc0d79d89
@puzzle
def descents_index(n):
    p = choose(permutations(range(n)))
    return len([i for i in range(n - 1) if p[i] > p[i + 1]])


# case history tally:fixed_points n=15 => sha256 e9dc8ecc14cf16f4
@puzzle
def fixed_points(n):
    p = chance(permutations(range(n)))
    return sum(1 for i, x in enumerate(p) if i == x)


# case history tally:fixed_index n=15 => sha256 e9dc8ecc14cf16f4
@puzzle
def fixed_index(n):
    p = chance(permutations(range(n)))
    return sum(p[i] == i for i in range(n))


# case history mean:records_loop n=16 => 2436559/720720
@puzzle
def records_loop(n):
    best, k = -1, 0
    for x in choose(permutations(range(n))):
        if x > best:
            best, k = x, k + 1
    return k


# case history mean:records_prefix n=16 => 2436559/720720
@puzzle
def records_prefix(n):
    p = choose(permutations(range(n)))
    return sum(p[i] == max(p[: i + 1]) for i in range(n))


# case history count:ring_mod n=40 => 12157665459056928804
@puzzle
def ring_mod(n):
    c = [choose("RGBY") for _ in range(n)]
    require(all(c[i] != c[(i + 1) % n] for i in range(n)))


# case history count:ring_back n=40 => 12157665459056928804
@puzzle
def ring_back(n):
    c = [choose("RGBY") for _ in range(n)]
    require(all(c[i] != c[i - 1] for i in range(n)))


# case history count:ring_zip n=40 => 12157665459056928804
@puzzle
def ring_zip(n):
    c = [choose("RGBY") for _ in range(n)]
    require(all(a != b for a, b in zip(c, c[1:] + c[:1])))


# case history count:ring_len n=40 => 12157665459056928804
@puzzle
def ring_len(n):
    c = [choose("RGBY") for _ in range(n)]
    for i in range(len(c)):
        require(c[i] != c[(i + 1) % len(c)])


# case history tally:streak_split n=80 => sha256 4776b05905259789
@puzzle
def streak_split(n):
    s = "".join(chance("HT") for _ in range(n))
    return max(len(run) for run in s.split("T"))


# case history tally:streak_loop n=80 => sha256 4776b05905259789
@puzzle
def streak_loop(n):
    t = [chance("HT") for _ in range(n)]
    best = run = 0
    for c in t:
        run = run + 1 if c == "H" else 0
        best = max(best, run)
    return best


# case history tally:streak_map n=80 => sha256 4776b05905259789
@puzzle
def streak_map(n):
    s = "".join([chance("HT") for _ in range(n)])
    return max(map(len, s.split("T")))


# case history tally:spread_dice n=50 => sha256 bb01831fa0d31a2c
@puzzle
def spread_dice(n):
    d = [chance(range(1, 7)) for _ in range(n)]
    return max(d) - min(d)


# case history tally:spread_sorted n=50 => sha256 bb01831fa0d31a2c
@puzzle
def spread_sorted(n):
    d = sorted(chance(range(1, 7)) for _ in range(n))
    return d[-1] - d[0]


# case history mean:top_three_slice n=40 => sha256 44247dfd0c734ea1
@puzzle
def top_three_slice(n):
    d = [chance(range(1, 7)) for _ in range(n)]
    return sum(sorted(d)[-3:])


# case history mean:top_three_reverse n=40 => sha256 44247dfd0c734ea1
@puzzle
def top_three_reverse(n):
    d = [chance(range(1, 7)) for _ in range(n)]
    return sum(sorted(d, reverse=True)[:3])


# case history count:even_letters_count n=40 => 151115727452378402652160
@puzzle
def even_letters_count(n):
    w = [choose("abcd") for _ in range(n)]
    require(all(w.count(c) % 2 == 0 for c in "abcd"))


# case history count:even_letters_counter n=40 => 151115727452378402652160
@puzzle
def even_letters_counter(n):
    c = Counter(choose("abcd") for _ in range(n))
    require(all(c[k] % 2 == 0 for k in "abcd"))


# case history count:compositions_index n=80 => 459233763871770019
@puzzle
def compositions_index(n):
    parts = []
    while sum(parts) < n:
        parts.append(choose(range(1, 6)))
    require(sum(parts) == n)
    require(all(abs(parts[i] - parts[i + 1]) <= 1 for i in range(len(parts) - 1)))


# case history count:compositions_while n=80 => 459233763871770019
@puzzle
def compositions_while(n):
    parts, left = [], n
    while left:
        parts.append(choose(range(1, min(5, left) + 1)))
        left -= parts[-1]
    require(all(abs(a - b) <= 1 for a, b in pairwise(parts)))


# case history count:odd_parts_all n=200 => 487067746
@puzzle
def odd_parts_all(n):
    require(all(p % 2 for p in choose(partitions(n))))


# case history count:subset_sum_pick n=80 => 241785163922925834993664
@puzzle
def subset_sum_pick(n):
    require(sum(choose(subsets(range(1, n + 1)))) % 5 == 0)


# case history count:subset_sum_filter n=80 => 241785163922925834993664
@puzzle
def subset_sum_filter(n):
    s = [k for k in range(1, n + 1) if choose([False, True])]
    require(sum(s) % 5 == 0)


# case history count:bins_dict n=24 => 17656217433
@puzzle
def bins_dict(n):
    bins = {c: [] for c in "abc"}
    for k in range(1, n + 1):
        bins[choose("abc")].append(k)
    for b in bins.values():
        require(sum(b) % 4 == 0)


# case history count:bins_three n=24 => 17656217433
@puzzle
def bins_three(n):
    a, b, c = [], [], []
    for k in range(1, n + 1):
        [a, b, c][choose(range(3))].append(k)
    require(sum(a) % 4 == 0, sum(b) % 4 == 0, sum(c) % 4 == 0)


# case history count:bins_labels n=24 => 17656217433
@puzzle
def bins_labels(n):
    where = [choose(range(3)) for _ in range(n)]
    require(all(sum(k for k, w in enumerate(where, 1) if w == b) % 4 == 0 for b in range(3)))


# case history count:kings_rows n=30 => 17946422984611933683595
@puzzle
def kings_rows(n):
    rows = [choose(product((0, 1), repeat=4)) for _ in range(n)]
    require(all(not (a and b) for r in rows for a, b in pairwise(r)))
    require(all(not (x and y) for r, s in pairwise(rows) for x, y in zip(r, s)))


# case history count:kings_grid n=30 => 17946422984611933683595
@puzzle
def kings_grid(n):
    g = [[choose((0, 1)) for _ in range(4)] for _ in range(n)]
    for r in range(n):
        for c in range(4):
            if g[r][c]:
                require(c == 3 or not g[r][c + 1], r == n - 1 or not g[r + 1][c])


# case history tally:walk2d_points n=30 => sha256 76b23b1b776b72bf
@puzzle
def walk2d_points(n):
    path = [(0, 0)]
    for _ in range(n):
        dx, dy = chance([(0, 1), (1, 0), (0, -1), (-1, 0)])
        x, y = path[-1]
        path.append((x + dx, y + dy))
    return path.count((0, 0))


def positions(moves):
    x = y = 0
    yield x, y
    for m in moves:
        x, y = x + (m == "E") - (m == "W"), y + (m == "N") - (m == "S")
        yield x, y


# case history tally:walk2d_generator n=30 => sha256 76b23b1b776b72bf
@puzzle
def walk2d_generator(n):
    moves = [chance("NESW") for _ in range(n)]
    return sum(p == (0, 0) for p in positions(moves))


# case history mean:changes_groups n=300 => 601/3
@puzzle
def changes_groups(n):
    t = tuple(chance("abc") for _ in range(n))
    return len([k for k, _ in groupby(t)])


def flips(n):
    for _ in range(n):
        yield chance("abc")


# case history mean:changes_drain n=300 => 601/3
@puzzle
def changes_drain(n):
    t = list(flips(n))
    return 1 + sum(t[i] != t[i - 1] for i in range(1, n))


# case history count:window_sums n=60 => 4664047926398700873093032123148
@puzzle
def window_sums(n):
    xs = [choose(range(4)) for _ in range(n)]
    require(all(sum(xs[i : i + 4]) <= 6 for i in range(n - 3)))


# case history count:window_inner n=60 => 4664047926398700873093032123148
@puzzle
def window_inner(n):
    xs = [choose(range(4)) for _ in range(n)]
    require(max(sum(xs[i + j] for j in range(4)) for i in range(n - 3)) <= 6)


# case history count:window_closure n=60 => 4664047926398700873093032123148
@puzzle
def window_closure(n):
    xs = [choose(range(4)) for _ in range(n)]
    def fine(i):
        return sum(xs[i - 3 : i + 1]) <= 6
    require(all(map(fine, range(3, n))))


# case history count:window_list n=60 => 4664047926398700873093032123148
@puzzle
def window_list(n):
    xs = [choose(range(4)) for _ in range(n)]
    windows = [xs[i : i + 4] for i in range(len(xs) - 3)]
    require(all(sum(w) <= 6 for w in windows))


# case history count:lucky_halves n=24 => 28170312778225750242100
@puzzle
def lucky_halves(n):
    ds = [choose(range(10)) for _ in range(n)]
    require(sum(ds[: n // 2]) == sum(ds[n // 2 :]))


# case history count:lucky_ticket n=24 => 28170312778225750242100
@puzzle
def lucky_ticket(n):
    s = str(choose(range(10**n))).zfill(n)
    require(sum(map(int, s[: n // 2])) == sum(map(int, s[n // 2 :])))


# case history mean:first_six_index n=60 => sha256 535a8627d4087a2b
@puzzle
def first_six_index(n):
    d = [chance(range(1, 7)) for _ in range(n)]
    return d.index(6) if 6 in d else n


# case history mean:first_six_next n=60 => sha256 535a8627d4087a2b
@puzzle
def first_six_next(n):
    d = [chance(range(1, 7)) for _ in range(n)]
    return next((i for i, x in enumerate(d) if x == 6), n)


def grow(word, n):
    return word if len(word) == n else grow(word + choose("ab"), n)


# case history count:recursive_word n=60 => 8607945812375585
@puzzle
def recursive_word(n):
    require("aaa" not in grow("", n))


def build(n):
    return "" if n == 0 else build(n - 1) + choose("ab")


# case history count:recursive_return n=60 => 8607945812375585
@puzzle
def recursive_return(n):
    require("aaa" not in build(n))


# case history count:recursive_plain n=60 => 8607945812375585
@puzzle
def recursive_plain(n):
    require("aaa" not in "".join(choose("ab") for _ in range(n)))
