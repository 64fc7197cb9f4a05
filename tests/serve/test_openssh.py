"""End to end with the programs that students and schools really use."""

import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess
import termios
from pathlib import Path

import asyncssh
import pytest

from tests.bench.terminal import Terminal
from tests.classroom.helpers import DEVIATIONS, OLSTUTOR, add_students, answers_of, exported
from tests.serve.helpers import PATIENCE_SECONDS
from tests.support import go_to, right_answer
from tutor.attempt.log.store import AttemptLog
from tutor.classroom.enrolment import host_key
from tutor.classroom.roster import RosterRow
from tutor.classroom.student.coursework import Coursework
from tutor.serve import exit_messages

pytestmark = pytest.mark.skipif(not shutil.which("ssh"), reason="needs the OpenSSH client")
SSHD = shutil.which("sshd", path=f"{os.defpath}:/usr/sbin")


class OpenSSH:
    def __init__(self, folder, store, port, student, identity=None):
        (folder / "known").write_text(f"[127.0.0.1]:{port} {host_key(store).export_public_key().decode()}")
        (folder / "askpass").write_text(f"#!/bin/sh\necho {student.code}\n")
        (folder / "askpass").chmod(0o700)
        (folder / "config").write_text(
            f"Host class\nHostName 127.0.0.1\nPort {port}\nUser {student.login}\nIdentityAgent none\n"
            f"UserKnownHostsFile {folder}/known\nStrictHostKeyChecking yes\n"
            f"IdentityFile {identity or 'none'}\n"
        )
        self.config = ["-F", str(folder / "config")]
        self.environment = {"SSH_ASKPASS": str(folder / "askpass"), "SSH_ASKPASS_REQUIRE": "force"}

    def run(self, program, *arguments, typed=""):
        return subprocess.run(
            [program, *self.config, *map(str, arguments)],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **self.environment},
            timeout=PATIENCE_SECONDS,
        )

    def terminal(self):
        return Terminal(["ssh", *self.config, "class"], **self.environment)


@pytest.fixture
def student(enrol):
    return enrol()


@pytest.fixture
def openssh(server, student, tmp_path):
    return OpenSSH(tmp_path, server.store, server.port, student)


def say(terminal, keys, expected):
    terminal.send(keys)
    terminal.wait_for(expected)


def test_the_full_tutor(server, student, openssh):
    with openssh.terminal() as terminal:
        terminal.wait_for("Start")
        say(terminal, "\r", "mean of x")
        say(terminal, "4\r", "Not yet")
        termios.tcsetwinsize(terminal.master, (40, 120))
        terminal.process.send_signal(signal.SIGWINCH)
        terminal.wait_for("\x1b[40;1H")
        say(terminal, "15/5\r", "Right")
        say(terminal, "\x03", "\x1b[?1049l")
        assert terminal.process.wait(PATIENCE_SECONDS) == 0
    assert answers_of(server.store, student) == ["4", "15/5"]


def test_piped_answers_reach_the_gradebook(server, student, openssh):
    # Each student has the choices in an order of their own, and only the first choice counts.
    learner = Coursework(server.store, student, AttemptLog(None)).learner
    uphill = right_answer(go_to(learner.open(learner.course.find("line")), "direction"))
    result = openssh.run("ssh", "-T", "class", typed="\n".join(["", "3", *DEVIATIONS, "2.3", uphill, ""]))
    assert result.returncode == 0 and "Lesson complete" in result.stdout
    (row,) = (row for row in exported(server.store) if row["id"] == student.id)
    assert (row["line score"], row["line complete"]) == ("100", "yes")


def test_commands_copies_and_tunnels_are_refused(server, openssh, tmp_path):
    codes = f"class:{server.store.folder / 'codes.csv'}"
    assert exit_messages.ONLY_THE_TUTOR in openssh.run("ssh", "class", "touch", tmp_path / "got").stdout
    assert "subsystem request failed" in openssh.run("sftp", codes, tmp_path / "got").stderr
    assert openssh.run("scp", codes, tmp_path / "got").returncode != 0
    assert not (tmp_path / "got").exists()
    with socket.create_server(("127.0.0.1", 0)) as ours:
        target = f"127.0.0.1:{ours.getsockname()[1]}"
        assert "open failed" in openssh.run("ssh", "-W", target, "class").stderr
        assert "forwarding failed" in openssh.run("ssh", "-R", f"127.0.0.1:0:{target}", "class").stderr


@pytest.mark.skipif(not SSHD, reason="needs the OpenSSH server")
def test_force_command_under_a_real_sshd(store, tmp_path):
    (student,) = add_students(store, [RosterRow("042", "Unix User", getpass.getuser())])
    (identity := tmp_path / "identity").touch(mode=0o600)
    (key := asyncssh.generate_private_key("ssh-ed25519")).write_private_key(identity)
    key.write_public_key(tmp_path / "authorized")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {store.host_key_path}\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {tmp_path}/authorized\nAuthenticationMethods publickey\n"
        f"DisableForwarding yes\nPermitUserRC no\nSubsystem sftp internal-sftp\n"
        f"ForceCommand {shlex.join([*OLSTUTOR, 'class', 'enter', str(store.folder)])}\n"
    )
    if os.geteuid() == 0:
        # Run by root, Debian's sshd needs the empty folder that its service would make.
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    openssh = OpenSSH(tmp_path, store, port, student, identity)
    with Terminal([SSHD, "-D", "-e", "-f", str(tmp_path / "sshd_config")]) as sshd:
        sshd.wait_for("Server listening")
        with openssh.terminal() as first:
            first.wait_for("Unix User")
            say(first, "\r", "mean of x")
            say(first, "3\r", "Right")
            assert "1 of 4 right" in openssh.run("ssh", "class", "plain").stdout
            first.wait_for(exit_messages.CLOSED)
        assert exit_messages.ONLY_THE_TUTOR in openssh.run("ssh", "class", "touch", tmp_path / "got").stderr
    assert not (tmp_path / "got").exists()
    assert answers_of(store, student) == ["3"]
