"""The four rungs of help. Only the last gives the answer."""

from collections.abc import Callable

from tutor.stats.problem import Problem
from tutor.stats.quantities import QUANTITIES
from tutor.stats.ref import Ref
from tutor.stats.rounding import show_number
from tutor.stats.worked import in_symbols, taught_route, with_numbers

_GIVENS = ("x", "y", "at", "alpha")


def hint_ladder(problem: Problem, ref: Ref, known: Callable[[Ref], str | None]) -> list[str]:
    """`known` gives the learner's own figure for a value, if they have one."""
    quantity, solution = QUANTITIES[ref.name], problem.worked(ref)
    route = taught_route(problem, ref)
    if route is None:
        return [
            quantity.nudge,
            f"{quantity.meaning}.",
            "There is no formula to apply. Read it from what is given.",
            solution,
        ]

    def number_for(each: Ref) -> str | None:
        is_given = each.name in _GIVENS or (each.name == "n" and ref.name != "n")
        return known(each) or (show_number(float(problem.exact(each))) if is_given else None)

    formula, numbers = in_symbols(problem, ref, route), with_numbers(problem, route, number_for)
    if route.text.rpartition(": ")[2] in QUANTITIES:
        substituted = f"It has the same value as {problem.label(route.inputs[0])}."
    elif formula.endswith(numbers):
        substituted = f"Work from the data: `{formula}`."
    else:
        substituted = f"With your numbers: `{problem.symbol(ref)} = {numbers}`."
    return [quantity.nudge, f"Use `{formula}`.", substituted, solution]
