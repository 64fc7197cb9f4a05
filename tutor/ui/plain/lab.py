"""A lab as typed commands."""

from typing import TYPE_CHECKING

from tutor.errors import TutorError
from tutor.ui.plain.terminal import Terminal

if TYPE_CHECKING:
    from tutor.labs.lab import Lab


def play_lab(lab: "Lab", terminal: Terminal) -> bool:
    """Take commands until an empty line. False if input ended, or the learner quit."""
    terminal.say(lab.instructions())
    terminal.say("An empty line goes on.")
    while line := terminal.ask("lab> "):
        if line.lower() == "quit":
            return False
        try:
            terminal.say(lab.command(line))
        except TutorError as error:
            terminal.say(str(error))
    return line is not None
