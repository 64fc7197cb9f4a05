"""Textual's driver for Linux and macOS, with input that nothing a terminal sends can end."""

import asyncio
import codecs
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from textual import constants, events, messages

# Private, but a driver has no other way to parse keys. tests/ui/test_real_terminal.py fails if it changes.
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from tutor.ui.keys import ESCAPE

# Just past the parser's own wait.
_ESCAPE_SECONDS = constants.ESCAPE_DELAY + 0.01
# Over a slow link Esc arrives together with the answer typed after it, and would be read as Alt.
_ESCAPE_BEFORE_ANSWER = re.compile(r"\x1b(?=[-+.(\d\r])")


class _CellParser(XTermParser):
    def parse_mouse_code(self, code: str) -> Message | None:
        """Pixels are never asked for. A size report makes Textual expect them, and divide by zero."""
        self.mouse_pixels = False
        return super().parse_mouse_code(code)


class TolerantDriver(LinuxDriver):
    """It reads and writes on the app's own thread. Waking two more for each key slows a full class."""

    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._post = app.post_message
        self._event_loop = asyncio.get_running_loop()
        self._parser = _CellParser()
        self._decode = codecs.getincrementaldecoder("utf-8")(errors="replace").decode
        self._unfinished = ""
        self._escape_timer: asyncio.TimerHandle | None = None
        self._unwritten: list[str] = []

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._event_loop.add_reader(self.fileno, self._read)

    def run_input_thread(self) -> None:
        """The event loop reads instead."""

    def disable_input(self) -> None:
        self._event_loop.remove_reader(self.fileno)
        super().disable_input()

    def _read(self) -> None:
        try:
            data = os.read(self.fileno, 4096)
        except OSError:
            data = b""
        if not data:
            # The terminal has gone, and the hangup signal ends the app.
            self._event_loop.remove_reader(self.fileno)
        elif text := self._decode(data):
            text = _ESCAPE_BEFORE_ANSWER.sub(ESCAPE, self._unfinished + text)[len(self._unfinished) :]
            self._deliver(self._parser.feed(text))
            self._unfinished = "\x1b" if text.endswith("\x1b") else ""
            if self._escape_timer:
                self._escape_timer.cancel()
            if self._escape_timer or "\x1b" in text:
                self._escape_timer = self._event_loop.call_later(_ESCAPE_SECONDS, self._end_escape)

    def _end_escape(self) -> None:
        """No more of an escape sequence has come, so what there is of it was typed."""
        self._escape_timer, self._unfinished = None, ""
        self._deliver(self._parser.tick())

    def _deliver(self, parsed: Iterable[Message]) -> None:
        """In-band size reports are ignored: the size is the pty's, which a server can cap."""
        for message in parsed:
            if not isinstance(message, events.Resize | messages.InBandWindowResize):
                self.process_message(message)

    def send_message(self, message: Message) -> None:
        self._post(message)

    def write(self, data: str) -> None:
        if not self._unwritten:
            self._event_loop.call_soon(self.flush)
        self._unwritten.append(data)

    def flush(self) -> None:
        if self._unwritten:
            text, self._unwritten = "".join(self._unwritten), []
            with suppress(OSError):
                print(text, end="", file=sys.__stderr__, flush=True)
