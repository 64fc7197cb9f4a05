"""Changes in the middle of a term must not cost anyone work that they have done."""

import pytest

from tests.classroom.helpers import add_students, coursework_of, set_term, solve
from tutor.classroom.roster import RosterRow
from tutor.classroom.term.in_force import term_in_force

TERM = """
time_zone: UTC
sections: {Mon: [002], Tue: [003]}
assignments:
  - {homework: hw1, skills: [slope], sections: {Mon: {due: 2031-03-03}, Tue: {due: 2031-03-04}}}
  - {homework: tue, skills: [slope], due: 2031-03-04, only: [Tue]}
  - {homework: hw2, skills: [slope], sections: {Mon: {due: 2031-04-07}, Tue: {due: 2031-04-08}}}
  - {homework: later, skills: [slope], due: 2031-04-08, only: [Tue]}
"""


def place(store, section):
    add_students(store, [RosterRow("001", "Ada Obi", section=section)])


@pytest.fixture
def done_on_tuesday(store, set_clock):
    set_clock("2031-03-01 12:00")
    place(store, "Tue")
    set_term(store, TERM)
    set_clock("2031-03-04 12:00")
    with coursework_of(store, "001") as coursework:
        solve(coursework.open("hw1"))
        solve(coursework.open("tue"))
    set_clock("2031-03-20 12:00")


@pytest.mark.parametrize(
    "move",
    [lambda store: place(store, "Mon"), lambda store: set_term(store, TERM.replace("[002]", "[001, 002]"))],
    ids=["by roster", "by term file"],
)
def test_a_new_section_s_times_are_only_for_work_to_come(done_on_tuesday, store, export, set_clock, move):
    before = export("--until", "2031-03-10")
    move(store)
    set_clock("2031-04-08 12:00")
    ada = export()[0]
    assert (ada["section"], ada["hw1 score"], ada["tue score"]) == ("Mon", "100", "100")
    assert (ada["hw2 status"], ada["later status"]) == ("missing", "not set")
    assert export("--until", "2031-03-10") == before


def test_a_new_id_for_work_that_has_been_started_is_refused(done_on_tuesday, store, export):
    set_term(store, TERM.replace("hw2", "second"))
    store.term_path.write_text(TERM.replace("hw1", "first"))
    assert "Students have started hw1" in term_in_force(store).fault
    assert export()[0]["hw1 score"] == "100"


@pytest.mark.parametrize(("opens", "score"), [("", "100"), (", opens: 2031-03-01", "0")])
def test_only_an_early_sitting_is_due_before_the_section_s(done_on_tuesday, store, export, opens, score):
    set_term(store, f"{TERM}extensions: [{{student: 001, assignment: hw1, due: 2031-03-02{opens}}}]")
    assert export()[0]["hw1 score"] == score


def test_export_counts_an_assignment_once_and_says_when_it_was_not_set_yet(
    done_on_tuesday, store, export, olstutor
):
    assert export("--assignment", "hw1", "--assignment", "hw1") == export("--assignment", "hw1")
    early = olstutor("class", "export", store.folder, "--assignment", "hw1", "--until", "2031-02-01")
    assert "had not been set" in early.err


def test_add_says_who_will_not_get_a_section_s_work(done_on_tuesday, store, olstutor):
    def add(*arguments):
        return olstutor("class", "add", store.folder, *arguments).err

    assert not add("004", "In Time", "--section", "Mon")
    assert "none of them: No Section (005)" in add("005", "No Section")
    assert "another section" in add("002", "李明", "--section", "Tue")
    assert "in section Tue; 李明" in olstutor("class", "history", store.folder).out
