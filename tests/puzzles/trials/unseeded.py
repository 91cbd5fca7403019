# What the top level draws without a seed is kept from the runs. The rest of a script is as it was.
# Values: counted by hand. With the seed 3, CPython's first roll is 2.
import random

SIDES = 6
SECRET = random.randint(1, SIDES)
DOUBLE = 2 * SECRET
ROLLS = []
for i in range(3):
    ROLLS.append(random.randint(1, SIDES))
BONUS = 0
if random.random() < 0.000001:
    BONUS = 1
DECK = [1, 2, 3]
FACES = [1, 2, 3, 4]
MIXED = [1, 1, 2]
random.shuffle(MIXED)


# case trial mean:roll => 7/2
def roll():
    return random.randint(1, SIDES)


# case trial mean:deal => 9/2
def deal():
    random.shuffle(DECK)
    return DECK[0] + random.choice(FACES)


total = 0
for i in range(100):
    total += roll() + deal()
print(total / 100)

LATER = []
for i in range(3):
    LATER.append(i)
random.seed(3)
SEEDED = roll()


# case trial mean:later => 3
def later():
    return random.choice(LATER) + SEEDED


# case trial mean:reads which=0 => exit 2 `SECRET` depends
# case trial mean:reads which=0 --estimate --seed 4 => exit 2 `SECRET` depends
# case trial mean:reads which=1 => exit 2 `DOUBLE` depends
# case trial mean:reads which=2 => exit 2 `ROLLS` depends
# case trial mean:reads which=3 => exit 2 `BONUS` depends
# case trial mean:reads which=4 => exit 2 `MIXED` depends
def reads(which=0):
    values = [lambda: SECRET, lambda: DOUBLE, lambda: ROLLS[0], lambda: BONUS, lambda: MIXED[0]]
    try:
        return roll() == values[which]()
    except NameError:
        return 0


# case trial mean:by_default => exit 2 `by_default` depends
def by_default(secret=SECRET):
    return roll() == secret
