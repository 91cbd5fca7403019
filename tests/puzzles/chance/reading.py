# A tally that is added up, or cut short. Values: by hand.
# case chance tally:two --at-least => 0 1 ;; 1 3/4 ;; 2 1/4
# case chance tally:two --at-most --limit 2 => 0 1/4 ;; 1 3/4
# case chance tally:waiting --limit 3 --at-least => 1 1 ;; 2 1/2 ;; 3 1/4
# case chance tally:even_wait --limit 2 => 2 3/4 ;; 4 3/16
# case chance tally:counted --at-least => 0 4 ;; 1 3 ;; 2 1
# case chance tally:two --at-least --at-most => exit 2 cannot be used with
from ways import chance, choose, require


def two():
    return chance([0, 1]) + chance([0, 1])


def waiting():
    tosses = 1
    while chance("HT") == "T":
        tosses += 1
    return tosses


def even_wait():
    tosses, is_even = 1, False
    while chance("HT") == "T":
        tosses, is_even = tosses + 1, not is_even
    require(is_even)
    return tosses


def counted():
    return choose([0, 1]) + choose([0, 1])
