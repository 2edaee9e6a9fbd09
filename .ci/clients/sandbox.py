"""A scratch home and Git repository, in which `lessons` and the real clients run sealed."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import unittest
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clients import CODING_CLIENTS, Client, Step
from model import Model, Reply, Request, scripted

TOOLS = Path(os.environ["CLIENT_TOOLS"])
LESSONS = Path(os.environ["LESSONS_BIN"])

# It only ends a hang. A run takes seconds.
TIMEOUT_SECONDS = 600

GIT_SETTINGS = "[user]\nname = Operator\nemail = operator@example.com\n[init]\ndefaultBranch = main\n"

if [name for _, name in socket.if_nameindex()] != ["lo"]:
    raise RuntimeError("the clients may only reach loopback: start the tests with .ci/checks/clients")


@dataclass(frozen=True)
class Run:
    """One prompt, from the client's start to its end."""

    requests: list[Request]
    """Those that offered tools, in order. The result of step N is in request N + 1."""

    output: str

    @property
    def first(self) -> str:
        return self.requests[0].text

    @property
    def last(self) -> str:
        """The whole conversation, with every tool's result."""
        return self.requests[-1].text


class Sandbox:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.home, self.project = root / "home", root / "project"
        for name in ["home", "project", "tmp", "bin"]:
            (root / name).mkdir()
        (self.home / ".gitconfig").write_text(GIT_SETTINGS)
        (root / "bin/lessons").symlink_to(LESSONS)
        (root / "bin/git").symlink_to(shutil.which("git") or "git")
        for client in CODING_CLIENTS:
            (root / "bin" / client.name).symlink_to(min((TOOLS / "node_modules").glob(client.program)))
        self.env = {
            "PATH": f"{root}/bin:{TOOLS}/node/bin:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "GIT_CONFIG_NOSYSTEM": "1",
            "DO_NOT_TRACK": "1",
            "LESSONS_NOW": "2026-03-10T12:00:00Z",
            # These two spare each test the unpacking and compiling of the same programs.
            "COPILOT_CACHE_HOME": str(TOOLS / "cache/copilot"),
            "NODE_COMPILE_CACHE": str(TOOLS / "cache/node"),
        }
        self.git("init", "--quiet")

    def execute(
        self, command: Sequence[str], cwd: str = ".", env: Mapping[str, str] | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Runs a program in the project, and ends whatever it leaves behind."""
        folder = self.project / cwd
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**self.env, "PWD": str(folder), **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(TIMEOUT_SECONDS)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            out.seek(0)
            err.seek(0)
            done = subprocess.CompletedProcess(command, process.wait(), out.read(), err.read())
        if check and done.returncode != 0:
            raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done

    def git(self, *arguments: str) -> str:
        return self.execute(["git", *arguments]).stdout

    def lessons(self, *arguments: str, env: Mapping[str, str] | None = None) -> str:
        """Runs a command as the person, which must succeed."""
        return self.execute(["lessons", *arguments], env=env).stdout

    def json(self, *arguments: str) -> Any:
        return json.loads(self.lessons("--json", *arguments))

    def write(self, path: str, text: str) -> None:
        (self.project / path).parent.mkdir(parents=True, exist_ok=True)
        (self.project / path).write_text(text)

    def commit(self) -> None:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Work")

    def approved(self, text: str, *flags: str) -> str:
        """Makes an approved lesson and gives its id. `flags` are those of `lessons edit`."""
        for day in ["2026-03-02", "2026-03-05"]:
            self.lessons("note", text, "--tag", "rule", env={"LESSONS_NOW": f"{day}T12:00:00Z"})
        self.lessons("propose")
        records = (self.project / ".lessons/records").iterdir()
        [lesson] = [record.stem for record in records if text in record.read_text()]
        self.lessons("approve", lesson)
        if flags:
            self.lessons("edit", lesson, *flags)
        return lesson

    def connect(self, client: Client, model: Model) -> dict[str, str]:
        """Points `client` at `model`, and gives the variables that it must be started with."""
        return client.configure(self.home, self.project, model.url)

    def run(
        self,
        client: Client,
        prompt: str,
        steps: Sequence[Step] | Callable[[Request], Reply] = (),
        *,
        cwd: str = ".",
        allow_all: bool = True,
        flags: Sequence[str] = (),
    ) -> Run:
        """Gives `client` one prompt. The model takes `steps` in turn, and then says that it is done."""
        respond = steps if callable(steps) else scripted([client.reply(step, self.project) for step in steps])
        with Model(respond) as model:
            command = [client.name, *client.arguments(prompt, allow_all), *flags]
            done = self.execute(command, cwd, self.connect(client, model))
        return Run([request for request in model.requests if request.tools], done.stdout + done.stderr)


class ClientTest(unittest.TestCase):
    def sandbox(self) -> Sandbox:
        """A new one, with an empty repository. `KEEP_SANDBOX=1` leaves it behind, and prints where."""
        root = Path(tempfile.mkdtemp(prefix="lessons-clients-")).resolve()
        if os.environ.get("KEEP_SANDBOX"):
            print(root)
        else:
            self.addCleanup(shutil.rmtree, root, ignore_errors=True)
        return Sandbox(root)

    def assert_count(self, text: str, part: str, count: int) -> None:
        """Unlike `assertIn`, a failure shows the places, and not a request of 100 kB."""
        lines = [line[:300] for line in text.splitlines() if part in line]
        self.assertEqual(
            text.count(part), count, f"{part!r} in {lines}, of a text that ends {text[-1500:]!r}"
        )
