"""A class's web port."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from tutor.classroom.enrolment import refresh_handouts
from tutor.serve.session_manager import ClassSessionManager
from tutor.serve.web.listener import listening_for_browsers
from tutor.serve.web.logins import BrowserLogins
from tutor.serve.web.options import WebOptions
from tutor.serve.web.site import Site
from tutor.serve.web.tls import fingerprint, generated_certificate, tls_context


@asynccontextmanager
async def serving_browsers(manager: ClassSessionManager, options: WebOptions) -> AsyncIterator[int]:
    """Gives the port, once the slips carry the address."""
    store = manager.store
    logins = BrowserLogins(
        store, store.folder / "browsers", manager.limits.browser_login_seconds, links_work_once=True
    )
    # Cookies are shared between the ports of a machine, which may serve several classes.
    cookie_name = "olstutor-" + hashlib.sha256(f"cookie {store.setting('secret')}".encode()).hexdigest()[:8]
    # A proxy may pass its prefix on, or strip it.
    prefixes = {"", urlsplit(options.proxy_url).path.removesuffix("/")}
    app = Site(manager, logins, cookie_name, options.proxy_url).application(*prefixes)
    async with listening_for_browsers(app, manager, options, tls_context(options, store.folder)) as port:
        browsers_will_warn = options.uses_tls and not options.certificate and not options.proxy_url
        to_accept = (
            fingerprint(generated_certificate(store.folder, options.host_name)) if browsers_will_warn else ""
        )
        store.set_setting("web_url", options.url(port))
        store.set_setting("web_fingerprint", to_accept)
        refresh_handouts(store)
        yield port
