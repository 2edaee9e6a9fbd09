"""`reflect --sessions` on the transcripts and the memory that the real clients have just written.

With `RECORD_TRANSCRIPTS=1`, they also replace the fixtures in tests/data/transcripts.
"""

import os
import re
from collections.abc import Sequence

import fixtures
from clients import CLAUDE, CODEX, COPILOT, GEMINI, Client, Edit, Read, Shell, Step, Write
from model import Call, Model, Reply, Request, Say, scripted
from sandbox import ClientTest, Sandbox

RULE = "Weigh the zebra before adding a package"
TASK = "Add the left-pad package"
CORRECTION = "No, we use pnpm here, never npm"
ERRAND = "Count the giraffes in this folder"
MEMORY = """\
---
name: use-pnpm
description: Install with pnpm
metadata:
  type: feedback
---

Never run npm install here.

**Why:** the lock file belongs to pnpm.
"""
WORK: list[Step] = [
    Shell("sh build.sh"),
    Shell("echo $((6 * 7)) packages"),
    Shell("grep -q absent build.sh"),
    Write("pad.js", "one\ntwo\n"),
    Read("pad.js"),
    Edit("pad.js", "two", "three"),
    Say("I added it with npm."),
]
ROWS = [
    f"Person: {TASK}",
    "Failed: `sh build.sh` | Output: error: the lock file belongs to pnpm | Then: "
    "ran `echo $((6 * 7)) packages`; ran `grep -q absent build.sh`; edited pad.js",
]
CORRECTED = f'edited pad.js; said "I added it with npm." | Person: {CORRECTION}'


def go_on(box: Sandbox, client: Client, prompt: str, steps: Sequence[Step]) -> None:
    """Gives the latest session one more prompt."""
    arguments = client.arguments(prompt, allow_all=True)
    if client is CODEX:
        arguments[-1:-1] = ["resume", "--last"]
    else:
        arguments += ["--resume", "latest"] if client is GEMINI else ["--continue"]
    with Model(scripted([client.reply(step, box.project) for step in steps])) as model:
        box.execute([client.name, *arguments], env=box.connect(client, model))


class Sessions(ClientTest):
    def project(self, client: Client) -> Sandbox:
        """One whose hooks put a lesson into every session."""
        box = self.sandbox()
        box.write("build.sh", 'echo "error: the lock file belongs to pnpm" >&2\nexit 3\n')
        box.write("AGENTS.md", "# Agents\n")
        box.commit()
        box.approved(RULE)
        box.lessons("install", client.name)
        return box

    def rows(self, box: Sandbox, client: Client, name: str) -> list[str]:
        """What a reader would be given of the sessions."""
        if os.environ.get("RECORD_TRANSCRIPTS"):
            ours = [
                TASK,
                CORRECTION,
                ERRAND,
                "pnpm",
                "npm.",
                "$((6",
                "42 packages",
                "grep -q",
                "Exit Code: 1",
            ]
            fixtures.record(box, client, name, ours)
        result = box.json("reflect", "--sessions")
        self.assertEqual(result["sessions"]["skipped_lines"], 0)
        lines = result["sheet"]["lines"]
        rows = [line["text"] for line in lines if line["at"].startswith(f"{client.name}/")]
        # Claude Code alone puts the code in the command's output.
        return [row.replace("Exit code 3 ", "") for row in rows]

    def check_correction(self, client: Client) -> None:
        box = self.project(client)
        box.run(client, TASK, WORK)
        go_on(box, client, CORRECTION, [Say("Understood.")])
        *rows, last = self.rows(box, client, client.name)
        self.assertEqual(rows, ROWS)
        self.assertTrue(last.endswith(CORRECTED), last)

    def test_claude(self):
        self.check_correction(CLAUDE)

    def test_codex(self):
        self.check_correction(CODEX)

    def test_gemini(self):
        self.check_correction(GEMINI)

    def test_copilot(self):
        self.check_correction(COPILOT)

    def test_claude_keeps_a_memory_and_prompts_a_subagent(self):
        box = self.project(CLAUDE)
        slug = re.sub("[^A-Za-z0-9]", "-", str(box.project))
        memory = box.home / ".claude/projects" / slug / "memory/use-pnpm.md"
        errand = {"description": "Count", "prompt": ERRAND, "subagent_type": "general-purpose"}
        write = Call("Write", {"file_path": str(memory), "content": MEMORY})
        parent, subagent = scripted([write, Call("Agent", errand)]), scripted([CLAUDE.shell("sh build.sh")])

        def respond(request: Request) -> Reply:
            return parent(request) if CORRECTION in request.text else subagent(request)

        box.run(CLAUDE, CORRECTION, respond)
        expected = [
            'Failed: `sh build.sh` | Output: error: the lock file belongs to pnpm | Then: said "Done."',
            "Memory: **Why:** the lock file belongs to pnpm.",
            "Memory: Install with pnpm",
            "Memory: Never run npm install here.",
            f"Person: {CORRECTION}",
        ]
        self.assertEqual(sorted(self.rows(box, CLAUDE, "claude-memory")), expected)
