"""`olstutor web`: one user's own tutor, on loopback."""

import os
import secrets
import tempfile
import threading
import webbrowser
from html import escape
from pathlib import Path

from aiohttp import web

from tutor.classroom.handouts import login_link
from tutor.classroom.people import Person, Student
from tutor.files import write_whole
from tutor.serve.forks.fork_client import ForkClient
from tutor.serve.limits import ServerLimits
from tutor.serve.listening import on_interrupt
from tutor.serve.session_manager import SessionManager
from tutor.serve.web import pages
from tutor.serve.web.listener import listening_for_browsers
from tutor.serve.web.logins import BrowserLogins
from tutor.serve.web.options import WebOptions
from tutor.serve.web.site import Site

_YEAR_SECONDS = 365 * 24 * 3600
_LIMITS = ServerLimits(idle_seconds=_YEAR_SECONDS, browser_login_seconds=_YEAR_SECONDS)
_HOW_TO_ENTER = "Open the link that olstutor web printed."


class _OwnAccount:
    """The only way in is the link, which lasts for this run."""

    def __init__(self) -> None:
        self.person = Student("me", "", "me", secrets.token_hex(32), "me")

    def by_login(self, login: str) -> Person | None:
        return self.person if login == self.person.login else None

    def by_record(self, record: str) -> Person | None:
        return self.person if record == self.person.record else None

    def authenticate(self, login: str, code: str) -> Person | None:
        return None


class _OwnSite(Site):
    def _ask_to_log_in(
        self, notice: str = "", login: str = "", plain: bool = False, status: int = 200
    ) -> web.Response:
        return pages.notice_page(_HOW_TO_ENTER, status)


def own_forks(course: Path | None, ascii_only: bool) -> ForkClient:
    arguments = ["ascii" if ascii_only else "unicode", *([str(course)] if course else [])]
    # These would override the size of the browser's window.
    environment = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
    return ForkClient(["tutor.serve.forks.own_process", *arguments], environment)


async def serve_own_tutor(forks: ForkClient, port: int, plain: bool, open_browser: bool) -> None:
    manager, account = SessionManager(forks, _LIMITS), _OwnAccount()
    options = WebOptions("127.0.0.1", port)
    # Other users of this machine may have ports of their own. A secret path keeps the cookie from them.
    prefix = secrets.token_urlsafe(12)
    with tempfile.TemporaryDirectory(prefix="olstutor-") as private:
        logins = BrowserLogins(account, Path(private), _LIMITS.browser_login_seconds, links_work_once=False)
        app = _OwnSite(manager, logins, "olstutor").application(f"/{prefix}")
        async with listening_for_browsers(app, manager, options, None) as port:
            try:
                await manager.forks.warm_up()
                interrupted = on_interrupt()
                link = login_link(f"{options.url(port)}{prefix}/", account.person) + "&plain=on" * plain
                print(
                    f"Your tutor is at this link, which is for you alone. Ctrl+C stops it.\n{link}",
                    flush=True,
                )
                if open_browser:
                    # Through a private file, because anyone can read a browser's command line.
                    opener = Path(private, "open.html")
                    write_whole(opener, f'<meta http-equiv="refresh" content="0; url={escape(link)}">', True)
                    # A browser that was not already running keeps the call waiting until it is closed.
                    threading.Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()
                await interrupted.wait()
            finally:
                await manager.stop()
