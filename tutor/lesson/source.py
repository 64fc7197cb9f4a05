"""A lesson file cut into front matter, prose and fences: enough for a course list, and quick."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tutor.errors import TutorError
from tutor.lesson.settings import Fault, Settings, read_settings
from tutor.text import plural, printable

FORMAT = "1"
MAX_LESSON_BYTES = 500_000
ID_PATTERN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
ID_ADVICE = "Use letters, digits, - and _, such as slope-1."

_NEVER_CLOSED = "This block is never closed. End it with a line of three backticks."
_FRONT_MATTER = re.compile(rb"\s*---[ \t]*\n(.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)
_MARKER = re.compile(rb"\n(?:(`{3,})[ \t]*([^`\n]*)|##[ \t]+(.*))(?=\n|\Z)")
# A key of the front matter that a list of lessons does not need, with the lines that belong to it.
_UNLISTED = re.compile(r"^(?!(?:format|id|title|minutes)\b)\w+:.*\n(?:[ -].*\n|\n)*", re.MULTILINE)


def _clean(text: str) -> str:
    return printable(text.expandtabs(4))


class Heading(NamedTuple):
    line: int
    title: str


class Prose(NamedTuple):
    line: int
    text: str
    is_code: bool = False


class Fence(NamedTuple):
    """A fenced block. One with an id after its kind is a question."""

    line: int
    kind: str
    id: str
    body: str


class Source:
    """One lesson's text. Only `id`, `title` and `minutes` are read at once, so a course opens quickly."""

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        # As text it takes twice the memory.
        self._encoded = text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace")
        self.faults: list[Fault] = []
        front = self._front_matter(listing_only=True)
        self.id = front.text("id")
        self.title = " ".join(front.text("title").split())
        self.minutes = front.whole_number("minutes", 1, 600) or 15

    @property
    def text(self) -> str:
        return _clean(self._encoded.decode())

    @cached_property
    def front(self) -> Settings:
        """All of the front matter. Reading it adds what is wrong with it to `faults`."""
        return self._front_matter(listing_only=False)

    def _front_matter(self, listing_only: bool) -> Settings:
        front, faults = None, self.faults
        if match := _FRONT_MATTER.match(self._encoded):
            text = _clean(match[1].decode())
            if listing_only:
                text = _UNLISTED.sub(lambda others: "\n" * others[0].count("\n"), text)
            front = read_settings(text, self._encoded.count(b"\n", 0, match.start(1)) + 1, faults)
        else:
            faults.append(Fault(1, "A lesson starts with format, id and title between two --- lines."))
        self.has_front_matter = front is not None
        # Unreadable front matter is one fault, not one for each key that it hides.
        front = front or Settings(1, [])
        if (version := front.text("format", None)) not in (FORMAT, ""):
            front.fault("format", f"This olstutor reads format {FORMAT}, not {version}. Upgrade it.")
        if (lesson_id := front.text("id", None)) and not ID_PATTERN.fullmatch(lesson_id):
            front.fault("id", f"'{lesson_id}' cannot be an id. {ID_ADVICE}")
        front.text("title", None)
        front.text("minutes")
        return front

    @cached_property
    def question_ids(self) -> tuple[str, ...]:
        words = (marker[2].split(None, 1) for marker, _ in self._markers() if marker[2])
        return tuple(kind_and_id[1].decode().strip() for kind_and_id in words if len(kind_and_id) > 1)

    def _markers(self) -> Iterator[tuple[re.Match[bytes], re.Match[bytes] | None]]:
        """Each heading and fence line that is not inside a block, with the fence that was open before it."""
        front = _FRONT_MATTER.match(self._encoded)
        opening: re.Match[bytes] | None = None
        for marker in _MARKER.finditer(self._encoded, front.end() if front else 0):
            ticks, info = marker.group(1, 2)
            # The same fence with a word after it opens another block: the last one lost its closing line.
            if opening and not (ticks == opening[1] or (ticks and len(ticks) > len(opening[1]) and not info)):
                continue
            yield marker, opening
            opening = marker if ticks and (info or not opening) else None

    def pieces(self, faults: list[Fault]) -> Iterator[Heading | Prose | Fence]:
        encoded, front = self._encoded, _FRONT_MATTER.match(self._encoded)
        start = front.end() if front else 0
        line, is_open = encoded.count(b"\n", 0, start) + 1, False
        for marker, opening in self._markers():
            between = _clean(encoded[start : marker.start() + 1].decode())
            if opening and marker[2]:
                faults.append(Fault(line, _NEVER_CLOSED))
            elif opening:
                kind, _, block_id = _clean(opening[2].decode()).partition(" ")
                yield Fence(line, kind, block_id.strip(), between[1:])
            elif between.strip():
                yield Prose(line, between)
            line += between.count("\n")
            start, is_open = marker.end(), bool(marker[1] and (marker[2] or not opening))
            if not marker[1]:
                yield Heading(line, _clean(marker[3].decode()).strip())
        if is_open:
            faults.append(Fault(line, _NEVER_CLOSED))
        elif (rest := _clean(encoded[start:].decode())).strip():
            yield Prose(line, rest)

    def refuse(self, faults: list[Fault]) -> None:
        """Raise the first of these faults, if there are any."""
        if faults:
            line, message = min(faults)
            others = f" ({plural(len(faults) - 1, 'more problem')}: see olstutor author lint.)"
            raise TutorError(f"{self.path}:{line}: {message}{others if faults[1:] else ''}")


def read_source(path: Path) -> Source:
    if not path.is_file():
        raise TutorError(f"There is no lesson file {path}.")
    if path.stat().st_size > MAX_LESSON_BYTES:
        raise TutorError(f"{path} is over the limit of {MAX_LESSON_BYTES:,} bytes for a lesson.")
    try:
        return Source(path.read_text(encoding="utf-8-sig"), path)
    except UnicodeDecodeError:
        raise TutorError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
