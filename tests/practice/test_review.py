import sqlite3
from contextlib import closing

import pytest

from tests.attempt.solving import COURSE, solve
from tests.attempt.test_migration import DUMP
from tests.practice.test_exam import from_sums, learner  # noqa: F401
from tests.support import LESSON, answer, go_to, hint, lesson_from, right_answer
from tutor.attempt.commands import HandIn
from tutor.attempt.learner import Learner
from tutor.attempt.log.events import DAY_SECONDS
from tutor.attempt.log.policy import HOMEWORK, QUIZ
from tutor.attempt.log.store import AttemptLog
from tutor.practice.exam.sitting import open_exam
from tutor.practice.practice import Practice
from tutor.practice.problems import build_problem
from tutor.practice.review.revisit import Revisit
from tutor.practice.review.schedule import past_mistakes
from tutor.practice.skills import find_skill

# ruff: noqa: F811


def upside_down(run):
    answer(run, f"{1 / float(right_answer(run)):.5f}")
    return run


def slope_problem(learner):
    return Practice(learner, find_skill("slope")).next_problem()


def only(learner):
    (mistake,) = past_mistakes(learner)
    return Revisit(learner, mistake)


def account(learner):
    return " ".join(item for item in only(learner).account() if isinstance(item, str))


def test_a_wrong_answer_comes_with_its_question_its_reason_and_a_twin(learner):
    key = right_answer(run := upside_down(slope_problem(learner)))
    assert "Work out the slope" in account(learner) and "You divided" in account(learner)
    assert "not finished" in account(learner) and "right answer" not in account(learner)
    answer(run, key)
    assert "The right answer" in account(learner)
    twin = only(learner).twin()
    assert twin.lesson.question_ids == ("b",) and right_answer(twin) != key
    assert right_answer(only(learner).twin()) == right_answer(twin)


def test_three_unaided_twins_clear_a_question_only_on_different_days(learner):
    upside_down(slope_problem(learner))
    seen = []
    for days in (0, 0, 1, 1, 3, 2):
        learner.clock.now += days * DAY_SECONDS + 1
        solve(only(learner).twin())
        seen.append(only(learner).mistake.when(learner.clock()).worded())
    assert seen == ["in 2 days", "in 2 days", "tomorrow", "in 5 days", "in 2 days", "cleared"]


@pytest.mark.parametrize("stumble", [hint, upside_down])
def test_a_twin_that_needs_help_starts_the_count_again(learner, stumble):
    upside_down(slope_problem(learner))
    solve(only(learner).twin())
    learner.clock.now += 2 * DAY_SECONDS
    stumble(twin := only(learner).twin())
    solve(twin)
    mistake = only(learner).mistake
    assert (mistake.passed, mistake.when(learner.clock()).worded()) == (0, "tomorrow")


def test_a_wrong_choice_in_a_lesson_is_reviewed_on_the_twin_that_wins_its_point_back(learner):
    run = learner.open(learner.course.named("7"))
    question = next(q for q in run.lesson.questions if q.id in run.lesson.twins and not q.asked(1))
    key = right_answer(go_to(run, question.id))
    answer(run, "1" if key != "1" else "2")
    answer(run, key)
    solve(only(learner).twin())
    assert learner.progress(run.lesson.source).score.points == 1 and only(learner).mistake.passed == 1


def test_an_exam_is_reviewed_only_once_it_is_over_and_only_for_what_was_left_standing(learner):
    _, run = open_exam(learner, from_sums())
    upside_down(run)
    answer(go_to(run, "q1-correlation"), "0.001")
    answer(run, right_answer(run))
    assert past_mistakes(learner) == []
    run.send(HandIn())
    assert "Find the slope" in account(learner)
    assert solve(only(learner).twin()).lesson.question_ids == ("slope",)


def test_withheld_homework_and_hidden_quiz_marks_are_not_shown(learner):
    policies = {"hw/slope": HOMEWORK, "quiz/slope": QUIZ._replace(marks_from=learner.clock() + DAY_SECONDS)}
    learner.policy_for = policies.get
    for name in policies:
        upside_down(run := learner.open(build_problem(find_skill("slope"), 1)._replace(id=name), 1))
    run.send(HandIn())
    assert past_mistakes(learner, {"hw/slope"}) == []
    learner.clock.now += DAY_SECONDS
    assert [each.latest.lesson for each in past_mistakes(learner, {"hw/slope"})] == ["quiz/slope"]


def test_a_question_whose_lesson_has_gone_gets_a_twin_from_its_skill(learner):
    upside_down(go_to(learner.open(lesson_from(LESSON)._replace(id="gone")), "slope"))
    assert "cannot be shown" in account(learner)
    assert str(only(learner).twin().part.ref) == "b"


def test_every_wrong_answer_of_a_format_1_record_can_be_read(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.sqlite")) as db:
        db.executescript(DUMP)
        wrong = db.execute(
            "SELECT count(*) FROM events WHERE kind = 'answer' AND verdict = 'wrong'"
        ).fetchone()
    learner = Learner(AttemptLog(path), COURSE)
    mistakes = past_mistakes(learner)
    assert sum(len(each.answers) for each in mistakes) == wrong[0] > 0
    for each in mistakes:
        revisit = Revisit(learner, each)
        assert each.latest.detail in " ".join(map(str, revisit.account()))
        assert not each.latest.quantity or solve(revisit.twin()).complete
