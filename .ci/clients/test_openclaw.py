"""OpenClaw, through its gateway. It always works in its workspace's root."""

import contextlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator

from clients import merge_json
from model import Call, Model, scripted
from sandbox import TIMEOUT_SECONDS, TOOLS, ClientTest, Sandbox

OPENCLAW = str(TOOLS / "node_modules/.bin/openclaw")
PORT = 18789
OWN_RULE = "Name every variable after a bird"
LESSON = "Weigh the zebra before an export"


def configure(box: Sandbox, url: str) -> None:
    box.env |= {"OPENCLAW_NO_AUTO_UPDATE": "1", "OPENCLAW_DISABLE_BONJOUR": "1"}
    provider = {"baseUrl": f"{url}/v1", "apiKey": "dummy", "api": "openai-completions"}
    defaults = {"workspace": str(box.project), "model": {"primary": "mock/m"}, "heartbeat": {"every": "0m"}}
    settings = {
        "update": {"checkOnStart": False},
        "telemetry": {"enabled": False},
        "discovery": {"mdns": {"mode": "off"}},
        "memory": {"search": {"enabled": False}},
        "gateway": {
            "mode": "local",
            "bind": "loopback",
            "port": PORT,
            "auth": {"mode": "token", "token": "dummy"},
        },
        "models": {
            "catalogRefresh": {"enabled": False},
            "providers": {"mock": provider | {"models": [{"id": "m", "name": "m"}]}},
        },
        "agents": {"defaults": defaults},
    }
    merge_json(box.home / ".openclaw/openclaw.json", settings)


@contextlib.contextmanager
def gateway(box: Sandbox) -> Iterator[None]:
    log = box.root / "gateway.log"
    with log.open("w") as out:
        process = subprocess.Popen(
            [OPENCLAW, "gateway", "run"],
            cwd=box.project,
            env=box.env,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", PORT)) == 0 and "ready" in log.read_text():
                    yield
                    return
            time.sleep(0.5)
        raise AssertionError(f"the gateway did not start:\n{log.read_text()}")
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class OpenClaw(ClientTest):
    def test_the_loop(self):
        box = self.sandbox()
        box.write("AGENTS.md", f"# Agents\n\n- {OWN_RULE}.\n")
        box.write("SOUL.md", "# Soul\n")
        box.commit()
        box.lessons("init")
        box.lessons("install", "openclaw")
        lesson = box.json("add", LESSON, "--to", "packet")["lessons"][0]["id"]
        lines = ["lessons note 'Count the giraffes twice' --tag rule", f"lessons retire {lesson} --reason no"]
        with Model(scripted([Call("exec", {"command": line}) for line in lines])) as model:
            configure(box, model.url)
            box.execute([OPENCLAW, "hooks", "enable", "lessons"])
            with gateway(box):
                box.execute([OPENCLAW, "agent", "--agent", "main", "-m", "Export the zebra orders"])
        first, *_, last = [request.text for request in model.requests if request.tools]
        self.assert_count(first, OWN_RULE, 1)
        self.assert_count(first, LESSON, 1)
        self.assert_count(last, "this is a person's decision", 1)
        self.assertIn("Count the giraffes twice", box.lessons("scan"))
