"""The one kind of error that is the user's to read."""


class TutorError(Exception):
    """Something the user can put right. The message names the cause and is shown as it is."""
