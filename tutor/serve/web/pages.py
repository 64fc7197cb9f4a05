"""The pages and the files that they load. Nothing comes from another site."""

import gzip
import hashlib
import json
from functools import cache
from html import escape
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import NamedTuple

from aiohttp import web

from tutor.classroom.people import Person, StaffMember
from tutor.ui.keys import BUTTONS

HEADERS = {
    # The terminal writes style elements of its own.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "font-src 'self'; img-src data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; "
    "base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_HERE = Path(__file__).parent
_TYPES = {".js": "text/javascript", ".css": "text/css", ".ttf": "font/ttf", ".woff": "font/woff"}
_FROM_TEXTUAL_SERVE = ("js/textual.js", "css/xterm.css", "fonts/RobotoMono-VariableFont_wght.ttf")
_KEYPAD = (*((key, key) for key in "1234567890.-+*/()^<"), ("Space", " "), ("Delete", "\x7f"))
_BOARD_BUTTONS = tuple(each for each in BUTTONS if each[0] not in ("Hint", "Back", "Skip", "Tables"))
_VIEW_NAMES = {"tutor": "Full screen mode", "plain": "Plain mode", "board": "Board", "projector": "Projector"}


class _Markup(str):
    """Already HTML. Any other value that goes into a page is escaped."""


class _Asset(NamedTuple):
    content_type: str
    body: bytes
    gzipped: bytes
    etag: str


@cache
def assets() -> dict[str, _Asset]:
    # Located without importing the package, which has a server of its own.
    package = find_spec("textual_serve")
    assert package and package.origin
    borrowed = (Path(package.origin).parent / "static" / name for name in _FROM_TEXTUAL_SERVE)
    bodies = {
        path: path.read_bytes()
        for path in (*borrowed, *(_HERE / "static").iterdir())
        if path.suffix in _TYPES
    }
    return {
        path.name: _Asset(
            _TYPES[path.suffix], body, gzip.compress(body, 6), hashlib.sha256(body).hexdigest()[:16]
        )
        for path, body in bodies.items()
    }


async def serve_asset(request: web.Request) -> web.Response:
    if not (asset := assets().get(request.match_info["name"])):
        raise web.HTTPNotFound
    headers = {"Cache-Control": "no-cache", "ETag": f'W/"{asset.etag}"', "Vary": "Accept-Encoding"}
    if any(tag.value == asset.etag for tag in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        headers["Content-Encoding"] = "gzip"
    body = asset.gzipped if "Content-Encoding" in headers else asset.body
    return web.Response(body=body, content_type=asset.content_type, headers=headers)


@cache
def _template(name: str) -> Template:
    return Template((_HERE / "templates" / f"{name}.html").read_text(encoding="utf-8"))


def _fill(template: str, **values: str) -> _Markup:
    safe = {name: value if isinstance(value, _Markup) else escape(value) for name, value in values.items()}
    return _Markup(_template(template).substitute(safe))


def _page(title: str, body: _Markup, status: int = 200) -> web.Response:
    html = _fill("page", title=title, body=body).encode(errors="replace")
    return web.Response(body=html, status=status, content_type="text/html", charset="utf-8")


def login_page(notice: str = "", login: str = "", plain: bool = False, status: int = 200) -> web.Response:
    body = _fill("login", notice=notice, login=login, checked="checked" * plain)
    return _page("Log in", body, status)


def notice_page(notice: str, status: int) -> web.Response:
    """Says only this, but still follows a login link."""
    return _page("Notice", _fill("notice", notice=notice), status)


def views_for(person: Person) -> tuple[str, str]:
    return ("board", "projector") if isinstance(person, StaffMember) else ("tutor", "plain")


def _buttons(buttons: tuple[tuple[str, str], ...]) -> _Markup:
    return _Markup(
        "".join(
            f'<button type="button" data-keys="{escape(json.dumps(keys))}">{escape(label)}</button>'
            for label, keys in buttons
        )
    )


def session_page(person: Person, view: str) -> web.Response:
    (other,) = set(views_for(person)) - {view}
    # A projector is on a shared screen, so it has no name on it and no link to the board.
    is_private = view != "projector"
    links = _fill("links", name=person.name, other=other, other_name=_VIEW_NAMES[other]) if is_private else ""
    if view == "plain":
        return _page(_VIEW_NAMES[view], _fill("plain", links=links, status=_fill("status")))
    buttons = _buttons(BUTTONS if view == "tutor" else _BOARD_BUTTONS)
    keypad = _buttons(_KEYPAD if view == "tutor" else ())
    body = _fill("terminal", view=view, links=links, status=_fill("status"), buttons=buttons, keypad=keypad)
    return _page("Tutor" if view == "tutor" else _VIEW_NAMES[view], body)
