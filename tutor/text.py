"""Keeping outside text harmless on a terminal."""

import os
import re
import sys
from collections.abc import Iterable

# Control codes except newline, direction overrides, and the surrogates that stand for undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text without anything that a terminal would act on."""
    return _UNPRINTABLE.sub("", text.replace("\t", " "))


def needs_ascii() -> bool:
    """Whether the locale rules out symbols. LC_ALL=C does, though Python itself would go on writing UTF-8."""
    return "utf" not in (sys.stdout.encoding or "").lower() or os.environ.get("LC_ALL") in ("C", "POSIX")


def nearest(word: str, known: Iterable[str]) -> str:
    """' Did you mean …?' for the closest known word, or nothing when none is close."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    matches = get_close_matches(word[:100].casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[matches[0]]}?" if matches else ""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
