"""A student reaches only the tutor, and takes only so much of the server."""

import asyncio
import socket
import time

import asyncssh
import psutil
import pytest

from tests.classroom.helpers import answers_of, exported
from tests.serve.helpers import TIGHT_LIMITS, Client, connect, still_running, tutor_of
from tutor.serve import exit_messages
from tutor.serve.limits import ServerLimits
from tutor.ui.host import HeavyWork

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def plain(server, student):
    client = await Client.join(server, student, term_type=None)
    await client.expect("home>")
    return client


async def test_no_command_runs(server, enrol, tmp_path):
    for command in (f"touch {tmp_path}/ran", f"plain; touch {tmp_path}/ran", "scp -f codes.csv", "sh"):
        client = await Client.join(server, enrol(), command=command, term_type=None)
        assert (await client.ended()).strip() == exit_messages.ONLY_THE_TUTOR
        assert client.channel.get_exit_status() == 1
    assert not (tmp_path / "ran").exists()


async def test_no_sftp_and_no_forwarding(server, enrol, tmp_path_factory):
    student, path = enrol(), str(tmp_path_factory.mktemp("s") / "s")
    with socket.create_server(("127.0.0.1", 0)) as ours, socket.socket(socket.AF_UNIX) as ours_too:
        ours_too.bind(path)
        ours_too.listen()
        async with connect(server, student.login, student.code) as connection:
            for attempt in (
                lambda: connection.open_connection(*ours.getsockname()),
                lambda: connection.open_unix_connection(path),
                lambda: connection.forward_remote_port("127.0.0.1", 0, *ours.getsockname()),
                lambda: connection.forward_remote_path(f"{path}2", path),
                connection.start_sftp_client,
            ):
                with pytest.raises((asyncssh.ChannelOpenError, asyncssh.ChannelListenError)):
                    await attempt()
        for listener in (ours, ours_too):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


async def test_no_server_file_opens_as_a_lesson(server, enrol):
    client = await plain(server, enrol())
    for path in (server.store.folder / "lessons" / "1.md", server.store.folder / "codes.csv"):
        for spelling in (str(path), str(path).replace(".md", ".MD"), f"restart {path.with_suffix('.Md')}"):
            await client.type(spelling + "\n", "home>")
            assert "mean of x" not in client.output and "lesson file" not in client.output


async def test_no_server_file_opens_as_data(server, enrol):
    client = await Client.join(server, enrol(), term_type=None)
    client.send(f"study\n{server.store.folder / 'codes.csv'}\n\n")
    client.channel.write_eof()
    output = await client.ended()
    assert "point" in output and "Someone Else" not in output and "login" not in output


async def test_no_palette_screenshot_or_suspension(server, enrol):
    client = await Client.join(server, student := enrol())
    await client.expect("Start")
    await client.type("\x10\x1a\x13\x1b[24~\r", "mean of x")
    assert "creenshot" not in client.everything and "Search for commands" not in client.everything
    assert tutor_of(server.store, student).children() == []


async def test_a_tutor_inherits_nothing(server, enrol):
    await plain(server, enrol())
    sent = {"TEXTUAL_SCREENSHOT": "0", "PYTHONINSPECT": "1", "NO_COLOR": "1", "COLORTERM": "$(x)"}
    client = await Client.join(server, student := enrol(), env=sent)
    await client.expect("Start")
    tutor = tutor_of(server.store, student)
    assert not {"INSTRUCTORS_TOKEN", "BROWSER", "HOME", "PATH", "TEXTUAL_SCREENSHOT"} & set(tutor.environ())
    assert "\x1b[36m" not in client.everything and ";36m" not in client.everything
    assert tutor.net_connections("inet") == []
    # Its event loop has a pair of sockets of its own, and it can join each of the queues for heavy work.
    assert len(tutor.net_connections("unix")) == 2 + len(HeavyWork)
    own = {server.store.log_path(student), server.store.lock_path(student)}
    assert {file.path for file in tutor.open_files()} == {str(path.resolve()) for path in own}


async def test_a_code_opens_one_login_only_and_keys_open_none_by_default(server, enrol):
    ada, other = enrol(), enrol()
    key = asyncssh.generate_private_key("ssh-ed25519")
    attempts = [connect(server, other.login, ada.code), connect(server, "nobody", "x")]
    attempts += [connect(server, ada.login, key=key), connect(server, "visitor", key=key)]
    began = time.monotonic()
    results = await asyncio.gather(*attempts, return_exceptions=True)
    assert all(isinstance(result, asyncssh.PermissionDenied) for result in results)
    assert time.monotonic() - began >= ServerLimits().wrong_code_seconds


async def test_guessing_ends_the_connection_and_locks_nobody_out(tight):
    ada, guesses = tight.roster[0], []

    class Guesser(asyncssh.SSHClient):
        def password_auth_requested(self):
            guesses.append("bbbb-bbbb-bbbb")
            return guesses[-1] if len(guesses) < 100 else None

    for _ in range(3):
        with pytest.raises(asyncssh.Error):
            await connect(tight, ada.login, client_factory=Guesser)
    assert 3 < len(guesses) <= 3 * TIGHT_LIMITS.guesses
    await plain(tight, ada)


async def test_idle_connections_make_way_for_a_student_at_the_same_address(tight):
    typing, may_go_on = asyncio.Event(), asyncio.Event()

    async def slow_code():
        typing.set()
        await may_go_on.wait()
        return tight.roster[0].code

    at_the_prompt = asyncio.ensure_future(connect(tight, tight.roster[0].login, slow_code))
    await typing.wait()
    silent = [await asyncio.open_connection("127.0.0.1", tight.port) for _ in range(3 * TIGHT_LIMITS.pending)]
    await plain(tight, tight.roster[1])
    may_go_on.set()
    await (await Client.on(await at_the_prompt, term_type=None)).expect("home>")
    held = [
        each for each in psutil.Process().net_connections() if each.laddr.port == tight.port and each.raddr
    ]
    assert len(held) <= TIGHT_LIMITS.pending + 2
    for _, writer in silent:
        writer.close()


async def test_a_connection_that_opens_no_tutor_is_dropped(tight):
    tight.manager.limits = TIGHT_LIMITS._replace(login_seconds=0.5)
    connection = await connect(tight, *tight.roster[0][2:4])
    await asyncio.wait_for(connection.wait_closed(), 10)


async def test_one_session_a_connection_and_only_so_many_students(tight):
    clients = [await plain(tight, student) for student in tight.roster[:4]]
    with pytest.raises(asyncssh.ChannelOpenError):
        await Client.on(clients[0].connection)
    assert exit_messages.FULL in await (await Client.join(tight, tight.roster[4])).ended()
    await plain(tight, tight.roster[0])


async def test_an_idle_session_ends(tight):
    tight.manager.limits = TIGHT_LIMITS._replace(idle_seconds=1)
    client = await plain(tight, tight.roster[0])
    assert exit_messages.IDLE in await client.ended()


async def test_a_flood_of_input_ends_the_session(tight):
    client = await Client.join(tight, tight.roster[0])
    await client.expect("Start")
    client.send(f"\x1b[200~{'9' * 2**20}\x1b[201~")
    assert exit_messages.TOO_MUCH_INPUT in await client.ended()


async def test_a_huge_window_is_clamped(tight):
    client = await Client.join(tight, tight.roster[0], term_size=(2**31, 2**31))
    await client.expect("Start")
    assert f"\x1b[{TIGHT_LIMITS.rows + 1};" not in client.everything and " " * 501 not in client.everything


@pytest.mark.parametrize("stalls", ["channel", "socket"])
async def test_output_for_a_stalled_client_waits_in_the_tutor(tight, stalls):
    ours = socket.socket()
    ours.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    ours.connect(("127.0.0.1", tight.port))
    connection = await connect(tight, *tight.roster[0][2:4], sock=ours)
    client = await Client.on(connection, term_type=None, window=2**30 if stalls == "socket" else 2**15)
    await client.expect("home>")
    (session,) = tight.manager.sessions.values()
    session.client.channel.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    reader = connection._transport if stalls == "socket" else client.channel
    reader.pause_reading()
    # About 1 MB of replies, and then an answer that the tutor cannot reach until they have been read.
    client.send("notation\n" * 2500 + "\n3\n")
    tutor, spent = tutor_of(tight.store, tight.roster[0]), None
    while spent != (spent := tutor.cpu_times()) or tutor.status() == psutil.STATUS_RUNNING:
        await asyncio.sleep(0.3)
    assert answers_of(tight.store, tight.roster[0]) == []
    await plain(tight, tight.roster[1])
    reader.resume_reading()
    await client.until(lambda: "Right" in client.output[-2000:])
    connection.abort()
    await asyncio.sleep(0.1)
    assert not await asyncio.to_thread(still_running, [tutor])


async def test_open_enrolment_keeps_progress_by_key_and_leaves_room_for_the_roster(tight):
    async def guest(key, name):
        return await Client.on(await connect(tight, name, key=key), term_type=None)

    keys = [asyncssh.generate_private_key("ssh-ed25519") for _ in range(3)]
    first = await guest(keys[0], "sam")
    await first.type("\n3\n", "Right")
    await (await guest(keys[0], "another-name")).expect("1 of 4 right")
    await (namesake := await guest(keys[1], "sam")).expect("home>")
    assert "1 of 4 right" not in namesake.everything
    assert exit_messages.FULL in await (await guest(keys[2], "third")).ended()
    with pytest.raises(asyncssh.PermissionDenied):
        await connect(tight, tight.roster[0].login, key=keys[0])
    await plain(tight, tight.roster[0])
    points = {row["id"]: row["points"] for row in exported(tight.store)}
    assert [points[key.get_fingerprint()] for key in keys[:2]] == ["1", "0"]
