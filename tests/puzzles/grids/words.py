# What the words for grids mean at their edges, and their errors. Values: the reference.
# ruff: noqa: E402, F403, F405
def stretches(line):
    return "our own"


from ways import *
import ways


# case plain solve:own_helper => ('our own', [2, 1, 1])
def own_helper():
    return stretches([1]), ways.stretches([1, 1, 0, 1, 2])


# case plain solve:chains => [True, False, False, False, True, False, True]
def chains():
    ring = ["ab", "bc", "ca", "ac"]
    loops = [is_loop(ring), is_loop([]), is_loop(["ab", "ba"]), is_loop(ring + ["dd"])]
    return loops + [is_path([], 1, 1), is_path(ring, "a", "a"), is_path(ring[:2], "c", "a")]


# case plain solve:pieces => ([[(0, 0), (0, 1)], [(1, 0)], [(1, 1)]], True, [(0, 1, 1), (1, 1, 2)])
def pieces():
    found = regions({(1, 1): "b", (1, 0): "c", (0, 1): "a", (0, 0): "a"})
    return list(map(sorted, found)), connected([]), neighbours((1, 1, 1), {(1, 1, 2), (0, 1, 1), (0, 0, 1)})


# case error count:dict_of_nodes => exit 2 for node in d if d[node]
def dict_of_nodes():
    require(connected({(0, c): choose([False, True]) for c in range(40)}))


# case error count:dict_of_links => exit 2 for link in d if d[link]
def dict_of_links():
    require(is_loop({(c, c + 1): choose([False, True]) for c in range(40)}))


# case error count:names_without_links => exit 2 give the links
def names_without_links():
    require(connected(name for name in "abc" if choose([False, True])))


# case error count:triple => exit 2 a link is a pair
def triple():
    require(is_loop([(1, 2), (2, 3, choose([1, 4]))]))


# case error count:letters_in_a_line => exit 2 TypeError
def letters_in_a_line():
    require(ways.stretches([choose("#.") for _ in range(30)]) == [2, 1])
