"""End to end in Chromium, at a laptop's size and a tablet's."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from textwrap import dedent

import pytest

from tests.classroom.helpers import OLSTUTOR, answer, answers_of, coursework_of, make_class, set_term, working
from tests.serve.browser import DESKTOP, TABLET, Tab, chromium, needs_browser
from tests.serve.helpers import PATIENCE_SECONDS, Server
from tutor.classroom.handouts import login_link
from tutor.classroom.people import Role
from tutor.serve.web.tls import generated_certificate
from tutor.ui.download import can_download

pytestmark = needs_browser
on_both = pytest.mark.parametrize("device", [DESKTOP, TABLET], ids=["desktop", "tablet"])
NGINX = shutil.which("nginx", path=f"{os.environ.get('PATH', os.defpath)}:/usr/sbin")


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def new_tab(browser):
    tabs = []
    with ExitStack() as contexts:

        def open_tab(device=DESKTOP, **options):
            tabs.append(Tab(contexts.enter_context(closing(browser.new_context(**device, **options)))))
            return tabs[-1]

        yield open_tab
    assert [error for tab in tabs for error in tab.errors] == []


def name_of(device):
    return "tablet" if device is TABLET else "desktop"


def at_first_question(tab, url, student):
    tab.log_in(url, student)
    tab.expect("Start")
    tab.type("\n", "mean of x")
    return tab


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@on_both
def test_log_in_answer_wrongly_and_rightly_reload_and_log_out(server, enrol, new_tab, device):
    tab, student = new_tab(device), enrol()
    tab.log_in(server.url, student._replace(code="wrong"))
    assert "do not match" in tab.page.get_by_role("alert").inner_text()
    at_first_question(tab, server.url, student).type("4\n", "Not yet")
    tab.type("15/", "15/")
    tab.reload()
    tab.expect("15/")
    tab.type("5\n", "Right")
    tab.picture(f"right-{name_of(device)}")
    assert "^p back" in tab.screen() and "^n" not in tab.screen()
    assert answers_of(server.store, student) == ["4", "15/5"]

    box, window = tab.page.locator(".xterm-screen").bounding_box(), device["viewport"]
    assert tab.size[0] >= 80 and tab.size[1] >= 24
    assert 0.95 * window["width"] < box["width"] <= window["width"]
    assert box["y"] + box["height"] <= tab.button("Menu").bounding_box()["y"]
    assert all(url.startswith(server.url) and student.code not in url for url in tab.requests)
    assert tab.page.evaluate("document.cookie") == ""

    tab.button("Log out").click()
    tab.page.get_by_text("You are logged out").wait_for()
    tab.page.goto(f"{server.url}tutor")
    assert tab.page.url == server.url


@on_both
def test_sit_a_quiz(tmp_path, new_tab, device):
    store = make_class(tmp_path / "class", ["Ada Obi"])
    term = """
    time_zone: UTC
    assignments:
      - {quiz: quiz1, title: Quiz 1, problems: [lessons/2.md], skills: [intercept], due: 2099-01-01}
    """
    set_term(store, dedent(term))

    def choose(words, expected):
        press = tab.page.touchscreen.tap if device is TABLET else tab.page.mouse.click
        press(*tab.point_at(tab.cell_of(words)))
        tab.expect(expected)

    with Server(store, "--web-port", "0") as server:
        (tab := new_tab(device)).log_in(server.url, student := store.students()[0])
        choose("Quiz 1", "You have 8 minutes")
        tab.picture(f"quiz-rules-{name_of(device)}")
        choose("Start the quiz", "problem 1 of 2")
        tab.type("77\n", "Saved")
        tab.reload()
        tab.expect("Your answer is 77.")
        tab.type("12.5\n", "Your answer is 12.5.")
        tab.picture(f"quiz-{name_of(device)}")
        tab.button("Menu").click()
        choose("Hand in", "questions with no answer")
        choose("Hand in the whole quiz", "Your quiz has ended")
        assert "points" not in tab.screen()
        set_term(store, dedent(term).replace("2099", "2020"))
        tab.expect("of 2 points")
        tab.picture(f"quiz-marks-{name_of(device)}")
        choose("1. ", "Answer:")
        tab.picture(f"quiz-solution-{name_of(device)}")
    with coursework_of(store, student.id) as coursework:
        assert [event.typed for event in coursework.log.events("kind = 'save'")] == ["77", "12.5"]


@on_both
def test_drag_a_point(server, enrol, new_tab, device):
    def points():
        lines = tab.screen().split("\n")
        return {
            (found.start(), row) for row, line in enumerate(lines) for found in re.finditer("[●◉◆]", line)
        }

    (tab := new_tab(device)).log_in(server.url, enrol())
    press = tab.page.touchscreen.tap if device is TABLET else tab.page.mouse.click
    press(*tab.point_at(tab.cell_of("Lab: move points")))
    tab.expect("SSE")
    start, end = (20, 15), (25, 7)
    for cell in (start, (35, 12), (50, 6)):
        press(*tab.point_at(cell))
        tab.until(lambda cell=cell: cell in points(), "A new point")
    tab.drag(start, end, by_touch=device is TABLET)
    tab.until(lambda: end in points() and start not in points(), "The moved point")
    tab.picture(f"lab-{name_of(device)}")
    assert len(points()) == 3 and re.search("[\u2801-\u28ff]", tab.screen())
    loaded = tab.page.evaluate(
        "[...document.fonts].filter(f => f.status == 'loaded').map(f => f.unicodeRange)"
    )
    assert "U+2800-28FF" in loaded


def test_a_tablet_needs_no_keyboard_and_can_be_turned(server, enrol, new_tab):
    (tab := new_tab(TABLET, permissions=["clipboard-read", "clipboard-write"])).log_in(
        server.url, student := enrol()
    )
    tab.expect("Start")
    tab.button("Enter").tap()
    tab.expect("mean of x")
    tab.page.set_viewport_size({"width": 1024, "height": 690})
    tab.until(lambda: tab.size[0] > 95 and tab.size[1] >= 24 and "mean of x" in tab.screen())
    tab.button("Tables").tap()
    tab.expect("two tails")
    tab.button("Esc").tap()
    tab.expect("mean of x")
    tab.button("Hint").tap()
    tab.expect("Hint")
    tab.page.evaluate("navigator.clipboard.writeText('15')")
    tab.button("Paste").tap()
    tab.expect(" 15")
    for name in ("/", "4", "Delete", "5", "Enter"):
        tab.button(name).tap()
    tab.expect("Right")
    tab.picture("tablet-landscape")
    assert answers_of(server.store, student) == ["15/5"]


def test_paste(server, enrol, new_tab):
    tab = at_first_question(new_tab(permissions=["clipboard-write"]), server.url, student := enrol())
    tab.page.evaluate("navigator.clipboard.writeText('15 / 5')")
    tab.page.keyboard.press("ControlOrMeta+v")
    tab.type("\n", "Right")
    assert answers_of(server.store, student) == ["15 / 5"]


def test_keys_typed_while_the_link_is_down_arrive_once_and_in_order(server, enrol, new_tab):
    def relay(route):
        """Loses all that is typed on the first connection once `lost` has an entry."""
        routes.append(route)
        onward = route.connect_to_server()
        route.on_message(lambda text: lost.append(text) if lost and len(routes) == 1 else onward.send(text))

    tab, routes, lost = new_tab(), [], []
    tab.page.route_web_socket(re.compile("socket"), relay)
    at_first_question(tab, server.url, student := enrol()).type("1", " 1")
    lost.append("")
    tab.page.keyboard.type("5/")
    tab.until(lambda: len(lost) > 2)
    routes[0].close()
    tab.type("5\n", "Right")
    assert answers_of(server.store, student) == ["15/5"]


def test_the_page_comes_back_to_the_same_cell_after_the_server_is_killed(store, new_tab):
    with working(store, ada := store.students()[0]) as run:
        answer(run, "deviations")
    options, tab = ("--web-port", str(free_port())), new_tab()
    with Server(store, *options) as server:
        tab.log_in(server.url, ada)
        tab.expect("Continue")
        tab.type("\n-2\n", "Right")
        server.process.kill()
        tab.page.get_by_text("Trying again").wait_for()
        tab.picture("reconnecting")
    with Server(store, *options):
        tab.page.get_by_text("Trying again").wait_for(state="hidden")
        tab.expect("Fill in the deviations")
        tab.type("-1\n", "Right")
        tab.until(lambda: answers_of(store, ada) == ["-2", "-1"])


def test_a_slips_link_logs_in_and_leaves_nothing_in_the_tabs_history(server, enrol, new_tab):
    tab, link = new_tab(TABLET), login_link(server.url, enrol("李明"))
    tab.page.goto(link)
    tab.expect("Start")
    history = tab.page.context.new_cdp_session(tab.page).send("Page.getNavigationHistory")["entries"]
    assert not any("key=" in url for url in [*(entry["url"] for entry in history), *tab.requests[1:]])
    assert "data:image/png" in (server.store.folder / "slips.html").read_text()


def test_plain_mode_is_page_text_with_a_labelled_box(server, enrol, new_tab):
    (tab := new_tab()).log_in(server.url, student := enrol("<i>Ada</i>"), plain=True)
    log, box = tab.page.get_by_role("log"), tab.page.get_by_role("textbox")
    tab.page.get_by_label("home>").press("Enter")
    log.get_by_text("mean of x").wait_for()
    box.fill("<b>4")
    box.press("Enter")
    box.fill("15/")
    log.get_by_text("<b>4").wait_for()
    tab.reload()
    log.get_by_text("mean of x").wait_for()
    box.press("End")
    tab.page.keyboard.type("5\n")
    log.get_by_text("Right").wait_for()
    tab.picture("plain")
    assert tab.page.locator("canvas, i, b").count() == 0 and "<i>Ada</i>" in log.inner_text()
    assert answers_of(server.store, student)[-1] == "15/5"


def test_staff_open_the_projector_beside_the_board(server, new_tab):
    (tab := new_tab()).log_in(server.url, server.store.add_staff("Lee Park", "lee", Role.INSTRUCTOR, ()))
    tab.expect("olstutor")
    with tab.page.expect_popup() as opened:
        tab.page.get_by_role("link", name="Projector").click()
    opened.value.locator(".xterm-screen").wait_for()
    tab.picture("board")
    assert "Lee Park" not in opened.value.content()
    assert tab.page.get_by_role("alert", include_hidden=True).inner_text() == ""


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_the_proxy_recipe_in_the_docs(store, new_tab, tmp_path):
    docs = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
    port, web_port, certificate = free_port(), free_port(), generated_certificate(tmp_path, "127.0.0.1")
    recipe = re.search(r"```nginx\n(.*?)```", docs, re.DOTALL)[1].replace(":8080", f":{web_port}")
    scratch = "".join(
        f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} "
        f"http {{ {scratch} access_log {tmp_path}/access.log; server {{ listen 127.0.0.1:{port} ssl; "
        f"ssl_certificate {certificate}; ssl_certificate_key {certificate}; {recipe} }} }}"
    )
    url, (ada, li, _) = f"https://127.0.0.1:{port}/ols/", store.students()
    proxy = subprocess.Popen([NGINX, "-e", tmp_path / "error.log", "-c", tmp_path / "nginx.conf"])
    try:
        with Server(store, "--web-port", str(web_port), "--proxy-url", url):
            tab = at_first_question(new_tab(ignore_https_errors=True), url.rstrip("/"), ada)
            tab.type("3\n", "Right")
            (cookie,) = tab.page.context.cookies()
            assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == ("/ols", True, True)
            tab.page.goto(link := login_link(url, li))
            tab.expect("Start")
            tab.button("Log out").click()
            tab.page.wait_for_url(f"{url}?out")
    finally:
        proxy.terminate()
        proxy.wait(PATIENCE_SECONDS)
    log = (tmp_path / "access.log").read_text()
    assert "/ols/socket" in log and ada.code not in log and link.partition("key=")[2] not in log
    assert url in (store.folder / "slips.html").read_text()


def test_olstutor_web_is_ones_own_tutor_and_nobody_elses(new_tab, olstutor, tmp_path):
    (fake_browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    fake_browser.chmod(0o700)
    environment = {**os.environ, "BROWSER": str(fake_browser)}
    with subprocess.Popen([*OLSTUTOR, "web"], stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            link = [process.stdout.readline() for _ in range(2)][1].strip()
            assert link.startswith("http://127.0.0.1:")
            (stranger := new_tab()).page.goto(link.partition("link#")[0] + "tutor")
            assert "Open the link" in stranger.page.inner_text("main")
            tab, opened = new_tab(), tmp_path / "opened"
            tab.until(lambda: opened.exists() and opened.read_text())
            assert "key=" not in opened.read_text()
            tab.page.goto(opened.read_text().strip())
            tab.expect("Start")
            tab.type("\n", "1/")
            tab.page.keyboard.press("Control+c")
            tab.button("Connect again").click()
            tab.expect("Continue")
        finally:
            process.terminate()
    assert process.returncode == 0 and "started" in olstutor("progress").out.replace("not started", "")


def test_a_page_that_the_tutor_offers_is_downloaded_and_never_shown(new_tab):
    command, root = [sys.executable, "-m", "tests.serve.download_server"], Path(__file__).parents[2]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as process:
        try:
            (tab := new_tab()).page.goto([process.stdout.readline() for _ in range(2)][1].strip())
            tab.page.get_by_text("can download: True").wait_for()
            with tab.page.expect_download() as offered:
                tab.page.keyboard.type("<i>x̄ = 3\n")
            assert offered.value.suggested_filename == "working.html"
            assert offered.value.path().read_text(encoding="utf-8") == "<i>x̄ = 3\n" * 50_000
            assert tab.page.get_by_role("link", name="Download working.html").is_visible()
            assert tab.page.locator("i").count() == 0 and not can_download()
        finally:
            process.terminate()
