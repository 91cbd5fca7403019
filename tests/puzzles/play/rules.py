# The rules of play, one at a time. Values: by hand.
# case play tally:first_of_equals => b 1
# case play tally:would_never_end => 1 1
# case play mean:stalls => 0
# case play tally:stalls =>
# case play mean:spins => 0
# case play mean:counts_for_ever => infinite
# case play mean:must_count_for_ever => -infinite
# case play mean:never_ends => exit 2 never ends
# case play mean:asks_about_for_ever => 1
# case play mean:free_pass => 0
# case play mean:condition_first => 5
# case play mean:total_at_stake => 45/8
# case play tally:want_as_it_was => 1 1
# case play mean:no_player_in_this_run => 7/2
# case play list:total_at_stake => 0 ;; 0 ;; 10
# case play solve:until_a_six --limit 2 => 1 ;; 2
# case play min:until_a_six => 1
# case play max:until_a_six => infinite
# case play sample:first_of_equals --limit 2 => b ;; b
# case play count:first_of_equals => exit 2 no count
# case play count:condition_first => exit 2 no count
# case play tally:first_of_equals --shard 1/2 => exit 2 shards
# case play mean:stalls --method search => exit 2 does not apply
# case play strategy:no_player_in_this_run => exit 2 no strategy
# case play mean:no_option => exit 2 decide has no option
# case play mean:no_legal_option => exit 2 no legal option
# case play mean:clue_on_luck => exit 2 outcome of chance
# case play mean:decides_and_chooses => exit 2 neither choose nor up_to
# case play mean:chooses_and_decides => exit 2 neither choose nor up_to
# case play mean:decides_up_to => exit 2 neither choose nor up_to
# case play tally:no_number => exit 2 needs a number
# case play mean:two_options_no_list => exit 2 in one list
# case play mean:want_picks => exit 2 cannot call chance
# case play mean:want_changes => exit 2 cannot change
# case play mean:want_gives_text => exit 2 must give a number
# case play mean:sees_an_iterator => exit 2 sees values
# case play mean:mixed_sights => exit 2 cannot also use sees=all
# case play mean:two_wants_with_a_secret => exit 2 only one want
# case play mean:guesses_for_ever => exit 2 bounded length
# case play mean:clue_that_holds => exit 2 require cannot follow decide
# case play mean:hot_potato => exit 2 no steady best play
# case play mean:up_or_down_for_ever => exit 2 has no value
# case play mean:adds_without_a_pick => exit 2 adds for ever
# case play mean:cached => exit 2 cannot call decide
# case play mean:too_many_options => exit 3 memory
from functools import cache

from ways import chance, choose, decide, irange, mean, require, up_to


def first_of_equals():
    return decide("abc", lambda letter: letter != "a")


def would_never_end():
    while decide(["wait", "go"]) == "wait":
        pass
    return 1


def stalls():
    while decide(["go", "wait"]) == "wait":
        pass
    return -1


def spins():
    if decide([False, True]):
        while True:
            pass
    return -1


def counts_for_ever():
    laps = 0
    while decide(["stop", "go"]) == "go":
        laps += 1
    return laps


def must_count_for_ever():
    at, moves = decide([1, 3]) - chance([0, 1]), 0
    while at:
        at, moves = (at + chance([2, -2])) % 4, moves + 1
    return -moves


def never_ends():
    at, moves = decide([1, 3]), 0
    while at:
        at, moves = (at + chance([2, -2])) % 4, moves + 1
    return -moves


def asks_about_for_ever():
    return mean(counts_for_ever) == float("inf")


def free_pass():
    debt = chance([0, 0]) - 2
    while (move := decide(["pay", "wait"], sees=all)) == "wait":
        debt += 0
    return debt - (move == "pay")


def condition_first():
    die = chance(irange(1, 6))
    require(die > 3)
    return decide([die, 0], sees=all)


def total_at_stake():
    total = 0
    for prize in 5, 5:
        if decide(["stop", "go"], sees=all) == "stop":
            break
        if chance([True, False], [1, 3]):
            return 0
        total += prize
    return total


def want_as_it_was():
    target = 1
    number = decide(range(3), lambda result: result == target)
    target = 2
    return number


def no_player_in_this_run(asks=False):
    die = chance(irange(1, 6))
    return decide([die, 7], sees=all) if asks else die


def until_a_six():
    rolls = 1
    while chance(range(decide([6, 8], min, sees=all))):
        rolls += 1
    return rolls


def no_option():
    return decide([])


def no_legal_option():
    require(decide(range(3)) > 5)
    return 1


def clue_on_luck():
    move = decide(range(2))
    require(chance(range(3)) != move)
    return move


def decides_and_chooses():
    return decide(range(2)) + choose(range(2))


def chooses_and_decides():
    return choose(range(2)) + decide(range(2))


def decides_up_to():
    move = decide(range(2))
    up_to(move)
    return move


def no_number():
    return decide(["win", "lose"])


def two_options_no_list():
    return decide("stay", "switch")


def want_picks():
    return decide(range(2), lambda result: chance([result, 0]))


def want_changes():
    met = []
    return decide(range(2), lambda result: met.append(result) or result)


def want_gives_text():
    return decide(range(2), str)


def sees_an_iterator():
    cards = [chance(range(2))]
    return decide(range(2), sees=(card for card in cards))


def mixed_sights():
    coin = chance(range(2))
    return decide(range(2), sees=()) + decide([coin], sees=all)


def two_wants_with_a_secret():
    coin = chance(range(2))
    return coin + decide(range(2), sees=()) + decide(range(2), min, sees=())


def guesses_for_ever():
    secret = chance(range(3))
    while decide(range(3), sees=()) != secret:
        pass
    return 1


def clue_that_holds():
    secret = chance(range(3))
    guess = decide(range(3), sees=())
    require(guess >= 0)
    return guess == secret


def hot_potato():
    """Each would rather have the next player stop than stop himself, and worst is that the one after does."""
    while True:
        for me in range(3):
            if decide(["pass", "stop"], lambda stopper: [2, 3, 1][(stopper - me) % 3]) == "stop":
                return me


def up_or_down_for_ever():
    total, step = decide([0]), chance([1, 0, -1])
    while chance([step, step]):
        total += step
    return total


def adds_without_a_pick():
    at, steps = decide([1, 0]), 0
    while at:
        at, steps = 3 - at, steps + 1
    return steps


@cache
def cached():
    return decide(range(2))


def too_many_options():
    return decide(range(10**30))
