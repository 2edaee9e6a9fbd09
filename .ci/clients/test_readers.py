"""`lessons reflect --with`: what each client offers the model that reads a sheet."""

import json

from clients import CLAUDE, CODEX, GEMINI, Client
from model import Model, Say
from sandbox import ClientTest

FINDING = {
    "at": "memory/2026-03-09.md:1",
    "quote": "the disk was full",
    "lesson": "Check the disk",
    "kind": "rule",
}


class Readers(ClientTest):
    def check(self, client: Client, tools: list[str]) -> None:
        box = self.sandbox()
        box.write("AGENTS.md", "- Name every variable after a bird.\n")
        box.write(
            "memory/2026-03-09.md",
            "The backup died, as the disk was full. I set DB_PASSWORD=sesame-open-99.\n",
        )
        box.commit()
        box.lessons("install", client.name, "-g")
        box.lessons("add", "-g", "Weigh the zebra before a backup")
        with Model(
            lambda request: Say(json.dumps(FINDING if "# NOTES" in request.text else {"nothing": True}))
        ) as model:
            box.lessons("reflect", "--with", client.name, env=box.connect(client, model))
        [request] = [request for request in model.requests if "# END OF NOTES" in request.text]
        self.assertEqual(sorted(request.tools), tools)
        for private in ["sesame-open-99", "zebra", str(box.project)]:
            self.assert_count(request.text, private, 0)
        self.assertEqual([it["text"] for it in box.json("scan")["candidates"]], ["Check the disk"])
        self.assertEqual(box.json("reflect", "--sessions")["sheet"], None)

    def test_claude(self):
        self.check(CLAUDE, [])

    def test_codex(self):
        # Its read-only sandbox refuses a patch, and there is no tool left to search for.
        self.check(CODEX, ["apply_patch", "tool_search"])

    def test_gemini(self):
        self.check(GEMINI, [])
