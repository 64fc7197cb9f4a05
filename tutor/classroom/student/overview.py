"""What is said of a student's work, worded once for the app and for plain mode."""

import math
import time
from datetime import datetime, tzinfo

from tutor.attempt.log.events import DAY_SECONDS
from tutor.classroom.grades.grade import GradeStatus, show_percent, show_points
from tutor.classroom.student.coursework import Coursework
from tutor.classroom.student.set_work import ProblemState, SetWork
from tutor.classroom.term.model import Assignment, AssignmentKind
from tutor.lesson.markdown import escape_markdown
from tutor.messages.message import Argument, Message
from tutor.text import plural
from tutor.ui.layout.replies import clock

# A day's name is enough for this long.
_NEAR_SECONDS = 6 * DAY_SECONDS


def says(key: str, /, **arguments: Argument) -> Message:
    return Message.of(f"room.{key}", **arguments)


def _briefly(moment: float, zone: tzinfo | None) -> str:
    when = datetime.fromtimestamp(moment).astimezone(zone)
    return f"{when:%a %H:%M}" if 0 <= moment - time.time() < _NEAR_SECONDS else f"{when.day} {when:%b}"


def brief_mark(work: SetWork) -> Message:
    if work.status == GradeStatus.NOT_STARTED:
        return says("not_started")
    if work.status == GradeStatus.EXCUSED:
        return says("excused")
    if not work.grade:
        return says("marks_to_come")
    if work.grade.percent is None:
        return says("no_points")
    return says("points", points=show_points(work.grade.points), possible=work.grade.score.possible)


def brief_dates(work: SetWork, zone: tzinfo | None) -> Message | None:
    """The next time that matters, while there is work left to do."""
    now, (opens, due, *_) = time.time(), work.schedule
    if work.is_running:
        return says("minutes_left", minutes=math.ceil((work.ends - now) / 60))
    if now < opens:
        return says("opens", time=_briefly(opens, zone))
    if due == math.inf or not work.is_to_do:
        return None
    if now > due:
        return says("overdue")
    return says("closes" if work.is_quiz else "due", time=_briefly(due, zone))


def _state(work: SetWork) -> Message | None:
    if work.is_running:
        return says("quiz_running")
    if work.is_quiz and work.is_started:
        return says("quiz_marked" if work.grade else "quiz_over")
    if work.assignment.kind == AssignmentKind.HOMEWORK and work.is_started:
        return says("homework_open" if work.under_way else "homework_over")
    return None


def heading(work: SetWork) -> str:
    """What stands beside its title."""
    questions = plural(sum(len(each.question_ids) for each in work.assignment.materials), "question")
    if work.is_running:
        return clock(work.ends - time.time())
    return says("read_the_rules", questions=questions).worded() if can_start(work) else questions


def rules_list(coursework: Coursework, work: SetWork) -> str:
    return "\n".join(f"- {rule.worded()}" for rule in coursework.rules(work.assignment.id))


def introduction(coursework: Coursework, work: SetWork) -> list[str]:
    """Markdown: how the work stands, or its rules if it has still to be started."""
    if work.is_to_do and not work.is_started:
        return [*(f"**{why.worded()}**" for why in [work.refusal] if why), rules_list(coursework, work)]
    facts = (says("standing", dates=work.dates, mark=work.mark), work.refusal or _state(work))
    return [fact.worded() for fact in facts if fact]


def has_problems(work: SetWork) -> bool:
    return work.assignment.kind != AssignmentKind.LESSON and work.is_started


def can_start(work: SetWork) -> bool:
    return work.assignment.kind != AssignmentKind.LESSON and not (work.is_started or work.refusal)


def can_query(work: SetWork) -> bool:
    return work.status != GradeStatus.NOT_STARTED and not work.is_running


def problem_title(assignment: Assignment, problem: int) -> str:
    count = len(assignment.materials)
    if count == 1:
        return assignment.title
    return says("problem", title=assignment.title, number=problem + 1, count=count).worded()


def problem_standing(problem: ProblemState) -> Message:
    if problem.points is None:
        return says("answered", answered=problem.answered, questions=problem.questions)
    return says("points", points=show_points(problem.points), possible=problem.questions)


def hand_in_warning(problems: list[ProblemState]) -> str:
    blank = [str(number) for number, each in enumerate(problems, 1) if each.answered < each.questions]
    warnings = [says("still_blank", problems=", ".join(blank)) if blank else says("all_answered")]
    return " ".join(warning.worded() for warning in (*warnings, says("hand_in_is_final")))


def overall(coursework: Coursework) -> list[str]:
    percent = coursework.overall_percent()
    total = says("no_overall") if percent is None else says("overall", percent=show_percent(percent))
    return [total.worded(), Message.of("classroom.instructor_sees").worded()]


def read_queries(coursework: Coursework) -> list[str]:
    """Markdown for each query and its reply, newest first. The replies then count as read."""
    titles = {
        material.id: assignment.title
        for assignment in coursework.term.assignments.values()
        for material in assignment.materials
    }
    paragraphs = []
    for query, reply in reversed(coursework.queries()):
        title = escape_markdown(titles.get(query.lesson, query.lesson))
        paragraphs.append(says("you_asked", title=title, text=escape_markdown(query.detail)))
        paragraphs.append(says("reply", text=escape_markdown(reply.detail)) if reply else says("no_reply"))
    coursework.note_replies_read()
    return [paragraph.worded() for paragraph in paragraphs or [says("no_queries")]]
