# A float stands for a short decimal or a simple fraction, as a result to average and as a weight. Values: by hand.
# case plain mean:result x=0.123456789 => 123456789/1000000000
# case plain mean:result x=-2.5e-12 => -1/400000000000
# case plain mean:result x=1e22 => 10000000000000000000000
# case plain mean:result x=0.0 => 0
# case plain mean:result x=0.30000000000000004 => 3/10
# case plain mean:result x=-0.3333333333333333 => -1/3
# case fault mean:result x=0.1234567891 => exit 2 Fraction
# case fault mean:result x=1e999 => exit 2 Fraction
# case fault mean:result x=5.551115123125783e-17 => exit 2 Fraction
# case fault mean:result x=12345.678901234567 => exit 2 Fraction
# case plain mean:weight x=1e-9 => 1/1000000001
# case plain mean:weight x=0.14285714285714285 => 1/8
# case fault mean:weight x=1414.213562373095 => exit 2 Fraction
# case plain mean:total step=0.1 => 11/5
# case fault mean:total step=1414.213562373095 --method walk => exit 2 Fraction
# case fault mean:absorbed --method walk => 0
from ways import chance, puzzle


@puzzle
def result(x=0.5):
    return chance([x, x])


@puzzle
def weight(x=0.5):
    return chance([1, 0], [x, 1])


@puzzle
def total(step=0.5):
    score = 0
    for _ in range(4):
        score += chance([1, step])
    return score


@puzzle
def absorbed():
    """A float this large does not change when 1 is added, so it is no total to carry beside the state."""
    score = 1e17
    for _ in range(4):
        score += chance([0, 1])
    return score - 1e17
