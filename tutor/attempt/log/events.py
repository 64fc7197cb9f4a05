"""What a learner's log is made of. docs/records.md describes each kind and its columns."""

import json
from enum import StrEnum
from typing import NamedTuple, Self

from tutor.marking.verdict import Verdict
from tutor.messages.message import Message
from tutor.text import printable

# In place of a verdict: the answer was turned back, and told the learner nothing new.
UNMARKED = "unmarked"
ACCEPTED = frozenset(verdict for verdict in Verdict if verdict.is_accepted)
NEAR = frozenset(verdict for verdict in Verdict if verdict.is_near)
# An event's time is in seconds.
DAY_SECONDS = 24 * 60 * 60


class Kind(StrEnum):
    START = "start"
    DATA = "data"
    RULES = "rules"
    VISIT = "visit"
    SHOW = "show"
    ANSWER = "answer"
    # A quiz's answer has a kind of its own, so that nothing which reports on answers gives its verdict away.
    SAVE = "save"
    GUESS = "guess"
    CHECK = "check"
    HINT = "hint"
    REVEAL = "reveal"
    SETTLE = "settle"
    HAND_IN = "hand_in"
    SCORE = "score"
    REMARK = "remark"
    OVERRIDE = "override"
    EXCUSE = "excuse"
    QUERY = "query"
    QUERY_REPLY = "query_reply"
    HAND = "hand"


class Outcome(StrEnum):
    """How a question ended in one run. It is on the event that finished its last part."""

    OPEN = ""
    CORRECT = "correct"
    REVEALED = "revealed"
    # Stored by a regrade that took a tick away, and read back as OPEN.
    REOPENED = "reopened"


class Reason(StrEnum):
    """Why a question has the credit that it has."""

    UNFINISHED = "unfinished"
    RIGHT = "right"
    WON_BACK = "won_back"
    HINTED = "hinted"
    ELIMINATION = "elimination"
    REVEALED = "revealed"
    OUT_OF_TRIES = "out_of_tries"
    CLOSE = "close"
    WRONG = "wrong"


class Event(NamedTuple):
    """`step` is the question's id wherever there is a question. A twin's `run` is negative."""

    lesson: str
    run: int
    kind: str
    step: str = ""
    part: str = ""
    quantity: str = ""
    data: str = ""
    typed: str = ""
    value: float | None = None
    expected: float | None = None
    verdict: str = ""
    mistake: str = ""
    outcome: str = ""
    detail: str = ""
    time: float = 0.0
    choice: str = ""
    message: str = ""
    working: str = ""
    digits: int | None = None
    marker: int = 0
    edition: int = 0
    credit: float | None = None
    reason: str = ""
    wrong: int = 0
    hints: int = 0
    worked: float = 0.0
    target: int = 0
    author: str = ""
    id: int = 0

    @property
    def choice_ids(self) -> tuple[str, ...]:
        return tuple(json.loads(self.choice)) if self.choice else ()

    def saying(self, message: Message | None) -> Self:
        """The message is kept both as data and in today's words, which outlive its id and its template."""
        if message is None:
            return self._replace(message="", detail="")
        return self._replace(message=printable(message.to_json()), detail=printable(message.worded()))

    @property
    def said(self) -> Message | None:
        """What the learner was told: the same message if it still has the same words, and else the words."""
        try:
            if self.message and (message := Message.from_json(self.message)).worded() == self.detail:
                return message
        except (ImportError, LookupError, ValueError):
            pass
        return Message.authored(self.detail) if self.detail else None
