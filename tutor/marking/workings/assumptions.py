"""Counting what a working assumes about steps that we did not see. docs/marking.md has the table.

Each number that a learner may hold has one byte: a count, and flags for how it was rounded on the way.
Any amount of rounding is one assumption, and two if other steps that were not typed were left unrounded.
"""

from functools import lru_cache
from typing import Any

import numpy as np

NONE, STEP_UNROUNDED, STEP_ROUNDED, COPY_ROUNDED = 0, 1, 2, 4
_FLAGS, _ONE = 7, 8
_MOST_COUNTED = 31
_MOST_COMBINATIONS = 1024


def _rounding(byte: int) -> int:
    return (2 if byte & STEP_UNROUNDED else 1) if byte & STEP_ROUNDED else 0


# The number of assumptions, by byte. Until answers show a habit, rounding a step counts double.
TOTALS, TOTALS_WITH_NO_HABIT = (
    bytes([byte // _ONE + (weight * _rounding(byte) or bool(byte & COPY_ROUNDED)) for byte in range(256)])
    for weight in (1, 2)
)
_TOTALS = np.frombuffer(TOTALS, np.uint8)
_BYTES = np.arange(256, dtype=np.uint8)
# The byte for a working that assumes two things, by their bytes.
_BOTH = np.minimum(np.add.outer(_BYTES // _ONE, _BYTES // _ONE), _MOST_COUNTED) * _ONE
_BOTH |= np.bitwise_or.outer(_BYTES, _BYTES) & _FLAGS
_WITH = [row.tobytes() for row in _BOTH]


def counted(count: int) -> int:
    return count * _ONE


def also(assumed: bytes, byte: int) -> bytes:
    """The same numbers, each assuming this as well."""
    return assumed.translate(_WITH[byte]) if byte else assumed


def plainest_places(assumed: bytes, count: int) -> Any:
    """The places of so many numbers, those that assume least, in their own order."""
    totals = np.frombuffer(assumed.translate(TOTALS), np.uint8)
    return np.sort(totals.argsort(kind="stable")[:count])


@lru_cache(maxsize=8192)
def combined(most: int, *inputs: bytes) -> tuple[list[Any], bytes]:
    """The combinations of the inputs' versions that assume no more than `most`, and what each assumes.

    The list says which version of each input goes into each, with None for all its versions in order.
    """
    shared, several = NONE, {}
    for place, assumed in enumerate(inputs):
        if assumed[1:]:
            several[place] = assumed
        else:
            shared = also(assumed, shared)[0]
    joined, picks = _BYTES[shared : shared + 1], dict[int, Any]()
    if len(several) < 2:
        alone = also(b"".join(several.values()) or bytes(1), shared)
        if (is_allowed := max(alone.translate(TOTALS)) <= most) or not several:
            return [None] * len(inputs), alone if is_allowed else b""
    for place, assumed in several.items():
        pairs = _BOTH.take(joined, 0).take(np.frombuffer(assumed, np.uint8), 1).ravel()
        kept = (_TOTALS.take(pairs) <= most).nonzero()[0]
        if len(kept) > _MOST_COMBINATIONS:
            kept = kept.take(plainest_places(pairs.take(kept).tobytes(), _MOST_COMBINATIONS))
        earlier, own = divmod(kept, len(assumed)) if picks else (None, kept)
        joined, picks = (
            pairs.take(kept),
            {key: each.take(earlier) for key, each in picks.items()} | {place: own},
        )
    return [picks.get(place) for place in range(len(inputs))], joined.tobytes()
