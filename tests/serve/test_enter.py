"""`class enter` opens the record of the account that sudo names, and no other."""

import os
import subprocess

import pytest

from tests.classroom.helpers import OLSTUTOR, add_students, make_class
from tutor.classroom.roster import RosterRow
from tutor.serve import exit_messages

ACCOUNTS = {"kwu@example.org": "Other Wu", "kwu": "Kai Wu", "Mlee@ad.example.edu": "Min Lee"}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = make_class(tmp_path_factory.mktemp("entered"), [])
    add_students(store, [RosterRow(f"{n}", name, login) for n, (login, name) in enumerate(ACCOUNTS.items())])
    return store


def enter(folder, account):
    environment = {**os.environ, "SUDO_USER": account}
    command = [*OLSTUTOR, "class", "enter", folder]
    result = subprocess.run(command, input="", capture_output=True, encoding="utf-8", env=environment)
    return result.stdout + result.stderr


@pytest.mark.parametrize(
    ("account", "expected"),
    [
        ("kwu", "Kai Wu"),
        ("mlee@ad.example.edu", "Min Lee"),
        ("mlee@other.example.edu", exit_messages.NO_PLACE),
        ("kwu-2", exit_messages.NO_PLACE),
    ],
)
def test_an_account_opens_only_its_own_record(store, account, expected):
    assert expected in enter(store.folder, account)


def test_a_class_that_cannot_be_opened_shows_no_path(tmp_path):
    (tmp_path / "class.sqlite").write_text("damaged" * 100)
    shown = enter(tmp_path, "kwu")
    assert exit_messages.UNAVAILABLE in shown and str(tmp_path) not in shown
    assert "class.sqlite" in (tmp_path / "errors.log").read_text()
