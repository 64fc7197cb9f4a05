"""Every number that a formula could give in this learner's hands.

Each input may be exact, as they typed it, as it still stood in their calculator, or a rounding of one of
those; a step that they never typed is worked out by each of its own routes in turn. Only the cheapest few
candidates are kept at each step, so the work is bounded whatever the sheet holds.
"""

from typing import NamedTuple

import numpy as np

from tutor.errors import TutorError
from tutor.marking.catalogue import mistake_routes
from tutor.marking.pool import Indexes, Pool, gives, joined
from tutor.marking.verdict import Verdict
from tutor.marking.work import Entry, Habit, Work
from tutor.stats.problem import Problem, Route, is_column
from tutor.stats.quantities import QUANTITIES, quantity_named
from tutor.stats.ref import Ref
from tutor.stats.rounding import show_number
from tutor.stats.worked import read_shown

BUDGET = 9.0
_OTHER_ROUTE = 0.5
_OLDER_ANSWER = 0.5
_SHORTENING = 1.5
_POOL_SIZE = 40
_ROUNDED_FROM = 10
_CALCULATOR_VALUES = 8
_COMBINATIONS = 600
_DISTRIBUTION_LOOKUPS = 40
# Nobody works down a longer column by hand: software does, without rounding.
ROWS_BY_HAND = 60
_ORDER = {name: rank for rank, name in enumerate(QUANTITIES)}


class Outcome(NamedTuple):
    """What a route gives, and for each result which candidate of each input went into it."""

    route: Route
    pool: Pool
    inputs: list[Pool]
    picks: list[Indexes]

    def values_behind(self, index: int) -> list[Pool]:
        return [
            pool.take(picks[index : index + 1]) for pool, picks in zip(self.inputs, self.picks, strict=True)
        ]


class Search:
    """Without a `habit` the search is shallow: inputs are only ever exact or as typed."""

    def __init__(self, problem: Problem, work: Work, target: Ref, habit: Habit | None) -> None:
        self.problem = problem
        self.target = target
        self._work = work
        self._habit = habit
        self._pools: dict[Ref, Pool] = {}
        self._outcomes: dict[Ref, list[Outcome]] = {}
        self._under_way: set[Ref] = set()
        errors = [entry.order for entry in work.entries.get(target, ()) if entry.verdict == Verdict.WRONG]
        self._first_error = min(errors, default=np.inf)

    def entries(self, ref: Ref) -> list[Entry]:
        """The answers that may be built on. An error cannot be excused by itself, or by what came of it."""
        if ref == self.target:
            return []
        entries = self._work.entries.get(ref, ())
        return [e for e in entries if e.verdict != Verdict.CARRIED or e.order < self._first_error]

    def outcomes(self, ref: Ref) -> list[Outcome]:
        """What each valid route to a value gives."""
        if ref not in self._outcomes:
            self._under_way.add(ref)
            routes = enumerate(self.problem.routes(ref))
            found = (
                self.run(route, _OTHER_ROUTE * bool(i)) for i, route in routes if self._is_open(route, ref)
            )
            self._outcomes[ref] = [outcome for outcome in found if outcome]
            self._under_way.remove(ref)
        return self._outcomes[ref]

    def _is_open(self, route: Route, ref: Ref) -> bool:
        """On the way to the target, a step leans on a later one only if the learner had that already."""
        if ref == self.target:
            return self._habit is not None or "[" not in route.text
        if "[" in route.text and not self._habit:
            return False
        rank = _ORDER.get(ref.name, len(_ORDER))
        own = self.entries(ref)
        for each in route.inputs:
            if _ORDER.get(each.name, -1) > rank and not is_column(each):
                earlier = self.entries(self.problem.canonical(each))
                if not earlier or (own and earlier[-1].order > own[0].order):
                    return False
        return True

    def run(self, route: Route, cost: float = 0) -> Outcome | None:
        """The formula's results on the cheapest combinations of its inputs; None if one is undefined."""
        try:
            if self.problem.sample.n > ROWS_BY_HAND and any(map(is_column, route.inputs)):
                return Outcome(route, Pool.of(self.problem.result(route), cost), [], [])
            inputs = [self.pool(ref) for ref in route.inputs]
        except TutorError:
            return None
        limit = _DISTRIBUTION_LOOKUPS if "_p_value" in route.text else _COMBINATIONS
        picks, costs = _combinations(inputs, cost, limit)
        values, faulty = {}, np.zeros(len(costs), bool)
        for name, pool, chosen in zip(route.formula.names, inputs, picks, strict=True):
            values[name] = pool.values.take(chosen, axis=0)
            faulty |= pool.faulty.take(chosen)
        return Outcome(route, Pool(route.formula.evaluate(values), costs, faulty), inputs, picks)

    def pool(self, ref: Ref) -> Pool:
        if ref in self._pools:
            return self._pools[ref]
        canonical = self.problem.canonical(ref)
        if canonical in self._under_way:
            return self._gather(canonical, derive=False)
        self._pools[ref] = pool = self._gather(
            canonical, derive=self._habit is not None or ref == self.target
        )
        return pool

    def _gather(self, ref: Ref, derive: bool) -> Pool:
        quantity, entries = quantity_named(ref.name), self.entries(ref)
        exact = Pool.of(self.problem.exact(ref))
        is_datum = ref.name in ("x", "y")
        derived = [] if not derive or is_datum else [outcome.pool for outcome in self.outcomes(ref)]
        unrounded = joined([exact, *derived]).cheapest(_POOL_SIZE, BUDGET) if derived else exact
        if not entries:
            held, shortening = unrounded, 0.0
        else:
            versions = [self._versions(ref, entry, unrounded if derive else None) for entry in entries]
            held = joined([exact, *(pool.dearer(_OLDER_ANSWER * i) for i, pool in enumerate(versions))])
            shortening = 0.0 if entries[0].shown else _SHORTENING
        if is_datum and is_column(ref) and self._habit:
            held = joined([held, Pool.of(np.array([read_shown(show_number(v)) for v in exact.values[0]]))])
        elif self._habit and not (quantity.unrounded or is_datum):
            rounded = held.take(slice(_ROUNDED_FROM)).roundings(self._habit)
            held = joined([held, rounded.dearer(shortening)])
        if ref.name in self._work.rows and is_column(ref):
            held = self._with_cells(ref, held)
        return held if held is exact else held.cheapest(_POOL_SIZE, BUDGET)

    def _versions(self, ref: Ref, entry: Entry, derived: Pool | None) -> Pool:
        """A number as typed, and the longer ones that it could have been read from."""
        typed = Pool.of(entry.reading.value, faulty=entry.is_faulty)
        if derived is None or entry.shown:
            return typed
        if entry.verdict == Verdict.WRONG:
            derived = joined([derived, *self._mistaken(ref, derived)])
        fitting = derived.take(gives(derived.values[:, 0], entry.reading.coarsest)).cheapest(
            _CALCULATOR_VALUES, BUDGET
        )
        if not len(fitting.costs):
            return typed
        # The typed number vouches for whatever it took to reach it.
        costs = fitting.costs - fitting.costs[0]
        return joined([typed, Pool(fitting.values, costs, np.full(len(costs), entry.is_faulty))])

    def _mistaken(self, ref: Ref, derived: Pool) -> list[Pool]:
        self._pools[ref] = derived
        outcomes = [self.run(route) for _, route in mistake_routes(self.problem, ref)]
        del self._pools[ref]
        return [outcome.pool for outcome in outcomes if outcome]

    def _with_cells(self, ref: Ref, column: Pool) -> Pool:
        """The column's candidates, and each of them with the learner's own cells written in."""
        cells = {row - 1: self.entries(ref._replace(position=row)) for row in self._work.rows[ref.name]}
        latest = {index: entries[0] for index, entries in cells.items() if entries}
        values = column.values.copy()
        values[:, list(latest)] = [entry.reading.value for entry in latest.values()]
        faulty = column.faulty | any(entry.is_faulty for entry in latest.values())
        return joined([Pool(values, column.costs, faulty), column])


def _combinations(inputs: list[Pool], cost: float, limit: int) -> tuple[list[Indexes], np.ndarray]:
    """The cheapest ways to take one candidate from each pool."""
    costs = np.array([cost], float)
    picks: list[Indexes] = []
    for pool in inputs:
        if len(pool.costs) == 1:
            picks.append(np.zeros(len(costs), np.intp))
            continue
        totals = (costs[:, None] + pool.costs).ravel()
        kept = (totals <= BUDGET).nonzero()[0]
        if len(kept) > limit:
            kept = kept[totals[kept].argsort(kind="stable")[:limit]]
        earlier, latest = np.divmod(kept, len(pool.costs))
        picks = [*(chosen.take(earlier) for chosen in picks), latest]
        costs = totals.take(kept)
    return picks, costs
