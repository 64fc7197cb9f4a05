"""The times when the server was down, which no quiz clock counts."""

import math
import time
from contextlib import suppress

from tutor.classroom.events import ClassEvent, ClassEventKind
from tutor.classroom.store import ClassStore

BEAT_SECONDS = 2.0
# A running server that misses this many beats was asleep or frozen.
_MISSED_BEATS = 10
# Students need a moment to find that the server is back, and to log in again.
RETURN_SECONDS = 30.0

Outage = tuple[float, float]


def record_outage(store: ClassStore, start: float, end: float, reason: str = "") -> None:
    store.append(ClassEvent(ClassEventKind.OUTAGE, detail={"start": start, "end": end, "reason": reason}))


def _silence(store: ClassStore, longer_than: float) -> tuple[Outage, ...]:
    with suppress(FileNotFoundError):
        if (now := time.time()) - (last := store.heartbeat_path.stat().st_mtime) > longer_than:
            return ((last, now),)
    return ()


def unrecorded(store: ClassStore) -> tuple[Outage, ...]:
    """The outage that is going on, or that a server which has just woken has yet to notice."""
    return _silence(store, _MISSED_BEATS * BEAT_SECONDS)


def is_served(store: ClassStore) -> bool:
    return store.heartbeat_path.exists() and not unrecorded(store)


def _beat(store: ClassStore, missed: tuple[Outage, ...]) -> None:
    for start, end in missed:
        record_outage(store, start, end)
    store.heartbeat_path.touch(mode=0o600)


def note_start(store: ClassStore) -> None:
    """However the last server ended, the time since its last beat was an outage."""
    _beat(store, _silence(store, 0))


def note_alive(store: ClassStore) -> None:
    _beat(store, unrecorded(store))


def outages(store: ClassStore, until: float = math.inf) -> tuple[Outage, ...]:
    events = store.events(ClassEventKind.OUTAGE, until=until)
    return tuple((event.detail["start"], event.detail["end"] + RETURN_SECONDS) for event in events)
