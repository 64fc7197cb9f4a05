"""Regrades, overrides, excuses and withdrawals, and the grades that were posted before them."""

import shutil

import pytest

from tests.classroom.helpers import LESSON, add_students, answer, coursework_of, parse_csv, set_term, working
from tutor.attempt.commands import QueryMark
from tutor.classroom.roster import RosterRow

WRONG_KEY = LESSON.replace("right: yes", "feedback: No.").replace("feedback: Look again.", "right: yes")
ONE_MORE = LESSON + "\n```question extra\nprompt: And the mean of y?\nanswer: ybar\n```\n"


@pytest.fixture
def command(olstutor, store):
    return lambda name, *arguments, **more: olstutor("class", name, store.folder, *arguments, **more)


@pytest.fixture
def save_lesson(store):
    return lambda text: (store.folder / "lessons/1.md").write_text(text, encoding="utf-8")


@pytest.fixture
def worked(store, set_clock):
    set_clock("2031-01-10 12:00")
    with working(store, store.find("001")) as run:
        answer(run, "mean", "3")
        answer(run, "slope", "2.3")
    set_clock("2031-01-20 12:00")


def scores(export, *options):
    return [row["line score"] for row in export(*options)]


@pytest.fixture
def key_corrected(store, save_lesson, set_clock):
    set_clock("2031-01-10 12:00")
    save_lesson(WRONG_KEY)
    for student_id, choice in (("001", "Uphill"), ("002", "Downhill")):
        with working(store, store.find(student_id)) as run:
            answer(run, "direction", choice)
    set_clock("2031-01-20 12:00")
    save_lesson(LESSON)


def test_a_regrade_is_previewed_and_then_applied_with_a_reason(key_corrected, command, export):
    preview = command("regrade").out.splitlines()
    assert preview[:3] == [
        "Ada Obi (001)  line  direction: 0 to 1",
        "李明 (002)  line  direction: 1 to 0",
        "2 marks of 2 students would move: 1 up and 1 down.",
    ]
    assert "--reason" in command("regrade", "--apply").err
    assert scores(export) == ["0", "25", "0"]
    assert command("regrade", "line", "--apply", "--reason", "Wrong key").out.splitlines()[:2] == preview[:2]
    assert scores(export) == ["25", "0", "0"] and scores(export, "--until", "2031-01-15") == ["0", "25", "0"]
    assert command("regrade").out == "No mark would move.\n"
    assert "regrade line; Wrong key" in command("history").out


def test_a_regrade_of_a_large_class_can_take_nothing_away(store, key_corrected, command, export):
    add_students(store, [RosterRow(f"s{number}", "Absent") for number in range(20)])
    command("regrade", "--apply", "--reason", "Wrong key", "--never-lower")
    assert scores(export)[:3] == ["25", "25", "0"]


def test_a_regrade_after_the_due_time_is_not_late_work(store, key_corrected, command, export):
    set_term(store, "time_zone: UTC\nassignments:\n  - lesson: lessons/\n    due: 2031-01-15\n")
    command("regrade", "--apply", "--reason", "Wrong key")
    assert scores(export) == ["25", "0", "0"]


def test_adding_a_question_changes_no_past_grade(worked, save_lesson, export):
    before = export("--until", "2031-01-15")
    save_lesson(ONE_MORE)
    assert scores(export)[0] == "40"
    assert export("--until", "2031-01-15") == before and before[0]["line score"] == "50"


def test_a_question_added_after_the_due_time_does_not_count(store, worked, save_lesson, export):
    set_term(store, "time_zone: UTC\nassignments:\n  - lesson: lessons/\n    due: 2031-01-15\n")
    save_lesson(ONE_MORE)
    assert scores(export)[0] == "50"


def test_a_restart_leaves_the_student_and_the_gradebook_agreeing(store, worked, export):
    with working(store, store.find("001"), restart=True), coursework_of(store, "001") as ada:
        assert ada.find("line").grade.points == 2 == int(export()[0]["points"])


def test_a_posting_prints_the_same_whatever_happens_later(store, worked, command, save_lesson):
    sent = [
        command("export", "--format", "blackboard"),
        command("export", "--format", "canvas"),
        command("export", "--post"),
    ]
    command("export", "--post")
    save_lesson(ONE_MORE)
    command("override", "001", "line", "10%", "--reason", "Copied")
    command("withdraw", "002")
    for folder in ("students", "lessons", "versions"):
        shutil.rmtree(store.folder / folder)
    store.term_path.unlink()
    assert [command("export", "--posted", number).out for number in (1, 2, 3)] == [each.out for each in sent]
    assert "The class has 3 postings" in command("export", "--posted", 4).err
    command("remove", "001", "--yes")
    assert [row["id"] for row in parse_csv(command("export", "--posted", 3).out)] == ["002", "003"]
    assert b"Ada Obi" not in store.path.read_bytes() and b"Copied" not in store.path.read_bytes()


def test_an_override_an_excuse_and_the_way_back(store, worked, command, export):
    command("override", "001", "line", "90%", "--reason", "Did it *on paper*")
    assert (scores(export)[0], export()[0]["score"], export()[0]["line status"]) == ("90", "72", "overridden")
    with coursework_of(store, "001") as ada:
        assert ada.find("line").mark.worded().endswith(r"set by your instructor: Did it \*on paper\*")
    command("excuse", "001", "fresh", "--reason", "Illness")
    assert [export()[0][column] for column in ("fresh score", "score", "possible")] == ["", "90", "4"]
    command("restore", "001", "line", "--reason", "Wrong student")
    assert scores(export)[0] == "50"
    assert "override line to 90%; Ada Obi (001); Did it *on paper*" in command("history", "001").out
    assert export("--until", "2031-01-15")[0]["score"] == "40"


def test_one_question_can_be_overridden_or_excused_for_everyone(worked, command, export):
    command("override", "all", "line", "100%", "--question", "direction", "--reason", "Unclear")
    assert scores(export) == ["75", "25", "25"]
    command("excuse", "all", "line", "--question", "direction", "--reason", "Unclear")
    assert scores(export) == ["66.7", "0", "0"]
    command("restore", "all", "line", "--question", "direction", "--reason", "It was clear")
    assert scores(export) == ["50", "0", "0"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["001", "line", "90%"], "--reason"),
        (["001", "line", "90%", "--reason", " "], "Give a reason"),
        (["001", "line", "1", "--reason", "r"], "with its % sign"),
        (["001", "line", "nan%", "--reason", "r"], "from 0% to 100%"),
        (["001", "line", "101%", "--reason", "r"], "from 0% to 100%"),
        (["001", "lime", "90%", "--reason", "r"], "Did you mean line?"),
        (["001", "line", "90%", "--reason", "r", "--question", "slop"], "Did you mean slope?"),
    ],
)
def test_a_doubtful_override_is_refused(worked, command, export, arguments, cause):
    result = command("override", *arguments)
    assert result.status and cause in result.err and scores(export)[0] == "50"


def test_a_query_about_a_question_comes_with_the_student_s_answers(store, command):
    with working(store, store.find("001")) as run:
        answer(run, "slope", "77")
        run.send(QueryMark("Why not?"))
    listed = command("queries").out
    assert "On line, question slope: Why not?" in listed and "b: 77 (wrong)" in listed


def test_withdrawal_shuts_the_student_out_and_keeps_the_record(store, worked, command, export):
    ada = store.find("001")
    command("withdraw", "001", "--reason", "Dropped")
    assert not (
        store.authenticate(ada.login, ada.code) or store.by_record(ada.record) or store.by_account("001")
    )
    assert ada.code not in (store.folder / "codes.csv").read_text()
    assert [row["id"] for row in export()] == ["002", "003"]
    assert scores(export, "--withdrawn") == scores(export, "--until", "2031-01-15") == ["50", "0", "0"]
    command("reinstate", "001")
    assert store.authenticate(ada.login, ada.code) == ada and scores(export)[0] == "50"


@pytest.mark.parametrize(("typed", "left"), [("", 3), ("\n", 3), ("n\n", 3), ("y\n", 2)])
def test_remove_asks_first(store, command, typed, left):
    result = command("remove", "001", stdin=typed)
    assert "withdraw" in result.err and len(store.students()) == left and result.status == (left == 3)


def test_staff_have_their_own_codes_and_no_grades(store, command, export):
    set_term(store, "lessons: [lessons/]\nsections: {Mon: [001, 003]}\n")
    assert "no section 'Tue'" in command("staff", "ta", "T. Assistant", "--section", "Tue").err
    assert "is taken by Ada Obi" in command("staff", "001", "T. Assistant").err
    code = command("staff", "ta", "T. Assistant", "--section", "Mon").out.split()[-1]
    assert store.authenticate("TA", code).sections == ("Mon",) and not store.authenticate("001", code)
    assert code not in command("staff").out + (store.folder / "slips.html").read_text()
    assert [row["id"] for row in export("--section", "Mon")] == ["001", "003"]
    command("reset", "ta")
    assert not store.authenticate("ta", code)
    command("remove", "ta")
    assert not store.staff()


def test_restore_never_claims_to_take_back_what_still_stands(worked, command, export):
    command("override", "001", "line", "100%", "--question", "direction", "--reason", "Unclear")
    refused = command("restore", "001", "line", "--reason", "Wrong student")
    assert refused.status == 1 and "--question: direction" in refused.err
    command("override", "001", "line", "10%", "--reason", "On paper")
    restored = command("restore", "all", "line", "--question", "direction", "--reason", "Clear")
    assert "Ada Obi" in restored.out and "the whole of line stands" in restored.err
    assert not command("restore", "001", "line", "--reason", "Wrong student").err
    assert scores(export)[0] == "50"


def test_an_export_gives_its_posting_s_number(worked, command):
    formats = ("canvas", "canvas", "moodle")
    notes = [command("export", "--format", each).err for each in formats]
    assert all(f"--posted {number} " in note for number, note in zip((1, 1, 2), notes, strict=True))


def test_an_outage_with_a_mistyped_year_is_refused(command):
    assert "over 24 hours" in command("outage", "2031-01-10 09:10", "2032-01-10 09:25").err
    assert "outage" not in command("history").out
