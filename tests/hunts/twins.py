"""Asks about puzzles that are too large for brute force in other forms, and reports each answer that differs.

The forms of a known case are other spellings, other names for its options, three shards, and two halves that
split on one pick.

    python3 tests/hunts/twins.py --ways target/release/ways --cases 300 --seed 1
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import Random

from respell import Renaming, Spelling, half, rewritten

PUZZLES = Path(__file__).parent.parent / "puzzles"
CASE = re.compile(
    r"^# case (?!plain|error)\w+ (count|tally|mean|min|max|solve)(?::(\w+))? (.*?) ?=>", re.MULTILINE
)
#: What is refused on purpose, in words of the message.
REFUSALS = ["cannot be split", "real number"]
BRUTE_SECONDS = 0.2

#: The file, and more words for the command.
Part = tuple[str | None, list[str]]


@dataclass
class Case:
    file: Path
    verb: str
    puzzle: str
    words: list[str]

    def command(self, ways: str, file: Path, seconds: float, *more: str) -> list[str]:
        target = f"{file}:{self.puzzle}".rstrip(":")
        return [ways, self.verb, target, *self.words, *more, "--timeout", str(seconds), "--memory", "2G"]


def cases_in(folder: Path) -> Iterator[Case]:
    """Those with one whole answer, which the contract leaves no choice about."""
    for file in sorted(folder.glob("*/*.py")):
        for verb, puzzle, words in CASE.findall(file.read_text(errors="replace")):
            if not re.search(r"\.\.|(^| )--", words):
                yield Case(file, verb, puzzle, shlex.split(words) + ["--all"] * (verb == "solve"))


def forms(case: Case, random: Random) -> Iterator[tuple[str, list[Part]]]:
    source = case.file.read_text()
    yield "spelling", [(rewritten(source, Spelling, random), [])]
    yield "renaming", [(rewritten(source, Renaming, random), [])]
    if case.verb in ("count", "tally") and not re.search(r"up_to|chance|random", source):
        yield "shards", [(source, ["--shard", f"{number}/3"]) for number in (1, 2, 3)]
        turn = random.choice([1, 1, 2, 3, 7])
        yield "split", [(half(source, case.puzzle, turn, side), []) for side in (False, True)]


def total(verb: str, outputs: list[str]) -> object:
    lines = [line for output in outputs for line in output.splitlines()]
    if verb not in ("count", "tally") or not all(re.fullmatch(r"(.*\s)?[\d/]+", line) for line in lines):
        return sorted(lines)
    weights: dict[str, Fraction] = {}
    for *result, weight in map(str.split, lines):
        weights[" ".join(result)] = weights.get(" ".join(result), 0) + Fraction(weight)
    return weights


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, check=False)


def verdict(ways: str, case: Case, truth: str, kind: str, parts: list[Part], seconds: float) -> str:
    outputs = []
    for index, (source, more) in enumerate(parts):
        if source is None:
            return "does not apply"
        file = case.file.with_name(f"{case.file.stem}_{kind}{index}.py")
        file.write_text(source)
        ended = run(case.command(ways, file, seconds, *more), file.parent)
        if ended.returncode == 3:
            return "too slow"
        if ended.returncode not in (0, 1):
            is_refused = ended.returncode == 2 and any(words in ended.stderr for words in REFUSALS)
            return "refused" if is_refused else "WRONG"
        outputs.append(ended.stdout)
    return "agrees" if total(case.verb, outputs) == total(case.verb, [truth]) else "WRONG"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--ways", default="ways", help="the program under test")
    parser.add_argument("--puzzles", type=Path, default=PUZZLES, help="a folder of folders of known cases")
    parser.add_argument("--cases", type=int, default=5, help="how many large cases to try")
    parser.add_argument("--seconds", type=float, default=2, help="for each answer")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    ways = str(Path(shutil.which(options.ways) or options.ways).resolve())
    folder = Path(tempfile.mkdtemp(prefix="ways-twins-"))
    shutil.copytree(options.puzzles, folder, dirs_exist_ok=True)
    sys.set_int_max_str_digits(0)
    random, cases, tried = Random(options.seed), list(cases_in(folder)), 0
    verdicts: dict[str, Counter[str]] = {}
    for case in random.sample(cases, len(cases)):
        if tried == options.cases:
            break
        by_brute_force = case.command(ways, case.file, BRUTE_SECONDS, "--method", "brute", "--threads", "1")
        if run(by_brute_force, case.file.parent).returncode != 3:
            continue
        truth = run(command := case.command(ways, case.file, options.seconds / 2), case.file.parent)
        if truth.returncode != 0:
            continue
        tried += 1
        for kind, parts in forms(case, random):
            found = verdict(ways, case, truth.stdout, kind, parts, options.seconds)
            verdicts.setdefault(kind, Counter())[found] += 1
            if found in ("WRONG", "too slow"):
                print(f"{found}, as {kind}: {shlex.join(command[1:-4]):.300}", flush=True)
    for kind, counts in verdicts.items():
        print(f"{kind}:", ", ".join(f"{times} x {found}" for found, times in counts.most_common()))
    if any(counts["WRONG"] for counts in verdicts.values()):
        print(f"The forms are beside their puzzles, in {folder}")
        return 1
    shutil.rmtree(folder)
    return 0 if any(counts["agrees"] for counts in verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
