import asyncio
import os
from types import SimpleNamespace

import pytest
import pytest_asyncio

from tests.classroom.helpers import add_students, make_class
from tests.serve.helpers import TIGHT_LIMITS, Server
from tutor.classroom.roster import RosterRow
from tutor.serve import exit_messages
from tutor.serve.class_server import serving
from tutor.serve.session_manager import ClassSessionManager
from tutor.serve.web.options import WebOptions


@pytest.fixture
def store(tmp_path):
    return make_class(tmp_path / "class", ["Ada Obi", "李明", "Zoë Müller"])


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for every test that leaves it running. Each enrols students of its own."""
    store = make_class(tmp_path_factory.mktemp("served"), ["Someone Else"])
    with Server(store, "--web-port", "0", INSTRUCTORS_TOKEN="not for students", BROWSER="false") as running:
        yield running


@pytest.fixture
def enrol(server):
    def latecomer(name="Ada Obi", login=""):
        return add_students(server.store, [RosterRow(os.urandom(4).hex(), name, login)])[0]

    return latecomer


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def in_process(tmp_path_factory):
    manager = ClassSessionManager(store := make_class(tmp_path_factory.mktemp("tight"), []), TIGHT_LIMITS)
    async with serving(manager, "127.0.0.1", 0, True, WebOptions("127.0.0.1", 0)) as ports:
        yield SimpleNamespace(manager=manager, store=store, port=ports.ssh, url=store.setting("web_url"))


@pytest_asyncio.fixture(loop_scope="module")
async def tight(in_process):
    """A server in this process, with open enrolment and small limits that a test may change."""
    entries = [RosterRow(os.urandom(4).hex(), "Ada") for _ in range(5)]
    in_process.roster = add_students(in_process.store, entries)
    in_process.manager.limits = TIGHT_LIMITS
    yield in_process
    for session in list(in_process.manager.sessions.values()):
        session.end(exit_messages.CLOSED)
    while in_process.manager.sessions:
        await asyncio.sleep(0.01)
