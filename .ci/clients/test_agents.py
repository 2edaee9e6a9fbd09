"""What each client's model receives once `lessons install` has run, and what its tools may do."""

import re

from clients import CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE, Client, Edit, Read, Shell, Step, Write
from sandbox import ClientTest, Sandbox

OWN_RULE = "Name every variable after a bird"
LESSON = "Weigh the zebra before an export"
TASK = "Export the zebra orders"
NOTE = "Count the giraffes twice"


class Agents(ClientTest):
    def project(self, client: Client) -> Sandbox:
        box = self.sandbox()
        box.write("AGENTS.md", f"# Agents\n\n- {OWN_RULE}.\n")
        box.write("web/app.js", "one\ntwo\n")
        box.commit()
        box.lessons("init")
        box.lessons("install", client.name)
        box.commit()
        return box

    def check_loop(self, client: Client, cwd: str) -> None:
        box = self.project(client)
        if client is GEMINI and cwd != ".":
            # In a subfolder it reads no settings of the project.
            box.lessons("install", "gemini", "-g")
        lesson = box.json("add", LESSON, "--to", "packet")["lessons"][0]["id"]
        steps = [Shell(f"lessons note '{NOTE}' --tag rule"), Shell(f"lessons vote {lesson} up")]
        run = box.run(client, TASK, steps, cwd=cwd, allow_all=False)
        self.assert_count(run.first, OWN_RULE, 1)
        self.assert_count(run.first, f"] {LESSON}", 1)
        self.assertEqual(
            [it["text"] for it in box.json("scan")["candidates"] if it["id"] != lesson],
            [NOTE],
            run.last[-2000:],
        )

        [delivery] = box.json("audit")["deliveries"]
        if client is not GEMINI:
            # Gemini's shell is told no session, so its packet names the run.
            self.assertEqual(box.json("vote", lesson, "up", "--run", delivery["run"])["previous"], "up")
        else:
            self.assertIn(f'run="{delivery["run"]}"', run.first)

        [noted] = [it["id"] for it in box.json("scan")["candidates"] if it["text"] == NOTE]
        run = box.run(client, "Approve it", [Shell(f"lessons approve {noted}")], cwd=cwd)
        self.assert_count(run.last, "this is a person's decision", 1)

    def check_guards(self, client: Client) -> None:
        box = self.project(client)
        box.lessons("add", "Wake no walrus", "--to", "packet", "--deny-command", "touch walrus")
        box.lessons("add", "Leave the vault", "--to", "packet", "--deny-path", "vault/**")
        box.lessons("add", "Log no yaks", "--to", "packet", "--deny-text", "yak")
        denied: list[Step] = [Shell("cd web && touch walrus"), Write("vault/key.txt", "one\n")]
        steps: list[Step] = [
            *denied,
            Read("web/app.js"),
            Edit("web/app.js", "two", "yak"),
            Shell("touch otter"),
        ]
        run = box.run(client, "Get to work", steps)
        told = set(re.findall(r"Denied by lesson L-\w+: ([\w ]+)", run.last))
        self.assertEqual(told, {"Wake no walrus", "Leave the vault", "Log no yaks"})
        self.assertEqual(box.git("status", "--porcelain", "--untracked-files=all"), "?? otter\n")

    def check_stop(self, client: Client) -> None:
        box = self.project(client)
        box.lessons("add", "Log no yaks", "--to", "packet", "--deny-text", "yak", "--at", "stop")
        run = box.run(client, "Get to work", [Shell("echo yak >> web/app.js")])
        self.assertEqual(["Not finished" in request.text for request in run.requests], [False, False, True])

    def check_story(self, client: Client) -> None:
        box = self.sandbox()
        box.write("main.c", "int main;\n")
        box.commit()
        box.lessons("init", "--yes")
        note = Shell(f"lessons note '{LESSON}' --tag rule")
        for day in ["10", "11"]:
            box.env["LESSONS_NOW"] = f"2026-03-{day}T12:00:00Z"
            run = box.run(client, "No, I told you to weigh it", [note], allow_all=False)
            self.assert_count(run.first, "write the note first", 1)
        run = box.run(client, "Good morning")
        self.assert_count(run.first, "1 lesson is ready", 1)
        self.assert_count(run.first, LESSON, 0)
        box.lessons("approve", box.json("review")["requests"][0]["id"])
        self.assert_count(box.run(client, TASK).first, f"[ADVISE] {LESSON}", 1)

    def test_claude_loads_nested_and_scoped_rules(self):
        box = self.project(CLAUDE)
        box.write("web/AGENTS.md", "- Feed the nested newt.\n")
        box.commit()
        box.lessons("install", "claude", "--remove")
        box.lessons("add", LESSON, "--path", "web/**", "--to", ".claude/rules/web.md")
        run = box.run(CLAUDE, "Look", [Read("web/app.js")])
        self.assertEqual([text.count(f"- {LESSON}") for text in [run.first, run.last]], [0, 1])
        box.lessons("install", "claude")
        self.assert_count(box.run(CLAUDE, "Look", cwd="web").first, "nested newt", 1)


def add_test(name: str, check: str, *arguments: object) -> None:
    setattr(Agents, f"test_{name}", lambda self: getattr(self, check)(*arguments))


for each in [CLAUDE, CODEX, GEMINI, COPILOT, OPENCODE]:
    add_test(f"{each.name}_at_the_root", "check_loop", each, ".")
    add_test(f"{each.name}_in_a_subfolder", "check_loop", each, "web")
    add_test(f"{each.name}_is_stopped_by_guards", "check_guards", each)
for each in [CLAUDE, CODEX, GEMINI, COPILOT]:
    add_test(f"{each.name}_is_sent_back_once", "check_stop", each)
for each in [CLAUDE, CODEX]:
    add_test(f"{each.name}_from_correction_to_rule", "check_story", each)
