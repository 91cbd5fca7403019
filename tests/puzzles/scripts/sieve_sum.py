#!/usr/bin/env python3
# Sum of the primes below a limit, with an odd-only sieve
import sys
import time


def primes_below(n: int) -> list[int]:
    sieve = bytearray([1]) * (n // 2)
    sieve[0] = 0
    for i in range(3, int(n**0.5) + 1, 2):
        if sieve[i // 2]:
            sieve[i * i // 2 :: i] = bytes(len(range(i * i // 2, n // 2, i)))
    return [2] + [2 * i + 1 for i, flag in enumerate(sieve) if flag]


def main(argv):
    limit = int(argv[1]) if len(argv) > 1 else 200_000
    started = time.perf_counter()
    print(sum(primes_below(limit)))
    sys.stderr.write(f"took {time.perf_counter() - started:.3f}s\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv))

# case python run => file sieve_sum.out
