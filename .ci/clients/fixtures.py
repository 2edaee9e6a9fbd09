"""Copies what a real client wrote into tests/data/transcripts, without its own prompts or any real path.

Every line keeps its place and its keys. The home becomes `/home`, the project `/project`, and each
client's session moves to a day of its own.
"""

import json
import re
import shutil
from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from clients import Client
from sandbox import Sandbox

FOLDER = Path(__file__).resolve().parents[2] / "tests/data/transcripts"

DAYS = {"claude": 5, "codex": 6, "gemini": 7, "copilot": 8}
FILES = {
    "claude": [".claude/projects/**/*.jsonl", ".claude/projects/*/memory/*.md"],
    "codex": [".codex/sessions/**/*.jsonl"],
    "gemini": [".gemini/tmp/*/chats/**/*.jsonl"],
    "copilot": [".copilot/session-state/*/events.jsonl"],
}

# The client's prompts, tools and settings, and facts about the machine.
EMPTIED = {"shape", "tools", "systemPrompt", "rendered", "snapshot", "state", "params", "metadata", "usage"}
EMPTIED |= {"permission_profile", "thread_settings", "file_system_sandbox_policy", "identity"}
ELEMENT = re.compile(r"<(system-reminder|session_context|hook_context|task-notification)>.*?</\1>", re.DOTALL)
MOST_WORDS_OF_A_NAME = 3
LONGEST_KEPT = 400


def record(box: Sandbox, client: Client, name: str, ours: Sequence[str]) -> None:
    """A sentence is kept only if it holds one of `ours`, the texts of the test."""
    today, day = datetime.now(UTC).date(), date(2026, 3, DAYS[client.name])
    slug = re.sub("[^A-Za-z0-9]", "-", str(box.root))

    def moved(text: str) -> str:
        text = text.replace(str(box.root), "").replace(slug, "")
        return text.replace(str(today), str(day)).replace(f"{today:%Y/%m/%d}", f"{day:%Y/%m/%d}")

    def scrubbed(value: object, key: str = "") -> object:
        if isinstance(value, dict | list) and key in EMPTIED:
            return type(value)()
        if isinstance(value, dict):
            return {key: scrubbed(part, key) for key, part in value.items()}
        if isinstance(value, list):
            return [scrubbed(part) for part in value]
        if isinstance(value, int) and key.endswith("_at_ms"):
            return value - int((today - day).total_seconds()) * 1000
        if not isinstance(value, str):
            return value
        text = ELEMENT.sub(r"<\1>…</\1>", value)
        is_kept = len(text.split()) <= MOST_WORDS_OF_A_NAME or any(words in text for words in ours)
        return text if is_kept and len(text) <= LONGEST_KEPT else "…"

    shutil.rmtree(FOLDER / name, ignore_errors=True)
    for path in (path for pattern in FILES[client.name] for path in box.home.glob(pattern)):
        text = path.read_text()
        if path.suffix == ".jsonl":
            rows = (scrubbed(json.loads(line)) for line in text.splitlines())
            text = "".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
        # Without the client's own folder, whose name many people have Git ignore.
        copy = FOLDER / name / moved(str(Path(*path.relative_to(box.home).parts[1:])))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(moved(text))
