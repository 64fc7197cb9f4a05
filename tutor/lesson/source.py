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
_FRONT_MATTER = re.compile(r"\s*---[ ]*\n(.*?)^---[ ]*$", re.DOTALL | re.MULTILINE)
_MARKER = re.compile(r"^(?:(`{3,})([^`\n]*)|##[ ]+(.*))$", re.MULTILINE)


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
    """One lesson's text. `id`, `title` and `minutes` are read at once, and the rest on demand."""

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        self.text = printable(text.replace("\r\n", "\n").replace("\r", "\n").expandtabs(4))
        self.faults: list[Fault] = []
        match = _FRONT_MATTER.match(self.text)
        self._body_start = match.end() if match else 0
        front = match and read_settings(match[1], self.text.count("\n", 0, match.start(1)) + 1, self.faults)
        if match is None:
            self.faults.append(Fault(1, "A lesson starts with format, id and title between two --- lines."))
        self.has_front_matter = front is not None
        # Unreadable front matter is one fault, not one for each key that it hides.
        self.front = front or Settings(1, [])
        if (version := self.front.text("format", None)) not in (FORMAT, ""):
            self.front.fault("format", f"This olstutor reads format {FORMAT}, not {version}. Upgrade it.")
        self.id = self.front.text("id", None)
        if self.id and not ID_PATTERN.fullmatch(self.id):
            self.front.fault("id", f"'{self.id}' cannot be an id. {ID_ADVICE}")
        self.title = " ".join(self.front.text("title", None).split())
        self.minutes = self.front.whole_number("minutes", 1, 600) or 15

    @cached_property
    def question_ids(self) -> tuple[str, ...]:
        return tuple(piece.id for piece in self.pieces([]) if isinstance(piece, Fence) and piece.id)

    def pieces(self, faults: list[Fault]) -> Iterator[Heading | Prose | Fence]:
        start = self._body_start
        line = self.text.count("\n", 0, start) + 1
        opening: re.Match[str] | None = None
        for marker in _MARKER.finditer(self.text, start):
            ticks, info, title = marker.groups()
            if opening and ticks == opening[1] and info.strip():
                # Another block opens here, so the one before it lost its closing line.
                faults.append(Fault(line, _NEVER_CLOSED))
                line += self.text.count("\n", start, marker.start())
                start, opening = marker.end(), marker
                continue
            if opening and not (ticks and len(ticks) >= len(opening[1]) and not info.strip()):
                continue
            between = self.text[start : marker.start()]
            if opening:
                kind, _, block_id = opening[2].strip().partition(" ")
                yield Fence(line, kind, block_id.strip(), between[1:])
            elif between.strip():
                yield Prose(line, between)
            line += between.count("\n")
            start = marker.end()
            opening = marker if ticks and not opening else None
            if not ticks:
                yield Heading(line, title.strip())
        if opening:
            faults.append(Fault(line, _NEVER_CLOSED))
        elif self.text[start:].strip():
            yield Prose(line, self.text[start:])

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
