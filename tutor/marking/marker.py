"""Judging one number: find the most ordinary explanation of it, honest or not. docs/marking.md has the policy."""

from typing import NamedTuple

import numpy as np

from tutor.marking.blame import Source, trace
from tutor.marking.catalogue import mistake_name, mistake_routes
from tutor.marking.pool import Pool, gives, joined
from tutor.marking.reading import Reading
from tutor.marking.search import BUDGET, Outcome, Search
from tutor.marking.slips import Slip, find_slips
from tutor.marking.verdict import Mark, Verdict
from tutor.marking.work import Work
from tutor.stats.problem import Problem
from tutor.stats.quantities import QUANTITIES
from tutor.stats.ref import Ref
from tutor.stats.rounding import show_number
from tutor.text import plural

NOISE = 5e-4
MOST_DRIFT = 0.1
_ERRING = 4.0
_PLACEHOLDING_ZEROS = 2.0
_UNEXPLAINED = "That is not it, and it matches no mistake that I know."


class Honest(NamedTuple):
    cost: float
    faulty: bool
    outcome: Outcome
    pick: int


class Marker:
    def __init__(
        self, problem: Problem, work: Work, ref: Ref, reading: Reading, decimals: int | None
    ) -> None:
        self.problem = problem
        self.work = work
        self.ref = ref
        self.quantity = QUANTITIES[ref.name]
        self.reading = reading
        self.decimals = decimals
        self.exact = problem.value(ref)

    def mark(self) -> Mark:
        exact = Pool.of(self.exact)
        with np.errstate(all="ignore"):
            if self._costs(exact)[0] == 0 and not self._is_bare_digit():
                return self._accept_exact()
            shallow = Search(self.problem, self.work, self.ref, None)
            honest = self._honest(shallow)
            if honest and honest.cost <= 1 and not self._is_bare_digit():
                return self._accept(shallow, honest)
            if self._is_noise(self.exact):
                return self._mark(Verdict.RIGHT, f"Right, but for the last digits: {self._exactly()}")
            return self._weigh(Search(self.problem, self.work, self.ref, self.work.habit(self.reading)))

    def _weigh(self, search: Search) -> Mark:
        honest = self._honest(search)
        cost = min(honest.cost if honest else np.inf, self._costs(Pool.of(self.exact))[0])
        errors = [] if cost < _ERRING and not self._is_bare_digit() else self._errors(search)
        if cost <= BUDGET and not (
            errors and errors[0].cost + _ERRING <= cost + _ERRING * self._is_bare_digit()
        ):
            if honest is None or self._costs(Pool.of(self.exact))[0] <= honest.cost:
                return self._accept_exact()
            return self._accept(search, honest)
        if not errors:
            return self._mark(Verdict.WRONG, _UNEXPLAINED)
        return self._mark(Verdict.WRONG, errors[0].message, errors[0].name)

    def _is_bare_digit(self) -> bool:
        """A lone digit such as 0 or 1 fits so many values that a mistake giving just that is likelier."""
        reading = self.reading
        return (
            not reading.places and reading.digits <= 1 and self.decimals != 0 and reading.value != self.exact
        )

    def _costs(self, pool: Pool) -> np.ndarray:
        """Each candidate's cost as an explanation of the typed number; infinite where it is none."""
        values, reading = pool.values[:, 0], self.reading
        if self.quantity.unrounded:
            return np.where(np.abs(values - reading.value) < 1e-12, pool.costs, np.inf)
        costs = np.where(gives(values, reading, reading.places > 0 or reading.digits > 1), pool.costs, np.inf)
        coarse = reading.coarsest
        if coarse is not reading and coarse.places:
            for digits in {coarse.digits, min(max(coarse.digits, 3), reading.digits)}:
                wider = reading._replace(places=digits - reading.digits, digits=digits)
                extra = _PLACEHOLDING_ZEROS * max(3 - digits, 0)
                costs = np.where(
                    gives(values, wider, digits > 2), np.minimum(costs, pool.costs + extra), costs
                )
        return costs

    def _honest(self, search: Search) -> Honest | None:
        found = []
        for outcome in search.outcomes(self.ref):
            costs = self._costs(outcome.pool)
            if len(costs):
                pick = int((costs + 0.01 * outcome.pool.faulty).argmin())
                if costs[pick] <= BUDGET:
                    found.append(Honest(float(costs[pick]), bool(outcome.pool.faulty[pick]), outcome, pick))
        return min(found, key=lambda honest: honest[:2], default=None)

    def _is_noise(self, value: float) -> bool:
        reading = self.reading
        if self.quantity.unrounded or abs(reading.value - value) > NOISE * abs(value):
            return False
        # Whole-number arithmetic has no noise, and a wrong digit ahead of three right ones is a slip.
        units = (reading.value - value) / reading.unit
        is_exact = (
            reading.digits <= 7 and abs(units - round(units)) < 1e-6 and round(value / reading.unit) % 10
        )
        return not is_exact and (abs(units) < 500 or round(units) % 1000 != 0)

    def _errors(self, search: Search) -> list[Slip]:
        """The mistakes and slips that explain the number, likeliest first."""
        found = []
        for mistake, route in mistake_routes(self.problem, self.ref):
            if outcome := search.run(route):
                cost = float(self._costs(outcome.pool).min(initial=np.inf))
                found.append(Slip(cost, mistake_name(self.ref, mistake), mistake.message))
        honest = joined([Pool.of(self.exact), *(outcome.pool for outcome in search.outcomes(self.ref))])
        found += find_slips(search, honest, self.reading)
        # The fewer the digits, the likelier a match by chance, and so the plainer it must be.
        limit = min(BUDGET, 2.0 * max(self.reading.digits, 1) - 0.5)
        return sorted((error for error in found if error.cost <= limit), key=lambda error: error.cost)

    def _mark(self, verdict: Verdict, message: str, mistake: str | None = None) -> Mark:
        return Mark(verdict, self.reading.value, self.exact, mistake, message)

    def _exactly(self) -> str:
        digits = min(max(self.reading.digits + 1, 4), 7)
        return f"without rounding it is {show_number(self.exact, digits=digits)}."

    def _too_few_digits(self, value: float) -> str | None:
        """What to ask for, if the number stops short. Zeros left off the end are not missing digits."""
        reading = self.reading
        if abs(reading.value - value) <= 1e-10 * abs(value) or reading.calculated:
            return None
        if self.decimals is None:
            digits = reading.digits if gives(np.array(value), reading) else reading.coarsest.digits
            return None if digits > 1 else "Give at least three significant digits."
        asked = reading._replace(places=max(self.decimals, reading.places))
        if gives(np.array(value), asked):
            return None
        return (
            f"Give at least {plural(self.decimals, 'decimal')}."
            if self.decimals
            else "Give the nearest whole number."
        )

    def _accept_exact(self) -> Mark:
        if advice := self._too_few_digits(self.exact):
            return self._mark(Verdict.IMPRECISE, f"Right as far as it goes. {advice}")
        return self._mark(Verdict.RIGHT, "Right.")

    def _accept(self, search: Search, honest: Honest) -> Mark:
        value = float(honest.outcome.pool.values[honest.pick, 0])
        source = trace(search, honest.outcome, honest.pick)
        if honest.faulty:
            earlier = self._name(source) if source else "figures"
            return self._mark(
                Verdict.CARRIED, f"Right method. It carries on from your earlier {earlier}, which was off."
            )
        if abs(value - self.exact) > MOST_DRIFT * self._yardstick() and not (source and source.shown):
            effect = (
                "made it negative, which it cannot be"
                if value < 0 < self.exact and self._is_a_square()
                else "moved it too far"
            )
            advice = f"Keep more digits in {self._name(source)}" if source else "Keep more digits on the way"
            return self._mark(
                Verdict.IMPRECISE, f"Right method, but rounding has {effect}. {advice} and try again."
            )
        if advice := self._too_few_digits(value):
            return self._mark(Verdict.IMPRECISE, f"Right as far as it goes. {advice}")
        cause = f"Rounding {self._name(source)} gives" if source else "Your rounding gives"
        return self._mark(Verdict.RIGHT, f"Right. {cause} {self.reading.text}; {self._exactly()}")

    def _is_a_square(self) -> bool:
        return self.ref.name.startswith(("SS", "MS", "Sxx", "Syy", "R2", "var_"))

    def _yardstick(self) -> float:
        """The size that drift is measured against. A cell near zero is judged by the rest of its column."""
        if self.quantity.per_row:
            return max(abs(self.exact), float(np.abs(self.problem.exact(Ref(self.ref.name))).mean()))
        return abs(self.exact) or np.inf

    def _name(self, source: Source) -> str:
        label = self.problem.label(source.ref)
        return f"{label} column" if source.value is None else label
