"""Compares the builtins, methods and modules of `ways` with this CPython 3.11, on random arguments.

A call has to give the same value or raise the same type of exception, or else be refused by name.

    python3 tests/hunts/library.py --ways target/debug/ways --calls 100000 --seed 1
"""

import argparse
import math
import re
import resource
import signal
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple, NoReturn

from calls import PREAMBLE, SCOPE, form

BATCH = 100
REFUSED, DIFFERENT = "refused", "DIFFERENT"
#: CPython leaves these to the system's C library, and Rust brings its own.
INEXACT = ["cbrt"]
TEXT_OF_CODE = re.compile(r" at 0x|<method |<built-in ", re.IGNORECASE)
FLOAT = re.compile(r"-?\d+\.\d+(?:e[-+]\d+)?|-?\d+e[-+]\d+")


class Case(NamedTuple):
    name: str
    body: str
    expected: str
    #: Whether CPython gave up only because an integer does not fit a type of C.
    is_beyond_c: bool


class TooSlow(BaseException):
    """Passes the `except Exception` of a case."""


def give_up(*_: object) -> NoReturn:
    raise TooSlow


def in_cpython(body: str) -> str | None:
    """`None` if the call is too costly, or its outcome is nothing that the language defines."""
    exec(f"def case(): {body}", SCOPE)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        outcome: str = SCOPE["outcome"](SCOPE["case"])
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TooSlow:
        return None
    is_undefined = outcome == "raises MemoryError" or len(outcome) > 20_000 or TEXT_OF_CODE.search(outcome)
    return None if is_undefined else outcome


def is_beyond_c() -> bool:
    try:
        SCOPE["show"](SCOPE["case"]())
    except OverflowError as error:
        return re.search(r"convert to C|signed integer is|index-sized", str(error)) is not None
    return False


def cases(random: Random, how_many: int) -> list[Case]:
    found: list[Case] = []
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (200 << 20, limits[1]))
    while len(found) < how_many:
        name, make = form(random)
        # Most random arguments have the wrong type, so most cases try again until they have the right one.
        for _ in range(random.choice([1, 25, 25, 25, 25])):
            body = make()
            expected = in_cpython(body)
            if expected != "raises TypeError":
                break
        if expected is not None:
            found.append(Case(name, body, expected, expected == "raises OverflowError" and is_beyond_c()))
    resource.setrlimit(resource.RLIMIT_AS, limits)
    return found


def in_ways(ways: str, file: Path, batch: list[Case]) -> Iterator[str]:
    """A refusal or a limit ends the program, so it is started again on the cases that are left."""
    while batch:
        file.write_text(PREAMBLE + "".join(f"def case(): {it.body}\nprint(outcome(case))\n" for it in batch))
        command = [ways, "run", str(file), "--timeout", "20", "--memory", "300M"]
        ended = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        lines = ended.stdout.split("\n")[:-1]
        if ended.returncode != 0:
            report = ended.stderr.partition("\n")[0] or f"status {ended.returncode}"
            is_refusal = any(
                words in report for words in ["NotImplementedError", "ImportError", "MemoryError"]
            )
            lines.append(f"{REFUSED}: {report}" if is_refusal else report)
        yield from lines
        batch = batch[len(lines) :]


def verdict(case: Case, found: str) -> str:
    """Besides agreement, it allows the differences that docs/limits.md lists."""
    errors = [
        outcome.removeprefix("raises ") for outcome in (case.expected, found) if outcome.startswith("raises ")
    ]
    if found == case.expected:
        return "the same exception" if errors else "the same value"
    if found.startswith(REFUSED):
        return REFUSED
    if len(errors) == 2 and "TypeError" in errors:
        return "another exception for a wrong type"
    if (
        case.expected == "raises OverflowError"
        and case.is_beyond_c
        and not found.startswith(("error", "status"))
    ):
        return "no overflow of a C integer"
    if case.name.removeprefix("math.") in INEXACT and FLOAT.sub("", found) == FLOAT.sub("", case.expected):
        pairs = zip(FLOAT.findall(found), FLOAT.findall(case.expected))
        if all(math.isclose(float(a), float(b), rel_tol=1e-14, abs_tol=1e-15) for a, b in pairs):
            return "another last digit"
    return DIFFERENT


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--ways", default="ways", help="the program under test")
    parser.add_argument("--calls", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if sys.version_info[:2] != (3, 11):
        parser.error("the judge has to be CPython 3.11")
    sys.set_int_max_str_digits(0)
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGVTALRM, give_up)
    verdicts: Counter[str] = Counter()
    refusals: Counter[str] = Counter()
    names = set()
    with tempfile.TemporaryDirectory() as folder:
        for start in range(0, options.calls, BATCH):
            batch = cases(Random(f"{options.seed} {start}"), min(BATCH, options.calls - start))
            for case, found in zip(
                batch, in_ways(options.ways, Path(folder, "calls.py"), batch), strict=True
            ):
                names.add(case.name)
                verdicts[judged := verdict(case, found)] += 1
                if judged == REFUSED:
                    refusals[found.removeprefix(f"{REFUSED}: error: ")] += 1
                elif judged == DIFFERENT:
                    print(
                        f"{case.name}: {case.body}\n  CPython: {case.expected:.300}\n  ways:    {found:.300}",
                        flush=True,
                    )
    for refusal, times in refusals.most_common():
        print(f"{times:6} x {refusal}")
    print(
        f"{options.calls} calls of {len(names)} forms:",
        ", ".join(f"{n} {it}" for it, n in verdicts.most_common()),
    )
    return 1 if verdicts[DIFFERENT] or verdicts[REFUSED] > options.calls / 10 else 0


if __name__ == "__main__":
    sys.exit(main())
