"""What the marker says about one answer."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    RIGHT = "right"
    CARRIED = "carried"
    IMPRECISE = "imprecise"
    WRONG = "wrong"
    UNREADABLE = "unreadable"


class Mark(NamedTuple):
    """`value` is the answer as read. The message gives `expected` away only when the answer is accepted."""

    verdict: Verdict
    value: float | None
    expected: float
    mistake: str | None = None
    message: str = ""
