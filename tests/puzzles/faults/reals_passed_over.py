# A plain run picks where it compares a real number. The walk's paths must have that pick too, though nothing but the
# result needs the comparison.
# case fault list:against_a_variable --method walk => 0 ;; 1
# case fault sample:then_a_die --method walk => (True, 2)
import random

from ways import puzzle, require


@puzzle
def against_a_variable():
    low = 0
    return int(random.uniform(-1, 2) < low % 3)


@puzzle
def then_a_die():
    low = 0
    x = random.random()
    random.randint(1, 3)
    is_low = x < (low + 1) / 3
    die = random.randint(1, 5)
    require(die == 2)
    return is_low in (False, True), die


# A sum compares nothing, so a counter that nothing reads is still left out.
# case fault max:with_an_idle_counter --method walk => 1
@puzzle
def with_an_idle_counter():
    turns, at = 0, 0
    while random.random() < 0.5:
        turns += 1
        at = 1 - at
    return at
