"""The one reading of a log. Progress, mastery, the board, the gradebook and regrading all start here."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple, TypeVar

from tutor.attempt.log.events import ACCEPTED, Event, Kind
from tutor.attempt.log.history import RunHistory
from tutor.attempt.log.scoring import Result
from tutor.attempt.log.store import SCORE_COLUMNS, SCORE_KINDS, AttemptLog
from tutor.attempt.log.tries import Tries
from tutor.marking.verdict import Verdict
from tutor.messages.message import Message

Decided = TypeVar("Decided")
_UNTRIED = Result()
_LEARNERS_OWN = (
    Kind.START,
    Kind.VISIT,
    Kind.ANSWER,
    Kind.SAVE,
    Kind.GUESS,
    Kind.CHECK,
    Kind.HINT,
    Kind.REVEAL,
)
_EVENTS_FOR_A_PLACE = 200
_BEARS_ON_CREDIT = "run < 0 OR choice != '' OR kind NOT IN ('visit', 'show', 'data', 'answer', 'check')"


class Detail(IntEnum):
    """How much of the log to read. Every level has the scores."""

    SCORES = 0
    # Wrong answers, and where the learner is now.
    MISTAKES = 1
    # `tries`: enough of the answers and hints to judge a skill by, without their words.
    TRIES = 2
    EVERYTHING = 3


class Score(NamedTuple):
    points: float
    possible: int
    correct: int
    first_try: int
    hints: int
    revealed: int
    complete: bool

    def in_words(self) -> Message:
        return Message.of("attempt.points", points=round(self.points, 2), possible=self.possible)


class Place(NamedTuple):
    """`since` is when they came to this step or last got a part of it done; `wrong` counts from then."""

    lesson: str = ""
    step: str = ""
    since: float = 0.0
    wrong: int = 0
    finished: bool = False
    last_seen: float = 0.0

    def after(self, event: Event) -> "Place":
        moved = event.kind == Kind.START or (event.lesson, event.step) != (self.lesson, self.step)
        if moved or event.kind in (Kind.REVEAL, Kind.SAVE) or event.verdict in ACCEPTED:
            return Place(event.lesson, event.step, event.time, 0, bool(event.outcome), event.time)
        return self._replace(wrong=self.wrong + (event.verdict == Verdict.WRONG), last_seen=event.time)


class Replay:
    """A learner's record as it stood at `until`. Each `read` takes in only what is new."""

    def __init__(
        self,
        lessons: Iterable[str] | None = None,
        until: float = math.inf,
        detail: Detail = Detail.SCORES,
        run: int | None = None,
        with_credit: bool = True,
    ) -> None:
        """With a `run`, the others are read only as far as they bear on its credit, if it has any."""
        self._with_credit = with_credit
        self._only_run = run
        self._lessons = None if lessons is None else json.dumps(["", *lessons])
        self._until = until
        self._detail = detail
        self.last_id = 0
        self.place = Place()
        self.hand_raised: float | None = None
        self.runs: dict[tuple[str, int], RunHistory] = {}
        self._started: dict[str, float] = {}
        self._handed_in: dict[str, float] = {}
        self._results: defaultdict[tuple[str, str], list[Result]] = defaultdict(list)
        self._overrides: dict[tuple[str, str], float | None] = {}
        self._excused: dict[tuple[str, str], bool] = {}
        self._queries: dict[int, Event] = {}
        self.query_replies: list[Event] = []
        self.tries = Tries()

    def read(self, log: AttemptLog) -> list[Event]:
        """Returns the new events, if the detail is everything."""
        newest = log.query("SELECT coalesce(max(id), 0) FROM events")[0][0]
        if newest == self.last_id:
            return []
        new, span = "id > ? AND id <= ? AND time <= ?", (self.last_id, newest, self._until)
        where, values = new, list[object](span)
        if self._lessons:
            # The plus keeps SQLite to the range of ids, which is the shorter way once the past has been read.
            lesson = "lesson" if self._detail == Detail.EVERYTHING and not self.last_id else "+lesson"
            where, values = f"{new} AND {lesson} IN (SELECT value FROM json_each(?))", [*span, self._lessons]
        if self._only_run is not None:
            others = f" OR {_BEARS_ON_CREDIT}" if self._with_credit else ""
            where, values = f"{where} AND (run = ?{others})", [*values, self._only_run]
        events = []
        if self._detail == Detail.EVERYTHING:
            events = log.events(where, *values)
            for event in events:
                self.apply(event)
        else:
            self._read_scores(log, where, values)
        if self._detail == Detail.MISTAKES:
            for event in log.events(
                f"{where} AND (verdict = 'wrong' OR kind IN ('save', 'remark'))", *values
            ):
                self._run(event).apply(event)
            for event in log.events(f"{new} AND id > ?", *span, newest - _EVENTS_FOR_A_PLACE):
                self._move(event)
        elif self._detail == Detail.TRIES:
            self.tries.read(log, where, values)
        self.last_id = newest
        return events

    def _read_scores(self, log: AttemptLog, where: str, values: list[object]) -> None:
        """The two common kinds are taken straight from the index, without making an event of each."""
        rows = f"SELECT {SCORE_COLUMNS} FROM events INDEXED BY scores WHERE {SCORE_KINDS} AND {where}"
        for id, kind, lesson, step, time, credit, reason, wrong, hints, worked in log.query(
            f"{rows} ORDER BY id", *values
        ):
            if kind == "score":
                self._results[lesson, step].append(Result(credit, reason, wrong, hints, worked))
            elif kind == "start":
                self._started.setdefault(lesson, time)
            else:
                self._note(log.events("id = ?", id)[0])

    def apply(self, event: Event) -> None:
        if event.kind == Kind.SCORE:
            result = Result(event.credit or 0.0, event.reason, event.wrong, event.hints, event.worked)
            self._results[event.lesson, event.step].append(result)
            return
        if event.run:
            self._run(event).apply(event)
        self._move(event)
        self._note(event)

    def _run(self, event: Event) -> RunHistory:
        if (history := self.runs.get((event.lesson, event.run))) is None:
            history = self.runs[event.lesson, event.run] = RunHistory()
        return history

    def _move(self, event: Event) -> None:
        if event.kind in _LEARNERS_OWN:
            self.place = self.place.after(event)

    def _note(self, event: Event) -> None:
        match event.kind:
            case Kind.START:
                self._started.setdefault(event.lesson, event.time)
            case Kind.HAND_IN:
                self._handed_in.setdefault(event.lesson, event.time)
            case Kind.OVERRIDE:
                _decide(self._overrides, event, event.credit)
            case Kind.EXCUSE:
                _decide(self._excused, event, bool(event.value))
            case Kind.QUERY:
                self._queries[event.id] = event
            case Kind.QUERY_REPLY:
                self._queries.pop(event.target, None)
                self.query_replies.append(event)
            case Kind.HAND:
                self.hand_raised = (self.hand_raised or event.time) if event.value else None

    @property
    def queries(self) -> list[Event]:
        """Queries about a mark that have had no reply."""
        return list(self._queries.values())

    def started(self, lesson: str) -> float | None:
        return self._started.get(lesson)

    def handed_in(self, lesson: str) -> float | None:
        return self._handed_in.get(lesson)

    def earned(self, lesson: str, question: str) -> Result:
        """The result of the learner's own work, whatever staff have decided."""
        results = self._results.get((lesson, question))
        return results[-1] if results else _UNTRIED

    def result(self, lesson: str, question: str) -> Result:
        result = self.earned(lesson, question)
        if self._overrides:
            credit = self._overrides.get((lesson, question), self._overrides.get((lesson, "")))
            result = result if credit is None else result._replace(credit=credit, overridden=True)
        if self._excused and self._excused.get((lesson, question), self._excused.get((lesson, ""))):
            return result._replace(excused=True)
        return result

    def credit_by(self, lesson: str, question: str, due: float) -> float:
        """The credit for the work that was done by then. An override is never late."""
        now = self.result(lesson, question)
        if now.overridden or now.time <= due:
            return now.credit
        in_time = [result.credit for result in self._results[lesson, question] if result.time <= due]
        return min(now.credit, in_time[-1]) if in_time else 0.0

    def score(self, lesson: str, questions: Iterable[str]) -> Score:
        points, possible, correct, first_try, hints, revealed = 0.0, 0, 0, 0, 0, 0
        complete = lesson in self._started
        for question in questions:
            if (result := self.result(lesson, question)).excused:
                continue
            points, possible, hints = points + result.credit, possible + 1, hints + result.hints
            if result.credit == 1:
                correct, first_try = correct + 1, first_try + result.first_try
            else:
                revealed, complete = revealed + result.revealed, complete and result.decided
        return Score(round(points, 6), possible, correct, first_try, hints, revealed, complete)

    def _runs_of(self, lesson: str) -> Iterator[RunHistory]:
        return (history for (its_lesson, _), history in self.runs.items() if its_lesson == lesson)

    def history(self, lesson: str, question: str) -> list[Event]:
        """A question's answers, hints and reveals in every run, oldest first."""
        parts = (part for run in self._runs_of(lesson) for part in run.parts(question).values())
        return sorted((event for part in parts for event in part.events), key=lambda event: event.id)

    def answers(self, lesson: str) -> dict[tuple[str, str], list[Event]]:
        """The marked answers to each part of each question, in every run."""
        answers: defaultdict[tuple[str, str], list[Event]] = defaultdict(list)
        for run in self._runs_of(lesson):
            for question, parts in run.questions.items():
                for name, part in parts.items():
                    answers[question, name] += part.marked
        return {part: events for part, events in answers.items() if events}

    def mistakes(self, lesson: str) -> set[tuple[str, bool, str]]:
        """The question, whether it is a choice, and the mistake's name or the choice's text."""
        return {
            (answer.step, bool(answer.choice), answer.typed if answer.choice else answer.mistake)
            for answers in self.answers(lesson).values()
            for answer in answers
            if answer.verdict == Verdict.WRONG and (answer.choice or answer.mistake)
        }


def _decide(decisions: dict[tuple[str, str], Decided], event: Event, decision: Decided) -> None:
    """A decision on a whole lesson replaces those on its questions."""
    for key in [key for key in decisions if key[0] == event.lesson and not event.step]:
        del decisions[key]
    decisions[event.lesson, event.step] = decision
