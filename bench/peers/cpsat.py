"""What the CP-SAT models share."""

from collections.abc import Callable

from ortools.sat.python import cp_model


def enumerate_all(
    model: cp_model.CpModel, visit: Callable[[cp_model.CpSolverSolutionCallback], None] | None = None
) -> int:
    """Calls visit(solution) on every solution, and returns how many there are."""

    class Visitor(cp_model.CpSolverSolutionCallback):
        count = 0

        def on_solution_callback(self) -> None:
            self.count += 1
            if visit:
                visit(self)

    solver, visitor = cp_model.CpSolver(), Visitor()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0
    if len(model.proto.search_strategy):
        solver.parameters.search_branching = cp_model.FIXED_SEARCH
    assert solver.solve(model, visitor) in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return visitor.count
