"""When an assignment opens and is due, and what lateness costs."""

import math
import re
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from tutor.attempt.log.events import DAY_SECONDS
from tutor.errors import TutorError

_LATE = re.compile(r"(\d+(?:\.\d+)?) ?%( (?:a|per|each) day)?(?: for (\d{1,3}) days?)?")
# ISO 8601 reads 17.30 as a moment after 17:00.
_POINT_FOR_COLON = re.compile(r"[ T]\d\d(:\d\d)?[.,]")


class LatePolicy(NamedTuple):
    """`penalty` is the share of a late point that is lost, once or for each day begun, for `days` at most."""

    penalty: float = 0.0
    daily: bool = False
    days: float = 0

    @classmethod
    def parse(cls, text: str) -> "LatePolicy":
        if text == "none":
            return cls()
        match = _LATE.fullmatch(text)
        if not match or (penalty := float(match[1]) / 100) > 1:
            raise TutorError("Write 'late' as none, 25%, 10% a day, or 10% a day for 3 days.")
        daily = bool(match[2])
        worthless_after = math.ceil(1 / penalty - 1e-9) - 1 if daily and penalty else math.inf
        return cls(penalty, daily, min(float(match[3] or math.inf), worthless_after))

    def share_kept(self, seconds_late: float) -> float:
        if seconds_late <= 0:
            return 1
        days = math.ceil(seconds_late / DAY_SECONDS)
        return 0 if days > self.days else 1 - self.penalty * (days if self.daily else 1)


class Dates(NamedTuple):
    """None leaves a time as it was: see `changed_by`."""

    opens: float | None = None
    due: float | None = None

    @property
    def deadline(self) -> float:
        return math.inf if self.due is None else self.due

    def changed_by(self, other: "Dates") -> "Dates":
        return Dates(*(mine if theirs is None else theirs for mine, theirs in zip(self, other, strict=True)))


class Schedule(NamedTuple):
    """One student's times for one assignment. `seconds` is what a quiz's clock starts at."""

    opens: float = -math.inf
    due: float = math.inf
    late: LatePolicy = LatePolicy()
    seconds: float = math.inf

    @property
    def closes(self) -> float:
        return self.due + self.late.days * DAY_SECONDS


def read_time(text: str, zone: tzinfo | None, is_end: bool) -> float:
    """A date alone is its start or its end. With no `zone`, a time without an offset is this machine's."""
    advice = "Write it like 2027-03-05, or on the 24-hour clock like 2027-03-05 09:00 or 2027-03-05 17:30."
    unreadable = TutorError(f"'{text}' is not a time. {advice}")
    if _POINT_FOR_COLON.search(text):
        raise unreadable
    try:
        if len(text) <= len("2027-03-05"):
            moment = datetime.combine(date.fromisoformat(text), time.max if is_end else time.min)
        else:
            moment = datetime.fromisoformat(text)
        if moment.tzinfo or not zone:
            return moment.timestamp()
        first, second = (moment.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
    except (ValueError, OverflowError):
        raise unreadable from None
    if first != second and len(text) > len("2027-03-05"):
        happens = "comes twice" if first < second else "does not exist"
        raise TutorError(f"{text} {happens} in {zone}, because the clocks change. Choose another time.")
    return max(first, second) if is_end else min(first, second)


def show_time(moment: float, zone: tzinfo | None) -> str:
    return datetime.fromtimestamp(moment).astimezone(zone).strftime("%a %d %b %Y, %H:%M %Z")
