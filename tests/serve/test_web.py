"""The web port, spoken to directly: who gets in, and how a session follows its page."""

import asyncio
import re
import time
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

import aiohttp
import pytest
import pytest_asyncio

from tests.classroom.helpers import answer, answers_of, working
from tests.serve.helpers import END, TIGHT_LIMITS, Client, Server, WebClient, http_client, log_in, tutor_of
from tutor.classroom.enrolment import refresh_handouts
from tutor.classroom.handouts import login_link
from tutor.classroom.outages import outages
from tutor.classroom.people import Role
from tutor.serve import exit_messages

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def http():
    async with http_client() as client:
        yield client


async def is_refused(http, url, **options):
    try:
        await (await http.ws_connect(f"{url}socket", **options)).close()
    except aiohttp.WSServerHandshakeError as refusal:
        return refusal.status == 403
    return False


async def at_first_question(http, server, student, **query):
    await log_in(http, server.url, student)
    client = await WebClient.on(http, server.url, **query)
    await client.expect("Start")
    await client.type("\r", "mean of x")
    return client


async def test_the_cookie_is_kept_from_scripts_and_other_sites_and_is_not_stored(server, enrol, http):
    student = enrol()
    response = await log_in(http, server.url, student, code=student.code.upper().replace("-", ""))
    (cookie,) = response.cookies.values()
    assert (response.status, response.headers["Location"]) == (303, "tutor")
    assert cookie["httponly"] and cookie["samesite"] == "Lax" and not cookie["max-age"]
    assert student.code not in cookie.value
    token = cookie.value.partition(".")[2]
    assert not any(
        token in f"{path}{path.read_text()}" for path in (server.store.folder / "browsers").iterdir()
    )


async def test_a_websocket_needs_a_login_and_our_origin(server, enrol, http):
    assert await is_refused(http, server.url)
    (cookie,) = (await log_in(http, server.url, student := enrol())).cookies.values()
    ours = server.url.rstrip("/")
    for origin in (
        "https://other.example",
        "null",
        "http://127.0.0.1:1",
        f"{ours}0",
        ours.replace("p:", "ps:"),
    ):
        assert await is_refused(http, server.url, origin=origin)
        form = {"login": student.login, "code": student.code}
        for path in ("", "logout"):
            assert (await http.post(server.url + path, data=form, headers={"Origin": origin})).status == 403
    assert not await is_refused(http, server.url, origin=ours)
    async with http_client() as other:
        for wrong in (cookie.value[:-1], cookie.value.replace(student.record, enrol().record), "../é", ""):
            assert await is_refused(other, server.url, headers={"Cookie": f"{cookie.key}={wrong}"})


@pytest.mark.parametrize("ending", ["logout", "reset", "remove"])
async def test_a_login_ends_and_takes_its_tutor_with_it(server, enrol, http, olstutor, ending):
    client = await at_first_question(http, server, student := enrol())
    kept = {"Cookie": "; ".join(f"{cookie.key}={cookie.value}" for cookie in http.cookie_jar)}
    if ending == "logout":
        assert "logged out" in await (await http.post(f"{server.url}logout")).text()
    else:
        command = "class", ending, server.store.folder, student.id, *["--yes"] * (ending == "remove")
        await asyncio.to_thread(olstutor, *command)
    assert await client.exit_message() == exit_messages.CLOSED
    async with http_client() as other:
        assert await is_refused(other, server.url, headers=kept)


async def test_names_and_logins_stay_text(server, enrol, http):
    markup = '"><i>$x'
    await log_in(http, server.url, enrol(markup))
    pages = [await (await http.get(server.url + view)).text() for view in ("tutor", "plain")]
    pages.append(await (await http.post(server.url, data={"login": markup, "code": "x"})).text())
    pages.append((server.store.folder / "slips.html").read_text())
    assert all("<i>" not in page and "&lt;i&gt;$x" in page for page in pages)


async def test_a_link_holds_no_code_and_is_no_use_to_whoever_finds_it_in_the_history(tight, http):
    ada, other = tight.roster[:2]
    link = urlsplit(login_link(tight.url, ada))
    fields = dict(parse_qsl(link.fragment))
    assert not link.query and ada.code.replace("-", "") not in link.geturl().replace("-", "")
    assert (await http.post(tight.url, data={**fields, "login": other.login})).status == 403
    assert (await http.post(tight.url, data={"login": ada.login, "code": fields["key"]})).status == 403
    assert (await http.post(tight.url, data=fields)).url.name == "tutor"
    async with http_client() as reopened_browser:
        assert (await reopened_browser.post(tight.url, data=fields)).status == 403
        await log_in(reopened_browser, tight.url, other)
        assert (await reopened_browser.post(tight.url, data=fields)).status == 403
    assert (await http.post(tight.url, data=fields)).url.name == "tutor"
    await http.post(f"{tight.url}logout")
    assert "no longer works" in await (await http.post(tight.url, data=fields)).text()
    assert (await log_in(http, tight.url, ada)).status == 303


async def test_a_reload_returns_to_the_same_process_and_screen(server, enrol, http):
    first = await at_first_question(http, server, student := enrol())
    await first.type("15/", "/")
    tutor = tutor_of(server.store, student)
    await first.drop()
    second = await WebClient.on(http, server.url)
    await second.expect("mean of x")
    await second.expect("15/")
    assert "\x1b[?1006h" in second.everything
    await second.type("5\r", "Right")
    assert tutor_of(server.store, student) == tutor and answers_of(server.store, student) == ["15/5"]


async def test_a_page_is_told_how_many_of_its_keys_arrived(server, enrol, http):
    first = await at_first_question(http, server, enrol(), page="same")
    await first.type("15/", "/")
    again = await WebClient.on(http, server.url, page="same", automatic="")
    await again.expect("15/")
    assert (first.notices["attached"], again.notices["attached"]) == (None, 2)


async def test_from_ssh_to_a_browser_and_back_and_a_waking_page_does_not_take_over(server, enrol, http):
    with working(server.store, student := enrol()) as run:
        answer(run, "deviations")
    by_ssh = await Client.join(server, student)
    await by_ssh.type("\r-2\r", "Right")
    await log_in(http, server.url, student)
    in_browser = await WebClient.on(http, server.url, page="laptop")
    await in_browser.type("\r-1\r", "Right")
    assert exit_messages.TAKEN_OVER in await by_ssh.ended()
    by_ssh = await Client.join(server, student)
    assert await in_browser.exit_message() == exit_messages.TAKEN_OVER
    waking = await WebClient.on(http, server.url, page="laptop", automatic="")
    assert await waking.exit_message() == exit_messages.TAKEN_OVER
    await by_ssh.type("\r0\r", "Right")
    assert answers_of(server.store, student) == ["-2", "-1", "0"]


async def test_a_long_sleep_ends_the_tutor_but_not_the_login(tight, http):
    tight.manager.limits = TIGHT_LIMITS._replace(reconnect_seconds=0.1)
    client = await at_first_question(http, tight, tight.roster[0])
    await client.type("15/", "/")
    await client.drop()
    while tight.manager.sessions:
        await asyncio.sleep(0.02)
    client = await WebClient.on(http, tight.url, resume="")
    await client.expect("mean of x")
    await client.type(END + "5\r", "Right")
    assert answers_of(tight.store, tight.roster[0]) == ["15/5"]


async def test_a_killed_server_keeps_logins_and_records_the_outage_and_logs_no_code(store, http, tmp_path):
    ada = store.students()[0]
    with (
        (log := tmp_path / "stderr").open("w") as stderr,
        Server(store, "--web-port", "0", stderr=stderr) as server,
    ):
        await (await at_first_question(http, server, ada)).type("3\r", "Right")
        await http.get(f"{server.url}?login={ada.login}&code={ada.code}")
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
        writer.write(f"login={ada.login}&code={ada.code}\r\n\r\n".encode())
        assert b"400" in await reader.read()
        writer.close()
        server.process.kill()
        killed = time.time()
    assert log.read_text() == "" and outages(store) == ()
    with Server(store, "--web-port", "0") as server:
        await (await WebClient.on(http, server.url)).expect("Continue")
    ((start, end),) = outages(store)
    assert start <= killed < end


async def test_wrong_codes_are_slow_end_the_connection_and_lock_nobody_out(tight, http):
    began = time.monotonic()
    responses = [
        await log_in(http, tight.url, tight.roster[0], code="b") for _ in range(TIGHT_LIMITS.guesses)
    ]
    assert time.monotonic() - began >= TIGHT_LIMITS.guesses * TIGHT_LIMITS.wrong_code_seconds
    assert {each.status for each in responses} == {403} and not any(each.cookies for each in responses)
    assert [each.headers.get("Connection") for each in responses[-2:]] == [None, "close"]
    assert (await log_in(http, tight.url, tight.roster[0])).status == 303


async def test_silent_connections_make_way_and_leave_a_session_alone(tight, http):
    working_on = await at_first_question(http, tight, tight.roster[0])
    address = "127.0.0.1", urlsplit(tight.url).port
    silent = [await asyncio.open_connection(*address) for _ in range(3 * TIGHT_LIMITS.pending)]
    await (await WebClient.join(tight, tight.roster[1])).expect("Start")
    await working_on.type("3\r", "Right")
    assert sum(not reader.at_eof() and not reader.exception() for reader, _ in silent) <= TIGHT_LIMITS.pending
    for _, writer in silent:
        writer.close()


async def test_both_transports_share_the_places_and_staff_always_have_one(tight):
    for kind, student in zip((Client, WebClient) * 2, tight.roster, strict=False):
        await (await kind.join(tight, student)).expect("Start")
    assert await (await WebClient.join(tight, tight.roster[4])).exit_message() == exit_messages.FULL
    await (await WebClient.join(tight, tight.store.add_staff("Tam", "tam", Role.ASSISTANT, ()))).expect("Ada")


async def test_an_idle_page_is_logged_out_however_much_it_pings(tight, http):
    tight.manager.limits = TIGHT_LIMITS._replace(idle_seconds=1)
    await log_in(http, tight.url, tight.roster[0])
    client = await WebClient.on(http, tight.url, view="plain")
    with suppress(ConnectionError):
        for _ in range(600):
            await client.socket.send_json(["ping", 0])
            await asyncio.sleep(0.1)
    assert await client.exit_message() == exit_messages.IDLE and "pong" in client.notices
    assert await is_refused(http, tight.url)


@pytest.mark.parametrize("kind", ["stdin", "unknown"])
async def test_a_flood_of_input_ends_the_session(tight, kind):
    client = await WebClient.join(tight, tight.roster[0])
    await client.expect("Start")
    await client.socket.send_json([kind, "9" * 100_000])
    assert await client.exit_message() == exit_messages.TOO_MUCH_INPUT


async def test_odd_messages_and_huge_windows_and_forms_do_no_harm(tight, http):
    client = await at_first_question(http, tight, tight.roster[0], width=99999, height=99999)
    odd = [
        "",
        "{",
        "[]",
        "[" * 5000,
        '["stdin",5]',
        '["stdin","\\ud800\\u007f"]',
        '["resize",{"width":-1,"height":9}]',
    ]
    for text in [
        *odd,
        '["resize",{"width":1e9,"height":null}]',
        '["resize",{"width":99999999999,"height":900}]',
    ]:
        await client.socket.send_str(text)
    await client.type("3\r", "Right")
    assert max(map(int, re.findall(r"\x1b\[(\d+);\d+H", client.everything))) <= TIGHT_LIMITS.rows
    assert (await http.post(tight.url, data={"login": "x" * 10_000})).status == 413
    assert (await http.post(tight.url, json={})).status == 415
    assert (await http.get(f"{tight.url}static/..%2Fsite.py")).status == 404


async def test_staff_get_the_board_and_projector_both_ways_and_students_neither(server, enrol, http):
    student = enrol("Aaron Aardvark")
    staff = server.store.add_staff("Pat", "pat", Role.INSTRUCTOR, ())
    refresh_handouts(server.store)
    assert staff.code in (server.store.folder / "staff-slips.html").read_text()
    assert all(
        staff.code not in (server.store.folder / name).read_text() for name in ("slips.html", "codes.csv")
    )

    await (by_ssh := await Client.join(server, staff, term_size=(120, 100))).expect("Aaron Aardvark")
    assert (await log_in(http, server.url, staff)).headers["Location"] == "board"
    projector = await WebClient.on(http, server.url, view="projector")
    await projector.expect("olstutor")
    assert "Aaron" not in projector.everything and not by_ssh.is_closed
    await (await WebClient.on(http, server.url, view="board", height=100)).expect("Aaron Aardvark")
    assert exit_messages.TAKEN_OVER in await by_ssh.ended()
    assert (
        exit_messages.BOARD_NEEDS_SCREEN in await (await Client.join(server, staff, term_type=None)).ended()
    )
    server.store.reset_code(staff)
    assert await projector.exit_message() == exit_messages.CLOSED

    await log_in(http, server.url, student)
    assert (await http.get(f"{server.url}board")).url.name == "tutor"
    refused = await WebClient.on(http, server.url, view="projector")
    assert await refused.exit_message() == exit_messages.ONLY_THE_TUTOR
    await (as_board := await WebClient.on(http, server.url, view="board")).expect("Start")
    assert "Someone Else" not in as_board.everything


async def test_an_unreadable_class_shows_no_path(tight, http):
    moved = tight.store.path.rename(tight.store.path.with_suffix(".moved"))
    try:
        response = await http.post(tight.url, data={"login": "a", "code": "b"})
        assert (response.status, await response.text()) == (503, exit_messages.UNAVAILABLE)
    finally:
        moved.rename(tight.store.path)
