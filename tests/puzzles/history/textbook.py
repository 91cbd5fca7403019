# Textbook counting questions. Each function's docstring states one.
# Source: the tests of CoSo (h730, h830, l305, m617_10, m722_10, paper).
# Values: the first three are published there; then 12!/(2! 6! 4!) and 24!/(11! 8! 5!); toys by hand (2 * 3 * 3).
# case history count:televisions => 288
# case history count:offices => 1073741824
# case history count:recruits => 488864376
# case history count:long_banana => 13860
# case history count:builders => 3212537328
# case history count:toys => 18
from itertools import combinations, permutations
from ways import arrangements, choose, groupings, puzzle, require, up_to


@puzzle
def televisions():
    "Buy five of twelve sets and get at least two of the three faulty ones."
    bought = choose(combinations(range(12), 5))
    require(sum(tv < 3 for tv in bought) >= 2)


@puzzle
def offices():
    "Paint fifteen offices, each in one of four colours."
    return [choose(range(4)) for _ in range(15)]


@puzzle
def recruits():
    "Split twenty recruits into four squads of five."
    squads = choose(groupings(range(20), 4))
    require(all(len(s) == 5 for s in squads))


@puzzle
def long_banana():
    "Words of two Bs, six As and four Ns."
    return choose(arrangements("BBAAAAAANNNN"))


@puzzle
def builders():
    "Of 24 workers, eleven mix, eight lay and five carry."
    jobs = [choose(["mix", "lay", "carry"]) for _ in range(24)]
    require(jobs.count("mix") == 11, jobs.count("lay") == 8, jobs.count("carry") == 5)


@puzzle
def toys():
    "A row of four from a red and a blue square, a red, a blue and three equal green triangles: two squares, the second green."
    box = [("square", "red"), ("square", "blue"), ("triangle", "red"), ("triangle", "blue")] + [("triangle", "green")] * 3
    row = choose(permutations(box, 4))
    require(row[1][1] == "green", sum(shape == "square" for shape, _ in row) == 2)
    up_to(row)
