"""The most that a nurse can earn in n days, under rules about rest."""

from itertools import groupby

from ways import choose, puzzle, require


@puzzle
def best_roster(n=9):
    plan = "".join(choose("DN-") for _ in range(n))
    require(all(plan[i : i + 7].count("-") >= 2 for i in range(n - 6)))
    require("ND" not in plan)
    require(all(len(list(run)) <= 3 for shift, run in groupby(plan) if shift != "-"))
    pay = [10 + i * i % 7 for i in range(n)]
    return sum({"D": p, "N": p * 3 // 2, "-": 0}[shift] for shift, p in zip(plan, pay))
