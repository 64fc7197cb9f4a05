"""Reading a typed number, and how precise it claims to be."""

import re
from decimal import Decimal
from typing import NamedTuple, Self

from tutor.errors import TutorError
from tutor.stats.expression import normalised

_CALCULATED_DIGITS = 11
_LARGEST_EXPONENT = 308
_LABEL = re.compile(r"^(?:[^=≈~<>!]*[^\W\d][^=≈~<>!]*)?[=≈~]\s*")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)\s*[$€£]?(?P<body>[0-9.,][0-9.,' ’_]*?)\s*"
    r"(?:(?:[eE]|[*x]\s*10\s*\^\s*)\(?(?P<exponent>[-+]?[0-9]{1,4})\)?)?\s*(?P<percent>%?)"
)
# Each way to write a number's body, as its whole part and its decimals.
_STYLES = tuple(
    re.compile(pattern)
    for pattern in (
        r"([0-9]*)(?:\.([0-9]*))?",
        r"([1-9][0-9]{0,2}(?:,[0-9]{2})*(?:[, '’_][0-9]{3})+)(?:\.([0-9]*))?",
        r"([0-9]*|[1-9][0-9]{0,2}(?:[. '’_][0-9]{3})+),([0-9]+)",
        r"([1-9][0-9]{0,2}(?:\.[0-9]{3}){2,})()",
        r"([0-9]*)[.,]((?:[0-9]{3} )+[0-9]{1,3})",
    )
)


class Reading(NamedTuple):
    """`places` counts decimals as typed, and is negative for 1.2e5. `digits` counts significant ones."""

    value: float
    places: int
    digits: int
    calculated: bool = False

    @classmethod
    def of(cls, number: Decimal) -> Self:
        _, digits, exponent = number.as_tuple()
        return cls(float(number), -int(exponent), len(digits) if number else 0)

    @classmethod
    def from_calculation(cls, value: float) -> Self:
        """A calculator's result is good to all its digits."""
        return cls.of(Decimal(f"{value:.{_CALCULATED_DIGITS - 1}e}"))._replace(value=value, calculated=True)

    @property
    def unit(self) -> float:
        """The size of the last digit."""
        return 10.0 ** -max(self.places, -_LARGEST_EXPONENT)

    @property
    def text(self) -> str:
        """The number written our way, to the digits typed."""
        if self.calculated or not -6 < self.places < 16 or abs(self.value) > 1e15:
            return f"{self.value:.{7 if self.calculated else min(self.digits, 15)}g}".replace("-", "−")
        return f"{self.value + 0.0:.{max(self.places, 0)}f}".replace("-", "−")

    @property
    def coarsest(self) -> Self:
        """A whole number's closing zeros may only hold places: 47600 may mean 4.76e4."""
        if self.places or self.calculated or not self.value:
            return self
        zeros = self.digits - len(f"{abs(self.value):.0f}".rstrip("0"))
        return self._replace(places=-zeros, digits=self.digits - zeros)

    def as_share(self) -> Self:
        """The same digits, read as a percentage."""
        return self._replace(value=self.value / 100, places=self.places + 2)


def bare_answer(typed: str) -> str:
    """The answer without a leading `b =`, a trailing `=`, or the working before its last `=`."""
    text = _LABEL.sub("", normalised(typed).rstrip("= "), count=1)
    return text.rpartition("=")[2].strip() if not re.search("[<>!=]=", text) else text


def read_number(text: str) -> list[Reading]:
    """Every number that the text could mean: two for 1,027, and none when it is not a plain number."""
    match = _NUMBER.fullmatch(text)
    if match is None:
        return []
    body = match["body"].removesuffix(".") if match["body"].count(".") == 2 else match["body"]
    exponent = int(match["exponent"] or 0) - 2 * len(match["percent"])
    readings = []
    for style in _STYLES:
        parts = style.fullmatch(body) or style.fullmatch(match["body"])
        whole, decimals = (re.sub("[^0-9]", "", part or "") for part in parts.groups()) if parts else ("", "")
        if whole or decimals:
            number = Decimal(f"{match['sign']}{whole}.{decimals}e{exponent}")
            if abs(number.adjusted()) >= _LARGEST_EXPONENT:
                raise TutorError("That number is too large or too small to work with.")
            readings.append(Reading.of(number))
    return list(dict.fromkeys(readings))
