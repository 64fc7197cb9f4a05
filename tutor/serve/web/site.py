"""The web port's routes, and who may use them.

Every route is one level deep and every address in a page is relative, so the site works under any prefix.
"""

from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from aiohttp import web

from tutor.errors import TutorError
from tutor.serve import exit_messages
from tutor.serve.identity import make_request
from tutor.serve.session_manager import SessionManager
from tutor.serve.web import pages
from tutor.serve.web.browser_session import BrowserSession, ended_notice
from tutor.serve.web.listener import pending_connection
from tutor.serve.web.logins import BrowserLogin, BrowserLogins

_TERMINAL = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
_HEARTBEAT_SECONDS = 60
_MAX_FORM_BYTES = 4096
_WRONG_CODE = "That login and code do not match. Check both against your slip, and try again."
_WRONG_LINK = "That link no longer works. A QR code logs you in only once, so type the code from your slip."
_NOTICES = {"out": "You are logged out. Your work is saved.", "idle": exit_messages.IDLE}


def _see_other(location: str) -> web.Response:
    return web.Response(status=303, headers={"Location": location})


def _size(request: web.Request, name: str) -> int:
    text = request.query.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0


class Site:
    def __init__(
        self, manager: SessionManager, logins: BrowserLogins, cookie_name: str, proxy_url: str = ""
    ) -> None:
        self._manager = manager
        self._logins = logins
        self._cookie_name = cookie_name
        self._proxy = urlsplit(proxy_url)

    def application(self, *prefixes: str) -> web.Application:
        app = web.Application(middlewares=[self._guard], client_max_size=_MAX_FORM_BYTES)
        for prefix in prefixes:
            app.add_routes(
                [
                    web.get(f"{prefix}/", self._front_page),
                    web.get(f"{prefix}/link", self._link_page),
                    web.post(f"{prefix}/", self._log_in),
                    web.post(f"{prefix}/logout", self._log_out),
                    web.get(f"{prefix}/status", self._status),
                    web.get(f"{prefix}/socket", self._socket),
                    web.get(prefix + "/{view:tutor|plain|board|projector}", self._session_page),
                    web.get(prefix + "/static/{name}", pages.serve_asset),
                ]
            )
        app.on_response_prepare.append(self._add_headers)
        return app

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        for name, value in pages.HEADERS.items():
            response.headers.setdefault(name, value)
        response.headers["Server"] = "olstutor"

    def _is_from_our_pages(self, request: web.Request) -> bool:
        """A browser names the page behind every form and websocket. Other clients hold no one's cookie."""
        origin = request.headers.get("Origin", "").lower()
        ours = [f"{'https' if self._is_secure(request) else 'http'}://{request.host}".lower()]
        if self._proxy.netloc:
            ours.append(f"https://{self._proxy.netloc}".lower().removesuffix(":443"))
        return not origin or origin in ours

    def _is_secure(self, request: web.Request) -> bool:
        return (
            request.secure or bool(self._proxy.netloc) or request.headers.get("X-Forwarded-Proto") == "https"
        )

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        if request.headers.get("X-Forwarded-Proto") == "http":
            raise web.HTTPForbidden(
                text="This address is not encrypted. Open it again with https:// in front."
            )
        if not self._is_from_our_pages(request):
            raise web.HTTPForbidden(text="This request came from another site.")
        pending = pending_connection(request)
        pending.is_silent = False
        try:
            return await handler(request)
        except (TutorError, OSError) as error:
            if not isinstance(error, ConnectionError):
                self._manager.report(str(error))
            raise web.HTTPServiceUnavailable(text=exit_messages.UNAVAILABLE) from None
        finally:
            pending.is_silent = True

    def _login_of(self, request: web.Request) -> BrowserLogin | None:
        return self._logins.find(request.cookies.get(self._cookie_name, ""))

    def _ask_to_log_in(
        self, notice: str = "", login: str = "", plain: bool = False, status: int = 200
    ) -> web.Response:
        return pages.login_page(notice, login, plain, status)

    async def _front_page(self, request: web.Request) -> web.Response:
        if login := self._login_of(request):
            return _see_other(pages.views_for(login.person)[0])
        return self._ask_to_log_in(_NOTICES.get(request.query_string, ""))

    async def _link_page(self, request: web.Request) -> web.Response:
        """The link's key is after its #, which a browser sends to no server. The page's script posts it."""
        return self._ask_to_log_in()

    async def _log_in(self, request: web.Request) -> web.Response:
        if request.content_type != "application/x-www-form-urlencoded":
            raise web.HTTPUnsupportedMediaType
        try:
            form = await request.post()
        except (ValueError, LookupError):
            raise web.HTTPBadRequest from None
        name, code, key = (str(form.get(field, "")).strip() for field in ("login", "code", "key"))
        logins, earlier = self._logins, self._login_of(request)
        person = logins.follow_link(name, key, earlier) if key else logins.accounts.authenticate(name, code)
        if not person:
            pending = pending_connection(request)
            await pending.refuse_code(self._manager.limits)
            response = self._ask_to_log_in(_WRONG_LINK if key else _WRONG_CODE, name, "plain" in form, 403)
            if pending.wrong_codes >= self._manager.limits.guesses:
                response.force_close()
            return response
        if earlier and earlier.person.record != person.record:
            self._end_login(earlier)
        views = pages.views_for(person)
        response = _see_other("plain" if "plain" in form and "plain" in views else views[0])
        self._set_cookie(request, response, logins.begin(person).cookie)
        return response

    def _set_cookie(self, request: web.Request, response: web.Response, value: str) -> None:
        # With no path, the browser keeps the cookie to the folder that it sees us in, prefix and all.
        response.set_cookie(
            self._cookie_name,
            value,
            path="",
            max_age=None if value else 0,
            httponly=True,
            samesite="Lax",
            secure=self._is_secure(request),
        )

    def _end_login(self, login: BrowserLogin) -> None:
        self._logins.end(login)
        for session in self._manager.sessions.values():
            if isinstance(session.client, BrowserSession) and session.client.login.cookie == login.cookie:
                session.end(exit_messages.CLOSED)

    async def _log_out(self, request: web.Request) -> web.Response:
        if login := self._login_of(request):
            self._end_login(login)
        response = _see_other("./?out")
        self._set_cookie(request, response, "")
        return response

    async def _status(self, request: web.Request) -> web.Response:
        """A page cannot see why its websocket was refused, so it asks here."""
        return web.json_response({"logged_in": self._login_of(request) is not None})

    async def _session_page(self, request: web.Request) -> web.Response:
        login, view = self._login_of(request), request.match_info["view"]
        if not login or view not in pages.views_for(login.person):
            return _see_other("./")
        return pages.session_page(login.person, view)

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        if not (login := self._login_of(request)):
            raise web.HTTPForbidden(text="Log in first.")
        websocket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS,
            compress=False,
            max_msg_size=2 * self._manager.limits.input_burst_bytes,
        )
        await websocket.prepare(request)
        page, window = (
            request.query.get("page", "")[:64] or "?",
            (_size(request, "width"), _size(request, "height")),
        )
        try:
            browser = self._browser_session(request, login, page, window)
        except (TutorError, OSError) as error:
            is_refusal = isinstance(error, exit_messages.TurnedAway)
            if not is_refusal:
                self._manager.report(str(error))
            await websocket.send_str(ended_notice(str(error) if is_refusal else exit_messages.UNAVAILABLE))
            await websocket.close()
        else:
            await browser.converse(websocket, pending_connection(request), page, window)
        return websocket

    def _browser_session(
        self, request: web.Request, login: BrowserLogin, page: str, window: tuple[int, int]
    ) -> BrowserSession:
        """The session that this browser already has running, or a new one."""
        view = request.query.get("view")
        wanted = make_request(login.person, view if view in ("plain", "projector") else None, _TERMINAL)
        wanted = wanted._replace(in_browser=True, resume="resume" in request.query)
        if (session := self._manager.sessions.get(wanted.session_key)) and session.takes_input:
            browser = session.client if isinstance(session.client, BrowserSession) else None
            # A laptop that wakes up must not take over from where the student has since gone on.
            if "automatic" in request.query and not (browser and browser.page == page):
                raise exit_messages.TurnedAway(exit_messages.TAKEN_OVER)
            if browser and browser.login.cookie == login.cookie and session.request.plain == wanted.plain:
                return browser
        return BrowserSession(self._manager, login, wanted, window, self._logins.end)
