"""A class's server, and students who connect to it by SSH or by websocket. The benchmarks use these too."""

import asyncio
import codecs
import json
import os
import re
import subprocess
import time
from contextlib import suppress

import aiohttp
import asyncssh
import psutil
import pyte

from tests.classroom.helpers import OLSTUTOR
from tutor.classroom.enrolment import host_key
from tutor.serve.limits import ServerLimits

PATIENCE_SECONDS = 60
# A draft comes back selected, and this key keeps it.
END = "\x1b[F"
TIGHT_LIMITS = ServerLimits(students=4, pending=8, wrong_code_seconds=0.05)


def tutor_of(store, student):
    return psutil.Process(int(store.lock_path(student).read_text()))


def still_running(processes, seconds=10):
    """Those that have not ended in this time."""

    def is_running(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    deadline = time.monotonic() + seconds
    while (processes := list(filter(is_running, processes))) and time.monotonic() < deadline:
        time.sleep(0.02)
    return processes


class Server:
    """`olstutor class serve` in a process of its own, on a free loopback port."""

    def __init__(self, store, *options, stderr=None, **environment):
        self.store = store
        command = [*OLSTUTOR, "class", "serve", str(store.folder), "--port", "0", *options]
        environment = {**os.environ, **environment}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, env=environment)
        self.greeting = ""
        while "--host" not in self.greeting and (line := self.process.stdout.readline()):
            self.greeting += line.decode()
        self.port = int(re.search(r"ssh -p (\d+)", self.greeting)[1])
        self.url = (found := re.search(r"Browser: +(\S+)", self.greeting)) and found[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE_SECONDS)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)


def connect(server, login, code=None, key=None, port=None, **options):
    return asyncssh.connect(
        "127.0.0.1",
        port or server.port,
        username=login,
        password=code,
        client_keys=key and [key],
        known_hosts=([host_key(server.store).convert_to_public()], [], []),
        config=None,
        agent_path=None,
        gss_host=None,
        x509_trusted_certs=None,
        **options,
    )


def screen_text(output, size=(80, 24)):
    screen = pyte.Screen(*size)
    # pyte prints the end of a keyboard protocol's codes, which terminals do not.
    pyte.Stream(screen).feed(re.sub(r"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p", "", output))
    return "\n".join(screen.display)


class _Typist:
    """A student at a terminal. `output` is what has come since they last typed."""

    def __init__(self):
        self.everything = self.output = ""
        self.is_closed = False
        self.sent_at = self.received_at = time.perf_counter()
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._changed = asyncio.Event()

    def _received(self, data):
        self.output += (text := self._decode(data))
        self.everything += text
        self.received_at = time.perf_counter()
        self._changed.set()

    def _closed(self):
        self.is_closed = True
        self._changed.set()

    def send(self, keys):
        self.output, self.sent_at = "", time.perf_counter()
        self._write(keys)

    async def until(self, is_there):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not is_there():
                if self.is_closed:
                    raise ConnectionError(f"The session ended with: {self.everything[-500:]!r}")
                self._changed.clear()
                await self._changed.wait()

    async def expect(self, text):
        try:
            await self.until(lambda: text in self.output)
        except TimeoutError:
            raise TimeoutError(f"{text!r} never came to:\n{self.screen()}") from None

    async def type(self, keys, expected):
        self.send(keys)
        await self.expect(expected)

    async def ended(self):
        await self.until(lambda: self.is_closed)
        return self.everything

    def screen(self, size=(80, 24)):
        return screen_text(self.everything, size)


class Client(_Typist, asyncssh.SSHClientSession):
    @classmethod
    async def join(cls, server, student, port=None, **options):
        return await cls.on(await connect(server, student.login, student.code, port=port), **options)

    @classmethod
    async def on(cls, connection, term_type="xterm-256color", term_size=(80, 24), **options):
        channel, client = await connection.create_session(
            cls, term_type=term_type, term_size=term_size, encoding=None, **options
        )
        client.connection, client.channel = connection, channel
        return client

    def data_received(self, data, datatype):
        self._received(data)

    def connection_lost(self, exc):
        self._closed()

    def _write(self, keys):
        self.channel.write(keys if isinstance(keys, bytes) else keys.encode())

    async def drop(self):
        self.connection.abort()


def http_client(**options):
    """Keeps cookies from a bare IP address, as a browser does."""
    return aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True), **options)


async def log_in(http, url, person, **fields):
    """The response to the login form, before any redirect."""
    form = {"login": person.login, "code": person.code, **fields}
    async with http.post(url, data=form, allow_redirects=False) as response:
        await response.read()
        return response


class WebClient(_Typist):
    """What a page sends and gets, with no browser. `notices` holds the last JSON message of each kind."""

    @classmethod
    async def join(cls, server, student, **query):
        http = http_client()
        assert (await log_in(http, server.url, student)).status == 303
        client = await cls.on(http, server.url, **query)
        client._own_http = http
        return client

    @classmethod
    async def on(cls, http, url, **query):
        client = cls()
        query = {"view": "tutor", "page": os.urandom(4).hex(), "width": 80, "height": 24, **query}
        client.socket = await http.ws_connect(f"{url}socket", params=query, max_msg_size=0)
        client.notices, client._own_http, client._sending = {}, None, set()
        client._reading = asyncio.create_task(client._read())
        return client

    async def _read(self):
        async for message in self.socket:
            if message.type is aiohttp.WSMsgType.BINARY:
                self._received(message.data)
            elif message.type is aiohttp.WSMsgType.TEXT:
                kind, details = json.loads(message.data)
                self.notices[kind] = details
                self._changed.set()
        if self._own_http:
            await self._own_http.close()
        self._closed()

    def _write(self, keys):
        self._sending.add(task := asyncio.create_task(self._send(keys)))
        task.add_done_callback(self._sending.discard)

    async def _send(self, keys):
        # The reader reports a connection that has gone.
        with suppress(ConnectionError):
            await self.socket.send_json(["stdin", keys])

    async def exit_message(self):
        await self.ended()
        return self.notices["ended"]["message"]

    async def drop(self):
        await self.socket.close()
        await self._reading
