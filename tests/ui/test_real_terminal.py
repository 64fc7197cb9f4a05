"""The app as a process on a pseudo-terminal."""

import re
import signal
import sys

import pytest

from tests.support import new_learner

pytest.importorskip("termios")
from tests.bench.terminal import Terminal

CTRL_C = "\x03"


def start(course, *options, **environment):
    command = [sys.executable, "-m", "tutor", "learn", "six", "--course", course, *options]
    return Terminal(command, **environment)


def first_verdict(terminal):
    """Everything written up to the verdict on the first question."""
    written = b""
    for keys, words in (("", "points."), ("\r", "Find"), ("57.5\r", "Right")):
        terminal.send(keys)
        terminal.wait_for(words)
        written += terminal.output
    return written


def colour_codes(written):
    codes = {int(code) for run in re.findall(rb"\x1b\[([\d;]+)m", written) for code in run.split(b";")}
    return {code for code in codes if code >= 30 and code not in (39, 49)}


def test_only_the_terminals_own_16_colours_are_used(course):
    with start(course, COLORTERM="truecolor") as terminal:
        used = colour_codes(first_verdict(terminal))
    assert used and used <= {*range(30, 38), *range(90, 98)}


def test_no_color_is_respected(course):
    with start(course, NO_COLOR="1") as terminal:
        assert colour_codes(first_verdict(terminal)) == set()


def test_a_dumb_terminal_gets_lines(course):
    with start(course, TERM="dumb") as terminal:
        terminal.wait_for("Plot:")
        assert b"\x1b" not in terminal.output
        terminal.send("\r57.5\r")
        terminal.wait_for("Right")


def test_a_locale_without_utf8_gets_ascii(course):
    with start(course, LC_ALL="C") as terminal:
        assert first_verdict(terminal).isascii()


def test_a_byte_that_is_not_utf8_ends_nothing_and_ctrl_c_leaves_cleanly(course):
    with start(course) as terminal:
        terminal.wait_for("points.")
        terminal.send(b"\xe9\xff\r57.5\r")
        terminal.wait_for("Right")
        terminal.send(CTRL_C)
        terminal.wait_for("\x1b[?1049l")
        terminal.settle()
        assert terminal.process.wait(30) == 0


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP])
def test_a_killed_app_resumes_at_the_same_cell(course, ending):
    with start(course) as terminal:
        first_verdict(terminal)
        terminal.send("\x0e-14.5\r")
        terminal.wait_for("row 2")
        terminal.process.send_signal(ending)
    learner = new_learner(course)
    assert learner.open(learner.course.find("six")).part.id == "dx#2"
