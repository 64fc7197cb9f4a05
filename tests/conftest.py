import io
from typing import NamedTuple

import pytest
from hypothesis import settings

from tutor.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real user's progress."""
    folder = tmp_path / "home"
    monkeypatch.setenv("OLSTUTOR_HOME", str(folder))
    monkeypatch.delenv("LC_ALL", raising=False)
    return folder


@pytest.fixture
def olstutor(capsys, monkeypatch):
    """Run a command line in this process."""

    def run_command(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8"))
        try:
            status = run([str(argument) for argument in arguments])
        except SystemExit as exit_request:
            status = exit_request.code
        return Finished(status, *capsys.readouterr())

    return run_command


@pytest.fixture
def course(tmp_path):
    """A folder that holds the lesson of `tests.support`."""
    from tests.support import write_course

    return write_course(tmp_path / "course")
