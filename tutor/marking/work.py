"""Everything that a learner has answered or been shown, as the marker needs it."""

from collections import Counter, deque
from typing import NamedTuple

from tutor.marking.reading import Reading
from tutor.marking.verdict import Verdict
from tutor.stats.ref import Ref

# Bounds that keep marking as quick on the thousandth answer as on the tenth.
_VERSIONS_KEPT = 4
_ANSWERS_THAT_SHOW_A_HABIT = 8


class Entry(NamedTuple):
    reading: Reading
    verdict: Verdict
    order: int
    shown: bool = False

    @property
    def is_faulty(self) -> bool:
        """Whether it is an error, or follows from one."""
        return self.verdict in (Verdict.WRONG, Verdict.CARRIED)


class Habit(NamedTuple):
    """How this learner seems to round: to so many decimal places, or so many significant digits."""

    places: tuple[int, ...]
    digits: tuple[int, ...]


class Work:
    def __init__(self) -> None:
        self.entries: dict[Ref, list[Entry]] = {}
        self.rows: dict[str, set[int]] = {}
        self._rounded: deque[Reading] = deque(maxlen=_ANSWERS_THAT_SHOW_A_HABIT)
        self._count = 0

    def add(self, ref: Ref, reading: Reading, verdict: Verdict, shown: bool = False) -> None:
        self._count += 1
        kept = [entry for entry in self.entries.get(ref, ()) if entry.reading != reading]
        if verdict == Verdict.RIGHT:
            # Once corrected, an error can no longer be carried.
            kept = [entry for entry in kept if not entry.is_faulty]
        self.entries[ref] = [Entry(reading, verdict, self._count, shown), *kept][:_VERSIONS_KEPT]
        if ref.position:
            self.rows.setdefault(ref.name, set()).add(ref.position)

    def note_rounding(self, reading: Reading) -> None:
        self._rounded.append(reading)

    def habit(self, answer: Reading) -> Habit:
        """The commonest precisions among this answer and the latest rounded ones."""
        readings = [*self._rounded] if answer.calculated else [*self._rounded, answer]
        places = Counter(reading.places for reading in readings)
        digits = Counter(reading.digits for reading in readings)
        most = max([*places.values(), *digits.values()], default=0)

        def common(counts: Counter[int]) -> tuple[int, ...]:
            return tuple(value for value, count in counts.most_common(2) if count >= 0.7 * most)

        return Habit(common(places), common(digits))
