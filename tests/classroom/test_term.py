from datetime import datetime

import pytest

from tests.classroom.helpers import LESSON, add_students, set_term
from tutor.classroom.roster import RosterRow
from tutor.classroom.store import ClassStore
from tutor.classroom.term.in_force import term_in_force
from tutor.classroom.term.schedule import LatePolicy
from tutor.lesson.parser import load_lesson
from tutor.lesson.variant import Variant

QUIZ = """
time_zone: America/New_York
sections:
  Mon: [001]
  Tue: [002, Statistics 101-T]
assignments:
  - quiz: q
    skills: [slope]
    minutes: 20
    sections:
      Mon: {opens: 2031-03-03 09:00, due: 2031-03-03 09:20}
      Tue: {opens: 2031-03-11 09:00, due: 2031-03-11 23:59}
extra_time:
  001: 50%
"""
FROM_A_FILE = (
    "---\nformat: 1\nid: cars\ntitle: Cars\ndata: data/cars.csv\nmodel: y ~ x\n---\n## A\n"
    "```question b\nprompt: Slope?\nanswer: b\n```\n"
)


def utc(text):
    return pytest.approx(datetime.fromisoformat(f"{text}Z").timestamp(), abs=0.01, rel=0)


def test_each_student_has_their_section_s_times_in_the_class_s_zone(store):
    (late,) = add_students(store, [RosterRow("004", "Late Comer", section="Statistics 101-T")])
    term = set_term(store, QUIZ)
    ada, li, zoe, _ = (term.schedule(term.find("q"), student) for student in store.students())
    assert (ada.opens, ada.due, ada.seconds) == (utc("2031-03-03 14:00"), utc("2031-03-03 14:30"), 1800)
    # New York's clocks go forward on 9 March 2031.
    assert (li.opens, li.due, li.seconds) == (utc("2031-03-11 13:00"), utc("2031-03-12 04:00"), 1200)
    assert zoe is None and term.section(late) == "Tue"


@pytest.mark.parametrize(
    ("text", "hours_late", "kept"),
    [
        ("none", 0.01, 0),
        ("25%", 9999, 0.75),
        ("10% a day", 0, 1),
        ("10% a day", 24, 0.9),
        ("10% a day", 24.01, 0.8),
        ("10% a day", 9 * 24, 0.1),
        ("30% a day", 73, 0),
        ("10% a day for 2 days", 48.01, 0),
        ("0% for 1 day", 23, 1),
    ],
)
def test_what_lateness_leaves(text, hours_late, kept):
    assert LatePolicy.parse(text).share_kept(3600 * hours_late) == pytest.approx(kept)


HOMEWORK = "time_zone: Europe/London\nassignments:\n  - homework: h\n    skills: [slope]\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("lessons: [1\n", 2, "Cannot read this"),
        ("", 1, "It sets no work"),
        ("lessons: [99]\n", 1, "There is no lesson '99'"),
        ("lessons: [gone.md]\n", 1, "There is no lesson file"),
        ("lessons: [1]\ntimezone: UTC\n", 2, "Did you mean time_zone?"),
        ("lessons: [1]\ntime_zone: America/Chicgo\n", 2, "Did you mean America/Chicago?"),
        ("lessons: [1]\ntime_zone: ../../etc/passwd\n", 2, "There is no time zone"),
        ("lessons: [1]\nnotation: greek\n", 2, "Use one of: ab"),
        ("lessons: [1]\nlate: 10\n", 2, "Write 'late' as"),
        ("lessons: [1]\nweights: {quiz: 1}\n", 2, "Give 'lesson' a weight too"),
        ("lessons: [1]\nextra_time: {1: 50%}\n", 2, "no student with the id '1'"),
        ("lessons: [1]\nextra_time: {001: 1.5}\n", 2, "should be a percentage"),
        ("lessons: [1]\nsections: {A: [001], B: [001]}\n", 2, "in section A already"),
        ("assignments:\n  - lesson: 1\n    due: 2031-03-03\n", 3, "A time needs a zone"),
        ("assignments:\n  - quiz: q\n    skills: [slope]\n", 2, "A quiz needs a 'due' time"),
        ("assignments:\n  - homework: h\n", 2, "Say what it asks"),
        ("assignments:\n  - homework: h\n    skills: [slop]\n", 3, "Did you mean slope?"),
        ("assignments:\n  - homework: h\n    problems: [lessons/1.md]\n", 3, "the same for everyone"),
        ("assignments:\n  - homework: practice\n    skills: [slope]\n", 2, "Choose another id"),
        (HOMEWORK + "  - homework: h\n    skills: [sse]\n", 5, "Two assignments have the id 'h'"),
        (HOMEWORK + "    due: 03/04/2031\n", 5, "is not a time"),
        (HOMEWORK + "    due: 2031-03-30 01:30\n", 5, "does not exist in Europe/London"),
        (HOMEWORK + "    due: 2031-10-26 01:30\n", 5, "comes twice"),
        (HOMEWORK + "    opens: 2031-03-04\n    due: 2031-03-03\n", 6, "due before it opens"),
        (HOMEWORK + "    minutes: 5\n", 5, "Unknown key 'minutes'"),
        (HOMEWORK + "    only: [A]\n", 5, "no section 'A'"),
        (
            HOMEWORK + "extensions:\n  - {student: 001, assignment: hw, due: 2031-03-03}\n",
            6,
            "no assignment 'hw'",
        ),
    ],
)
def test_a_faulty_term_file_is_explained_and_leaves_the_last_good_one(store, olstutor, text, line, cause):
    good = store.term_path.read_text()
    store.term_path.write_text(text)
    result = olstutor("class", "term", store.folder)
    assert result.status == 1 and f"term.yaml:{line}: " in result.err and cause in result.err
    assert list(term_in_force(ClassStore.open(store.folder)).assignments) == ["line", "fresh"]
    assert olstutor("class", "term", store.folder, "--show").out == good


def test_the_examples_in_a_new_term_file_work(store, olstutor):
    head, examples = store.term_path.read_text().split("# time_zone")
    set_term(store, head + f"time_zone{examples}".replace("\n# ", "\n"))
    out = olstutor("class", "term", store.folder).out
    assert "homework hw1: Fitting a line" in out and "due Sun 10 Feb 2030, 10:00 CST" in out


@pytest.mark.parametrize(
    "harm",
    [
        lambda folder: (folder / "data/cars.csv").write_text("x,y\n1,2\n2,4o\n3,7\n4,8\n"),
        lambda folder: (folder / "data/cars.csv").rename(folder / "data/autos.csv"),
        lambda folder: (folder / "cars.md").write_text(FROM_A_FILE.replace("answer:", "anser:")),
        lambda folder: (folder / "cars.md").unlink(),
    ],
)
def test_a_faulty_lesson_or_data_file_leaves_its_last_good_version(store, olstutor, tmp_path, harm):
    def slope():
        source = term_in_force(ClassStore.open(store.folder)).course().lessons["cars"]
        return Variant(load_lesson(source), 1).problem("main").fit.coefficients[1]

    def save(last_y):
        (tmp_path / "cars.md").write_text(FROM_A_FILE)
        (tmp_path / "data/cars.csv").write_text(f"x,y\n1,2\n2,4\n3,7\n4,{last_y}\n")

    (tmp_path / "data").mkdir()
    save(8)
    assert olstutor("class", "assign", store.folder, tmp_path / "cars.md").status == 0
    harm(tmp_path)
    assert slope() == pytest.approx(2.1)
    assert "as it last was" in olstutor("class", "export", store.folder).err
    # The rest of the term can still be changed meanwhile.
    store.term_path.write_text(store.term_path.read_text() + "notation: beta\n")
    assert term_in_force(store).notation == "beta"
    save(18)
    assert slope() == pytest.approx(5.1) and not term_in_force(store).fault


def test_assign_rewrites_only_the_list_of_lessons(store, olstutor):
    rest = "\n# Agreed with the department.\n" + HOMEWORK
    set_term(store, "# Mine\nlessons: [1,\n  2]\n" + rest)
    assert olstutor("class", "assign", store.folder, "3", store.folder / "lessons").status == 0
    assert store.term_path.read_text() == "# Mine\nlessons:\n  - slope-intercept\n  - lessons/\n" + rest
    assert list(term_in_force(store).assignments) == ["slope-intercept", "line", "fresh", "h"]


def test_assign_refuses_a_faulty_lesson_even_if_it_once_was_good(store, olstutor):
    before = store.term_path.read_text()
    (store.folder / "lessons/1.md").write_text(LESSON.replace("answer: b", "anser: b"))
    assert olstutor("class", "assign", store.folder, store.folder / "lessons", "1").status == 1
    assert store.term_path.read_text() == before


def test_a_moved_class_folder_needs_nothing_left_behind(store, tmp_path):
    moved = ClassStore.open(store.folder.rename(tmp_path / "moved"))
    term = term_in_force(moved)
    assert not term.fault and term.course().lessons["line"].text == LESSON


def test_paper_variants_differ_and_print_the_same_again(store, olstutor):
    set_term(store, HOMEWORK.replace("[slope]", "[slope, sse]\n    problems: [lessons/2.md]"))

    def printed(*options):
        return olstutor("class", "print", store.folder, "h", *options).out

    two = printed("--variants", "2")
    assert two == printed("--variants", "2") and "Work out the slope on your data" in two
    assert "Key" in two and "Key" not in printed("--no-keys")
    assert printed().replace("ariant 1", "ariant 2") != printed("--first", "2")


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("03 09:20", "03 09.20", "24-hour clock"),
        ("03 09:20", "03 09:00-09:20", "one time"),
        ("America/New_York", "EST", "such as America/New_York"),
        ("[slope]", "slope, intercept", "'skills: [slope, intercept]'"),
        (
            "extra_time:",
            "lessons: [3]\nextensions: [{student: 001, assignment: 3, due: 2031-04-01}]\nextra_time:",
            "its id, slope-intercept",
        ),
    ],
)
def test_what_could_be_misread_is_refused_with_advice(store, right, wrong, advice):
    store.term_path.write_text(QUIZ.replace(", Statistics 101-T", "").replace(right, wrong))
    assert advice in term_in_force(store).fault


def test_weights_may_be_percentages(store):
    assert set_term(store, "lessons: [1]\nweights: {lesson: 20%, quiz: 80 %}").weights == {
        "lesson": 20,
        "quiz": 80,
    }


def test_a_quiz_that_is_open_at_once_or_too_briefly_is_pointed_out(store, olstutor):
    text = QUIZ.replace(", Statistics 101-T", "")
    set_term(store, text)
    assert "open" not in olstutor("class", "term", store.folder).out.replace("opens", "")
    set_term(store, text.replace("opens: 2031-03-11 09:00, ", "").replace("09:20", "09:15"))
    out = olstutor("class", "term", store.folder).out
    assert "no opening time for 1 student" in out and "less than its minutes for 1 student" in out
