import time
from functools import wraps


class Memoize:
    def __init__(self, f):
        self.f, self.memo = f, {}

    def __call__(self, *args):
        if args not in self.memo:
            self.memo[args] = self.f(*args)
        return self.memo[args]


class Timer:
    def __enter__(self):
        self.start = time.time()
        return self

    def __exit__(self, kind, value, traceback):
        self.elapsed = time.time() - self.start
        return kind is not None and issubclass(kind, LookupError)


def announced(f):
    @wraps(f)
    def wrapper(*a, **k):
        print("running", f.__name__)
        return f(*a, **k)
    return wrapper


@Memoize
def chain(n):
    return 1 if n == 1 else 1 + chain(3 * n + 1 if n & 1 else n >> 1)


@announced
def solve(limit=10000):
    return max(range(1, limit), key=chain)


with Timer() as timer:
    print(solve(), len(chain.memo))
    {}["missing"]
print(timer.elapsed >= 0)

# case python run => file collatz_memo.out
