"""A student's grade on each assignment and overall. The gradebook and the student see the same one."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from tutor.attempt.log.events import DAY_SECONDS
from tutor.attempt.log.replay import Replay, Score
from tutor.classroom.events import ClassEvent, ClassEventKind
from tutor.classroom.outages import outages
from tutor.classroom.people import Student
from tutor.classroom.store import ClassStore
from tutor.classroom.term.model import Assignment, AssignmentKind, Material, Term
from tutor.classroom.term.policies import running_policy, started_at, stated_policy
from tutor.classroom.term.schedule import Schedule

WHOLE_ADJUSTMENTS = (ClassEventKind.OVERRIDE, ClassEventKind.EXCUSE, ClassEventKind.RESTORE)


class GradeStatus(StrEnum):
    NOT_STARTED = "not started"
    STARTED = "started"
    DONE = "done"
    UNFINISHED = "unfinished"  # Started, and now past due.
    MISSING = "missing"
    OVERRIDDEN = "overridden"
    EXCUSED = "excused"


class QuestionGrade(NamedTuple):
    """`points` are what is left of the question's credit after `lost_to_lateness`."""

    material: Material
    question: str
    points: float
    lost_to_lateness: float = 0.0


class Grade(NamedTuple):
    """`score` is the work as marked. `points` are what counts, after lateness or an override for a `reason`.

    No more points can be earned after `ends`, and the student may not see them before `marks_from`.
    """

    assignment: Assignment
    schedule: Schedule
    status: GradeStatus
    score: Score
    points: float
    lost_to_lateness: float = 0.0
    ends: float = math.inf
    marks_from: float = -math.inf
    reason: str = ""

    @property
    def percent(self) -> float | None:
        has_none = self.status == GradeStatus.EXCUSED or not self.score.possible
        return None if has_none else 100 * self.points / self.score.possible

    @property
    def is_pending(self) -> bool:
        """There is work left, and it is not due yet."""
        return self.status in (GradeStatus.NOT_STARTED, GradeStatus.STARTED)

    @property
    def counts(self) -> bool:
        """Whether it is part of the overall score yet. Work with no due time always is."""
        is_waited_for = self.is_pending and self.schedule.due < math.inf
        return self.percent is not None and self.assignment.weight != 0 and not is_waited_for


def _total(scores: list[Score]) -> Score:
    if len(scores) == 1:
        return scores[0]
    *counts, complete = zip(*scores, strict=True)
    return Score._make((*map(sum, counts), all(complete)))


class Grader:
    """Grades as they stood at `until`, or now, for replays that go as far."""

    def __init__(
        self, store: ClassStore, term: Term, until: float = math.inf, record: str | None = None
    ) -> None:
        """With a `record`, it knows only that student's overrides."""
        self.term = term
        self.now = min(until, time.time())
        self.outages = outages(store, until)
        self.first_try_only = False
        self._adjustments: dict[tuple[str, str], ClassEvent] = {
            (event.record, event.assignment): event
            for event in store.events(*WHOLE_ADJUSTMENTS, record=record, until=until)
        }

    def is_adjusted(self, assignment: Assignment) -> bool:
        return any(name == assignment.id for _, name in self._adjustments)

    def _asked(self, material: Material, by: float) -> tuple[str, ...]:
        """A question that was added after a student's time was up does not count against them."""
        if not (added := self.term.added.get(material.id)):
            return material.question_ids
        return tuple(question for question in material.question_ids if added.get(question, 0) <= by)

    def questions(
        self, assignment: Assignment, schedule: Schedule, ends: float, replay: Replay
    ) -> Iterator[QuestionGrade]:
        # A quiz takes no answer after its clock stops, which an outage may put after the due time.
        due = math.inf if assignment.kind == AssignmentKind.QUIZ else schedule.due
        for material in assignment.materials:
            for question in self._asked(material, min(ends, due)):
                result = replay.result(material.id, question)
                credit = (
                    0 if result.excused or (self.first_try_only and not result.first_try) else result.credit
                )
                points = credit
                if credit and result.time > due and not result.overridden:
                    # Each part of the credit is charged for the day on which it was earned.
                    points = earned = 0.0
                    last_day = math.ceil((min(result.time, ends) - due) / DAY_SECONDS)
                    for day in range(last_day + 1) if schedule.late.daily else (0, last_day):
                        by_then = replay.credit_by(material.id, question, due + day * DAY_SECONDS)
                        gain = max(0, min(credit, by_then) - earned)
                        points += gain * schedule.late.share_kept(day * DAY_SECONDS)
                        earned += gain
                yield QuestionGrade(material, question, points, credit - points)

    def grade(self, assignment: Assignment, student: Student, replay: Replay) -> Grade | None:
        """None if it is not set for this student."""
        if not (schedule := self.term.schedule(assignment, student)):
            return None
        ends, marks_from, asked_by = schedule.closes, -math.inf, schedule.due
        if is_quiz := assignment.kind == AssignmentKind.QUIZ:
            policy = running_policy(
                stated_policy(self.term, assignment, schedule), assignment, replay, self.outages
            )
            asked_by = ends = policy.closes or ends
            marks_from = policy.marks_from or ends
        score = _total([replay.score(each.id, self._asked(each, asked_by)) for each in assignment.materials])
        points, lost, is_past_due = score.points, 0.0, self.now > asked_by
        if points and (self.first_try_only or (is_past_due and not is_quiz)):
            questions = list(self.questions(assignment, schedule, ends, replay))
            points, lost = sum(q.points for q in questions), sum(q.lost_to_lateness for q in questions)
        if is_past_due if is_quiz else score.complete:
            status = GradeStatus.DONE
        else:
            status = GradeStatus.UNFINISHED if is_past_due else GradeStatus.STARTED
        if not points and started_at(assignment, replay) is None:
            status = GradeStatus.MISSING if is_past_due else GradeStatus.NOT_STARTED
        grade = Grade(assignment, schedule, status, score, points, lost, ends, marks_from)
        return self._adjusted(grade, student)

    def _adjusted(self, grade: Grade, student: Student) -> Grade:
        event = self._adjustments.get((student.record, grade.assignment.id))
        if not event or event.kind == ClassEventKind.RESTORE:
            return grade
        grade = grade._replace(reason=event.detail["reason"], lost_to_lateness=0)
        if event.kind == ClassEventKind.EXCUSE:
            return grade._replace(status=GradeStatus.EXCUSED)
        return grade._replace(
            status=GradeStatus.OVERRIDDEN, points=event.detail["percent"] * grade.score.possible / 100
        )

    def grades(self, student: Student, replay: Replay) -> list[Grade | None]:
        return [self.grade(assignment, student, replay) for assignment in self.term.assignments.values()]


def overall_percent(term: Term, grades: Iterable[Grade]) -> float | None:
    """Over the work that counts so far. With no weights, every question is worth the same."""
    is_weighted = any(assignment.weight for assignment in term.assignments.values())
    pools: defaultdict[AssignmentKind | None, list[tuple[float, float]]] = defaultdict(list)
    for grade in grades:
        if grade.counts:
            weight = (grade.assignment.weight or 1) if is_weighted else grade.score.possible
            pools[grade.assignment.kind if term.weights else None].append((grade.percent or 0, weight))
    return _weighted_mean(
        [(_weighted_mean(pool) or 0, term.weights[kind] if kind else 1) for kind, pool in pools.items()]
    )


def _weighted_mean(pairs: list[tuple[float, float]]) -> float | None:
    total = sum(weight for _, weight in pairs)
    return sum(value * weight for value, weight in pairs) / total if total else None


def show_percent(percent: float | None) -> str:
    return "" if percent is None else f"{percent:.1f}".removesuffix(".0")


def show_points(points: float) -> str:
    return f"{points:.2f}".rstrip("0").removesuffix(".")
