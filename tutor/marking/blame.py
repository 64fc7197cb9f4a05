"""Which earlier number explains why an answer differs from the exact value."""

from typing import NamedTuple

import numpy as np

from tutor.marking.search import Outcome, Search
from tutor.stats.problem import is_column
from tutor.stats.ref import Ref


class Source(NamedTuple):
    """An input, and the value that the learner must have used. A column has no single value."""

    ref: Ref
    value: float | None
    shown: bool = False


def trace(search: Search, outcome: Outcome, index: int) -> Source | None:
    """The error behind a result if there is one, and otherwise the rounding that moved it most."""
    seen = {search.target}
    source = None
    while outcome.inputs:
        ref, used, faulty = _weightiest(search, outcome, index)
        if ref in seen or not (faulty or np.any(used != search.problem.exact(ref))):
            break
        seen.add(ref)
        value = None if is_column(ref) else float(used[0])
        entries = search.entries(ref)
        if not ref.name.startswith("["):
            source = Source(
                ref, value, any(entry.shown and entry.reading.value == value for entry in entries)
            )
        if any(entry.is_faulty if faulty else entry.reading.value == value for entry in entries):
            break
        if (earlier := _origin(search, ref, used, faulty)) is None:
            break
        outcome, index = earlier
    return source


def _weightiest(search: Search, outcome: Outcome, index: int) -> tuple[Ref, np.ndarray, bool]:
    route, problem = outcome.route, search.problem
    refs = [problem.canonical(ref) for ref in route.inputs]
    used = outcome.values_behind(index)
    exact = {
        name: np.atleast_2d(problem.exact(ref)) for name, ref in zip(route.formula.names, refs, strict=True)
    }
    centre = route.formula.evaluate(exact)

    def weight(i: int) -> tuple[bool, float]:
        alone = route.formula.evaluate(exact | {route.formula.names[i]: used[i].values})
        return bool(used[i].faulty[0]), float(np.nan_to_num(np.abs(alone - centre), nan=np.inf).max())

    heaviest = max(range(len(refs)), key=weight)
    return refs[heaviest], used[heaviest].values[0], bool(used[heaviest].faulty[0])


def _origin(search: Search, ref: Ref, used: np.ndarray, faulty: bool) -> tuple[Outcome, int] | None:
    """The working that gave this very value or, behind an error, the nearest to it."""
    best = None
    for outcome in search.outcomes(ref):
        gaps = np.abs(outcome.pool.values - used).max(axis=1)
        gaps[np.isnan(gaps) | (outcome.pool.faulty != faulty)] = np.inf
        if len(gaps) and (best is None or gaps.min() < best[0]):
            best = float(gaps.min()), outcome, int(gaps.argmin())
    if best is None or not best[0] < (np.inf if faulty else 1e-12 * np.abs(used).max()):
        return None
    return best[1:]
