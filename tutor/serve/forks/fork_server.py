"""A warmed parent that forks a tutor for each login, and ends them all when the server goes.

Orders come on stdin, a socket that the system closes however the server dies. Reports go to stdout.
"""

import gc
import json
import os
import select
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from tutor.classroom.session_lock import GRACE_SECONDS
from tutor.serve.exit_messages import Status
from tutor.serve.forks.fork_client import ORDER_BYTES, REPAINT
from tutor.serve.forks.slots import HeavyWorkSlots
from tutor.serve.identity import LoginRequest
from tutor.ui.download import accept_downloads_on

_TICK_SECONDS = 0.05


class ForkServer:
    def __init__(
        self,
        run_child: Callable[[LoginRequest], Status],
        before_fork: Callable[[], None] = lambda: None,
        slots: HeavyWorkSlots | None = None,
    ) -> None:
        self._run_child = run_child
        self._before_fork = before_fork
        self._slots = slots or HeavyWorkSlots()
        self._orders = socket.socket(fileno=os.dup(0))
        self._tickets: dict[int, int] = {}
        self._deadlines: dict[int, float] = {}
        self._woken, self._waker = socket.socketpair()

    def run(self) -> None:
        # Collections would write to every object's header, and so copy the pages that children share.
        gc.collect()
        gc.freeze()
        self._waker.setblocking(False)
        signal.set_wakeup_fd(self._waker.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        # Inherited, so that a child which has no screen yet is not killed by it.
        signal.signal(REPAINT, signal.SIG_IGN)
        self._report(0, 0)
        sources = [self._woken, self._orders]
        while self._tickets or self._orders in sources:
            ready = select.select([*sources, *self._slots.sources], [], [], self._seconds_to_wait())[0]
            self._slots.hand_out(ready)
            if self._woken in ready:
                self._woken.recv(4096)
            if self._orders in ready and not self._obey():
                sources.remove(self._orders)
                for pid in self._tickets:
                    self._signal(pid, signal.SIGHUP)
            self._reap()

    def _seconds_to_wait(self) -> float | None:
        leases = [max(0, ends - time.monotonic()) for ends in self._slots.lease_ends]
        return min([*leases, *[_TICK_SECONDS] * bool(self._deadlines)], default=None)

    def _obey(self) -> bool:
        """Carry out one order. False when the server has gone."""
        try:
            order, descriptors, *_ = socket.recv_fds(self._orders, ORDER_BYTES, 2)
        except ConnectionError:
            return False
        if not order:
            return False
        match json.loads(order):
            case [ticket, int(number)]:
                for pid in [pid for pid, its_ticket in self._tickets.items() if its_ticket == ticket]:
                    self._signal(pid, number)
            case [ticket, request]:
                self._fork(ticket, LoginRequest(*request), descriptors)
        return True

    def _fork(self, ticket: int, request: LoginRequest, descriptors: list[int]) -> None:
        self._before_fork()
        gc.freeze()
        try:
            if (pid := os.fork()) == 0:
                self._become_child(request, *descriptors)
            self._tickets[pid] = ticket
        except OSError:
            self._report(ticket, os.EX_OSERR)
        finally:
            for descriptor in descriptors:
                os.close(descriptor)

    def _become_child(self, request: LoginRequest, terminal: int, downloads: int | None = None) -> NoReturn:
        status: int = os.EX_OSERR
        try:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for own in (self._orders, self._woken, self._waker):
                own.close()
            self._slots.stop_handing_out()
            if os.isatty(terminal):
                os.login_tty(terminal)
            else:
                os.setsid()
                for standard in (0, 1, 2):
                    os.dup2(terminal, standard)
                os.close(terminal)
            if downloads is not None:
                accept_downloads_on(downloads)
            status = self._run_child(request)
        finally:
            os._exit(status)

    def _signal(self, pid: int, number: int) -> None:
        os.kill(pid, number)
        if number == signal.SIGHUP:
            self._deadlines.setdefault(pid, time.monotonic() + GRACE_SECONDS)

    def _reap(self) -> None:
        while self._tickets and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            self._deadlines.pop(ended[0], None)
            self._report(self._tickets.pop(ended[0]), os.waitstatus_to_exitcode(ended[1]))
        for pid, deadline in self._deadlines.items():
            if time.monotonic() > deadline:
                os.kill(pid, signal.SIGKILL)

    def _report(self, ticket: int, status: int) -> None:
        with suppress(BrokenPipeError):
            os.write(1, b"%d %d\n" % (ticket, status))
