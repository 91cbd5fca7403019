from math import gcd, isqrt


def divides(d: complex, n: int) -> bool:
    q = n / d
    return abs(q.real - round(q.real)) < 1e-9 and abs(q.imag - round(q.imag)) < 1e-9


print([complex(a, b) for a in range(1, 6) for b in range(-5, 6) if divides(complex(a, b), 5)])
N = 2000
sigma = lambda m: sum(k * (m // k) for k in range(1, m + 1))
print(sigma(N) + sum(2 * a * sigma(N // (a * a + b * b))
                     for a in range(1, isqrt(N) + 1) for b in range(1, isqrt(N - a * a) + 1) if gcd(a, b) == 1))

# An ant that turns at each step.
black, at, heading = set(), 0, 1j
for _ in range(11000):
    heading *= 1j if at in black else -1j
    black ^= {at}
    at += heading
print(len(black), at, abs(at), (1 + 1j) ** 8, at.conjugate())

# case python run => file gaussian_divisors.out
