"""What one student has been set, how it stands, and what they may do now. Screens only draw this."""

import math
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from tutor.attempt.commands import HandIn
from tutor.attempt.learner import Learner
from tutor.attempt.log.events import Event, Kind
from tutor.attempt.log.notes import note_text
from tutor.attempt.log.policy import LESSON, Policy
from tutor.attempt.log.replay import Replay
from tutor.attempt.log.store import AttemptLog
from tutor.classroom.grades.grade import Grade, Grader, GradeStatus, overall_percent
from tutor.classroom.outages import Outage, is_served, unrecorded
from tutor.classroom.people import Student
from tutor.classroom.store import ClassStore
from tutor.classroom.student.announcements import Announcements
from tutor.classroom.student.set_work import Lockable, ProblemState, SetWork, locked_by
from tutor.classroom.student.work_messages import dates_message, grade_message, refusal, rules_of
from tutor.classroom.term.copies import stamp_of
from tutor.classroom.term.in_force import term_in_force
from tutor.classroom.term.model import Assignment, AssignmentKind
from tutor.classroom.term.policies import running_policy, started_at, stated_policy
from tutor.errors import TutorError
from tutor.lesson.course import Course
from tutor.messages.message import Message

if TYPE_CHECKING:
    from tutor.attempt.run import Run

MAX_OPEN_QUERIES = 20
# With no server to watch them, edited lessons are found only by looking.
_REREAD_SECONDS = 60.0


class WorkRefused(TutorError):
    def __init__(self, message: Message) -> None:
        super().__init__(message.worded())
        self.message = message


class Coursework:
    def __init__(self, store: ClassStore, student: Student, log: AttemptLog) -> None:
        self.store = store
        self.student = student
        self.log = log
        self.replay = Replay()
        self._is_served = is_served(store)
        self._stamps: object = None
        self._reread_at = self._next_change = 0.0
        # Kept when an assignment is taken out of the term, so that a run of it never loses its rules.
        self._stated: dict[str, tuple[Assignment, Policy]] = {}
        # Ids in the log whose scores have changed since they were last graded.
        self._ungraded: set[str] = set()
        self._seen_to = 0
        self._running: list[Assignment] = []
        # Goes up whenever a refresh finds anything new.
        self.revision = 0
        self.learner = Learner(
            log, Course([]), store.secret_for(student), student.name, self.policy_for, time.time
        )
        self._catch_up()
        self._replies_read = log.setting("replies_read", "0")
        # A student may choose another notation, which lasts until the class's is changed.
        if self.term.notation not in ("", log.setting("class_notation")):
            self.learner.choose_notation(self.learner.notation._replace(scheme=self.term.notation))
            log.set_setting("class_notation", self.term.notation)

    def refresh(self) -> None:
        """Take in the clock, the student's newest answers and whatever the instructor has changed.

        Hundreds of tutors keep asking, so it works out only what has changed, and grades only on demand.
        While a file cannot be read, things stand as they last did; whatever needs that file says so.
        """
        with suppress(TutorError):
            self._catch_up()

    def _catch_up(self) -> None:
        now = time.time()
        stamps = self.store.change_counter(), stamp_of(self.store.term_path)
        going_on = unrecorded(self.store) if self._is_served else ()
        if going_on or stamps != self._stamps or now >= self._reread_at:
            self._read_class(going_on)
            self._stamps, self._reread_at, self._next_change = stamps, now + _REREAD_SECONDS, 0.0
        self.replay.read(self.log)
        is_current = self._grader.now <= now < self._next_change
        self._grader.now = now
        if not is_current:
            self._grade_everything()
            self.revision += 1
        elif self._seen_to != self.replay.last_id and (
            scored := self.log.lessons_scored_after(self._seen_to)
        ):
            self._ungraded.update(scored)
            self.revision += 1
        self._seen_to = self.replay.last_id

    def _read_class(self, going_on: tuple[Outage, ...]) -> None:
        self.student = self.store.by_id(self.student.id) or self.student
        self.term = term_in_force(self.store)
        self.announcements = Announcements(self.store)
        self._grader = Grader(self.store, self.term, record=self.student.record)
        self._grader.outages += going_on

    def _take_in(self, grade: Grade) -> None:
        self._grades[grade.assignment.id] = grade
        self._listed.pop(grade.assignment.id, None)
        for moment in (*grade.schedule[:2], grade.ends, grade.marks_from):
            if self._grader.now <= moment < self._next_change:
                self._next_change = moment

    def _grade_everything(self) -> None:
        self._grades: dict[str, Grade] = {}
        self._listed: dict[str, SetWork] = {}
        self._next_change, self._ungraded = math.inf, set()
        for grade in filter(None, self._grader.grades(self.student, self.replay)):
            self._take_in(grade)
            stated = grade.assignment, stated_policy(self.term, grade.assignment, grade.schedule)
            self._stated |= dict.fromkeys((material.id for material in grade.assignment.materials), stated)
        self.learner.course = Course(
            grade.assignment.materials[0].source
            for grade in self._grades.values()
            if grade.assignment.kind == AssignmentKind.LESSON and grade.schedule.opens <= self._grader.now
        )

    def _grade_new_scores(self) -> None:
        scored = {self._stated[lesson][0].id for lesson in self._ungraded if lesson in self._stated}
        self._ungraded.clear()
        for name in scored & self._grades.keys():
            if grade := self._grader.grade(self._grades[name].assignment, self.student, self.replay):
                self._take_in(grade)

    def policy_for(self, lesson_id: str) -> Policy:
        """Asked at every command, so an extension or an outage counts at once."""
        self.refresh()
        if lesson_id not in self._stated:
            return LESSON
        assignment, stated = self._stated[lesson_id]
        if assignment.kind != AssignmentKind.QUIZ:
            return stated
        policy = running_policy(stated, assignment, self.replay, self._grader.outages)
        shows_key = self.replay.started(lesson_id) and time.time() >= (policy.marks_from or 0)
        if shows_key and not self.replay.handed_in(lesson_id):
            # Once its key has been on screen, more time must not open the quiz again.
            self.log.append(Event(lesson_id, 0, Kind.HAND_IN))
        return policy

    def _is_under_way(self, grade: Grade) -> bool:
        if self._grader.now > grade.ends or started_at(grade.assignment, self.replay) is None:
            return False
        return grade.assignment.kind == AssignmentKind.QUIZ or not grade.score.complete

    def _set_work(self, grade: Grade, running: list[Assignment]) -> SetWork:
        now, zone = self._grader.now, self.term.zone
        is_shown = now >= grade.marks_from
        is_started = started_at(grade.assignment, self.replay) is not None
        under_way = self._is_under_way(grade)
        is_settled = grade.status in (GradeStatus.EXCUSED, GradeStatus.OVERRIDDEN)
        return SetWork(
            grade.assignment,
            grade.status,
            grade if is_shown else None,
            dates_message(grade, now, zone),
            grade_message(grade, is_shown or grade.status == GradeStatus.EXCUSED, zone),
            refusal(grade, is_started, running, now, zone),
            under_way,
            grade.ends,
            grade.marks_from,
            grade.schedule,
            is_started,
            is_to_do=under_way or not (is_started or is_settled or now > grade.ends),
        )

    @property
    def listed(self) -> list[SetWork]:
        """`work`, as of the last refresh."""
        if self._ungraded:
            self._grade_new_scores()
        if len(self._listed) < len(self._grades):
            quizzes = (
                grade for grade in self._grades.values() if grade.assignment.kind == AssignmentKind.QUIZ
            )
            running = [grade.assignment for grade in quizzes if self._is_under_way(grade)]
            # Which quizzes are running bears on every line.
            kept = self._listed if running == self._running else {}
            self._running = running
            self._listed = {
                name: kept.get(name) or self._set_work(grade, running) for name, grade in self._grades.items()
            }
        return list(self._listed.values())

    def work(self) -> list[SetWork]:
        """Everything that is set for this student, in the term's order, as it stands now."""
        self.refresh()
        return self.listed

    def find(self, assignment_id: str) -> SetWork:
        for work in self.work():
            if work.assignment.id == assignment_id:
                return work
        raise WorkRefused(Message.of("classroom.not_set"))

    def overall_percent(self) -> float | None:
        """Over the work that counts so far and whose marks may be seen."""
        return overall_percent(self.term, [work.grade for work in self.work() if work.grade])

    def rules(self, assignment_id: str) -> list[Message]:
        """What to show before the student starts. Reading them starts no clock."""
        assignment = self.find(assignment_id).assignment
        grade = self._grades[assignment_id]
        locks = locked_by(self.term, assignment, grade.schedule.due)
        return rules_of(
            grade,
            stated_policy(self.term, assignment, grade.schedule),
            bool(locks),
            self._grader.now,
            self.term.zone,
        )

    def problems(self, assignment_id: str) -> list[ProblemState]:
        work, states = self.find(assignment_id), []
        for material in work.assignment.materials:
            results = [self.replay.earned(material.id, question) for question in material.question_ids]
            answered = sum(result.decided for result in results)
            is_marked = work.grade and (answered == len(results) or not work.under_way)
            points = self.replay.score(material.id, material.question_ids).points if is_marked else None
            is_started = self.replay.started(material.id) is not None
            states.append(ProblemState(material, is_started, answered, len(results), points))
        return states

    def last_worked_on(self) -> SetWork | None:
        holding = {material.id: work for work in self.work() for material in work.assignment.materials}
        return holding.get(self.log.last_worked_on(holding) or "")

    def problem_last_worked_on(self, assignment_id: str) -> int:
        ids = [material.id for material in self.find(assignment_id).assignment.materials]
        return ids.index(self.log.last_worked_on(ids) or ids[0])

    def open(self, assignment_id: str, problem: int | None = None) -> "Run":
        """Start or resume a problem, counted from 0, or the first with work left. A quiz's clock starts."""
        from tutor.classroom.term.problems import lesson_for

        if (work := self.find(assignment_id)).refusal:
            raise WorkRefused(work.refusal)
        is_over = work.assignment.kind != AssignmentKind.LESSON and self._grader.now > work.ends
        states = self.problems(assignment_id)
        if problem is None:
            state = min(
                states, key=lambda each: not each.started if is_over else each.answered == each.questions
            )
        else:
            state = states[problem]
        # A problem that was never seen stays unseen, while an extension could still be given for it.
        if is_over and not (state.started or (work.is_quiz and work.grade)):
            raise WorkRefused(Message.of("classroom.closed_unseen"))
        return self.learner.open(lesson_for(state.material, self.learner.seed(state.material.id)))

    def running_quiz(self) -> SetWork | None:
        return next((work for work in self.work() if work.is_running), None)

    def seconds_left(self) -> float | None:
        """On the clock of the quiz that is running."""
        return max(0.0, quiz.ends - time.time()) if (quiz := self.running_quiz()) else None

    def hand_in(self) -> None:
        """End the running quiz before its time."""
        if quiz := self.running_quiz():
            self.open(quiz.assignment.id).send(HandIn())

    def lock_on(self, tool: Lockable) -> Message | None:
        """Why the tool may not be used now, if graded work is under way whose answers it would give."""
        for work in sorted((w for w in self.work() if w.under_way), key=lambda work: not work.is_quiz):
            if tool in locked_by(self.term, work.assignment, work.schedule.due):
                return Message.of("classroom.locked", title=work.assignment.title)
        return None

    def withheld_lessons(self) -> set[str]:
        """Ids in the log whose answers and verdicts review, progress and mastery must leave out for now."""
        hidden = (
            w
            for w in self.work()
            if not w.grade or (w.under_way and w.assignment.kind != AssignmentKind.LESSON)
        )
        return {material.id for work in hidden for material in work.assignment.materials}

    def query_mark(self, assignment_id: str, text: str) -> None:
        """About an assignment's grade as a whole. For one question, send its run `QueryMark`."""
        material = self.find(assignment_id).assignment.materials[0]
        if len(self.replay.queries) >= MAX_OPEN_QUERIES:
            raise WorkRefused(Message.of("classroom.too_many_queries"))
        self.log.append(Event(material.id, 0, Kind.QUERY, detail=note_text(text)))

    def queries(self) -> list[tuple[Event, Event | None]]:
        """Each of the student's queries, oldest first, with its reply. The words of both are `detail`."""
        replies = {reply.target: reply for reply in self.log.events("kind = ?", Kind.QUERY_REPLY)}
        return [(query, replies.get(query.id)) for query in self.log.events("kind = ?", Kind.QUERY)]

    @property
    def has_queried(self) -> bool:
        return bool(self.replay.queries or self.replay.query_replies)

    @property
    def has_unread_reply(self) -> bool:
        return str(len(self.replay.query_replies)) != self._replies_read

    def note_replies_read(self) -> None:
        self.refresh()
        self._replies_read = str(len(self.replay.query_replies))
        self.log.set_setting("replies_read", self._replies_read)
