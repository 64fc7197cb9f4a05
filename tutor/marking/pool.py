"""The numbers that a learner might hold for one quantity, each with a cost for how unusual it would be."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tutor.marking.reading import Reading
from tutor.marking.work import Habit
from tutor.stats.sample import Floats

Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]

# What it costs to suppose that a number was rounded on the way. Roughly, one more is half as likely.
_OWN_HABIT = 1.5
_OTHER_PLACES = {2: 3.0, 3: 3.0, 4: 3.0, 1: 4.0, 5: 4.0, 0: 5.0, 6: 4.5}
_OTHER_DIGITS = {3: 3.0, 4: 3.0, 2: 4.5, 5: 4.0, 6: 4.5}
_TRUNCATION = 1.0
# Lets 2.675, stored as 2.67499…, round as it does on paper.
_NUDGE = 1e-9


class Pool(NamedTuple):
    """A row of `values` is one candidate: a single number, or a whole column."""

    values: Floats
    costs: Floats
    faulty: Flags

    @classmethod
    def of(cls, value: float | Floats, cost: float = 0, faulty: bool = False) -> Self:
        return cls(np.array(value, float, ndmin=2, copy=None), np.array([cost], float), np.array([faulty]))

    def take(self, chosen: Flags | Indexes | slice) -> "Pool":
        return Pool(self.values[chosen], self.costs[chosen], self.faulty[chosen])

    def dearer(self, cost: float) -> "Pool":
        return Pool(self.values, self.costs + cost, self.faulty)

    def cheapest(self, count: int, budget: float) -> "Pool":
        """The cheapest distinct candidates, in order. Of two equal ones, the one free of errors is kept."""
        keys = (
            self.values[:, 0] if self.values.shape[1] == 1 else self.values @ _weights(self.values.shape[1])
        )
        order = np.lexsort((self.faulty, self.costs))
        order = order[np.isfinite(keys[order]) & (self.costs[order] <= budget)]
        # Dropping the last bits merges values that differ by float noise alone.
        identities = ((keys[order] + 0.0).view(np.int64) + 2048 >> 12).tolist()
        first = dict(zip(reversed(identities), range(len(identities) - 1, -1, -1), strict=True))
        return self.take(order[sorted(first.values())[:count]])

    def roundings(self, habit: Habit) -> "Pool":
        """Each candidate rounded and truncated to each usual precision."""
        precisions, is_digits, costs = _precisions(habit)
        values, sizes = self.values[:, None, :], np.abs(self.values[:, None, :])
        leading = np.floor(np.log10(np.where(sizes > 0, sizes, 1)))
        scales = 10.0 ** (precisions - is_digits * (leading + 1))
        scaled = sizes * scales
        ways = (np.floor(scaled + (0.5 + _NUDGE)), np.floor(scaled + _NUDGE), np.rint(scaled))
        rounded = np.copysign(np.concatenate([way / scales for way in ways], axis=1), values)
        return Pool(
            rounded.reshape(-1, values.shape[-1]),
            (self.costs[:, None] + costs).ravel(),
            self.faulty.repeat(len(costs)),
        )


def joined(pools: Sequence[Pool]) -> Pool:
    if len(pools) == 1:
        return pools[0]
    values, costs, faulty = zip(*pools, strict=True)
    return Pool(np.concatenate(values), np.concatenate(costs), np.concatenate(faulty))


def gives(values: Floats, reading: Reading, truncating: bool = True) -> Flags:
    """Which values come to the typed number, when rounded (halves either way) or truncated."""
    unit, typed = reading.unit, reading.value
    noise = unit * _NUDGE + abs(typed) * 2e-13
    if not truncating:
        return np.abs(values - typed) <= unit / 2 + noise
    if not typed:
        return np.abs(values) < unit - noise
    beyond = values - typed if typed > 0 else typed - values
    return (beyond >= -unit / 2 - noise) & (beyond < max(unit - noise, noise))


@lru_cache(maxsize=256)
def _precisions(habit: Habit) -> tuple[Floats, Floats, Floats]:
    places = _OTHER_PLACES | {count: _OWN_HABIT for count in habit.places if 0 < count < 12}
    digits = _OTHER_DIGITS | {count: _OWN_HABIT for count in habit.digits if 1 < count < 12}
    costs = np.array([*places.values(), *digits.values()])
    return (
        np.array([*places, *digits], float)[:, None],
        np.array([0.0] * len(places) + [1.0] * len(digits))[:, None],
        np.concatenate((costs, costs + _TRUNCATION, costs + _TRUNCATION)),
    )


@lru_cache(maxsize=64)
def _weights(rows: int) -> Floats:
    """Unrelated weights, so that different columns get different weighted sums."""
    return np.sqrt(np.arange(2.0, rows + 2))
